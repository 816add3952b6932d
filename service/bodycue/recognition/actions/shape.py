"""What is known of an example's size and course, by which a performance is followed and measured."""

import math
from dataclasses import dataclass, replace

import numpy as np

from bodycue.arrays import Floats
from bodycue.features.body_frame import columns
from bodycue.recognition.actions.movement import MIRRORED_TIPS, Movement, without_jumps

# Left comes before right.
_BONES = """ShoulderLeft-ElbowLeft ShoulderRight-ElbowRight ElbowLeft-PalmLeft ElbowRight-PalmRight
    HipLeft-KneeLeft HipRight-KneeRight KneeLeft-AnkleLeft KneeRight-AnkleRight Pelvis-Chest"""
_DIRECTIONS = np.array([columns(name) for name in _BONES.split()])
_HEIGHT = columns("Feet-Chest")[1]
# Sinking by a body size counts as this many radians.
_RADIANS_A_SIZE = 3.0
# A body sinks more than in proportion to the bend of its legs: half a squat's depth takes two thirds of its angles.
_SINKING_POWER = 1.5
# The swings are those of the bones, and then the change of height. The heavier a part, the more its swing counts.
_MASS = np.array([2, 2, 1, 1, 4, 4, 1, 1, 4, 4], np.float32)
_ARMS, _THIGHS_AND_TRUNK = slice(0, 4), [4, 5, 8]
_MIRRORED = [1, 0, 3, 2, 5, 4, 7, 6, 8, 9]
# In radians. Where the thighs or the trunk swing this far, the arms only keep the balance.
_WHOLE_BODY = 0.7
#: Someone is on their way back once they are nearer to rest than this share of the farthest, and out again beyond this.
BACK, OUT_AGAIN = 0.5, 0.7


@dataclass(frozen=True, eq=False)
class Shape:
    """`leading`, `returns`, `size` and `seconds` are the movement's, which goes out from rest `excursions` times.

    `way` (n, bones, 3) has the bones' directions from rest to the farthest pose. `measure` weighs each swing from rest,
    so that they add up to 1 there, and `swing` is how large they then are.
    """

    leading: Floats
    returns: bool
    size: float
    seconds: float
    excursions: int
    way: Floats
    measure: Floats
    swing: float

    @property
    def is_of_arms(self) -> bool:
        return not self.measure[_ARMS.stop :].any()

    def mirrored(self) -> Shape:
        way = self.way[:, _MIRRORED[:-1]] * np.array([-1, 1, 1], np.float32)
        return replace(self, leading=self.leading[MIRRORED_TIPS], way=way, measure=self.measure[_MIRRORED])

    def extent(self, rows: Floats) -> float:
        """How far a performance goes from its first row, with 1 for as far as the example.

        An arm that begins further along, as from the lap, is measured from where the example's began.
        """
        swings = _swings(rows, rows[0, _DIRECTIONS])
        swings[:, _ARMS] = np.maximum(swings, _swings(rows, self.way[0]))[:, _ARMS]
        share = float((swings @ self.measure).max())
        return math.pow(share, _SINKING_POWER) if self.measure[-1] else share

    def straying(self, rows: Floats) -> float:
        """The mean angle by which the bones that matter lie off the example's way, where a performance is farthest."""
        farthest = rows[(_swings(rows, self.way[0]) @ self.measure).argmax(), _DIRECTIONS]
        weights = self.measure[:-1] + np.float32(1e-6)
        return float((_angles(self.way, farthest) @ weights).min() / weights.sum())


def shape_of(rows: Floats, movement: Movement, step_s: float) -> Shape:
    rows = rows[movement.first : movement.stop]
    swings = _swings(rows, rows[0, _DIRECTIONS])
    mass = _MASS.copy()
    if swings[:, _THIGHS_AND_TRUNK].max() > _WHOLE_BODY and movement.leading[4:].max() > 0.3:
        mass[_ARMS] = 0
    elif movement.leading[4:].max() < 0.5:
        mass[_ARMS.stop :] = 0
    turn = int((np.square(swings) @ mass).argmax())
    farthest, way = swings[turn], rows[: turn + 1, _DIRECTIONS]
    weights = mass * farthest * (farthest > 0.3 * (farthest * (mass > 0)).max())
    measure = weights / ((swings @ weights).max() + np.float32(1e-6))
    swing = float(weights @ farthest / (weights.sum() + 1e-6))
    seconds = len(rows) * step_s
    excursions = _excursions(movement.away / max(movement.size, 1e-6))
    return Shape(movement.leading, movement.returns, movement.size, seconds, excursions, way, measure, swing)


def _swings(rows: Floats, rest: Floats) -> Floats:
    """(n, 10): the angle of each bone from its direction in `rest`, and the change of height since the first row."""
    sunk = np.abs(rows[:, _HEIGHT] - rows[0, _HEIGHT]) * np.float32(_RADIANS_A_SIZE)
    return without_jumps(np.column_stack([_angles(rows[:, _DIRECTIONS], rest), sunk]))


def _angles(directions: Floats, others: Floats) -> Floats:
    angles: Floats = np.arccos(np.clip((directions * others).sum(-1), -1, 1))
    return angles


def _excursions(away: Floats) -> int:
    sides = (away > OUT_AGAIN)[(away > OUT_AGAIN) | (away < BACK)]
    return max(1, int((np.diff(sides.astype(int), prepend=0) > 0).sum()))
