"""Where one person is on the floor, which way they face, and whether they move at all."""

import math
from collections import deque

from bodycue.features.vertical import level_axes
from bodycue.recognition.events import Observation, PointerMoved, PoseEnded, PoseStarted
from bodycue.recognition.poses.shapes import RESTING_POSES
from bodycue.skeleton import Joint
from bodycue.skeleton.frame import is_centred
from bodycue.skeleton.vectors import Vector, between, cross, dot, unit

#: The x and z that a level sensor would give, in metres.
type Place = tuple[float, float]

# Someone whose place changes this fast, over this long, is on their way somewhere.
WALKING_M_PER_S, _WALKING_S = 0.25, 0.5
# People sway by more than this. Averaged over a second, the jitter of a tracked piece of furniture is less.
_SWAY_M, _SWAY_S = 0.012, 1.0
# A body that has never moved is doubted after the first, and taken for furniture after the second.
DOUBTED_S, FURNITURE_S = 5.0, 15.0
# So is one that has moved, once it has been motionless for this long.
MOTIONLESS_S = 120.0
# A hand is in use, and not just held up, when its pointer moves by this share of the screen.
_POINTED = 0.1

_TORSO = [Joint.ShoulderRight, Joint.ShoulderLeft, Joint.HipRight, Joint.HipLeft, Joint.SpineBase]


class Presence:
    """`position` and `facing`, a unit vector along the floor, are in the sensor's axes.

    `place` and `heading` are the same on the floor. A body that the tracker centres on its hips has no `place`.
    `seen` and `acted` are when the person last was in view, and last did something that was meant for the exhibit. They
    last `interacted` by moving a raised hand or holding a deliberate pose, and were `busy` with any of these, or with
    any pose or raised hand at all.
    """

    def __init__(self, time: float) -> None:
        self.position: Vector = (0.0, 0.0, 0.0)
        self.facing: Vector = (0.0, 0.0, -1.0)
        self.place: Place | None = None
        self.heading: Place = (0.0, -1.0)
        self.entered = self.seen = time
        self.acted = self.interacted = self.busy = -math.inf
        self.walking = False
        self._up: Vector = (0.0, 0.0, 0.0)
        self._axes = self._up, self._up, self._up
        self._path: deque[tuple[float, Place]] = deque()
        self._chests: list[Vector] = []
        self._chests_since = time
        self._rest: Vector | None = None
        self._moved = -math.inf
        # Whether each open pose is deliberate, and where each hand was when it last counted as moving.
        self._poses: dict[int, bool] = {}
        self._pointers = {"left": (0.0, 0.0), "right": (0.0, 0.0)}

    def is_motionless(self, since_entry_s: float) -> bool:
        """Whether the body has not moved in so long from its entry, or for a very long time."""
        last_sign = max(self._moved, self.acted)
        if last_sign == -math.inf:
            return self.seen - self.entered >= since_entry_s
        return self.seen - last_sign >= MOTIONLESS_S

    def continue_from(self, earlier: Presence) -> None:
        """Be the same visitor as one who was hidden for a moment."""
        self._moved, self.acted = max(self._moved, earlier._moved), max(self.acted, earlier.acted)

    def act(self, time: float) -> None:
        self.acted = self.busy = time

    def start_pose(self, event: PoseStarted) -> None:
        self._poses[event.pose] = deliberate = event.label not in RESTING_POSES
        # A coat stand is found in its pose, and a person takes it up.
        if deliberate and event.start > self.entered:
            self.act(event.time)

    def end_pose(self, event: PoseEnded) -> None:
        del self._poses[event.pose]

    def point(self, event: PointerMoved) -> None:
        self.busy = event.time
        if math.dist(self._pointers[event.side], (event.x, event.y)) > _POINTED:
            self._pointers[event.side], self.interacted = (event.x, event.y), event.time

    def on_floor(self, point: Vector) -> Place:
        return dot(point, self._axes[0]), dot(point, self._axes[2])

    def update(self, seen: Observation) -> None:
        right, left, right_hip, left_hip, (x, y, z) = seen.joints.take(_TORSO, 0).tolist()
        if seen.up != self._up:
            self._up, self._axes = seen.up, level_axes(seen.up)
        self.seen, self.position = seen.time, (x, y, z)
        if self._poses:
            self.busy = seen.time
            if any(self._poses.values()):
                self.interacted = seen.time
        across = [right[axis] - left[axis] + right_hip[axis] - left_hip[axis] for axis in range(3)]
        self.facing = unit(cross(seen.up, across))
        self.heading = self.on_floor(self.facing)
        centred = math.hypot(x, y, z) < 0.3 and is_centred(seen.joints)
        self.place = None if centred else self.on_floor(self.position)
        self._follow_walk(self.place or (0.0, 0.0))
        self._follow_sway(between(left, right))

    def _follow_walk(self, place: Place) -> None:
        path = self._path
        path.append((self.seen, place))
        while len(path) > 2 and self.seen - path[1][0] >= _WALKING_S:
            path.popleft()
        then, start = path[0]
        self.walking = math.dist(start, place) > WALKING_M_PER_S * max(self.seen - then, _WALKING_S)

    def _follow_sway(self, chest: Vector) -> None:
        self._chests.append(chest)
        if self.seen - self._chests_since < _SWAY_S:
            return
        x, y, z = (sum(values) / len(values) for values in zip(*self._chests, strict=True))
        self._chests, self._chests_since = [], self.seen
        if self._rest is None:
            self._rest = x, y, z
        elif math.dist(self._rest, (x, y, z)) > _SWAY_M:
            self._rest, self._moved = (x, y, z), self.seen
