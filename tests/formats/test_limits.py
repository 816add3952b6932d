import gzip
import io
import json
import tracemalloc

import numpy as np
import pytest

from bodycue.errors import InputError, LimitError
from bodycue.formats import read_recording
from formats import writers as w


def peak_megabytes(action):
    tracemalloc.start()
    try:
        action()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("start", [b"", b"[", w.jsonl(w.person()), w.named_table(w.person())], ids=range(4))
@pytest.mark.parametrize("filler", [b"\0", b" ", b"\n", b"0", b"[", b",", b"a\n", b"0,0,0\n", b"{}"])
def test_four_gigabytes_of_filler_are_refused_early(start, filler):
    content = gzip.compress(start) + gzip.compress(filler * (2**22 // len(filler))) * 1024
    file = io.BytesIO(content)
    with pytest.raises(InputError):
        read_recording(file)
    assert file.tell() < len(content) / 10


@pytest.mark.parametrize("depth", [3000, 45_000, 150_000])
@pytest.mark.parametrize("document", ['{"frames": %s}', '[{"bodies": [{"id": %s, "joints": [[0, 1, 2]]}]}]'])
@pytest.mark.parametrize(("opening", "closing"), [("[", "]"), ('{"a":', "}")])
def test_deep_json_is_refused_whether_or_not_the_parser_gets_through_it(depth, document, opening, closing):
    with pytest.raises(InputError):
        read_recording((document % (opening * depth + "1" + closing * depth)).encode())


def test_size_is_limited_before_and_after_decompression(monkeypatch):
    content = w.jsonl(w.person(200))
    for module in "reading", "text":
        monkeypatch.setattr(f"bodycue.formats.{module}.MAX_UPLOAD_BYTES", len(content) - 1)
    for packed in content, gzip.compress(content):
        with pytest.raises(LimitError, match="bytes"):
            read_recording(packed)


@pytest.mark.parametrize(
    ("module", "write"),
    [
        ("raw_recording", w.jsonl),
        ("raw_recording", w.kinectron),
        ("npy", w.npy),
        ("table.columns", lambda people: w.table(w.flat(people))),
    ],
)
def test_poses_are_limited(monkeypatch, module, write):
    monkeypatch.setattr(f"bodycue.formats.{module}.MAX_POSES", 79)
    with pytest.raises(LimitError, match="poses"):
        read_recording(write(w.pair(40)))


def test_an_arrays_header_is_judged_before_memory_is_taken():
    file = io.BytesIO()
    np.lib.format.write_array_header_1_0(file, {"descr": "<f8", "fortran_order": False, "shape": (10**12, 25, 3)})
    with pytest.raises(LimitError):
        read_recording(file.getvalue())


def test_a_crowd_is_read_up_to_the_limit():
    rows = [[frame / 30, body, *w.person(1).ravel().tolist()] for frame in range(5) for body in range(32)]
    assert len(read_recording(w.table([["time", "body", *w.header()], *rows]))[0].ids) == 32
    bodies = [{"id": body, "joints": w.person(1).ravel().tolist()} for body in range(129)]
    with pytest.raises(LimitError, match="129 bodies"):
        read_recording(json.dumps({"time": 0, "bodies": bodies}).encode())


@pytest.mark.parametrize("write", [w.jsonl, w.named_table])
def test_files_are_streamed(tmp_path, write):
    """More frames cost their 300 bytes of joints and a little, not the size of their text."""
    peaks = []
    for frames in 9000, 18000:
        (tmp_path / "file").write_bytes(write(w.person(frames)))
        peaks.append(peak_megabytes(lambda: read_recording(tmp_path / "file")))
    assert peaks[1] - peaks[0] < 9000 * 600 / 1e6
