"""Scripting where a hand goes, and bending an arm to follow."""

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike
from scipy.ndimage import gaussian_filter1d

from bodycue.arrays import Floats
from bodycue_training.stream.synthesis import body, variations
from bodycue_training.stream.synthesis.calm_bodies import CalmBodies
from bodycue_training.stream.synthesis.marks import FPS
from bodycue_training.stream.synthesis.pieces import blend, drift, log_uniform

LEFT, RIGHT = 0, 1
HANGING = (0.12, -0.95, 0.12)
# The arm leaves its real pose, and comes back to it, over this many frames.
_FADE = 8


def ease(count: int) -> Floats:
    """From just above 0 to 1, as smoothly as a limb moves."""
    even = np.arange(1, count + 1, dtype=np.float32) / count
    return (even**3 * (10 - 15 * even + 6 * even**2)).astype(np.float32)


class HandPath:
    """A hand's place in each frame, from its shoulder, in arm lengths: outwards, up and forwards. It starts hanging."""

    def __init__(self, rng: Generator, elbow_out: float | None = None) -> None:
        """The elbow points down, and outwards by `elbow_out` times as much: by default up to 1."""
        self._rng = rng
        self._elbow_towards = np.array([rng.random() if elbow_out is None else elbow_out, -1, -0.4], np.float32)
        self._places = np.tile(np.array(HANGING, np.float32), (int(rng.integers(_FADE, FPS)), 1))

    def __len__(self) -> int:
        return len(self._places)

    @property
    def here(self) -> Floats:
        here: Floats = self._places[-1]
        return here

    def follow(self, places: ArrayLike) -> None:
        self._places = np.concatenate([self._places, np.asarray(places, np.float32)])

    def go(self, target: ArrayLike, seconds: float, bulge: ArrayLike = (0, 0, 0)) -> None:
        """Half-way, the hand is off the straight line by `bulge`."""
        share = ease(max(2, round(seconds * FPS)))[:, None]
        self.follow(self.here + (np.asarray(target) - self.here) * share + np.asarray(bulge) * np.sin(np.pi * share))

    def reach(self, target: ArrayLike) -> None:
        """Raise or lower the hand at an ordinary speed, with the elbow more or less bent on the way."""
        target = np.asarray(target, np.float32)
        distance = float(np.linalg.norm(target - self.here))
        bulge = (
            body.unit(self.here + target + np.array([0, 0, 0.3], np.float32))
            * distance
            * self._rng.uniform(-0.02, 0.25)
        )
        self.go(target, 0.2 + distance / log_uniform(self._rng, 1.2, 3.5), bulge)

    def wait(self, seconds: float) -> None:
        self.follow(np.tile(self.here, (round(seconds * FPS), 1)))

    def hesitate(self, chance: float = 0.5, longest_s: float = 1.0) -> None:
        if self._rng.random() < chance:
            self.wait(log_uniform(self._rng, 0.08, longest_s))

    def lower(self) -> None:
        self.reach(HANGING)
        self.wait(self._rng.uniform(0.3, 1))

    def perform(self, bodies: CalmBodies, both_hands: bool = False) -> Floats:
        """The bones of somebody whose right hand, or both, take this path."""
        rng = self._rng
        bones = bodies.draw(rng, len(self))
        variations.borrow(bones, bodies.at_ease(rng)[None], body.ARMS)
        for side in (LEFT, RIGHT) if both_hands else (RIGHT,):
            self.move_arm(bones, side)
        return bones

    def move_arm(self, bones: Floats, side: int, towards: float = 0.0) -> None:
        """Make one arm of `bones`, which are as long as the path, follow it. Nobody does so exactly.

        The path is turned `towards` so many radians to the right.
        """
        rng = self._rng
        places = gaussian_filter1d(self._places, rng.uniform(0.5, 2), axis=0, mode="nearest")
        places += drift(rng, places.shape, rng.uniform(0.4, 1.2)) * rng.uniform(0.005, 0.035)
        arm = [body.UPPER_ARMS[side], body.FOREARMS[side]]
        bent = _bend(places, body.length(bones[:, arm]).mean(0)[:, 0], self._elbow_towards)
        heading = gaussian_filter1d(np.unwrap(body.heading(bones)), 5, mode="nearest")
        moved = bones.copy()
        moved[:, arm] = body.turned(bent * np.array([2 * side - 1, 1, -1], np.float32), heading + towards)
        frames = np.arange(len(bones), dtype=np.float32)
        bones[:] = blend(bones, moved, np.minimum(1, np.minimum(frames, frames[::-1]) / _FADE)[:, None, None])


def _bend(places: Floats, lengths: Floats, elbow_towards: Floats) -> Floats:
    """The upper arm and forearm (frames, 2, 3) that bring the hand as near to `places` as they can."""
    upper, fore = lengths.tolist()
    along = body.unit(places)
    distance = np.clip(body.length(places), 0.25, 0.995) * (upper + fore)
    on_line = np.clip((upper**2 - fore**2 + distance**2) / (2 * distance), -upper, upper)
    aside = body.unit(elbow_towards - along * (along @ elbow_towards)[:, None])
    elbow = along * on_line + aside * np.sqrt(np.maximum(0, upper**2 - on_line**2))
    return np.stack([elbow, along * distance - elbow], axis=1).astype(np.float32)
