"""Each tracker's joint order, units and axes, and how they become those of the Kinect v2."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from bodycue.arrays import Codes, Floats, Ints, Mask
from bodycue.errors import InputError
from bodycue.skeleton.joints import JOINT_COUNT, Joint

# No tracker sees this far. Larger coordinates are garbage, and would overflow the features.
MAX_METRES = 1000.0


@dataclass(frozen=True)
class Layout:
    """How one tracker reports a body.

    `sources` gives, for each Kinect v2 joint, the tracker's joints whose mean it is. `axes` is the sign that turns
    each of the tracker's axes into ours, and `metres` the length of its unit.
    """

    name: str
    joint_names: tuple[str, ...]
    sources: tuple[tuple[int, ...], ...]
    axes: tuple[int, int, int] = (1, 1, 1)
    metres: float = 1.0

    @cached_property
    def count(self) -> int:
        return len(self.joint_names)

    @cached_property
    def _scale(self) -> Floats:
        return np.array(self.axes, np.float32) * np.float32(self.metres)

    @cached_property
    def _gather(self) -> Ints:
        """`sources` as (most sources of any joint, 25), by repeating the shorter ones."""
        depth = max(map(len, self.sources))
        return np.array([source * (depth // len(source)) for source in self.sources], np.intp).T

    def to_kinect2(self, joints: ArrayLike, metres: float | None = None) -> Floats:
        """Convert (..., count, 3) to (..., 25, 3). `metres` replaces the tracker's usual unit.

        Joints that are not finite, out of range or exactly at the origin (how trackers write a lost joint) become
        NaN. Only the spine base may lie at the origin, as it does in recordings that are centred on it.
        """
        given = np.asarray(joints)
        if given.shape[-2:] != (self.count, 3):
            raise InputError(f"the {self.name} layout has {self.count} joints of x, y, z; got the shape {given.shape}")
        # This runs for every live frame, in which mostly nothing is lost.
        if self is KINECT2 and metres is None and given.dtype.kind == "f" and _is_all_in_range(given):
            return given.astype(np.float32)
        scale = self._scale if metres is None else np.array(self.axes, np.float32) * np.float32(metres)
        with np.errstate(over="ignore", invalid="ignore"):
            own: Floats = np.asarray(given, np.float32) * scale
        if not _is_all_in_range(own):
            own[self._lost(np.abs(own))] = np.nan
        if self is KINECT2:
            return own
        converted: Floats = own[..., self._gather[0], :]
        for others in self._gather[1:]:
            converted += own[..., others, :]
        converted /= len(self._gather)
        return converted

    def _lost(self, size: Floats) -> Mask:
        reach = np.maximum(np.maximum(size[..., 0], size[..., 1]), size[..., 2])
        lost: Mask = (reach == 0) | ~(reach < MAX_METRES)
        if len(root := self.sources[Joint.SpineBase]) == 1:
            lost[..., root[0]] &= (reach[..., root[0]] != 0) | (lost.sum(-1) > 1)
        return lost

    def states_to_kinect2(self, states: ArrayLike) -> Codes:
        """Convert tracking states (..., count) to (..., 25): a joint is tracked as well as its worst source."""
        converted: Codes = np.asarray(states, np.uint8)[..., self._gather].min(-2)
        return converted


def _is_all_in_range(coordinates: Floats) -> bool:
    """Whether none is zero, NaN or too large."""
    size = np.abs(coordinates)
    return not size.size or (size.item(size.argmin()) > 0 and size.item(size.argmax()) < MAX_METRES)


def _layout(name: str, joint_names: str, sources: str, axes: tuple[int, int, int], metres: float) -> Layout:
    """Build a layout from names, and sources written as indices joined by `+`."""
    parsed = tuple(tuple(map(int, source.split("+"))) for source in sources.split())
    return Layout(name, tuple(joint_names.split()), parsed, axes, metres)


KINECT2 = Layout("kinect2", tuple(joint.name for joint in Joint), tuple((joint,) for joint in range(JOINT_COUNT)))

KINECT1 = _layout(
    "kinect1",
    "HipCenter Spine ShoulderCenter Head ShoulderLeft ElbowLeft WristLeft HandLeft ShoulderRight ElbowRight WristRight "
    "HandRight HipLeft KneeLeft AnkleLeft FootLeft HipRight KneeRight AnkleRight FootRight",
    "0 0+2 2+3 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 2 7 7 11 11",
    (1, 1, 1),
    1.0,
)

OPENNI = _layout(
    "openni",
    "Head Neck LeftShoulder RightShoulder LeftElbow RightElbow LeftHand RightHand Torso LeftHip RightHip LeftKnee "
    "RightKnee LeftFoot RightFoot",
    "9+10 8 0+1 0 2 4 6 6 3 5 7 7 9 11 13 13 10 12 14 14 1 6 6 7 7",
    (1, 1, 1),
    0.001,
)

AZURE = _layout(
    "azure",
    "PELVIS SPINE_NAVEL SPINE_CHEST NECK CLAVICLE_LEFT SHOULDER_LEFT ELBOW_LEFT WRIST_LEFT HAND_LEFT HANDTIP_LEFT "
    "THUMB_LEFT CLAVICLE_RIGHT SHOULDER_RIGHT ELBOW_RIGHT WRIST_RIGHT HAND_RIGHT HANDTIP_RIGHT THUMB_RIGHT HIP_LEFT "
    "KNEE_LEFT ANKLE_LEFT FOOT_LEFT HIP_RIGHT KNEE_RIGHT ANKLE_RIGHT FOOT_RIGHT HEAD NOSE EYE_LEFT EAR_LEFT EYE_RIGHT "
    "EAR_RIGHT",
    "0 1+2 3+26 26 5 6 7 8 12 13 14 15 18 19 20 21 22 23 24 25 3 9 10 16 17",
    (-1, -1, 1),
    0.001,
)

MEDIAPIPE = _layout(
    "mediapipe",
    "NOSE LEFT_EYE_INNER LEFT_EYE LEFT_EYE_OUTER RIGHT_EYE_INNER RIGHT_EYE RIGHT_EYE_OUTER LEFT_EAR RIGHT_EAR "
    "MOUTH_LEFT MOUTH_RIGHT LEFT_SHOULDER RIGHT_SHOULDER LEFT_ELBOW RIGHT_ELBOW LEFT_WRIST RIGHT_WRIST LEFT_PINKY "
    "RIGHT_PINKY LEFT_INDEX RIGHT_INDEX LEFT_THUMB RIGHT_THUMB LEFT_HIP RIGHT_HIP LEFT_KNEE RIGHT_KNEE LEFT_ANKLE "
    "RIGHT_ANKLE LEFT_HEEL RIGHT_HEEL LEFT_FOOT_INDEX RIGHT_FOOT_INDEX",
    "23+24 11+12+23+24 7+8+11+12 7+8 11 13 15 17+19 12 14 16 18+20 23 25 27 31 24 26 28 32 11+12 19 21 20 22",
    (-1, -1, 1),
    1.0,
)

LAYOUTS = {layout.name: layout for layout in (KINECT2, KINECT1, OPENNI, AZURE, MEDIAPIPE)}


def find_layout(name: str) -> Layout:
    if name.lower() not in LAYOUTS:
        raise InputError(f"unknown layout {name[:40]!r}; use one of {', '.join(LAYOUTS)}")
    return LAYOUTS[name.lower()]
