import gzip
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from formats import writers as w

PATTERNS = [
    "{joint}_{AXIS}",
    "{joint}.{axis}",
    "{joint}{AXIS}",
    "{joint} ({axis})",
    "{axis}_{joint}",
    "JointType_{joint}.Position.{AXIS}",
    "{joint} {AXIS} [m]",
    "data.{joint}.p{axis}",
]
SPELLINGS = [
    str,
    str.lower,
    lambda name: re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).upper(),
    lambda name: re.sub(r"(.*)(Left|Right)", r"\2-\1", name),
    lambda name: re.sub(r"(.*)(L|R)(eft|ight)", r"\2_\1", name),
]
DIALECTS = [(",", "."), (", ", "."), (";", "."), (";", ","), ("\t", "."), ("\t", ","), (" ", "."), ("  ", ",")]
# Ticks in a second, and a first stamp.
CLOCKS = [(1, 0), (1, 1.6e9), (1e3, 1.6e12), (1e6, 2e5), (1e7, 9.5e10), (1e7, 6.37e17), (1e9, 0)]
seeded = settings(max_examples=100, derandomize=True, deadline=None, database=None)


@st.composite
def savings(draw):
    """Ways to save rows that must not change what they mean."""
    separator, mark = draw(st.sampled_from(DIALECTS))
    end = draw(st.sampled_from(["\n", "\r\n", "\r"]))
    title, bom, blanks, trailing, packed = (draw(st.booleans()) for _ in range(5))

    def save(rows):
        rows = [
            [cell.replace(" ", "") if isinstance(cell, str) and " " in separator else cell for cell in row]
            for row in rows
        ]
        rows = [[*row, ""] for row in rows] if trailing else rows
        rows = [*rows[:5], [], [""] * len(rows[0]), *rows[5:], []] if blanks else rows
        rows = [["Session 3", "12 May 2024", *[""] * (len(rows[0]) - 2)], [], *rows] if title else rows
        content = b"\xef\xbb\xbf" * bom + w.table(rows, separator, end, mark)
        return gzip.compress(content, 1) if packed else content

    return save


def stamps(clock, frames, fps=30):
    rate, first = clock
    return [first + frame / fps if rate == 1 else int(first) + round(frame * rate / fps) for frame in range(frames)]


@seeded
@given(
    savings(),
    st.permutations(range(75)),
    st.sampled_from(PATTERNS),
    st.sampled_from(SPELLINGS),
    st.sampled_from(CLOCKS),
    st.sampled_from([10, 15, 30, 60]),
    st.sampled_from([1, 100, 1000]),
)
def test_named_columns_in_any_order_and_spelling(save, order, pattern, spell, clock, fps, scale):
    joints = w.person(20)
    names = np.array(w.header(map(spell, w.NAMES), pattern))[order].tolist()
    body = (joints * scale).reshape(20, 75)[:, order].tolist()
    rows = [
        [frame, "a", *row, stamp, 0.5]
        for frame, (row, stamp) in enumerate(zip(body, stamps(clock, 20, fps), strict=True))
    ]
    recording, detected = w.read(save([["Frame", "Note", *names, "Timestamp", "Head_OrientationX"], *rows]))
    w.assert_same(recording, joints, fps)
    assert (detected.layout, detected.units) == ("kinect2", {1: "m", 100: "cm", 1000: "mm"}[scale])


@seeded
@given(
    savings(),
    st.sampled_from(["kinect2", "kinect1", "openni", "azure", "mediapipe"]),
    st.sampled_from([(), (2,), ("Tracked",), (0.1, 0.7, -0.2, 0.6)]),
    st.booleans(),
    st.none() | st.sampled_from(CLOCKS),
)
def test_headerless_tables(save, tracker, more, more_first, clock):
    joints = w.person(20)
    rows = [
        [value for point in pose for value in ((*more, *point) if more_first else (*point, *more))]
        for pose in w.as_tracker(joints, tracker).tolist()
    ]
    if clock:
        rows = [[stamp, *row] for stamp, row in zip(stamps(clock, 20, 15), rows, strict=True)]
    recording, detected = w.read(save(rows))
    assert detected.layout == tracker
    w.assert_same(recording, joints, 15 if clock else 30, only=w.SHARED)
    assert any("joint order" in note for note in detected.assumed)


@seeded
@given(savings(), st.booleans(), st.booleans(), st.sampled_from(["frame", "body", "joint"]), st.permutations(range(25)))
def test_a_row_for_each_joint_with_two_people(save, numbered, reverse, sort, order):
    people = w.pair(12)
    places = [
        (frame, slot, joint) for frame in range(12) for slot in range(2) for joint in (range(25) if numbered else order)
    ]
    places.sort(key=lambda place: {"frame": place[0], "body": place[1], "joint": place[2]}[sort])
    rows = [
        [
            frame / 30,
            w.IDS[slot],
            joint if numbered else w.NAMES[joint],
            *people[frame, slot, joint].tolist(),
            "Tracked",
        ]
        for frame, slot, joint in places
    ]
    rows = [row[:: -1 if reverse else 1] for row in [["time", "body_id", "joint", "x", "y", "z", "state"], *rows]]
    w.assert_pair(w.read(save(rows))[0], people)


@pytest.mark.parametrize("tracker", ["kinect1", "openni", "azure", "mediapipe"])
def test_other_trackers_by_their_joints_names(tracker):
    joints = w.person()
    recording, detected = w.read(w.table([w.header(w.joint_names(tracker)), *w.flat(w.as_tracker(joints, tracker))]))
    assert detected.layout == tracker
    w.assert_same(recording, joints, only=w.SHARED)


@pytest.mark.parametrize(
    ("tracker", "fps", "more"), [("kard", 30, []), ("msr-action3d", 15, [1.0]), ("kinect2", 30, [])]
)
def test_stacked_joints_without_names(tracker, fps, more):
    joints = w.person()
    rows = [[*point, *more] for point in w.as_tracker(joints, tracker).reshape(-1, 3).tolist()]
    recording, detected = w.read(w.table(rows, " "))
    assert (detected.layout, detected.fps) == (tracker, fps)
    w.assert_same(recording, joints, fps, only=w.SHARED)
    assert "cut off" in w.refusal(w.table(rows[:-4], " "))


def test_screen_coordinates_are_refused():
    x, y, z = w.as_tracker(w.person(), "kard").reshape(-1, 3).T
    rows = np.stack([320 + 575.8 * x / z, 240 - 575.8 * y / z, z], 1).tolist()
    assert "_realworld" in w.refusal(w.table(rows, " "))


def test_utkinect_counts_sixtieths_and_repeats_a_number():
    numbers = [190, 190, *range(194, 270, 4)]
    rows = [[number, *row] for number, row in zip(numbers, w.flat(w.as_tracker(w.person(21), "kinect1")), strict=True)]
    recording, detected = w.read(w.table(rows, "  "))
    assert (detected.format, detected.fps) == ("utkinect", 15)
    np.testing.assert_allclose(recording.times[:4] * 60, [0, 2, 4, 8])


def test_people_are_followed_when_they_swap_slots():
    people = w.pair()
    stored = people.copy()
    stored[10:25] = people[10:25, ::-1]
    stored[30:33] = np.stack([people[30:33, 1], np.zeros((3, 25, 3))], 1)
    recording, detected = w.read(w.table(w.flat(stored), " "))
    assert detected.format == "pku-mmd"
    w.assert_same(recording, people[:, 1], body="2")
    assert len(recording.track("1")[0]) == 37
    assert recording.track("1")[1][:, 0, 0].max() < 0


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize("timed", [True, False])
@pytest.mark.parametrize("ids", [w.IDS, ("0", "3")])
def test_a_body_id_column(named, timed, ids):
    people = w.pair()
    rows = [
        [*[frame * 333_333] * timed, ids[slot], *people[frame, slot].ravel().tolist()]
        for frame in range(40)
        for slot in range(2)
    ]
    names = [[*["Time"] * timed, "TrackingId", *w.header()]] * named
    w.assert_pair(w.read(w.table(names + rows))[0], people, ids)


def test_bodies_side_by_side():
    people = w.pair()
    names = [f"Body{slot}_{name}" for slot in (1, 2) for name in w.header()]
    w.assert_pair(w.read(w.table([names, *w.flat(people)]))[0], people, ("1", "2"))


def test_two_people_without_ids_are_not_taken_for_one():
    assert "body id" in w.refusal(w.named_table(w.pair().reshape(-1, 25, 3)))


def test_two_header_rows():
    joints = w.person()[:, ::-1]
    upper = ["", *(cell for name in w.NAMES[::-1] for cell in (name, "", ""))]
    rows = [[frame / 15, *row] for frame, row in enumerate(w.flat(joints))]
    w.assert_same(w.read(w.table([upper, ["Time", *"XYZ" * 25], *rows]))[0], w.person(), 15)


@pytest.mark.parametrize(
    "names", [[["Time", *["Joint", "Status", "PositionX", "PositionY", "PositionZ", "RotationW"] * 25]], []]
)
def test_joints_named_in_the_rows(names):
    joints = w.person()
    rows = [
        [
            frame * 333_333,
            *(cell for joint in range(24, -1, -1) for cell in (w.NAMES[joint], "TRACKED", *pose[joint], 0.5)),
        ]
        for frame, pose in enumerate(joints.tolist())
    ]
    w.assert_same(w.read(w.table(names + rows))[0], joints)
    assert re.search("decimal|names the joints", w.refusal(w.table(names + rows, mark=",")))


@pytest.mark.parametrize(
    "names", [w.header(range(25), "joint{joint}_{axis}"), w.header(range(1, 26), "{axis}{joint}"), range(75)]
)
def test_numbered_columns_with_an_index(names):
    joints = w.person()
    w.assert_same(w.read(w.table([["", *names], *([at, *row] for at, row in enumerate(w.flat(joints)))]))[0], joints)


def test_quoted_cells_with_decimal_commas():
    joints = w.person()
    rows = [[f'"{value:.5f}"'.replace(".", ",") for value in row] for row in w.flat(joints)]
    w.assert_same(w.read(w.table([[f'"{name}"' for name in w.header()], *rows]))[0], joints)


def test_a_seated_body_without_legs():
    joints = w.person()
    recording, detected = w.read(w.table([w.header(w.NAMES[2:12]), *w.flat(joints[:, 2:12])]))
    w.assert_same(recording, joints, only=slice(2, 12))
    assert np.isnan(recording.joints[:, 12:20]).all()
    assert any("lost" in note for note in detected.assumed)


@pytest.mark.parametrize("lost", ["", "NaN", "nan", "N/A", "-Infinity", "-∞", "0"])
def test_lost_joints_and_empty_frames(lost):
    rows = [[frame / 30, *row] for frame, row in enumerate(w.flat(w.person()))]
    rows[3][22:25] = [lost] * 3
    rows[0][1:] = rows[7][1:] = [lost] * 75
    recording = w.read(w.table([["time", *w.header()], *rows]))[0]
    assert (len(recording), len(recording.joints)) == (40, 38)
    assert np.argwhere(np.isnan(recording.joints[..., 0])).tolist() == [[2, 7]]


def test_a_long_wait_for_the_first_body():
    joints = np.concatenate([np.zeros((4000, 25, 3)), w.person()])
    recording = w.read(w.table(w.flat(joints)))[0]
    assert (len(recording), recording.frame_index[0]) == (4040, 4000)


def test_a_bad_line_is_named_unless_it_is_the_last():
    lines = w.named_table(w.person()).splitlines(keepends=True)
    recording, detected = w.read(b"".join(lines)[:-100])
    assert len(recording) == 39
    assert any("last line" in note for note in detected.assumed)
    assert "line 6 has" in w.refusal(b"".join([*lines[:5], lines[5][50:], *lines[6:]]))
    assert "line 6, column 1: 'oops" in w.refusal(b"".join([*lines[:5], b"oops" + lines[5], *lines[6:]]))


def test_a_repeated_header_is_passed_over():
    assert len(w.read(w.named_table(w.person()) * 2)[0]) == 80


@pytest.mark.parametrize("flags", [(0, 1), ("walk", "wave")])
def test_a_flag_or_label_is_not_taken_for_a_body_id(flags):
    joints = w.person()
    rows = [[*row, flags[frame // 2 % 2]] for frame, row in enumerate(w.flat(joints))]
    w.assert_same(w.read(w.table(rows))[0], joints)


def test_bad_tracking_at_the_start_does_not_decide_the_layout():
    people = w.pair(400)
    people[:100] = people[:100, :, np.random.default_rng(0).permutation(25)]
    w.assert_pair(w.read(w.table(w.flat(people), " "))[0], people, ("1", "2"))
