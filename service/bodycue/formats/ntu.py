"""The `.skeleton` files of NTU RGB+D."""

import re
from collections.abc import Iterable, Iterator

from bodycue.errors import InputError
from bodycue.formats.limits import MAX_ID_LENGTH
from bodycue.formats.raw_recording import Collector, RawRecording
from bodycue.skeleton import JOINT_COUNT
from bodycue.skeleton.layouts import KINECT2


def is_ntu(head: str) -> bool:
    """It begins with the number of frames, the number of bodies in each up to the first that has any, and that body."""
    return re.match(r"\s*\d{1,7}[ \t]*\n(\s*\d[ \t]*(\n|$))++(\s*\Z|.*(\n\s*\d+[ \t]*(\n|$)|\s*\Z))", head) is not None


def read_ntu(lines: Iterable[str]) -> RawRecording:
    collector = Collector()
    rows = filter(None, map(str.split, lines))
    frames = int(next(rows)[0])
    try:
        for _ in range(frames):
            collector.frame()
            (bodies,) = next(rows)
            for _ in range(int(bodies)):
                _read_body(rows, collector)
    except StopIteration, ValueError, IndexError:
        raise InputError(
            f"frame {len(collector.stamps)} of {frames} is cut off or not as in NTU RGB+D; copy the file again"
        ) from None
    raw = collector.finish("ntu-rgbd")
    raw.layout = KINECT2
    return raw


def _read_body(rows: Iterator[list[str]], collector: Collector) -> None:
    body = next(rows)
    if next(rows) != [str(JOINT_COUNT)]:
        raise ValueError
    joints = [next(rows) for _ in range(JOINT_COUNT)]
    hands = [int(code) if code in ("1", "2", "3", "4") else 0 for code in (body[3], body[5])]
    states = [int(joint[11][0]) if joint[11][0] in "12" else 0 for joint in joints]
    collector.body(body[0][:MAX_ID_LENGTH], [float(value) for joint in joints for value in joint[:3]], states, hands)
