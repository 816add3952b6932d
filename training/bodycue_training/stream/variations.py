"""The same action with the rest of the body doing something else. Each changes bones (samples, 13, 3) in place."""

import numpy as np
from numpy.random import Generator

from bodycue.arrays import Floats
from bodycue_training.stream import body, distractors
from bodycue_training.stream.pieces import RATE, drift


def borrow(bones: Floats, donor: Floats, part: list[int]) -> None:
    """Take a part of the body from `donor`, whose last pose is held if it is the shorter."""
    donor = donor[np.minimum(np.arange(len(bones)), len(donor) - 1)]
    if body.ROOT in part:  # the legs decide where the body heads
        bones[:] = body.turned(bones, body.heading(donor) - body.heading(bones.mean(0)))
        bones[:, part] = donor[:, part]
    else:
        bones[:, part] = body.turned(donor[:, part], body.heading(bones) - body.heading(donor))


def busy_arms(rng: Generator, bones: Floats, rest: Floats) -> None:
    """Arms that stay as in the pose `rest`, or wander from it."""
    borrow(bones, distractors.gesticulation(rng, rest) if rng.random() < 0.5 else rest[None], body.ARMS)


def restless(rng: Generator, bones: Floats) -> None:
    """Someone who steps about and turns while they act."""
    count = len(bones)
    root = bones[:, body.ROOT].copy()
    bones[:] = body.turned(bones, drift(rng, (count,), rng.uniform(0.5, 1.5)) * rng.uniform(0, 0.6))
    velocity = drift(rng, (count, 3), rng.uniform(0.4, 1.2)) * np.array([1, 0, 1], np.float32) * rng.uniform(0.1, 0.45)
    bones[:, body.ROOT] = root + np.cumsum(velocity, axis=0) / RATE
    steps = drift(rng, (count, 2, 3), 0.35) * np.array([0.03, 0, 0.06], np.float32)
    bones[:, body.THIGHS] += steps
    bones[:, body.SHINS] += steps
