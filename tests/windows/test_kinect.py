"""The real pykinect2 and comtypes against the mock DLL, driven through `bodycue record`."""

import json
import shutil

import numpy as np

FIRST_ID = 72057594037928243
FIRST_SECOND = 123450.0
FRAME_S = 0.0333333


def frames_of(windows):
    path = windows.folder / "out.jsonl"
    lines = path.read_text().split("\n")[1:-1] if path.exists() else []
    return [json.loads(line) for line in lines]


def wait_for_frames(windows, program, count=10):
    wanted = len(frames_of(windows)) + count
    program.wait_for(lambda: len(frames_of(windows)) >= wanted)


def interrupt(windows, program, state, says):
    """Put the sensor in `state` until it is reported lost, mend it, and see frames come back."""
    before = len(program.output())
    windows.kinect(state)
    program.wait_for(lambda: f"lost: {says}" in program.output()[before:])
    windows.kinect("live")
    wait_for_frames(windows, program)
    assert [line for line in program.output().splitlines() if line][-1] == "live: Kinect v2"


def test_joints_ids_states_floor_and_times_arrive_at_30_fps(windows):
    assert windows.bodycue("record", "out.jsonl", "--duration", 3).finish() == 0
    frames = frames_of(windows)
    numbers = [round((frame["time"] - FIRST_SECOND) / FRAME_S) for frame in frames]
    assert np.median(np.diff(numbers)) == 1
    assert min(np.diff(numbers)) == 1
    for number, frame in zip(numbers, frames, strict=True):
        assert abs(frame["time"] - FIRST_SECOND - number * FRAME_S) < 1e-7
        assert frame["floor"] == [0, 0.96, 0.28, 1.25]
        for slot, body in zip((1, 4), frame["bodies"], strict=True):
            assert body["id"] == str(FIRST_ID + slot)
            assert body["states"] == [(joint + slot) % 3 for joint in range(25)]
            assert body["hands"] == [slot, (slot + 1) % 5]
            expected = [(slot / 4, joint / 16 - 1, 2 + number / 1024) for joint in range(25)]
            np.testing.assert_allclose(body["joints"], np.ravel(expected), atol=1e-6)
    counts = windows.clean_report()
    assert counts["readers"] == 1
    assert counts["frames"] >= len(frames)


def test_it_waits_for_a_sensor_and_recovers_from_unplugging_and_com_errors(windows):
    windows.kinect("unplugged")
    program = windows.bodycue("record", "out.jsonl")
    program.wait_for(lambda: "waiting: No sensor is connected" in program.output())
    windows.kinect("live")
    wait_for_frames(windows, program)
    interrupt(windows, program, "unplugged", "No sensor is connected")
    interrupt(windows, program, "broken", "The Kinect's driver reports the error 0x80004005")
    assert program.press_ctrl_c() == 0
    # The sensor's own clock went back when it was unplugged.
    steps = np.diff([frame["time"] for frame in frames_of(windows)])
    assert steps.min() > 0
    assert 1 < steps.max() < 100
    assert windows.clean_report()["readers"] >= 2


def test_stale_null_and_half_filled_frames_and_a_deaf_reader_are_ridden_out(windows):
    impatient = "from bodycue.sources import kinect; kinect.START_S = 0.5; kinect.REOPEN_SILENT_S = 2"
    windows.kinect("nodriver")
    program = windows.bodycue("record", "out.jsonl", before=impatient)
    program.wait_for(lambda: "waiting: The Kinect's driver reports the error 0x80004005" in program.output())
    for state in "playback", "flaky", "empty":
        windows.kinect(state)
        wait_for_frames(windows, program)
    assert frames_of(windows)[-1].keys() == {"time", "bodies"}
    assert frames_of(windows)[-1]["bodies"] == []
    for state in "repeat", "null", "deaf":
        interrupt(windows, program, state, "The sensor is connected but sends no frames")
    assert program.press_ctrl_c() == 0
    assert min(np.diff([frame["time"] for frame in frames_of(windows)])) > 0
    windows.clean_report()


def test_without_the_sdk_it_exits_with_the_remedy_and_leaves_no_file(windows):
    program = windows.bodycue("record", "out.jsonl", without="kinect20")
    assert program.finish() == 1
    assert "Kinect for Windows SDK 2.0" in program.output()
    assert not (windows.folder / "out.jsonl").exists()


def test_pykinect2_with_the_size_fix_from_github_works_too(windows):
    installed = windows.root / "python/Lib/site-packages/pykinect2"
    module = shutil.copytree(installed, windows.folder / "pykinect2") / "PyKinectV2.py"
    published = "assert sizeof(tagSTATSTG) == 72"
    fixed = "import numpy.distutils.system_info as sysinfo\nassert 80 == 64 + sysinfo.platform_bits / 4"
    assert published in module.read_text()
    module.write_text(module.read_text().replace(published, f"open('used', 'w').close()\n{fixed}"))
    assert windows.bodycue("record", "out.jsonl", "--duration", 0.3).finish() == 0
    assert (windows.folder / "used").exists()
    assert len(frames_of(windows)[0]["bodies"]) == 2


def test_the_mock_notices_a_leak_and_a_surplus_release(windows):
    misuse = (
        "from bodycue.sources.kinect import KinectSource; source = KinectSource(); source.open(); "
        "source._reader._sensor.AddRef(); source._reader._reader.Release(); source.close(); raise SystemExit"
    )
    assert windows.bodycue(before=misuse).finish() == 0
    report = json.loads((windows.folder / "report").read_text())
    assert (report["leaked"], report["surplus_releases"]) == (1, 1)
