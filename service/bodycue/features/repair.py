"""Standing in for joints that the tracker lost."""

import numpy as np

from bodycue.arrays import Floats
from bodycue.skeleton import BONES, JOINT_COUNT, Joint

_SHOULDERS = [Joint.ShoulderLeft, Joint.ShoulderRight]

# How far each joint lies above its parent in a person who stands at ease.
_RISE = np.zeros(JOINT_COUNT, np.float32)
for _part, _metres in {"SpineMid": 0.3, "SpineShoulder": 0.22, "Neck": 0.07, "Head": 0.14, "Elbow": -0.27,
                       "Wrist": -0.24, "Hand": -0.07, "Knee": -0.38, "Ankle": -0.38}.items():  # fmt: skip
    _RISE[[joint for joint in Joint if joint.name.startswith(_part)]] = _metres


def repair(joints: Floats, previous: Floats | None) -> Floats | None:
    """Fill the NaN joints of (25, 3): each keeps the place that it had on its parent in `previous`, or hangs at ease.

    Gives None for a body without shoulders, of which too little is left to tell what it does.
    """
    lost = np.isnan(joints.sum(-1))
    if not lost.any():
        return joints
    if lost[_SHOULDERS].all() or (previous is None and lost[_SHOULDERS].any()):
        return None
    filled = joints.copy()
    if lost[Joint.SpineBase]:
        if previous is None:
            filled[Joint.SpineBase] = joints[_SHOULDERS].mean(0) - (0, 0.5, 0)
        else:
            filled[Joint.SpineBase] = previous[Joint.SpineBase] + np.nanmedian(joints - previous, axis=0)
    for parent, child in BONES:
        if lost[child]:
            bone = (0, _RISE[child], 0) if previous is None else previous[child] - previous[parent]
            filled[child] = filled[parent] + bone
    return filled
