"""What is going on before one sensor, according to its events."""

from collections.abc import Callable, Collection
from typing import Any

from msgspec.structs import asdict

from bodycue.labels import NONE
from bodycue.server.events.kinds import PAIR_ENDED_BY, PAIR_STARTED_BY
from bodycue.server.events.messages import (
    ActionStart,
    Activity,
    EngagementChange,
    FocusChange,
    PersonEnter,
    PersonLeave,
    PoseStart,
    Sample,
    SensorEvent,
    SensorStatus,
)
from bodycue.server.events.person_state import PersonState
from bodycue.server.events.sensor_info import PersonInfo, SensorInfo

# A sample is only built if somebody wants it.
type SampleBuilder = Callable[[], Sample]


class SensorState:
    """The hub keeps the people, status and focus current. Whoever feeds the sensor keeps the time and the counts."""

    def __init__(self, name: str, time: float) -> None:
        self.name = name
        self.time = time
        #: Whether it is another service's sensor.
        self.from_peer = False
        #: Whether its tracker tells open hands from closed ones.
        self.hand_states = False
        #: What is wrong with its frames.
        self.faults: tuple[str, ...] = ()
        self.fps = 0.0
        self.frames = self.dropped = 0
        #: The latest frame's own time, and when it arrived by `perf_counter`.
        self.last_frame: tuple[float, float] | None = None
        #: The `seq` of its latest event.
        self.seq = 0
        self.status = SensorStatus(name, time, "lost", "", "remote", False)
        self.people: dict[str, PersonState] = {}
        #: The start of everything that is open, people included, by its key and oldest first.
        self.open: dict[str, SensorEvent] = {}
        self._samples: dict[tuple[type[Sample], str, str], SampleBuilder] = {}
        self._focus: FocusChange | None = None
        self._frames_measured = 0

    @property
    def lost(self) -> bool:
        return self.status.status == "lost"

    @property
    def focus(self) -> str:
        return self._focus.person if self._focus else ""

    def activities(self) -> list[Activity]:
        """The starts of what people are doing."""
        return [start for start in self.open.values() if isinstance(start, Activity)]

    def measure_rate(self, elapsed: float) -> None:
        """Set `fps` from the frames of the last `elapsed` seconds."""
        self.fps = 0.0 if self.lost else (self.frames - self._frames_measured) / elapsed
        self._frames_measured = self.frames

    def allows(self, event: SensorEvent) -> bool:
        """Whether `event` can come next: it starts nothing twice, ends only what is open, and its person is here."""
        if (pair := PAIR_STARTED_BY.get(type(event))) and pair.key_of(event) in self.open:
            return False
        if (pair := PAIR_ENDED_BY.get(type(event))) and type(self.open.get(pair.key_of(event))) is not pair.start:
            return False
        if isinstance(event, PersonEnter) or not hasattr(event, "person"):
            return True
        return event.person in self.people or (isinstance(event, FocusChange) and not event.person)

    def end_events(self, time: float, reason: str, person: str | None = None) -> list[SensorEvent]:
        """The events that would end the activities of `person`, or of everyone, at `time`."""
        ends = []
        for start in self.activities():
            if person in (None, start.person):
                end_type = PAIR_STARTED_BY[type(start)].end
                values: dict[str, Any] = asdict(start) | {"unix_ms": 0, "replayed": False}
                values |= {"time": time, "end": time, "reason": reason}
                values |= {"position": self.people[start.person].position, "focused": start.person == self.focus}
                ends.append(end_type(**{name: values[name] for name in end_type.__struct_fields__ if name in values}))
        return ends

    def apply(self, event: SensorEvent) -> None:
        self.seq, self.time = event.seq, max(self.time, event.time)
        if pair := PAIR_STARTED_BY.get(type(event)):
            self.open[pair.key_of(event)] = event
        elif pair := PAIR_ENDED_BY.get(type(event)):
            del self.open[pair.key_of(event)]
        match event:
            case EngagementChange():
                self.people[event.person].change_engagement(event)
            case PersonEnter():
                self.people[event.person] = PersonState(event)
            case PersonLeave():
                del self.people[event.person]
                self._samples = {key: build for key, build in self._samples.items() if event.person not in key}
            case FocusChange():
                self._focus = event if event.person else None
            case SensorStatus():
                self.status = event
                if event.status != "live":
                    self._samples.clear()
                if self.lost:
                    self.fps = 0.0

    def keep_sample(self, kind: type[Sample], build: SampleBuilder, person: str = "", part: str = "") -> None:
        """For clients that poll, until the next of the same `kind`, `person` and `part` (such as a side)."""
        self._samples[kind, person, part] = build

    def newest_samples(self, kinds: Collection[type[Sample]]) -> list[Sample]:
        return [build() for (kind, _, _), build in self._samples.items() if kind in kinds]

    def snapshot(self) -> list[SensorEvent]:
        """The events that still hold, in their first order, with people where they are now."""
        events: list[SensorEvent] = [self.status, *self.activities()]
        if self._focus:
            events.append(self._focus)
        for person in self.people.values():
            events += person.snapshot()
        return sorted(events, key=lambda event: event.seq)

    def describe(self) -> SensorInfo:
        actions = {start.person: start for start in self.open.values() if isinstance(start, ActionStart)}
        people = [self._describe_person(person, actions.get(id)) for id, person in self.people.items()]
        return SensorInfo(
            name=self.name,
            kind=self.status.kind,
            synthetic=self.status.synthetic,
            mirrored=self.from_peer,
            status=self.status.status,
            detail=self.status.detail,
            fps=round(self.fps, 1),
            frames=self.frames,
            dropped=self.dropped,
            time=round(self.time, 3),
            focus=self.focus,
            hand_states=self.hand_states,
            people=people,
            faults=self.faults if self.status.status == "live" else (),
        )

    def _describe_person(self, person: PersonState, action: ActionStart | None) -> PersonInfo:
        poses = (start for start in self.open.values() if isinstance(start, PoseStart))
        return PersonInfo(
            person=person.entered.person,
            body=person.entered.body,
            position=person.position,
            label=action.label if action else NONE,
            confidence=action.confidence if action else 0.0,
            level=person.level,
            focused=person.entered.person == self.focus,
            poses=[pose.label for pose in poses if pose.person == person.entered.person],
        )
