"""The built-in poses, as rules about one moment. Lengths are in arm lengths, so they hold for a child too."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from bodycue.recognition.events import Side
from bodycue.recognition.posture import ELBOWS, HIPS, SHOULDERS, WRISTS, Posture
from bodycue.skeleton import Joint

BUILT_IN_POSES = ("raise_hand", "hands_up", "t_pose", "hands_on_hips", "lean_left", "lean_right")
#: People stand like this without meaning anything by it.
RESTING_POSES = frozenset({"hands_on_hips", "lean_left", "lean_right"})
#: A pose that has started goes on while the body is no further than this outside its shape.
SLACK = 0.12

# A wrist's height above its shoulder. A raised one is level with the head or higher.
_RAISED, _BOTH_RAISED = 0.5, 0.42
# Its height and its distance from the head add up to this, which those of a hand that drinks or scratches do not.
_CLEAR_OF_HEAD = 1.12
# A hand that is raised briefly never quite stops rising, nor a trunk leaning. Such movement counts only this much.
_LENIENT = 0.5
# Arms that are spread reach this far outwards, with the wrists this near the shoulders' height.
_SPREAD, _LEVEL = 0.72, 0.38
# With hands on hips the wrists are this low and this near the hips. The elbows are wider apart than the shoulders by
# the third, and than the wrists by the fourth. Hands that are clasped are nearer each other than the fifth.
_LOW, _NEAR_HIP, _ELBOWS_OUT, _ELBOWS_BENT, _CLASPED = -0.35, 0.75, 0.38, 0.1, 0.55
# The sine of 11 degrees. A lean's margin is doubled, as it varies less than a wrist's place does.
_LEANING, _LEAN_WEIGHT = 0.19, 2.0

_HEAD = int(Joint.Head)


@dataclass(frozen=True, slots=True)
class Shape:
    """A pose's `label` and `side`, and the `joints` that must be seen for it to start."""

    label: str
    side: Side
    joints: tuple[int, ...] = field(compare=False)


#: A shape; how far inside it the body is, which is negative outside; and the numbers that stay put while it is held.
type Fit = tuple[Shape, float, Sequence[float]]

_RAISE_HAND = Shape("raise_hand", "left", WRISTS[:1]), Shape("raise_hand", "right", WRISTS[1:])
_HANDS_UP, _T_POSE = Shape("hands_up", "both", WRISTS), Shape("t_pose", "both", WRISTS)
_HANDS_ON_HIPS = Shape("hands_on_hips", "both", ELBOWS + WRISTS)
_LEAN_LEFT, _LEAN_RIGHT = Shape("lean_left", "both", SHOULDERS), Shape("lean_right", "both", SHOULDERS)


def built_in_fits(posture: Posture, slack: float) -> list[Fit]:
    """The shapes that the body may be in, or within `slack` of. The wrists' heights rule most of them out at once."""
    fits = []
    left, right = posture.heights
    low, high = (left, right) if left < right else (right, left)
    if high < _LOW + slack:
        spread = posture.elbow_spread()
        if spread > _ELBOWS_OUT - slack:
            fits.append(_hands_on_hips(posture, high, spread))
    if high > _RAISED - slack:
        fits.append(_raise_hand(posture, int(right > left), high, low))
    if low > -_LEVEL - slack:
        if low > _BOTH_RAISED - slack:
            fits.append(_hands_up(posture, low))
        if high < _LEVEL + slack:
            fits.append(_t_pose(posture, max(high, -low)))
    if abs(posture.lean) > _LEANING - slack / _LEAN_WEIGHT:
        fits.append(_lean(posture))
    return fits


def _wrist(posture: Posture, side: int) -> tuple[float, ...]:
    return posture.offset(SHOULDERS[side], WRISTS[side])


def _raise_hand(posture: Posture, side: int, height: float, other_height: float) -> Fit:
    clearance = height + posture.apart(_HEAD, WRISTS[side]) - _CLEAR_OF_HEAD
    # With the slack, this ends just where `hands_up` begins.
    alone = _BOTH_RAISED - SLACK - other_height
    right, up, ahead = _wrist(posture, side)
    return _RAISE_HAND[side], min(height - _RAISED, clearance, alone), (right, up * _LENIENT, ahead * _LENIENT)


def _hands_up(posture: Posture, height: float) -> Fit:
    from_head = max(posture.apart(_HEAD, WRISTS[0]), posture.apart(_HEAD, WRISTS[1]))
    clearance = height + from_head - _CLEAR_OF_HEAD
    return _HANDS_UP, min(height - _BOTH_RAISED, clearance), _wrist(posture, 0) + _wrist(posture, 1)


def _t_pose(posture: Posture, off_level: float) -> Fit:
    left, right = _wrist(posture, 0), _wrist(posture, 1)
    return _T_POSE, min(_LEVEL - off_level, -left[0] - _SPREAD, right[0] - _SPREAD), left + right


def _hands_on_hips(posture: Posture, height: float, spread: float) -> Fit:
    wrists = posture.apart(*WRISTS)
    bent = posture.apart(*ELBOWS) - wrists
    margin = min(_LOW - height, spread - _ELBOWS_OUT, bent - _ELBOWS_BENT, wrists - _CLASPED)
    if margin > -SLACK:
        from_hips = max(posture.apart(HIPS[0], WRISTS[0]), posture.apart(HIPS[1], WRISTS[1]))
        margin = min(margin, _NEAR_HIP - from_hips)
    return _HANDS_ON_HIPS, margin, (spread / 2, wrists / 2)


def _lean(posture: Posture) -> Fit:
    lean, usual = posture.lean, posture.usual_lean()
    shape, sign = (_LEAN_RIGHT, 1) if lean > 0 else (_LEAN_LEFT, -1)
    return shape, (sign * lean - max(0.0, sign * usual) - _LEANING) * _LEAN_WEIGHT, (lean * _LENIENT,)
