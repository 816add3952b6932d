"""One instant of one sensor."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from bodycue.arrays import Codes, Floats, Mask
from bodycue.errors import InputError
from bodycue.skeleton.joints import JOINT_COUNT, Joint

# How many bodies a frame that is read may hold, and how many of them are followed at once.
MAX_BODIES, MAX_PEOPLE = 128, 32
# The state of a joint whose tracker gives none.
TRACKED = 2
# Hips that are this near the origin are no place in a sensor's view.
_CENTRED_M = 0.02

type Floor = tuple[float, float, float, float]


class HandState(IntEnum):
    """Spelled and numbered as in the Kinect SDK."""

    Unknown = 0
    NotTracked = 1
    Open = 2
    Closed = 3
    Lasso = 4


def present(joints: Floats) -> Mask:
    """Which bodies of (..., 25, 3) have any joint at all. Readers and sources leave the others out."""
    found: Mask = np.asarray(~np.isnan(joints[..., 0]).all(-1))
    return found


def is_centred(joints: Floats) -> Mask:
    """Which bodies of (..., 25, 3) have the origin in their hips, and so no place in the room."""
    hips = (joints[..., Joint.HipLeft, :] + joints[..., Joint.HipRight, :]) / 2
    offset = np.fmin(np.abs(hips).max(-1), np.abs(joints[..., Joint.SpineBase, :]).max(-1))
    return np.asarray(offset < _CENTRED_M)


@dataclass(frozen=True, slots=True, eq=False)
class Frame:
    """The bodies in view at `time` (seconds, any origin).

    `joints` is (bodies, 25, 3) as `Layout.to_kinect2` gives it, in the order of `ids`. `floor` is the floor's unit
    normal and its distance from the sensor. `states` is (bodies, 25) and `hands` (bodies, 2), left then right, in the
    Kinect SDK's codes. The arrays may be shared: do not change them.
    """

    time: float
    ids: tuple[str, ...]
    joints: Floats
    floor: Floor | None = None
    states: Codes | None = None
    hands: Codes | None = None

    def __post_init__(self) -> None:
        if self.joints.shape != (len(self.ids), JOINT_COUNT, 3):
            raise InputError(f"joints: expected the shape {(len(self.ids), JOINT_COUNT, 3)}, got {self.joints.shape}")
        if self.joints.dtype != np.float32:
            object.__setattr__(self, "joints", self.joints.astype(np.float32))

    @classmethod
    def empty(cls, time: float) -> Frame:
        return cls(time, (), np.empty((0, JOINT_COUNT, 3), np.float32))
