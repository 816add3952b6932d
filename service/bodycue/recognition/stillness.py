"""Telling people from furniture that the tracker took for a body."""

import numpy as np

from bodycue.arrays import Floats
from bodycue.skeleton import Joint

_WATCHED = np.array([Joint.Head, Joint.WristLeft, Joint.WristRight, Joint.AnkleLeft, Joint.AnkleRight])

# Jitter does not carry a joint this far, and a jumping joint does not stay away this long.
MOVED_METRES = 0.05
MOVED_S = 0.15


class Stillness:
    """A body is `still` until it has left the pose in which it was first seen."""

    def __init__(self, time: float, joints: Floats) -> None:
        self.still = True
        self._pose = joints[_WATCHED]
        self._in_pose = time
        self._away = 0

    def update(self, time: float, joints: Floats) -> None:
        if np.abs(joints[_WATCHED] - self._pose).max() < MOVED_METRES:
            self._in_pose, self._away = time, 0
        else:
            self._away += 1
            self.still = self._away < 3 or time - self._in_pose < MOVED_S
