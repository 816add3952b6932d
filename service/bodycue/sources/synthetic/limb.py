"""A limb of two bones, as four joint angles in degrees.

Vectors are (..., 3): outwards, up, forwards. With all angles zero the limb hangs straight down. `flex` swings it
forwards and `abduct` outwards, `twist` turns it inwards about itself, and `bend` folds the lower bone forwards, as an
elbow does; a knee's is negative.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

type Values = NDArray[np.float64]

_UP = np.array([0.0, 1.0, 0.0])


class Angles(NamedTuple):
    flex: Values
    abduct: Values
    twist: Values
    bend: Values


def directions(angles: Angles, wrist: ArrayLike = 0.0) -> tuple[Values, Values, Values]:
    """Forward kinematics: unit vectors along the upper bone, the lower bone, and a hand that bends on by `wrist`."""
    flex, abduct, twist, bend = np.radians(angles)[..., None]
    swing = np.hypot(flex, abduct)
    way = _unit(np.concatenate([abduct, 0 * swing, flex], -1))
    upper = np.sin(swing) * way - np.cos(swing) * _UP
    fold = np.concatenate([-np.sin(twist), 0 * twist, np.cos(twist)], -1)
    fold = fold + _dot(fold, way) * _swung(way, swing)
    further = bend + np.radians(np.asarray(wrist))[..., None]
    return upper, np.cos(bend) * upper + np.sin(bend) * fold, np.cos(further) * upper + np.sin(further) * fold


def solve(target: ArrayLike, hint: ArrayLike, lengths: tuple[float, float], knee: bool = False) -> Angles:
    """The angles that bring the limb's end as near `target` as it reaches, with the middle joint towards `hint`."""
    first, second = lengths
    aim = _unit(np.asarray(target, float))
    reach = np.clip(np.linalg.norm(target, axis=-1, keepdims=True), 0.05, 0.999 * (first + second))
    along = (first**2 - second**2 + reach**2) / (2 * reach)
    middle = along * aim + np.sqrt(first**2 - along**2) * across(np.asarray(hint, float), aim)
    upper, lower = middle / first, (reach * aim - middle) / second
    sign = -1 if knee else 1
    swing = np.arccos(np.clip(-upper[..., 1:2], -1, 1))
    way = _unit(upper * [1, 0, 1])
    fold = sign * across(lower, upper)
    swung_way = way + _swung(way, swing)
    fold = fold + _dot(fold, swung_way) * (way - swung_way)
    flex, abduct = (swing * way)[..., 2], (swing * way)[..., 0]
    bend = sign * np.arccos(np.clip(_dot(upper, lower)[..., 0], -1, 1))
    return Angles(*np.degrees([flex, abduct, np.arctan2(-fold[..., 0], fold[..., 2]), bend]))


def _swung(way: Values, swing: Values) -> Values:
    """How the level unit vector `way` changes when the limb swings towards it."""
    change: Values = (np.cos(swing) - 1) * way + np.sin(swing) * _UP
    return change


def _dot(a: Values, b: Values) -> Values:
    product: Values = (a * b).sum(-1, keepdims=True)
    return product


def _unit(vector: Values) -> Values:
    unit: Values = vector / np.maximum(np.linalg.norm(vector, axis=-1, keepdims=True), 1e-9)
    return unit


def across(vector: Values, axis: Values) -> Values:
    """The unit vector nearest to `vector` that is at right angles to the unit vector `axis`."""
    return _unit(vector - _dot(vector, axis) * axis)
