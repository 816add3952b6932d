"""Which programmed movements training uses, and how many of each."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.random import Generator

from bodycue_training.stream.synthesis.calm_bodies import CalmBodies
from bodycue_training.stream.synthesis.motions import LabelledMotion, MotionLabeller
from bodycue_training.stream.synthesis.programmed import gestures, holds, postures

type Program = Callable[[Generator, CalmBodies], gestures.Performance]

ARM_SOURCE, BODY_SOURCE = "programmed-arms", "programmed-body"
_ARMS: list[tuple[Program, int]] = [
    (gestures.swipe, 8),
    (gestures.low_sweep, 3),
    (gestures.push, 4),
    (gestures.throw, 3),
    (gestures.wave, 4),
    (gestures.circle, 3),
    (gestures.cross, 3),
    (gestures.tick, 3),
    (gestures.other_figure, 5),
    (gestures.half_circle, 1),
    (gestures.pointing, 4),
    (holds.phone_call, 1),
    (holds.drink, 1),
    (holds.check_watch, 1),
    (holds.cheer, 1),
    (holds.touching_the_face, 2),
    (holds.fiddling, 2),
    (gestures.arm_exercise, 2),
]
_BODY: list[tuple[Program, int]] = [
    (postures.fall, 10),
    (postures.crouch, 1),
    (postures.strike, 12),
    (postures.jump, 3),
    (postures.sit_down, 3),
    (postures.stand_up, 1),
    (postures.squat, 2),
    (postures.bow, 1),
]


def programmed_motions(
    real: Sequence[LabelledMotion], labeller: MotionLabeller, seed: int, each: int = 100
) -> Iterator[LabelledMotion]:
    """New performances on the bodies of `real` motions, of those labels that the labeller has."""
    rng, bodies = np.random.default_rng([seed, 2]), CalmBodies(real)
    for source, programs in ((ARM_SOURCE, _ARMS), (BODY_SOURCE, _BODY)):
        for program, weight in programs:
            for _ in range(weight * each):
                label, bones, marks = program(rng, bodies)
                if label in labeller.labels:
                    yield labeller.clip(source, bones.astype(np.float32), label, marks)
