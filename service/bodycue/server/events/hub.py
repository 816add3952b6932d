"""Numbers the events, remembers them, and hands them to the subscribers and outputs."""

import secrets
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import count, islice
from math import inf

from msgspec.structs import replace

from bodycue.server.events.filter import Filter
from bodycue.server.events.kinds import PAIR_STARTED_BY, SAMPLES
from bodycue.server.events.limits import FORGET_S, KEPT_EVENTS, MAX_CLOCKS, MAX_GONE_SENSORS
from bodycue.server.events.messages import (
    Event,
    Gap,
    GapReason,
    Heartbeat,
    Message,
    RunningSample,
    Sample,
    SensorEvent,
    encode,
)
from bodycue.server.events.sensor_state import SampleBuilder, SensorState
from bodycue.server.events.subscriber import Subscriber

# Neither may block. An event comes with its JSON, before its sensor's state takes it in.
type EventOutput = Callable[[Event, str], None]
type SampleOutput = Callable[[Sample], None]

# A client that polls for samples is taken to want them for this long.
_POLLING_S = 10.0


class Hub:
    """Event loop only. Nothing here waits, so no client can hold up another."""

    def __init__(self) -> None:
        self.run = secrets.token_hex(6)
        self.seq = 0
        self.sensors: dict[str, SensorState] = {}
        self.subscribers: set[Subscriber] = set()
        self.event_outputs: list[EventOutput] = []
        self.sample_outputs: dict[type[Sample], list[SampleOutput]] = {kind: [] for kind in SAMPLES.values()}
        #: Samples that a slow subscriber went without, and gaps that were announced.
        self.skipped = self.gaps = 0
        # One entry for each `seq`. None marks the place where another service's events were lost.
        self._log: deque[Event | None] = deque(maxlen=KEPT_EVENTS)
        self._sample_subscribers: dict[type[Sample], list[Subscriber]] = {kind: [] for kind in SAMPLES.values()}
        self._polled: dict[type[Sample], float] = {}
        self._numbers = count(1)
        # Sensors that nobody feeds, oldest first, with when they went; then the times of those no longer listed.
        self._gone: dict[str, float] = {}
        self._clocks: dict[str, float] = {}

    def new_id(self, prefix: str) -> str:
        """An id, as for a person or an action, that no run of any service gives again."""
        return f"{prefix}{next(self._numbers)}-{self.run}"

    def open_sensor(self, name: str, from_peer: bool = False) -> SensorState:
        """The state of a sensor that the caller feeds until `close_sensor`."""
        self._gone.pop(name, None)
        if name not in self.sensors:
            self.sensors[name] = SensorState(name, self._clocks.pop(name, 0.0))
        self.sensors[name].from_peer = from_peer
        return self.sensors[name]

    def close_sensor(self, name: str) -> None:
        self._gone[name] = time.monotonic()
        self.forget_old_sensors()

    def forget_old_sensors(self) -> None:
        for name, since in list(self._gone.items()):
            if len(self._gone) <= MAX_GONE_SENSORS and time.monotonic() - since < FORGET_S:
                break
            del self._gone[name]
            self._clocks[name] = self.sensors.pop(name).time
            if len(self._clocks) > MAX_CLOCKS:
                del self._clocks[next(iter(self._clocks))]

    def publish(self, event: Event) -> None:
        """Stamp an event, which must not change afterwards, and queue it for everyone who wants it."""
        event.seq = self.seq = self.seq + 1
        event.unix_ms = event.unix_ms or time.time_ns() // 1_000_000
        text = encode(event)
        self._log.append(event)
        for output in self.event_outputs:
            output(event, text)
        if isinstance(event, SensorEvent):
            self.sensors[event.sensor].apply(event)
        for subscriber in self.subscribers:
            if subscriber.filter.passes(event):
                subscriber.put(text, event.seq)

    def report_loss(self) -> None:
        """Give every client a gap, for events of another service that never reached this one."""
        self.seq += 1
        self._log.append(None)
        for subscriber in self.subscribers:
            for message in self.gap(subscriber.filter, "peer"):
                subscriber.put(encode(message), self.seq)

    def offer(
        self, state: SensorState, kind: type[Sample], build: SampleBuilder, person: str = "", part: str = ""
    ) -> None:
        """Build a sample and send it, if anybody wants it now. It is also kept, as by `SensorState.keep_sample`."""
        state.keep_sample(kind, build, person, part)
        subscribers, outputs = self._sample_subscribers[kind], self.sample_outputs[kind]
        if subscribers:
            subscribers = [each for each in subscribers if each.filter.passes_sensor(state.name)]
        if not subscribers and not outputs:
            return
        sample = build()
        text = encode(sample)
        for subscriber in subscribers:
            if not subscriber.filter.passes(sample):
                continue
            if isinstance(sample, RunningSample):
                self.skipped += not subscriber.offer_in_run(text, (kind, person, part), sample.active)
            else:
                self.skipped += not subscriber.offer(text)
        for output in outputs:
            output(sample)

    def newest_samples(self, filter: Filter) -> list[Sample]:
        """For a client that polls."""
        self._polled.update(dict.fromkeys(filter.samples, time.monotonic()))
        states = [state for state in self.sensors.values() if filter.passes_sensor(state.name)]
        return [sample for state in states for sample in state.newest_samples(filter.samples) if filter.passes(sample)]

    def is_asked_for(self, kind: type[Sample]) -> bool:
        """Whether a client has subscribed to such samples, or polls for them."""
        return bool(self._sample_subscribers[kind]) or time.monotonic() - self._polled.get(kind, -inf) < _POLLING_S

    def is_wanted(self, kind: type[Sample]) -> bool:
        """Whether such samples would go anywhere: to a client, or to an output."""
        return bool(self.sample_outputs[kind]) or self.is_asked_for(kind)

    def send_heartbeat(self) -> None:
        text = encode(Heartbeat(self.seq))
        for subscriber in self.subscribers:
            subscriber.put(text)

    @contextmanager
    def subscription(self, filter: Filter) -> Iterator[Subscriber]:
        """Queue everything from now on. What came before is for `catch_up`, with no `await` between the two."""
        subscriber = Subscriber(filter)
        subscriber.after = self.seq
        self.subscribers.add(subscriber)
        for kind in filter.samples:
            self._sample_subscribers[kind].append(subscriber)
        try:
            yield subscriber
        finally:
            subscriber.flushed.set()
            self.subscribers.remove(subscriber)
            for kind in filter.samples:
                self._sample_subscribers[kind].remove(subscriber)

    def catch_up(self, filter: Filter, run: str | None, after: int | None) -> tuple[bool, list[Message]]:
        """Whether a client can go on from `after`, and what brings it up to date."""
        if (run and run != self.run) or (after is not None and after > self.seq):
            return False, self.gap(filter, "restart")
        if after is None:
            return False, [*self._snapshot(filter, self.sensors.keys() - self._gone.keys())]
        if self.seq - after > len(self._log):
            return False, self.gap(filter, "overflow", self.seq - after)
        missed = list(islice(reversed(self._log), self.seq - after))[::-1]
        events = [event for event in missed if event and filter.passes(event)]
        return True, [*events, *(() if all(missed) else self.gap(filter, "peer"))]

    def gap(self, filter: Filter, reason: GapReason, missed: int = -1) -> list[Message]:
        """A gap and a snapshot, for a client that has lost events."""
        self.gaps += 1
        # Unlike a new client, this one may take sensors that have gone for live.
        snapshot = self._snapshot(filter, self.sensors)
        ongoing = [pair.key_of(event) for event in snapshot if (pair := PAIR_STARTED_BY.get(type(event)))]
        return [Gap(reason, missed, self.seq, ongoing), *snapshot]

    def _snapshot(self, filter: Filter, sensors: Iterable[str]) -> list[SensorEvent]:
        events = [event for name in sensors for event in self.sensors[name].snapshot() if filter.passes(event)]
        events.sort(key=lambda event: event.seq)
        return [replace(event, snapshot=True, replayed=False) for event in events]
