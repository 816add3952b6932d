"""Each reader alone, in a process of its own, at three lengths."""

import gzip
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import msgspec
import numpy as np

from benchmarks.files import written
from benchmarks.harness import Row
from benchmarks.inputs import Inputs
from bodycue.skeleton import Joint, Recording

# Prints the CPU time, and Linux's record of the peak memory.
_READ = """
import pathlib, re, sys, time
from bodycue.formats import read_recording
start = time.process_time()
read_recording(pathlib.Path(sys.argv[1]))
peak = re.search(r"VmHWM:\\s*(\\d+)", pathlib.Path("/proc/self/status").read_text())
print(f"{time.process_time() - start:.2f} s, {int(peak[1]) * 1024 / 1e6:.0f} MB", end="")
"""


def _other_forms(recording: Recording, folder: Path) -> Iterator[tuple[str, Path]]:
    joints = np.nan_to_num(recording.joints)
    table = np.column_stack([recording.times, joints.reshape(len(joints), -1)])
    header = ",".join(["time", *(f"{joint.name}_{axis}" for joint in Joint for axis in "XYZ")])
    np.savetxt(path := folder / "named.csv", table, "%.6f", ",", header=header, comments="")
    yield "table with named columns", path
    (path := folder / "commas.csv").write_text((folder / "named.csv").read_text().replace(",", ";").replace(".", ","))
    yield "the same with semicolons and decimal commas", path
    with (folder / "named.csv").open("rb") as plain, gzip.open(path := folder / "named.csv.gz", "wb", 1) as packed:
        shutil.copyfileobj(plain, packed)
    yield "the same, gzipped", path
    np.savetxt(path := folder / "bare.txt", table[:, 1:], "%.6f")
    yield "table without a header", path
    rows = (
        f"{joint.name};{x:.6f};{y:.6f};{z:.6f}\n"
        for body in joints.tolist()
        for joint, (x, y, z) in zip(Joint, body, strict=True)
    )
    (path := folder / "long.txt").write_text("".join(rows))
    yield "one row for each joint", path
    np.save(path := folder / "array.npy", joints)
    yield ".npy", path
    bodies = [
        {"trackingId": "1", "tracked": True, "record_timestamp": round(at * 1e3)}
        | {"joints": [{"cameraX": x, "cameraY": y, "cameraZ": z} for x, y, z in body]}
        for at, body in zip(recording.times.tolist(), joints.tolist(), strict=True)
    ]
    (path := folder / "kinectron.json").write_bytes(msgspec.json.encode(bodies))
    yield "Kinectron JSON", path


def readers(inputs: Inputs) -> Iterator[Row]:
    figures: dict[str, list[str]] = {}
    for length_s in (60, 600, 3600):
        own = [(".jsonl", written(inputs, 1, length_s))]
        for name, path in [*own, *_other_forms(inputs.people(1, length_s), inputs.work)]:
            figures.setdefault(name, []).append(subprocess.check_output([sys.executable, "-c", _READ, path], text=True))
    for name, own in figures.items():
        yield f"Reading 1, 10 and 60 min: {name}", "; ".join(own)
