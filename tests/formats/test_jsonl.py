import json

import numpy as np
import pytest

from bodycue.errors import InputError
from bodycue.formats import read_recording
from bodycue.formats.jsonl import HEADER, decode_frame, encode_frame, write_recording
from bodycue.skeleton import LAYOUTS, MIRROR, Frame, Recording
from formats import writers as w

POSE = w.person(1)[0]


def body(name="a", joints=POSE, **more):
    return {"id": name, "joints": joints.ravel().tolist()} | more


def message(*bodies, **more):
    return json.dumps({"time": 1.5, "bodies": bodies} | more)


def test_everything_survives_the_wire_and_a_file(tmp_path):
    joints = w.pair(1)[0].astype(np.float32)
    joints[1, 7] = np.nan
    states, hands = np.arange(50, dtype=np.uint8).reshape(2, 25) % 3, np.array([[2, 3], [0, 4]], np.uint8)
    frame = Frame(1.6e9 + 1 / 30, w.IDS, joints, (0, 1, 0, 0.75), states, hands)
    assert json.loads(encode_frame(frame))["bodies"][1]["joints"][21:24] == [0, 0, 0]
    write_recording(Recording.from_frames([frame]), tmp_path / "a.jsonl")
    assert (tmp_path / "a.jsonl").read_bytes().startswith(b'{"type": "recording", "version": 1}\n')
    for back in decode_frame(encode_frame(frame)), *read_recording(tmp_path / "a.jsonl")[0]:
        assert (back.time, back.ids, back.floor) == (frame.time, w.IDS, frame.floor)
        for name in "joints", "states", "hands":
            np.testing.assert_array_equal(getattr(back, name), getattr(frame, name))


@pytest.mark.parametrize("tracker", LAYOUTS)
def test_layouts_on_the_wire_and_in_files(tracker):
    line = message(body(joints=w.as_tracker(POSE, tracker)), layout=tracker)
    for joints in decode_frame(line).joints, w.read(line.encode())[0].joints:
        np.testing.assert_allclose(joints[0, w.SHARED], POSE[w.SHARED], atol=1e-5)


def test_bodies_without_hands_or_states_do_not_cost_the_others_theirs():
    full = body("a", states=[1] * 25, hands=[2, 3])
    lines = [message(body("b"), time=0), message(body("b"), full, time=0.1), message(body("b"), time=0.2)]
    from_file = w.read("\n".join(lines).encode())[0]
    for recording in from_file, Recording.from_frames(map(decode_frame, lines)):
        assert recording.hands.tolist() == [[0, 0], [0, 0], [2, 3], [0, 0]]
        assert recording.states[:, 0].tolist() == [2, 2, 1, 2]


@pytest.mark.parametrize("turn", [[[0, -1, 0], [1, 0, 0], [0, 0, 1]], [[-1, 0, 0], [0, -1, 0], [0, 0, 1]]])
def test_a_sensor_with_a_floor_may_be_mounted_any_way_up(turn):
    joints, floor = (POSE + np.array([2, 0, 0])) @ np.transpose(turn), [*np.dot(turn, [0, 1, 0]).tolist(), 1]
    np.testing.assert_allclose(w.read(message(body(joints=joints), floor=floor).encode())[0].joints[0], joints, 1e-6)
    with pytest.raises(InputError, match="axes are in doubt"):
        w.read(message(body(joints=joints[list(MIRROR)]), floor=floor).encode())


def test_a_floor_is_in_its_trackers_axes_and_zeros_are_none():
    assert decode_frame(message(layout="azure", floor=[0, -2, 0, 1500])).floor == (0, 1, 0, 0.75)
    assert decode_frame(message(floor=[0, 0, 0, 0])).floor is None


@pytest.mark.parametrize("lost", [None, float("nan"), float("-inf"), 1e30, 1e300])
def test_lost_joints(lost):
    sent = body("NaN")
    sent["joints"][9] = lost
    for frame in decode_frame(message(sent)), *w.read(message(sent).encode())[0]:
        assert frame.ids == ("NaN",)
        assert np.flatnonzero(np.isnan(frame.joints[0, :, 2])).tolist() == [3]


def test_absent_bodies_and_numbers_as_ids():
    nobody = body(0, np.zeros(75))
    assert decode_frame(message(*[nobody] * 6, body(72057594037928243))).ids == ("72057594037928243",)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (message(body(), body()), "same id"),
        pytest.param(message(*map(body, range(129))), "129 bodies", id="crowd"),
        (message(body(), time=float("nan")), "time"),
        (message(body(), time="soon"), "time"),
        (message(body(joints=POSE[:20])), "75 numbers"),
        (message(body(states=[2] * 20)), "states"),
        (message(body(hands=[9, 0])), "hands"),
        (message(body("x" * 100)), "id"),
        (message(body(), layout="wii"), "unknown layout"),
        ('{"time": 1, "bodies": [], "x": ' + "[" * 500_000 + "]" * 500_000 + "}", "nested"),
    ],
    ids=lambda value: value[:12],
)
def test_bad_frames(line, cause):
    with pytest.raises(InputError, match=cause):
        decode_frame(line)
    assert cause in w.refusal(HEADER + b"\n" + line.encode())


def test_millimetres_on_the_wire_are_not_taken_for_nobody():
    with pytest.raises(InputError, match="units"):
        decode_frame(message(body(joints=POSE * 1000)))


def test_a_kill_loses_only_the_last_line():
    content = w.jsonl(w.pair(3))
    start = content.rindex(b'{"time"')
    for end in range(start + 1, len(content) - 1, 7):
        recording, detected = w.read(content[:end])
        assert (len(recording), len(recording.joints), len(detected.assumed)) == (2, 4, 1)
    assert "line 4" in w.refusal(content[: start + 50] + b"\n" + content[start:])


def test_a_later_version_is_refused():
    assert "update bodycue" in w.refusal(w.jsonl(w.person()).replace(b'"version": 1', b'"version": 2'))


def test_header_byte_order_mark_and_blank_lines_are_optional():
    content = w.jsonl(w.person())
    for variant in content.partition(b"\n")[2], b"\xef\xbb\xbf" + content, content.replace(b"\n", b"\r\n\r\n"):
        recording, detected = w.read(variant)
        assert detected.format == "jsonl"
        w.assert_same(recording, w.person())


def test_nobody_in_view_is_a_recording_but_no_frames_is_not():
    assert len(w.read(message().encode())[0]) == 1
    assert "no frames" in w.refusal(HEADER)
