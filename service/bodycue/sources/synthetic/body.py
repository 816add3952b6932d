"""The performer's skeleton: its proportions, and the joint positions that follow from its joint angles.

Places are (right, up, forwards) in metres, as the performer sees them when standing on their mark, which is the origin
on the floor. Angles are in degrees. A pose has these channels:

- `x`, `y`, `z`: the pelvis, from where it is when standing on the mark; `heading`: the body's turn to the right.
- `lean` and `side`: the lower spine, forwards and to the right. `curl` and `turn`: the chest, forwards and to the
  right. `nod` and `tilt`: the head.
- After `left_` or `right_`: the arm's `flex`, `abduct`, `twist`, `bend` and `wrist` (see `limb`), and the foot's
  `x`, `y`, `z` and `heading`. The legs' angles are solved from these, so that a planted foot does not slide.
"""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from bodycue.skeleton import JOINT_COUNT, Joint
from bodycue.sources.synthetic import limb
from bodycue.sources.synthetic.limb import Angles, Values

SIDES = {"left": -1, "right": 1}

# An adult of about 1.72 m, with joints where the Kinect v2 puts them.
ARM = (0.26, 0.235)
LEG = (0.40, 0.40)
_HAND = 0.07
_ANKLE_HEIGHT = 0.08
_PELVIS_HEIGHT = 0.88
_HIP = (0.078, -0.004, 0.035)
_SHOULDER = (0.178, -0.045, 0.0)
_TOES = (0.02, -0.06, 0.11)
_SPINE = ((Joint.SpineMid, 0.30), (Joint.SpineShoulder, 0.22), (Joint.Neck, 0.072), (Joint.Head, 0.145))

type Channels = Mapping[str, Values]


def joint_positions(pose: Channels) -> Values:
    """(frames, 25, 3) from channels of (frames,)."""
    joints = np.empty((len(pose["x"]), JOINT_COUNT, 3))
    pelvis = _rotation(0, 2, pose["heading"])
    belly = pelvis @ _rotation(2, 1, pose["lean"]) @ _rotation(0, 1, pose["side"])
    chest = belly @ _rotation(2, 1, pose["curl"]) @ _rotation(0, 2, pose["turn"])
    head = chest @ _rotation(2, 1, pose["nod"]) @ _rotation(0, 1, pose["tilt"])
    place = joints[:, Joint.SpineBase] = np.stack([pose["x"], pose["y"] + _PELVIS_HEIGHT, pose["z"]], -1)
    for (joint, length), frame in zip(_SPINE, (belly, chest, chest, head), strict=True):
        place = joints[:, joint] = place + _apply(frame, (0, length, 0))
    for side in SIDES:
        _place_arm(joints, pose, side, chest)
        _place_leg(joints, pose, side, pelvis)
    return joints


def _place_arm(joints: Values, pose: Channels, side: str, chest: Values) -> None:
    frame = chest * [SIDES[side], 1, 1]
    angles = Angles(*(pose[f"{side}_{name}"] for name in Angles._fields))
    upper, lower, hand = limb.directions(angles, pose[f"{side}_wrist"])
    # The shoulder rises and comes forwards with the arm.
    shoulder = _SHOULDER + (upper - (0, -1, 0)) * (0.0, 0.028, 0.025)
    elbow = shoulder + ARM[0] * upper
    wrist = elbow + ARM[1] * lower
    thumb = wrist + 0.9 * _HAND * hand + 0.045 * limb.across(np.array([-0.6, 0.3, 0.7]), hand)
    places = shoulder, elbow, wrist, wrist + _HAND * hand, wrist + 2 * _HAND * hand, thumb
    for name, place in zip(("Shoulder", "Elbow", "Wrist", "Hand", "HandTip", "Thumb"), places, strict=True):
        joints[:, Joint[name + side.title()]] = joints[:, Joint.SpineShoulder] + _apply(frame, place)


def _place_leg(joints: Values, pose: Channels, side: str, pelvis: Values) -> None:
    mirror = [SIDES[side], 1, 1]
    frame = pelvis * mirror
    hip = joints[:, Joint.SpineBase] + _apply(frame, _HIP)
    foot = np.stack([pose[f"{side}_x"], pose[f"{side}_y"] + _ANKLE_HEIGHT, pose[f"{side}_z"]], -1)
    target = _apply(frame.transpose(0, 2, 1), foot - hip)
    # A knee points a little outwards and up, unless its leg trails far behind, as in a lunge.
    degrees_back = np.degrees(np.arctan2(-target[:, 2:], -target[:, 1:2]))
    trailing = np.clip((degrees_back - 36) / 14, 0, 1)
    angles = limb.solve(target, (0.2, 0.3, 1) - trailing * (0.2, 0.3, 0), LEG, knee=True)
    thigh, shin, _ = limb.directions(angles)
    knee = hip + _apply(frame, LEG[0] * thigh)
    ankle = knee + _apply(frame, LEG[1] * shin)
    # A foot that is lifted well off the floor goes with the shin.
    pitch = np.degrees(np.arctan2(-shin[:, 2], -shin[:, 1])) * np.clip(pose[f"{side}_y"] / 0.25, 0, 0.7)
    toes = _apply(_rotation(0, 2, pose[f"{side}_heading"]) @ _rotation(2, 1, pitch) * mirror, _TOES)
    for name, place in zip(("Hip", "Knee", "Ankle", "Foot"), (hip, knee, ankle, ankle + toes), strict=True):
        joints[:, Joint[name + side.title()]] = place


def _rotation(towards: int, axis: int, degrees: Values) -> Values:
    """(frames, 3, 3): tips `axis` towards the axis `towards`."""
    matrix = np.tile(np.eye(3), (len(degrees), 1, 1))
    matrix[:, axis, axis] = matrix[:, towards, towards] = np.cos(np.radians(degrees))
    matrix[:, towards, axis] = np.sin(np.radians(degrees))
    matrix[:, axis, towards] = -matrix[:, towards, axis]
    return matrix


def _apply(frame: Values, vector: ArrayLike) -> Values:
    turned: Values = (frame @ np.asarray(vector, float)[..., None])[..., 0]
    return turned
