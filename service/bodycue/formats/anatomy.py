"""Whether numbers look like a human body, the right way up. All poses here are (poses, 25, 3), NaN where lost."""

from collections.abc import Iterator
from itertools import permutations, product

import numpy as np
from numpy.typing import ArrayLike

from bodycue.arrays import Floats
from bodycue.skeleton import Joint as J

# Metres from the middle of the hips to that of the shoulders: a small child to a very tall adult.
TORSO_RANGE = (0.22, 0.9)

HIPS, SHOULDERS = (J.HipLeft, J.HipRight), (J.ShoulderLeft, J.ShoulderRight)

# Distances between the means of two groups of joints, as least and greatest multiples of the torso's length.
PROPORTIONS: dict[str, tuple[tuple[J, ...], tuple[J, ...], float, float]] = {
    "shoulder width": ((J.ShoulderLeft,), (J.ShoulderRight,), 0.2, 1.4),
    "hip width": ((J.HipLeft,), (J.HipRight,), 0.1, 1.1),
    "neck": (SHOULDERS, (J.Head,), 0.15, 1.3),
    "head's height": (HIPS, (J.Head,), 1.0, 2.2),
    "spine base's offset": (HIPS, (J.SpineBase,), 0.0, 0.55),
    "mid spine's offset": (HIPS + SHOULDERS, (J.SpineMid,), 0.0, 0.4),
    "upper spine's offset": (SHOULDERS, (J.SpineShoulder,), 0.0, 0.6),
}
for _side in "Left", "Right":
    for _bone, _start, _end, _least, _most in (
        ("upper arm", "Shoulder", "Elbow", 0.25, 1.1),
        ("forearm", "Elbow", "Wrist", 0.25, 1.2),
        ("hand", "Wrist", "Hand", 0.0, 0.55),
        ("finger", "Hand", "HandTip", 0.0, 0.55),
        ("thigh", "Hip", "Knee", 0.3, 1.7),
        ("shin", "Knee", "Ankle", 0.25, 1.6),
        ("foot", "Ankle", "Foot", 0.0, 0.65),
    ):
        PROPORTIONS[f"{_side.lower()} {_bone}"] = ((J[_start + _side],), (J[_end + _side],), _least, _most)


def _median(values: Floats) -> float:
    known = values[np.isfinite(values)]
    return float(np.median(known)) if len(known) else np.nan


def _between(poses: Floats, start: ArrayLike, end: ArrayLike) -> Floats:
    vectors: Floats = poses[:, np.asarray(end)].mean(1) - poses[:, np.asarray(start)].mean(1)
    return vectors


def _length(poses: Floats, start: ArrayLike, end: ArrayLike) -> float:
    return _median(np.linalg.norm(_between(poses, start, end), axis=-1))


def _unit(vectors: Floats) -> Floats:
    directions: Floats = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
    return directions


def torso_length(poses: Floats) -> float:
    """The usual length of the torso; judged by the arms if the hips are never seen, and NaN if nothing is."""
    torso = _length(poses, HIPS, SHOULDERS)
    return _length(poses, SHOULDERS, (J.ElbowLeft, J.ElbowRight)) * 2 if np.isnan(torso) else torso


def misfit(poses: Floats, torso: float) -> tuple[float, str]:
    """How far the proportions lie outside the human range, in torso lengths (0 if inside), and the worst of them."""
    if not torso > 0:
        return np.inf, "it has no torso"
    if any(_median(np.ptp(poses[:, : J.SpineShoulder, axis], axis=1)) == 0 for axis in (0, 1)):
        return np.inf, "it is flat"
    ratios = {name: _length(poses, start, end) / torso for name, (start, end, _, _) in PROPORTIONS.items()}
    excess = {
        name: max(least - ratios[name], ratios[name] - most, 0)
        for name, (_, _, least, most) in PROPORTIONS.items()
        if not np.isnan(ratios[name])
    }
    worst = max(excess, key=excess.__getitem__)
    return sum(excess.values()), f"its {worst} is {ratios[worst]:.2g} times its torso"


def _stance(poses: Floats) -> tuple[float, bool, float, float]:
    """How upright the body is, whether it is in a sensor's view, how squarely it faces it, and its handedness.

    The numbers are usual values from -1 to 1. Handedness is positive if toes, knees and forearms are on the side that
    the joints' names make the front.
    """
    up = _unit(_between(poses, HIPS, SHOULDERS))
    up = np.where(np.isnan(up), _unit(_between(poses, SHOULDERS, (J.Head,))), up)
    front = _unit(np.cross(up, _between(poses, (J.ShoulderLeft,), (J.ShoulderRight,))))
    x, y, z = (_median(poses[:, SHOULDERS, axis]) for axis in range(3))
    ankles, elbows = (J.AnkleLeft, J.AnkleRight), (J.ElbowLeft, J.ElbowRight)
    forward = [
        _between(poses, ankles, (J.FootLeft, J.FootRight)),
        _between(poses, HIPS + ankles, (J.KneeLeft, J.KneeRight)),
        _between(poses, elbows, (J.WristLeft, J.WristRight)),
    ]
    handedness = _median((_unit(np.nansum(forward, 0)) * front).sum(-1))
    in_view = _median(poses[:, :, 2].ravel()) > 0.7 and y < 0.65 * z and abs(x) < 1.5 * z
    return _median(up[:, 1]), in_view, _median(front[:, 2]) * (1 if z < -0.7 else -1), handedness


def axes_fault(poses: Floats, centred: bool) -> str | None:
    """Why the axes cannot be ours. `centred` is for trackers that put the origin in the body.

    Someone lying down is told from a file with z up by where they are: in front of the sensor, and not above it.
    """
    upright, in_view, facing, handedness = _stance(poses)
    if upright < -0.7:
        return "the body is upside down"
    if upright < 0.4 and not (in_view or centred):
        return "the body is not upright, nor lying in a sensor's view"
    if facing < -0.5 and handedness < 0:
        return "the body is a mirror image: its left and right, or one axis, are swapped"
    return None


def turned(poses: Floats, axes: str) -> Floats:
    """Take our x, y and z from `axes` such as `-x,z,y`."""
    names = axes.split(",")
    signs = np.array([-1 if name[0] == "-" else 1 for name in names], np.float32)
    return poses[..., ["xyz".index(name[-1]) for name in names]] * signs


def _all_axes() -> Iterator[str]:
    for names, signs in product(permutations("xyz"), product(("", "-"), repeat=3)):
        yield ",".join(sign + name for sign, name in zip(signs, names, strict=True))


def likely_axes(poses: Floats) -> str:
    """The axes that best stand the body up, in front of the sensor and facing it."""

    def merit(axes: str) -> float:
        upright, in_view, facing, handedness = _stance(turned(poses, axes))
        return float(np.nansum([2 * upright, in_view, facing, handedness / 2]))

    return max(_all_axes(), key=merit)
