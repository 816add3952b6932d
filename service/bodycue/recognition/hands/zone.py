"""The space in front of a shoulder in which a hand points. It moves and turns with the body, and has the arm's size."""

from math import cos, radians

from bodycue.arrays import Floats
from bodycue.recognition.posture import joint_reader, packed
from bodycue.skeleton import Joint
from bodycue.skeleton.vectors import Vector, between, cross, dot, unit

#: In arm lengths: its size, and how far its centre lies outwards of the shoulder and above it.
WIDTH, HEIGHT = 0.9, 0.72
OUTWARDS, ABOVE = 0.08, 0.02

# At each decision it turns with the body by this share. Shoulders twitch more than people turn.
_TURN_SHARE = 0.15
# That would make a pointer drift, so while the hand is slower than this it waits, unless the body has clearly turned.
_MOVING_SPEED = 0.3
_CLEARLY_TURNED, _CAUGHT_UP = cos(radians(15)), cos(radians(2))

_READ_LEFT = joint_reader(Joint.ShoulderLeft, Joint.WristLeft, Joint.ShoulderRight)
_READ_RIGHT = joint_reader(Joint.ShoulderLeft, Joint.ShoulderRight, Joint.WristRight)

#: A posture's `right`, `up` and `arm_m`.
type Build = tuple[Vector, Vector, float]


def on_screen(right: float, up: float) -> tuple[float, float]:
    """From a place in the zone to x and y, which run from 0 to 1, from the person's left and from the top."""
    x, y = 0.5 + right / WIDTH, 0.5 - up / HEIGHT
    return 0.0 if x < 0 else 1.0 if x > 1 else x, 0.0 if y < 0 else 1.0 if y > 1 else y


class PointingZone:
    """`outwards` is 1 for the right hand and -1 for the left. `half_width` is the shoulders', in arm lengths."""

    def __init__(self, outwards: int, half_width: float, build: Build) -> None:
        self._is_right, self._centre = outwards > 0, outwards * (half_width + OUTWARDS)
        self._right, self._turning = build[0], False
        self._set_axes(build)

    def turn(self, build: Build, hand_speed: float) -> None:
        self._turning = dot(self._right, build[0]) < (_CAUGHT_UP if self._turning else _CLEARLY_TURNED)
        if self._turning or hand_speed > _MOVING_SPEED:
            self._right = unit(between(self._right, build[0], _TURN_SHARE))
            self._set_axes(build)

    def place(self, joints: Floats) -> Vector:
        """The wrist as (right, up, forwards) from the zone's centre. It moves least as the fingers close.

        The zone hangs on the middle of the shoulders, which is steadier than the one that the arm hides.
        """
        if self._is_right:
            left_x, left_y, left_z, right_x, right_y, right_z, x, y, z = _READ_RIGHT(packed(joints))
        else:
            left_x, left_y, left_z, x, y, z, right_x, right_y, right_z = _READ_LEFT(packed(joints))
        x, y, z = x - (left_x + right_x) / 2, y - (left_y + right_y) / 2, z - (left_z + right_z) / 2
        right_x, right_y, right_z, up_x, up_y, up_z, ahead_x, ahead_y, ahead_z = self._axes
        return (
            x * right_x + y * right_y + z * right_z - self._centre,
            x * up_x + y * up_y + z * up_z - ABOVE,
            x * ahead_x + y * ahead_y + z * ahead_z,
        )

    def _set_axes(self, build: Build) -> None:
        """They are divided by the arm's length, so that they give places in arm lengths."""
        _, up, arm_m = build
        self._axes = [value / arm_m for value in (*self._right, *up, *cross(up, self._right))]
