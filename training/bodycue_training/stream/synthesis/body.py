"""The body as the `stream` features see it: 13 points, or the 13 vectors that join them.

Points are where augmentation moves one joint alone; bones are where it moves a limb and all that hangs on it.
"""

import numpy as np

from bodycue.arrays import Floats
from bodycue.skeleton import JOINT_COUNT, Joint

HEAD = 0
SHOULDERS, ELBOWS, HANDS, HIPS, KNEES, ANKLES = ([first, first + 1] for first in range(1, 13, 2))  # left, right
_JOINTS_OF_POINTS = """Head ShoulderLeft ShoulderRight ElbowLeft ElbowRight WristLeft+HandLeft WristRight+HandRight
    HipLeft HipRight KneeLeft KneeRight AnkleLeft AnkleRight"""
_MIRROR = [0, 2, 1, 4, 3, 6, 5, 8, 7, 10, 9, 12, 11]

ROOT, SPINE, NECK, SHOULDER_LINE, HIP_LINE = range(5)
UPPER_ARMS, FOREARMS, THIGHS, SHINS = ([first, first + 1] for first in range(5, 13, 2))
ARMS = UPPER_ARMS + FOREARMS
LEGS = THIGHS + SHINS
TRUNK = [SPINE, NECK, SHOULDER_LINE]
LOWER_BODY = [ROOT, HIP_LINE, *LEGS]
NEW_POSTURE = 0.35

_TO_JOINTS = np.zeros((JOINT_COUNT, 13), np.float32)
for _point, _names in enumerate(_JOINTS_OF_POINTS.split()):
    _TO_JOINTS[[Joint[name] for name in _names.split("+")], _point] = 1
_FROM_JOINTS = (_TO_JOINTS / _TO_JOINTS.sum(0)).T

_P = np.eye(13, dtype=np.float32)
_PELVIS, _CHEST = _P[HIPS].mean(0), _P[SHOULDERS].mean(0)
_TO_BONES = np.vstack(
    [
        [_PELVIS, _CHEST - _PELVIS, _P[HEAD] - _CHEST, np.diff(_P[SHOULDERS], axis=0)[0], np.diff(_P[HIPS], axis=0)[0]],
        *(_P[to] - _P[start] for start, to in ((SHOULDERS, ELBOWS), (ELBOWS, HANDS), (HIPS, KNEES), (KNEES, ANKLES))),
    ]
)
_TO_POINTS = np.linalg.inv(_TO_BONES).astype(np.float32)


def points_of_joints(joints: Floats) -> Floats:
    points: Floats = _FROM_JOINTS @ joints
    return points


def joints_of_points(points: Floats) -> Floats:
    """(..., 25, 3), of which only the joints that the features read are filled."""
    joints: Floats = _TO_JOINTS @ points
    return joints


def bones_of(points: Floats) -> Floats:
    bones: Floats = _TO_BONES @ points
    return bones


def points_of(bones: Floats) -> Floats:
    points: Floats = _TO_POINTS @ bones
    return points


def mirrored(bones: Floats) -> Floats:
    return bones_of(points_of(bones)[..., _MIRROR, :] * np.array([-1, 1, 1], np.float32))


def length(vectors: Floats) -> Floats:
    """The lengths of (..., 3), as (..., 1)."""
    lengths: Floats = np.sqrt(np.square(vectors) @ np.ones((3, 1), np.float32) + np.float32(1e-10))
    return lengths


def unit(vectors: Floats) -> Floats:
    return vectors / length(vectors)


def heading(bones: Floats) -> Floats:
    """Radians by which a body is turned from facing the sensor."""
    across = bones[..., SHOULDER_LINE, :] + bones[..., HIP_LINE, :]
    angle: Floats = np.arctan2(across[..., 2], across[..., 0])
    return angle


def turned(vectors: Floats, angle: Floats | float) -> Floats:
    """Turn (..., n, 3) about the vertical, so that `heading` grows by `angle` (...)."""
    cos, sin = np.cos(angle), np.sin(angle)
    rotation = np.zeros((*np.shape(angle), 3, 3), np.float32)
    rotation[..., 0, 0] = rotation[..., 2, 2] = cos
    rotation[..., 0, 2], rotation[..., 2, 0], rotation[..., 1, 1] = sin, -sin, 1
    rotated: Floats = vectors @ rotation
    return rotated


def refit(points: Floats, neck: Floats | float, drop: Floats | float, hip_width: Floats | float) -> Floats:
    """Put the head and hips where another tracker would, leaving the limbs' other joints in place.

    The neck's length and the hips' distance are multiplied by `neck` and `hip_width`, and the hips slide down by
    `drop` of the spine's length.
    """
    bones = bones_of(points)
    spine, half_hips = bones[..., [SPINE], :], bones[..., [HIP_LINE], :] / 2
    fitted = points.copy()
    fitted[..., [HEAD], :] += (neck - 1) * bones[..., [NECK], :]
    fitted[..., HIPS, :] += (hip_width - 1) * half_hips * np.array([[-1], [1]], np.float32) - drop * spine
    return fitted


def standardised(points: Floats) -> Floats:
    """Refit (frames, people, 13, 3) to one tracker's build, and so that the first person has an adult's size.

    Then neither tells the data set.
    """
    sizes = np.median(length(bones_of(points[:, 0]))[..., 0], axis=0) + 1e-3
    trunk = sizes[SPINE] + sizes[THIGHS].mean()
    scale = 2.0 / (trunk + sizes[ARMS].sum())
    drop = float(np.clip(0.5 * trunk / sizes[SPINE] - 1, -0.3, 0.3))
    fitted = refit(points, 0.27 / scale / sizes[NECK], drop, 0.16 / scale / sizes[HIP_LINE])
    resized: Floats = (fitted * scale).astype(np.float32)
    return resized


def posture_gap(one: Floats, other: Floats) -> float:
    """Near 0 for two poses that both stand, or both sit, and above `NEW_POSTURE` if the change is itself an action."""
    spine, left, right = (unit(one[[SPINE, *THIGHS]]) - unit(other[[SPINE, *THIGHS]]))[:, 1].tolist()
    return float(max(abs(spine), abs(left + right) / 2))


def standing(pose: Floats) -> bool:
    return bool(unit(pose[THIGHS])[:, 1].max() < -0.8)
