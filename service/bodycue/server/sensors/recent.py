"""The last seconds of each sensor's frames, so that an action that was wrong can become a counter-example.

They are held in memory only.
"""

import time
from collections import deque
from dataclasses import dataclass

import msgspec
import numpy as np

from bodycue.arrays import Codes
from bodycue.errors import NotFoundError
from bodycue.server.events.hub import Hub
from bodycue.server.events.messages import ActionEnd, ActionStart, Event
from bodycue.skeleton import JOINT_COUNT, Frame, Recording
from bodycue.skeleton.frame import Floor

#: An action can be marked as wrong for this long after it was announced.
REMEMBERED_S = 30.0
# An example takes this much before and after the action, and at most this much of a long one.
_MARGIN_S, _LONGEST_S = 0.8, 8.0
_KEPT_S, _MOST_FRAMES = REMEMBERED_S + 12, 6000


@dataclass(slots=True)
class _Action:
    start: ActionStart
    arrived: float
    end: float | None = None


class _KeptFrame(msgspec.Struct, gc=False):
    """A venue's frames are too many for the garbage collector to walk through between two of them."""

    clock: float
    arrived: float
    ids: tuple[str, ...]
    joints: bytes
    floor: Floor | None
    states: Codes | None
    hands: Codes | None

    def frame(self) -> Frame:
        joints = np.frombuffer(self.joints, np.float32).reshape(-1, JOINT_COUNT, 3)
        return Frame(self.clock, self.ids, joints, self.floor, self.states, self.hands)


class RecentActions:
    """Event loop only. It outlasts a sensor's connection."""

    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._frames: dict[str, deque[_KeptFrame]] = {}
        self._actions: dict[str, _Action] = {}
        hub.event_outputs.append(self._note)

    def add(self, sensor: str, clock: float, frame: Frame, floor: Floor | None, arrived: float) -> None:
        """`clock` is the sensor's, `floor` the one that was learned, and `arrived` is by `perf_counter`."""
        if (frames := self._frames.get(sensor)) is None:
            frames = self._frames[sensor] = deque(maxlen=_MOST_FRAMES)
        ids = frames[-1].ids if frames and frames[-1].ids == frame.ids else frame.ids
        joints = frame.joints.tobytes()
        frames.append(_KeptFrame(clock, arrived, ids, joints, frame.floor or floor, frame.states, frame.hands))

    def forget_old(self) -> None:
        now = time.perf_counter()
        self._actions = {id: each for id, each in self._actions.items() if now - each.arrived < REMEMBERED_S}
        for sensor, frames in list(self._frames.items()):
            while frames and now - frames[0].arrived > _KEPT_S:
                frames.popleft()
            if not frames:
                del self._frames[sensor]

    def is_under_way(self, id: str) -> bool:
        """Whether more frames of the action are still to come."""
        action = self._find(id)
        state = self._hub.sensors.get(action.start.sensor)
        return state is not None and state.status.status == "live" and state.time < self._bounds(action)[1]

    def performance(self, id: str) -> tuple[ActionStart, Recording, str]:
        """The action, its frames on the sensor's clock, and the id of its performer in them."""
        action = self._find(id)
        event, (first, last) = action.start, self._bounds(action)
        kept = {each.clock: each for each in self._frames.get(event.sensor, ()) if first <= each.clock <= last}
        frames = [each.frame() for each in kept.values()]
        shown = min(
            (frame for frame in frames if frame.ids), key=lambda frame: abs(frame.time - event.time), default=None
        )
        if shown is None or frames[0].time > event.time:
            raise NotFoundError("this service does not have that action's frames; ask the one that has its sensor")
        place = np.array([event.position.x, event.position.y, event.position.z])
        nearest = np.fmin.reduce(np.square(shown.joints - place).sum(-1), axis=1).argmin()
        return event, Recording.from_frames(frames), shown.ids[int(nearest)]

    def _bounds(self, action: _Action) -> tuple[float, float]:
        latest = max(action.start.start + _LONGEST_S, action.start.time)
        end = latest if action.end is None else min(max(action.end, action.start.time), latest)
        return action.start.start - _MARGIN_S, end + _MARGIN_S

    def _find(self, id: str) -> _Action:
        if id not in self._actions:
            raise NotFoundError(f"no action with the id {id[:80]!r} was announced in the last {REMEMBERED_S:.0f} s")
        return self._actions[id]

    def _note(self, event: Event, text: str) -> None:
        if type(event) is ActionStart:
            self._actions[event.id] = _Action(event, time.perf_counter())
        elif type(event) is ActionEnd and event.id in self._actions:
            self._actions[event.id].end = event.end
