"""Another service's sensor, as our own subscribers see it."""

import logging
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field

from msgspec.structs import replace

from bodycue.recognition.events import LeaveReason
from bodycue.server.events.hub import Hub
from bodycue.server.events.kinds import PAIR_ENDED_BY
from bodycue.server.events.messages import (
    Activity,
    FocusChange,
    PersonLeave,
    RunningSample,
    Sample,
    SensorEvent,
    SensorStatus,
)
from bodycue.server.events.sensor_info import SensorInfo
from bodycue.server.events.sensor_state import SensorState

logger = logging.getLogger(__name__)

# A run of samples is over if its sensor has gone on for this long without another.
_SILENT_RUN_S = 1.0


@dataclass
class LocalNames:
    """What keeps the names and ids of all the other services' sensors apart here."""

    #: A live view of the names of our own sensors.
    own: Collection[str]
    shown: dict[str, PeerSensor] = field(default_factory=dict)
    #: How often we have ended people whom their own service had not. They may not come back under the same id.
    interruptions: int = 0

    def is_free(self, name: str) -> bool:
        return name not in self.own and name not in self.shown


class PeerSensor:
    """Publishes a sensor's events here. It can be hidden, which ends all that is open, and shows itself again.

    `_theirs` is the sensor's state in its own service's ids and time, and `_ours`, while it is shown, in the hub.
    """

    def __init__(self, hub: Hub, names: LocalNames, run: str, name: str, time: float) -> None:
        self._hub, self._names, self._run = hub, names, run
        self._theirs = SensorState(name, time)
        self._ours: SensorState | None = None
        # Our ids for what was already open when it was last shown.
        self._new_ids: dict[str, str] = {}
        # Keeps `time` from falling when another sensor has had the name before.
        self._shift_s = 0.0
        # The latest sample of each run that has not ended, in our terms, by its type, person and side.
        self._running: dict[tuple[type[Sample], str, str], RunningSample] = {}

    def start_from(self, snapshot: Iterable[SensorEvent]) -> None:
        for event in snapshot:
            if self._theirs.allows(event):
                self._theirs.apply(event)

    def take(self, event: SensorEvent) -> None:
        """Anyone can publish on a NATS subject, so what would break our promises is left out or made good."""
        if not self._theirs.allows(event):
            return
        if isinstance(event, PersonLeave):
            for end in self._theirs.end_events(event.time, "person_left", event.person):
                self.take(end)
        ours = self._ours or self._show()
        self._theirs.apply(event)
        self._publish(ours, event)

    def take_sample(self, sample: RunningSample) -> None:
        ours, person = self._ours, self._new_ids.get(sample.person, sample.person)
        if ours and person in ours.people:
            time = round(sample.time + self._shift_s, 3)
            self._offer(ours, replace(sample, sensor=ours.name, person=person, time=time))

    def refresh(self, info: SensorInfo) -> None:
        """Take the figures that no event carries. Call it only when no event is missing."""
        theirs = self._theirs
        theirs.time = max(theirs.time, info.time)
        if self._ours and self._ours.name != theirs.name and not theirs.people and self._names.is_free(theirs.name):
            self.hide(f"it goes on as {theirs.name}, now that this name is free")
        ours = self._ours or self._show()
        ours.time = max(ours.time, theirs.time + self._shift_s)
        ours.fps, ours.frames, ours.dropped = info.fps, info.frames, info.dropped
        ours.hand_states, ours.faults = info.hand_states, info.faults
        self._end_runs(ours, lambda sample: sample.time < ours.time - _SILENT_RUN_S)
        for each in info.people:
            if each.person in theirs.people:
                theirs.people[each.person].position = each.position
                ours.people[self._new_ids.get(each.person, each.person)].position = each.position
        # Only now is it clear which of the activities from before it was hidden are still going on.
        for start in theirs.activities():
            self._publish_as_new(ours, start)

    def hide(self, detail: str, reason: LeaveReason = "sensor_lost") -> None:
        """End what is open, as the sensor's own service would have."""
        ours, self._ours = self._ours, None
        if ours is None:
            return
        self._names.interruptions += bool(ours.people)
        self._end_runs(ours, lambda sample: True)
        time = round(ours.time, 3)
        events = [*ours.end_events(time, reason), *(person.leave_event(time) for person in ours.people.values())]
        if ours.focus:
            events.append(FocusChange(ours.name, time, "", "left"))
        if not ours.lost:
            events.append(SensorStatus(ours.name, time, "lost", detail, ours.status.kind, ours.status.synthetic))
        for event in events:
            self._hub.publish(event)
        self._hub.close_sensor(ours.name)
        del self._names.shown[ours.name]

    def _offer(self, ours: SensorState, sample: RunningSample) -> None:
        key = type(sample), sample.person, getattr(sample, "side", "")
        self._running[key] = sample
        if not sample.active:
            del self._running[key]
        self._hub.offer(ours, type(sample), lambda: sample, *key[1:])

    def _end_runs(self, ours: SensorState, is_over: Callable[[RunningSample], bool]) -> None:
        """Samples are not sent again, so a run's last may have been lost on its way."""
        for sample in list(filter(is_over, self._running.values())):
            self._offer(ours, replace(sample, active=False))

    def _show(self) -> SensorState:
        """Publish its status and its people, as if they had just come."""
        names, theirs = self._names, self._theirs
        name = theirs.name
        if not names.is_free(name):
            name = f"{name[:50]}-{self._run[:12]}"
            logger.warning("Two sensors are called %s; here, the other service's is %s", theirs.name, name)
        names.shown[name] = self
        ours = self._ours = self._hub.open_sensor(name, from_peer=True)
        self._shift_s = max(0.0, ours.time - theirs.time)
        self._new_ids = {key: f"{key}-{names.interruptions}" for key in theirs.open} if names.interruptions else {}
        if not theirs.lost:
            for event in theirs.snapshot():
                if not isinstance(event, Activity):
                    self._publish_as_new(ours, event)
        return ours

    def _publish_as_new(self, ours: SensorState, event: SensorEvent) -> None:
        self._publish(ours, replace(event, time=self._theirs.time, unix_ms=0, replayed=False))

    def _publish(self, ours: SensorState, original: SensorEvent) -> None:
        """Unless it is a start that is open here already, or the end of one that is not."""
        event = self._in_our_terms(ours, original)
        if ours.allows(event):
            if isinstance(event, PersonLeave):
                leaving = event.person
                self._end_runs(ours, lambda sample: sample.person == leaving)
            if isinstance(event, PersonLeave) and event.person in self._new_ids.values():
                # The first part of their visit has been reported under their old id.
                event = replace(ours.people[event.person].leave_event(event.time), replayed=event.replayed)
            self._hub.publish(event)
        if pair := PAIR_ENDED_BY.get(type(original)):
            self._new_ids.pop(pair.key_of(original), None)

    def _in_our_terms(self, ours: SensorState, event: SensorEvent) -> SensorEvent:
        changes: dict[str, object] = {"sensor": ours.name, "snapshot": False}
        for key in "start", "end":
            if hasattr(event, key):
                changes[key] = round(getattr(event, key) + self._shift_s, 3)
        changes["time"] = round(max(event.time + self._shift_s, ours.time), 3)
        for key in "person", "id":
            if getattr(event, key, None) in self._new_ids:
                changes[key] = self._new_ids[getattr(event, key)]
        return replace(event, **changes)
