"""Which way is up in a sensor's room: from its floor plane or, without one, from how people stand and walk."""

import math
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from bodycue.arrays import Floats
from bodycue.skeleton import Frame, Joint, Recording
from bodycue.skeleton.frame import Floor
from bodycue.skeleton.vectors import Point, Vector, between, cross, degrees_between, dot, towards, unit

SENSOR_UP: Vector = (0.0, 1.0, 0.0)

# The models bear a tilt of this many degrees, and people's stance is no surer than that, so less is left alone.
_LEAST_TILT, _LEVEL_AGAIN, _LEAST_CHANGE = 18.0, 12.0, 3.0
# People who lie under a level sensor are tilted by more than this, and those who stand under a pitched one by less.
_STEEP = 72.0
# Stances within this many degrees of each other show the same room.
_SAME_ROOM = 20.0
# Someone stands if their legs are this near their full length, and their trunk is within these degrees of them.
_STRAIGHT_LEGS, _STRAIGHT_TRUNK = 0.9, 20.0
# One body is looked at this often, and less often once so many stances agree.
_LOOK_S, _SETTLED_LOOK_S, _SETTLED = 0.19, 0.99, 10
_MOST_STANCES = 60
# Another room must be seen this many times, with no stance of the present one between, to replace it.
_RIVAL_STANCES = 3
# A walk takes the feet this share of the body's length along the floor, within this time, and ends in a stride.
_WALK, _WALK_S, _STRIDE = 0.5, 3.0, 0.25

_JOINTS = np.array([Joint[part + side] for part in ("Shoulder", "Hip", "Knee", "Ankle") for side in ("Left", "Right")])


class _Evidence(IntEnum):
    """How surely a straight body stands, rather than lies."""

    NONE = 0
    DOUBTFUL = 1
    STOOD = 2
    WALKED = 3


class _Stance(NamedTuple):
    """A straight body: `axis` points from its `feet` to its shoulders, which are `length` away."""

    axis: Vector
    feet: Vector
    length: float
    stride: Vector
    facing: Vector


class _Room:
    """The mean of stances that agree. `height` is the sensor's above their feet."""

    def __init__(self, stance: _Stance) -> None:
        self.axis = stance.axis
        self.height = 0.0
        self.stances = 0
        self.evidence = _Evidence.NONE
        self._starts: dict[str, tuple[float, Vector]] = {}

    def add(self, time: float, body: str, stance: _Stance) -> None:
        self.stances = min(self.stances + 1, _MOST_STANCES)
        self.axis = unit(between(self.axis, stance.axis, 1 / self.stances))
        self.height += (-dot(stance.feet, self.axis) - self.height) / self.stances
        if self.evidence < _Evidence.WALKED:
            walked = self._has_walked(time, body, stance)
            self.evidence = _Evidence.WALKED if walked else max(self.evidence, _evidence_of(stance))

    def _has_walked(self, time: float, body: str, stance: _Stance) -> bool:
        self._starts = {other: start for other, start in self._starts.items() if time - start[0] < _WALK_S}
        way = towards(self._starts.setdefault(body, (time, stance.feet))[1], stance.feet)
        return (
            math.hypot(*way) > _WALK * stance.length
            and abs(degrees_between(way, self.axis) - 90) < _SAME_ROOM
            and abs(dot(stance.stride, unit(way))) > _STRIDE * stance.length
        )


class Vertical:
    """`up` is a unit vector in the sensor's axes. It depends on the frames so far, and on nothing later."""

    def __init__(self) -> None:
        self.up = SENSOR_UP
        self._has_floor = False
        self._room: _Room | None = None
        self._rival: _Room | None = None
        self._next_look = -math.inf
        self._looks = 0

    @property
    def learned_floor(self) -> Floor | None:
        """The plane that people stand on, if the sensor gives none and is clearly tilted."""
        if self._has_floor or self._room is None or self.up is SENSOR_UP:
            return None
        return *self.up, self._room.height

    def update(self, time: float, frame: Frame) -> Vector:
        if frame.floor is not None and (normal := self._floor_normal(frame.floor, frame.joints)):
            self.up, self._has_floor = normal, True
        elif time >= self._next_look and frame.ids and not self._has_floor:
            index = self._looks % len(frame.ids)
            self._looks += 1
            if stance := _stance_of(frame.joints[index]):
                self._learn(time, frame.ids[index], stance)
            settled = self._rival is None and self._room is not None and self._room.stances >= _SETTLED
            self._next_look = time + (_SETTLED_LOOK_S if settled else _LOOK_S)
        return self.up

    def _floor_normal(self, floor: Floor, bodies: Floats) -> Vector | None:
        """A normal points to the sensor's side of the floor. Trackers differ on the signs, so people settle a doubt."""
        x, y, z, distance = floor
        length = math.hypot(x, y, z)
        if not 0 < length < math.inf:
            return None
        side = distance
        if y * distance <= 0 and (abs(y) > 0.3 * length or not distance):
            side = _rise_along(bodies, (x, y, z)) or dot(self.up, floor)
        length = math.copysign(length, side)
        return x / length, y / length, z / length

    def _learn(self, time: float, body: str, stance: _Stance) -> None:
        room, rival = self._room, self._rival
        if room is not None and degrees_between(room.axis, stance.axis) < _SAME_ROOM:
            room.add(time, body, stance)
            if rival is not None and rival.evidence <= room.evidence:
                self._rival = None
        else:
            if rival is None or degrees_between(rival.axis, stance.axis) >= _SAME_ROOM:
                rival = self._rival = _Room(stance)
            rival.add(time, body, stance)
            if not _replaces(rival, room):
                return
            room, self._room, self._rival = rival, rival, None
        tilt = degrees_between(room.axis, SENSOR_UP)
        if tilt < (_LEAST_TILT if self.up is SENSOR_UP else _LEVEL_AGAIN):
            self.up = SENSOR_UP
        elif degrees_between(room.axis, self.up) > _LEAST_CHANGE:
            self.up = room.axis


def _replaces(rival: _Room, room: _Room | None) -> bool:
    """Better evidence wins. Of equals, the later walk does, as the sensor may have been moved; or the more level."""
    if room is None:
        return rival.evidence > _Evidence.NONE
    if rival.stances < min(_RIVAL_STANCES, room.stances) or rival.evidence < room.evidence:
        return False
    return rival.evidence > room.evidence or rival.evidence is _Evidence.WALKED or rival.axis[1] > room.axis[1]


def _stance_of(joints: Floats) -> _Stance | None:
    """None unless the body is straight from the ankles to the shoulders: not bowing, sitting or partly lost."""
    left, right, left_hip, right_hip, left_knee, right_knee, left_ankle, right_ankle = joints.take(_JOINTS, 0).tolist()
    chest, pelvis, feet = between(left, right), between(left_hip, right_hip), between(left_ankle, right_ankle)
    ends, knees = (left_hip, right_hip, left_ankle, right_ankle), (left_knee, right_knee) * 2
    legs = sum(map(math.dist, ends, knees, strict=True)) / 2
    if not math.dist(feet, pelvis) > _STRAIGHT_LEGS * legs:
        return None
    if not degrees_between(towards(feet, pelvis), towards(pelvis, chest)) < _STRAIGHT_TRUNK:
        return None
    axis = unit(towards(feet, chest))
    facing = unit(cross(axis, towards(left, right)))
    return _Stance(axis, feet, math.dist(feet, chest), towards(left_ankle, right_ankle), facing)


def _evidence_of(stance: _Stance) -> _Evidence:
    # If someone who reclines with their feet towards the sensor were standing, it would be under the floor.
    if dot(stance.feet, stance.axis) > 0.1 * stance.length:
        return _Evidence.NONE
    # Someone who lies across the view faces the ceiling, or is lower down than the sensor.
    across = abs(stance.axis[0]) > 0.5
    if across and stance.facing[2] > -0.6:
        return _Evidence.NONE
    if degrees_between(stance.axis, SENSOR_UP) < _STEEP:
        return _Evidence.STOOD
    ahead = stance.feet[2] > stance.length / 2 and stance.feet[1] > -0.25 * stance.length
    return _Evidence.DOUBTFUL if across and ahead else _Evidence.NONE


def _rise_along(bodies: Floats, direction: Point) -> float:
    """How far the first body's shoulder is from its ankle along `direction`; 0 unless that is most of the way."""
    if not len(bodies):
        return 0.0
    rise = dot(unit((bodies[0, Joint.ShoulderLeft] - bodies[0, Joint.AnkleLeft]).tolist()), unit(direction))
    return rise if abs(rise) > 0.7 else 0.0


def level_axes(up: Vector) -> tuple[Vector, Vector, Vector]:
    """The x, y and z that the sensor would have if it were level. For one that looks straight down, z is its own y."""
    ahead = (0.0, 0.0, 1.0) if abs(up[2]) < 0.98 else (0.0, -up[2], 0.0)
    left = unit(cross(up, ahead))
    return left, up, cross(left, up)


def levelled(joints: Floats, up: Vector) -> Floats:
    """(..., 3) in the `level_axes`."""
    turned: Floats = joints @ np.array(level_axes(up), np.float32).T
    return turned


def recording_up(recording: Recording) -> Vector:
    """What is known to be up once a whole recording has been seen."""
    vertical = Vertical()
    for frame in recording:
        vertical.update(frame.time, frame)
    return vertical.up
