"""One sensor's frames, through its Recognizer, to the hub."""

import asyncio
import time
from dataclasses import dataclass, field

from bodycue.recognition import Recognizer
from bodycue.recognition.clock import LONGEST_PAUSE_S
from bodycue.recognition.events import LeaveReason
from bodycue.server.events.hub import Hub
from bodycue.server.events.messages import Health, Pointer, Progress, SensorStatus
from bodycue.server.events.metrics import Metrics
from bodycue.server.sensors.catalog import Catalog
from bodycue.server.sensors.event_publisher import EventPublisher
from bodycue.server.sensors.recent import RecentActions
from bodycue.server.sensors.settings import SensorSettings
from bodycue.server.sensors.shared_scoring import SharedScoring
from bodycue.skeleton import Frame
from bodycue.sources.frame_check import FrameCheck
from bodycue.sources.synthetic.performer import BODY_ID


@dataclass(frozen=True)
class SensorContext:
    """What all sensors share."""

    settings: SensorSettings
    hub: Hub
    catalog: Catalog
    metrics: Metrics
    recent: RecentActions
    scoring: SharedScoring = field(default_factory=SharedScoring)


class Sensor:
    """Event loop only. A heavy model steps on a thread, so a lock keeps the calls in order."""

    def __init__(self, context: SensorContext, name: str, kind: str, synthetic: bool = False) -> None:
        self.state = context.hub.open_sensor(name)
        self.state.hand_states = kind == "kinect"
        self._context, self._kind, self._synthetic = context, kind, synthetic
        self._lock = asyncio.Lock()
        self._closed = False
        # From a first frame until the sensor is lost.
        self._session: tuple[Recognizer, EventPublisher] | None = None
        self._frame: Frame | None = None
        self.check = FrameCheck()
        self._detail = ""

    def is_new(self, frame: Frame) -> bool:
        """A sensor that has frozen may go on repeating its last frame."""
        return self._frame is None or frame.time != self._frame.time

    async def feed(self, frame: Frame, arrived: float, detail: str) -> None:
        """`arrived` is by `perf_counter`. `detail` goes with the status `live`, before any fault of the frames."""
        async with self._lock:
            if self._closed:
                return
            context, state = self._context, self.state
            # The performer's frames may also come from `bodycue send`, or from a recording.
            if self._frame is None or frame.ids != self._frame.ids:
                self._synthetic = self._synthetic or any(body.startswith(BODY_ID) for body in frame.ids)
            recognizer, publisher = self._session or self._begin(frame, detail)
            choice = context.catalog.choice(state.name)
            recognizer.choose(context.catalog.taught(choice), choice.labels, context.hub.is_wanted(Progress))
            publisher.only = choice.labels
            recognizer.poses, recognizer.pointing = context.catalog.poses(choice), context.hub.is_wanted(Pointer)
            if context.catalog.live.light:
                if recognizer.take((frame,)):
                    await context.scoring.score(recognizer)
                events = recognizer.collect()
            else:
                events = await asyncio.to_thread(recognizer.feed, (frame,))
            self._frame, state.time = frame, publisher.offset + recognizer.time
            state.last_frame = frame.time, arrived
            if not state.hand_states and frame.hands is not None:
                # Sources that never hear of hands call them unknown.
                state.hand_states = any(frame.hands.tobytes())
            found_more = self.check.add(frame, recognizer.up)
            if found_more or detail != self._detail or self._synthetic != state.status.synthetic:
                self._publish_live(detail)
            if events:
                publisher.publish(events, recognizer.labels)
            floor = recognizer.learned_floor
            publisher.offer_frame(frame, recognizer.people, floor)
            context.recent.add(state.name, state.time, frame, floor, arrived)
            state.frames += 1
            context.metrics.note_latency(time.perf_counter() - arrived)

    def assign_focus(self, person: str) -> None:
        """To someone in view, or to nobody if `person` is empty."""
        if self._session:
            self._session[1].assign_focus(person)

    async def report(self, status: Health, detail: str) -> None:
        """Any status but `live` ends all that is open, and everyone leaves."""
        async with self._lock:
            if not self._closed:
                if status != "live":
                    self._end("sensor_lost")
                self._publish_status(status, detail)

    async def close(self, reason: LeaveReason, detail: str) -> None:
        """Lose the sensor for good. Later calls do nothing."""
        async with self._lock:
            if not self._closed:
                self._closed = True
                self._end(reason)
                self._publish_status("lost", detail)
                self._context.hub.close_sensor(self.state.name)

    def _begin(self, frame: Frame, detail: str) -> tuple[Recognizer, EventPublisher]:
        context, state, settings = self._context, self.state, self._context.settings
        if state.last_frame:
            # The outage lasted as long as the sensor's clock says or, if that began anew, as ours does.
            pause = frame.time - state.last_frame[0]
            state.time += pause if 0 < pause < LONGEST_PAUSE_S else time.perf_counter() - state.last_frame[1]
        self._publish_live(detail)
        self._session = (
            Recognizer(context.catalog.live),
            EventPublisher(context.hub, state, settings),
        )
        return self._session

    def _end(self, reason: LeaveReason) -> None:
        if self._session:
            (recognizer, publisher), self._session = self._session, None
            publisher.publish(recognizer.end_tracks(reason), recognizer.labels)

    def _publish_live(self, detail: str) -> None:
        self._detail, self.state.faults = detail, self.check.faults
        parts = detail, *self.check.faults, *self.check.notes
        self._publish_status("live", "; ".join(part for part in parts if part))

    def _publish_status(self, status: Health, detail: str) -> None:
        state, last = self.state, self.state.status
        if (status, detail, self._synthetic) != (last.status, last.detail, last.synthetic):
            event = SensorStatus(state.name, round(state.time, 3), status, detail, self._kind, self._synthetic)
            self._context.hub.publish(event)
