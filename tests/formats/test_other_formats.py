import gzip
import io
import json
import pickle
import tempfile

import numpy as np
import pytest

from bodycue.errors import InputError
from bodycue.formats import find_recordings, read_recording
from formats import writers as w

PEOPLE = w.pair()


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize(
    ("write", "name", "ids"),
    [
        (w.kinectron, "kinectron", w.IDS),
        (w.azure_json, "azure-json", ("1", "2")),
        (w.unity, "unity", w.IDS),
        (lambda people: w.unity(people, ";", ","), "unity", w.IDS),
        (w.ntu, "ntu-rgbd", w.IDS),
        (w.npy, "npy", ("1", "2")),
        (w.jsonl, "jsonl", ("1", "2")),
    ],
)
def test_two_people(write, name, ids, pack):
    recording, detected = w.read(pack(write(PEOPLE)))
    assert detected.format == name
    w.assert_pair(recording, PEOPLE, ids, w.SHARED)


@pytest.mark.parametrize(
    "dump",
    [
        json.dumps,
        lambda frames: json.dumps({"name": "take 1", "frames": frames}, indent=2),
        lambda frames: "\n".join(map(json.dumps, frames)),
        lambda frames: json.dumps([{"event": "bodyFrame", "data": {"data": frame}} for frame in frames]),
    ],
)
def test_node_kinect2_frames(dump):
    frames = [
        {
            "bodies": [{"bodyIndex": 0, "tracked": False}, *map(w.kinectron_body, both, w.IDS, strict=True)],
            "floorClipPlane": {"x": 0, "y": 1, "z": 0, "w": 0.75},
        }
        for both in PEOPLE
    ]
    recording = w.read(dump(frames).encode())[0]
    w.assert_pair(recording, PEOPLE)
    first = next(iter(recording))
    assert (first.floor, first.hands.tolist(), first.states.min()) == ((0, 1, 0, 0.75), [[2, 3]] * 2, 2)


def test_kinectron_with_an_azure_kinect():
    frames = [
        {
            "timestamp": frame * 1000 / 30,
            "bodies": [{"id": 1, "skeleton": {"joints": w.kinectron_body(pose, "")["joints"]}}],
        }
        for frame, pose in enumerate(w.as_tracker(w.person(), "azure"))
    ]
    recording, detected = w.read(json.dumps(frames).encode())
    assert (detected.layout, detected.units) == ("azure", "mm")
    w.assert_same(recording, w.person(), only=w.SHARED)


@pytest.mark.parametrize(
    "frame",
    [
        lambda pose: pose,
        lambda pose: {
            "Joints": {
                name: {"Position": dict(zip("XYZ", at, strict=True))} for name, at in zip(w.NAMES, pose, strict=True)
            }
        },
        lambda pose: {"bodies": [{"id": "a", "joints": np.ravel(pose).tolist()}]},
    ],
)
def test_plain_json(frame):
    w.assert_same(w.read(json.dumps(list(map(frame, w.person().tolist()))).encode())[0], w.person())


def test_json_longer_than_one_piece():
    people = w.pair(400)
    content = w.kinectron(people)
    assert len(content) > 2 * 1024**2
    w.assert_pair(w.read(content)[0], people)


def test_a_unity_joint_that_is_not_tracked_has_no_position():
    lines = [line.split(b",") for line in w.unity(PEOPLE).splitlines()]
    lines[5][7 + 4 * 7 : 7 + 4 * 8] = [b"0"]
    recording = w.read(b"\n".join(map(b",".join, lines)))[0]
    assert np.argwhere(np.isnan(recording.joints[..., 0])).tolist() == [[10, 7]]
    assert "decimal commas" in w.refusal(w.unity(PEOPLE, ",", ","))


@pytest.mark.parametrize(
    "store", [np.float32, np.asfortranarray, lambda joints: joints.astype(">f8"), lambda joints: joints.reshape(40, 75)]
)
def test_arrays(store):
    w.assert_same(w.read(w.npy(store(w.person())))[0], w.person())


@pytest.mark.parametrize(
    "write", [w.kinectron, w.azure_json, w.ntu, w.npy, lambda people: gzip.compress(w.jsonl(people))]
)
def test_cut_off_files(write):
    assert "cut off" in w.refusal(write(PEOPLE)[:-2000])


class Trap:
    def __reduce__(self):
        return pytest.fail, ("a pickle was loaded",)


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        (b"", "empty"),
        (b" \r\n", "empty"),
        (b"Dear diary,\nnothing moved today.\n", "no skeleton"),
        (b"name,age,height,weight\n" + b"".join(b"a,%d,1.%d,7%d\n" % (n, n % 7, n % 3) for n in range(60)), "joint"),
        (b'{"hello": "world"}', "no frame"),
        (b"[]", "no frames"),
        (b"HIERARCHY\nROOT Hips\n", "BVH.*no MOTION"),
        (b"\0\0\0\x20ftypisom", "video.*export"),
        (b"RIFF\1\2\3\4AVI LIST", "video.*export"),
        (b"EVENTS1\0\0\0", "xef.*bodycue record"),
        (b"PK\3\4", "unpack"),
        ("time,Head_X".encode("utf-16"), "UTF-8"),
        (w.npy(np.array([Trap()])), "pickle"),
        (w.npy(np.zeros((10, 17, 3))), "shape"),
        (w.npy(np.zeros((10, 25, 3))), "no body"),
        *((pickle.dumps(value, protocol), "pickle") for protocol in range(6) for value in (Trap(), [Trap()])),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_a_recording_is_told_what_to_do(content, advice):
    with pytest.raises(InputError, match=advice):
        read_recording(content)


def test_errors_name_the_file(tmp_path):
    for path in tmp_path / "missing.csv", tmp_path:
        with pytest.raises(InputError) as caught:
            read_recording(path)
        assert str(caught.value).startswith(f"{path}: ")
    with pytest.raises(InputError, match=r"^take\.xef: .*Kinect Studio"):
        read_recording(b"anything", name="take.xef")


@pytest.mark.parametrize("opener", [io.BytesIO, tempfile.TemporaryFile, tempfile.SpooledTemporaryFile])
def test_an_open_file_is_read_from_its_start_and_left_open(opener):
    with opener() as file:
        file.write(w.jsonl(PEOPLE))
        assert len(read_recording(file)[0]) == len(read_recording(file)[0]) == 40


def test_finding_recordings(tmp_path):
    for name in "b.csv", "a[1].jsonl", "deep/c.json.gz", ".git/d.json", "README.txt", "a_screen.txt", "photo.png":
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()

    def found(*patterns):
        return [path.name for path in find_recordings(str(tmp_path / pattern) for pattern in patterns)]

    assert found("") == ["a[1].jsonl", "b.csv", "c.json.gz"]
    assert found("a[1].jsonl", "**/*.gz", "*.csv", "b.csv", "*.npy") == ["a[1].jsonl", "c.json.gz", "b.csv", "*.npy"]
