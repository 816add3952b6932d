import signal
import sys

import numpy as np
import pytest

from bodycue.formats import read_recording
from bodycue.skeleton import Frame
from bodycue.sources.recorder import Recorder
from service import DEADLINE_S, wait_for


def finish(process):
    out, err = process.communicate(timeout=DEADLINE_S)
    assert "Traceback" not in err
    return process.returncode, out + err


def test_a_replay_is_recorded_whole(bodycue, clip, tmp_path):
    recording, path = clip
    out = tmp_path / "new folder" / "out.jsonl"
    assert finish(bodycue("record", out, "--source", f"replay+max:{path}"))[0] == 0
    assert out.read_bytes().startswith(b'{"type": "recording", "version": 1}\n')
    copy, _ = read_recording(out)
    np.testing.assert_allclose(copy.times, recording.times)
    np.testing.assert_allclose(copy.joints, recording.joints, atol=1e-5)
    np.testing.assert_array_equal(copy.floors, recording.floors)


def test_an_old_file_is_replaced_only_when_asked_and_only_by_frames(bodycue, tmp_path):
    out = tmp_path / "out.jsonl"
    precious = b"precious" * 100_000
    out.write_bytes(precious)
    status, said = finish(bodycue("record", out, "--source", "demo"))
    assert (status, "--force" in said) == (1, True)
    assert finish(bodycue("record", out, "--force", "--source", f"replay:{tmp_path / 'missing'}"))[0] == 1
    assert out.read_bytes() == precious
    status, said = finish(bodycue("record", out, "--force", "--source", "demo+max", "--duration", 2))
    assert (status, "60 synthetic frames" in said) == (0, True)
    assert len(read_recording(out)[0]) == 60


@pytest.mark.skipif(sys.platform == "win32", reason="sends Unix signals")
@pytest.mark.parametrize(("name", "status"), [("SIGKILL", -9), ("SIGTERM", 0), ("SIGINT", 0)])
def test_a_recording_survives_its_recorder(bodycue, tmp_path, name, status):
    out = tmp_path / "out.jsonl"
    process = bodycue("record", out, "--source", "demo")
    wait_for(lambda: out.exists() and out.read_bytes().count(b"\n") > 10)
    process.send_signal(getattr(signal, name))
    assert finish(process)[0] == status
    assert len(read_recording(out)[0]) >= 10


def test_no_frame_waits_in_a_buffer(tmp_path):
    with Recorder(tmp_path / "out.jsonl") as recorder:
        for count in 1, 2, 3:
            recorder.write([Frame.empty(count)])
            assert recorder.path.read_bytes().count(b"\n") == 1 + count


@pytest.mark.parametrize(
    "arguments",
    [("out.jsonl", "--source", "none"), ("out.jsonl", "--duration", "nan"), ("out.csv", "--source", "demo")],
)
def test_bad_arguments_get_one_line_and_leave_no_file(bodycue, tmp_path, arguments):
    status, said = finish(bodycue("record", tmp_path / arguments[0], *arguments[1:]))
    assert (status, len(said.splitlines())) == (1, 1)
    assert not list(tmp_path.iterdir())
