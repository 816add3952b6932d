"""Finding the shape that an example of a pose holds."""

from math import dist

import numpy as np

from bodycue.features.repair import JointRepair
from bodycue.features.vertical import Vertical
from bodycue.recognition.poses.detector import HOLD_S, STEADY
from bodycue.recognition.poses.limbs import Limbs
from bodycue.recognition.poses.taught import taking_part
from bodycue.recognition.posture import Posture
from bodycue.skeleton import Recording

# A tracker's glitches part one hold into several. Those whose limbs are all this near each other's are one shape.
_SAME_SHAPE = 0.25
_STEP_S = 0.09


def held_shape(person: Recording) -> Limbs | None:
    """The one, other than standing or sitting at ease, that is held for longest. None if there is none."""
    holds = [(seconds, limbs) for seconds, limbs in _holds(person) if any(taking_part(limbs))]

    def seconds_in(shape: Limbs) -> float:
        return sum(seconds for seconds, limbs in holds if max(limbs.distances(shape)) < _SAME_SHAPE)

    return max(holds, key=lambda hold: (seconds_in(hold[1]), hold[0]))[1] if holds else None


def _holds(person: Recording) -> list[tuple[float, Limbs]]:
    """Each stretch in which the limbs stay put for as long as a pose needs: its length, and their middle place."""
    stretches: list[list[tuple[float, Limbs]]] = []
    for time, limbs in _samples(person):
        if not stretches or max(map(dist, stretches[-1][0][1], limbs, strict=True)) > 1.5 * STEADY:
            stretches.append([])
        stretches[-1].append((time, limbs))
    held = [(stretch[-1][0] - stretch[0][0], [limbs for _, limbs in stretch]) for stretch in stretches]
    return [(seconds, _median(places)) for seconds, places in held if seconds >= HOLD_S]


def _samples(person: Recording) -> list[tuple[float, Limbs]]:
    """About ten a second, as a Recognizer would measure them."""
    vertical, repair, posture = Vertical(), JointRepair(), Posture()
    samples: list[tuple[float, Limbs]] = []
    for frame in person:
        up = vertical.update(frame.time, frame)
        joints = repair.fill(frame.time, frame.joints[0], up) if frame.ids else None
        if joints is not None and (not samples or frame.time - samples[-1][0] >= _STEP_S):
            posture.measure(joints, up)
            samples.append((frame.time, Limbs.of(posture)))
    return samples


def _median(places: list[Limbs]) -> Limbs:
    return Limbs(*(tuple(np.median(limb, axis=0).tolist()) for limb in zip(*places, strict=True)))
