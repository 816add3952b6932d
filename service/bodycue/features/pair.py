"""The features of a `stream` model that also sees the nearest other person, for what two people do together.

A sample is a person's 25 joints, then their neighbour's. A row is the person's `body_frame` row, the neighbour's, and
how the two stand to each other, in the person's own directions and size. Without a neighbour the last two are zero.
"""

from collections.abc import Hashable, Iterable
from math import dist, isnan

import numpy as np

from bodycue.arrays import Floats
from bodycue.features import body_frame
from bodycue.features.body_frame import POINTS, lengths_of
from bodycue.features.feature_set import FeatureSet
from bodycue.skeleton import JOINT_COUNT, Joint

#: A neighbour counts for less from the first of these distances between the hips, and for nothing from the second.
NEAR_M, FAR_M = 2.5, 3.0
#: Where the neighbour of someone alone is put, from where they stand.
NOWHERE = np.array([100, 0, 0], np.float32)
# A body as near as this is the same person under another id, or the tracker gives no places.
_SAME_M = 0.15
# Someone who is hidden for a moment stays where they were.
_REMEMBERED_S = 0.5
_LONGEST, _FAST = np.float32(3), np.float32(0.1)


def _between(names: str) -> Floats:
    """Each "own-other" is the vector from a point of the person's to one of the neighbour's."""
    pairs = (name.split("-") for name in names.split())
    return np.array([np.concatenate([-POINTS[own], POINTS[other]]) for own, other in pairs])


_VECTORS = _between(
    "Pelvis-Pelvis Chest-Chest Head-Head PalmLeft-Chest PalmRight-Chest Chest-PalmLeft Chest-PalmRight "
    "PalmLeft-PalmLeft PalmLeft-PalmRight PalmRight-PalmLeft PalmRight-PalmRight "
    "AnkleLeft-Pelvis AnkleRight-Pelvis Pelvis-AnkleLeft Pelvis-AnkleRight"
)
# These keep their direction. Of the others, only the length and its change count.
_DIRECTED = 7


class Neighbours:
    """Remembers where each person in view was last seen."""

    def __init__(self) -> None:
        self._seen: dict[Hashable, tuple[float, list[float], Floats]] = {}

    def begin_frame(self, people: Iterable[Hashable | None], time: float, bodies: Floats) -> None:
        """Note everyone who has all their joints, so that the first of a frame's bodies can already see the last."""
        self._seen = {other: seen for other, seen in self._seen.items() if time - seen[0] <= _REMEMBERED_S}
        for person, joints in zip(people, bodies, strict=True):
            if person is not None and not isnan(joints.sum()):
                self._seen[person] = time, joints[Joint.SpineBase].tolist(), joints

    def join(self, person: Hashable, time: float, joints: Floats) -> Floats:
        """Someone's (25, 3) without NaN, followed by those of whoever is nearest to them."""
        place = joints[Joint.SpineBase].tolist()
        self._seen[person] = time, place, joints
        others = [
            (apart, theirs) for _, there, theirs in self._seen.values() if (apart := dist(place, there)) > _SAME_M
        ]
        nearest = min(others, key=lambda other: other[0])[1] if others else joints + NOWHERE
        return np.concatenate([joints, nearest])


def _compute(samples: Floats, up: Floats) -> Floats:
    people, count = up.shape[:2]
    bodies = np.concatenate(np.split(samples, 2, axis=2))
    own_rows, other_rows = np.split(body_frame.FEATURES.compute(bodies, np.concatenate([up, up])), 2)

    before, now = samples[:, :-1:2], samples[:, 2::2]
    axes, size = body_frame.axes_and_size(now[:, :, :JOINT_COUNT], up)
    vectors = _VECTORS @ now
    metres, metres_before = lengths_of(vectors)[..., 0], lengths_of(_VECTORS @ before)[..., 0]
    directed = vectors[:, :, :_DIRECTED] @ axes.swapaxes(2, 3) / size[..., None]
    other_axes, _ = body_frame.axes_and_size(now[:, :, JOINT_COUNT:], up)
    facing = (other_axes[:, :, 2:] @ axes.swapaxes(2, 3))[:, :, 0]
    closing = np.tanh((metres - metres_before) / size / _FAST)

    apart = np.maximum(metres[..., :1], metres_before[..., :1])
    nearness = np.clip((FAR_M - apart) / (FAR_M - NEAR_M), 0, 1)
    parts = other_rows, directed.reshape(people, count, -1), facing, metres / size, closing, np.ones_like(apart)
    rows: Floats = np.concatenate([own_rows, np.concatenate(parts, 2).clip(-_LONGEST, _LONGEST) * nearness], 2)
    return rows


_OWN = body_frame.FEATURES
_WIDTH = 2 * _OWN.width + 3 * _DIRECTED + 3 + 2 * len(_VECTORS) + 1
FEATURES = FeatureSet("body_pair_1", _OWN.fps, _OWN.stride, _WIDTH, _OWN.joints, _compute, paired=True)


def has_own_part(features: FeatureSet) -> bool:
    """Whether its rows begin with a `body_frame` row."""
    return features.name in (_OWN.name, FEATURES.name)


def own_part(rows: Floats) -> Floats:
    """The `body_frame` rows within rows of either kind."""
    return rows[..., : _OWN.width]


def alone(rows: Floats, features: FeatureSet) -> Floats:
    """(n, width) `body_frame` rows as `features` of either kind give them for someone without a neighbour."""
    return np.pad(rows, ((0, 0), (0, features.width - _OWN.width)))
