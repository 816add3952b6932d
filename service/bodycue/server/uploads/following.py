"""A recording as the Recognizer follows it, for a player: on its clock, and with its numbers for the people."""

from collections.abc import Iterator

import msgspec
import numpy as np

from bodycue.formats import Detected
from bodycue.recognition import Model, Recognizer
from bodycue.recognition.poses.choice import PoseChoice
from bodycue.recognition.summary import replay
from bodycue.server.uploads.thinning import Thinning
from bodycue.skeleton import Frame, Recording
from bodycue.skeleton.frame import Floor


class _Body(msgspec.Struct, omit_defaults=True):
    person: str
    id: str
    # A lost joint is NaN, which is written as null.
    joints: list[float]
    hands: list[int] | None = None


class _Line(msgspec.Struct, omit_defaults=True):
    time: float
    bodies: list[_Body]
    floor: Floor | None = None


def follow(model: Model, max_fps: float | None, recording: Recording, detected: Detected) -> Iterator[bytes]:
    """Lines of `.jsonl`. A frame in which someone comes, goes or gets another id is kept whatever `max_fps` is."""
    recognizer, thinning = Recognizer(model, only=(), poses=PoseChoice(frozenset())), Thinning(max_fps)
    lines: list[bytes] = []
    last_seen: dict[str, int] = {}

    def note(frame: Frame) -> None:
        nonlocal last_seen
        seen = {body: person for body, person in recognizer.people.items() if body in frame.ids}
        if thinning.keeps(recognizer.time) or seen != last_seen:
            line = _Line(round(recognizer.time, 4), _bodies(frame, seen), frame.floor or recognizer.learned_floor)
            lines.append(msgspec.json.encode(line) + b"\n")
        last_seen = seen

    recognizer.on_frame = note
    for _ in replay(recognizer, recording):
        yield from lines
        lines.clear()
    yield from lines


def _bodies(frame: Frame, people: dict[str, int]) -> list[_Body]:
    joints = frame.joints.astype(np.float64).round(3)
    return [
        _Body(
            str(people[body]),
            body,
            joints[index].ravel().tolist(),
            None if frame.hands is None else frame.hands[index].tolist(),
        )
        for index, body in enumerate(frame.ids)
        if body in people
    ]
