"""Where a body's limbs are, in numbers that a taught pose can be compared by."""

from math import dist
from typing import NamedTuple

from bodycue.recognition.posture import ANKLES, ELBOWS, SHOULDERS, WRISTS, Posture

type Values = tuple[float, ...]

# Trackers are least sure of depth, and people mind it least. An elbow mostly follows its wrist, but for how far it
# sticks out.
_DEPTH, _ELBOW, _LEAN = 0.6, 0.6, 1.6
# Feet that are this far apart are simply apart.
_WIDE_APART = 1.05


class Limbs(NamedTuple):
    """In arm lengths, weighted so that the distances between them can be compared.

    An arm is its wrist and its elbow, each as (outwards, up, forwards) from its shoulder. `legs` is from the left ankle
    to the right one, which is the same seated. `trunk` is its lean to the right.
    """

    left: Values
    right: Values
    legs: Values
    trunk: Values

    @classmethod
    def of(cls, posture: Posture) -> Limbs:
        across, up, ahead = posture.offset(*ANKLES)
        legs = min(across, _WIDE_APART), up, ahead * _DEPTH
        return cls(_arm(posture, 0), _arm(posture, 1), legs, (posture.lean * _LEAN,))

    def mirrored(self) -> Limbs:
        across, up, ahead = self.legs
        return Limbs(self.right, self.left, (across, -up, -ahead), (-self.trunk[0],))

    def distances(self, other: Limbs) -> list[float]:
        return list(map(dist, self, other, strict=True))


def _arm(posture: Posture, side: int) -> Values:
    outwards = 1 if side else -1
    x, y, z = posture.offset(SHOULDERS[side], WRISTS[side])
    elbow_x, elbow_y, elbow_z = posture.offset(SHOULDERS[side], ELBOWS[side])
    return outwards * x, y, z * _DEPTH, outwards * elbow_x, elbow_y * _ELBOW, elbow_z * _ELBOW * _DEPTH


_HANGING = 0.1, -0.95, 0.18 * _DEPTH, 0.1, -0.52 * _ELBOW, 0.0
#: How people stand at ease.
AT_REST = Limbs(_HANGING, _HANGING, (0.35, 0.0, 0.0), (0.0,))
