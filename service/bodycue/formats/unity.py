"""Recordings of the Unity asset "Kinect v2 Examples".

A line is `seconds|kb,time,slots,joints`, and for each slot `0`, or `1,id` and each joint's state, followed by x, y, z
unless the state is 0.
"""

import math
import re
from collections.abc import Iterable, Iterator

from bodycue.errors import InputError
from bodycue.formats.limits import MAX_ID_LENGTH
from bodycue.formats.raw_recording import Collector, RawRecording
from bodycue.skeleton import JOINT_COUNT
from bodycue.skeleton.layouts import KINECT2

type Body = tuple[str, list[float], list[int]]


def is_unity(head: str) -> bool:
    return re.match(r"\s*[\d.,]+\|kb[,;]", head) is not None


def read_unity(lines: Iterable[str]) -> RawRecording:
    collector = Collector()
    bad_line = 0
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        if bad_line:
            raise InputError(
                f"line {bad_line} is not as the Unity recorder writes it; if it has decimal commas, record again with "
                "a locale that uses decimal points"
            )
        try:
            seconds, bodies = _parse(line)
        except StopIteration, ValueError, IndexError:
            bad_line = number
            continue
        collector.frame(seconds)
        for body in bodies:
            collector.body(*body)
    raw = collector.finish("unity")
    raw.layout, raw.time_unit = KINECT2 if raw.joints.shape[1] == JOINT_COUNT else None, "seconds"
    if bad_line:
        raw.assumed.append("the last line is cut off, and was left out")
    return raw


def _parse(line: str) -> tuple[float, list[Body]]:
    seconds, frame = line.split("|")[:2]
    parts = frame.replace(",", ".").split(";") if frame[2] == ";" else frame.split(",")
    slots, count, cells = int(parts[2]), int(parts[3]), iter(parts[4:])
    bodies = []
    for _ in range(slots):
        if int(next(cells)):
            bodies.append(_parse_body(cells, count))
    if any(map(str.strip, cells)):
        raise ValueError
    return float(seconds.replace(",", ".")), bodies


def _parse_body(cells: Iterator[str], count: int) -> Body:
    body, joints, states = next(cells)[:MAX_ID_LENGTH], [], []
    for _ in range(count):
        states.append(state := (0, 1, 2).index(int(next(cells))))
        joints += [float(next(cells)), float(next(cells)), float(next(cells))] if state else [math.nan] * 3
    return body, joints, states
