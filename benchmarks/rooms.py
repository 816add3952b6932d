"""How many of a real recording's actions survive a bad mount or a careless tracker."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from scipy.spatial.transform import Rotation

from benchmarks.harness import Row
from benchmarks.inputs import Inputs
from bodycue.recognition import load_model, summarize
from bodycue.recognition.summary import TimelineAction
from bodycue.skeleton import Joint, Recording
from bodycue_training.datasets import load_dataset

SAME_ACTION_S = 1.0


def _mounted(pitch: float, roll: float, floor: bool, recording: Recording) -> Recording:
    turn = Rotation.from_euler("xz", [-pitch, roll], degrees=True).as_matrix().astype(np.float32)
    floors = np.tile(np.append(turn[:, 1], np.float32(1)), (len(recording), 1)) if floor else None
    return replace(recording, joints=recording.joints @ turn.T, floors=floors)


def _seconds(recording: Recording) -> np.ndarray:
    return (recording.times[recording.frame_index] - recording.times[0]).astype(np.intp)


def _renamed(recording: Recording) -> Recording:
    index = _seconds(recording) * len(recording.ids) + recording.body_index
    return replace(recording, body_index=index, ids=tuple(map(str, range(index.max() + 1))))


def _swapped(recording: Recording) -> Recording:
    return replace(recording, body_index=(recording.body_index + _seconds(recording)) % len(recording.ids))


def _centred(recording: Recording) -> Recording:
    hips = recording.joints[:, [Joint.HipLeft, Joint.HipRight]].mean(1, keepdims=True)
    return replace(recording, joints=recording.joints - hips)


FAULTS: dict[str, Callable[[Recording], Recording]] = {
    "On its side, with a floor plane": partial(_mounted, 0, 90, True),
    "On its side, without one": partial(_mounted, 0, 90, False),
    "Pitched down by 45 degrees, without one": partial(_mounted, 45, 0, False),
    "Pitched down by 60 degrees, without one": partial(_mounted, 60, 0, False),
    "New ids every second": _renamed,
    "Ids that swap every second": _swapped,
    "Bodies centred on their hips": _centred,
}


def _kept(before: list[TimelineAction], after: list[TimelineAction]) -> int:
    left = after.copy()
    for action in before:
        same = (each for each in left if each.label == action.label and abs(each.time - action.time) < SAME_ACTION_S)
        if found := next(same, None):
            left.remove(found)
    return len(after) - len(left)


def rooms(inputs: Inputs) -> Iterator[Row]:
    """The actions of the recordings as they are stand for the truth, so the figures do not depend on any labels."""
    model = load_model("everyday")
    for name in ("utkinect", "pku-mmd"):
        recordings = [sample.load() for sample in load_dataset(name, inputs.data / name)]
        plain = [summarize(recording, model).actions for recording in recordings]
        total = sum(map(len, plain))
        for fault, spoil in FAULTS.items():
            spoiled = [summarize(spoil(recording), model).actions for recording in recordings]
            kept = sum(map(_kept, plain, spoiled, strict=True))
            yield f"{name}: {fault}", f"{kept / total:.1%} of {total} kept, {sum(map(len, spoiled)) - kept} added"
