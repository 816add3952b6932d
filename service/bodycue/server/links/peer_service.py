"""One other service, whose events are taken in their order and with none left out."""

from collections.abc import Sequence

import msgspec

from bodycue.recognition.events import LeaveReason
from bodycue.server.events.hub import Hub
from bodycue.server.events.messages import RunningSample, SensorEvent, SensorStatus
from bodycue.server.links.limits import PEER_LOST_S
from bodycue.server.links.nats_messages import Beat, SensorReport, decode_event
from bodycue.server.links.peer_sensor import LocalNames, PeerSensor
from bodycue.sources import check_sensor_name


class PeerService:
    """Event loop only. While it is silent its sensors are lost to our subscribers, but its place is kept."""

    def __init__(self, hub: Hub, names: LocalNames, run: str) -> None:
        #: Of the last event taken; None until we know where to begin.
        self.number: int | None = None
        #: Whether our subscribers have had a gap for its present silence.
        self.loss_reported = False
        self._hub, self._names, self._run = hub, names, run
        self._sensors: dict[str, PeerSensor] = {}
        # Those since the last beat, each with its number.
        self._reports: dict[str, tuple[int, SensorReport]] = {}
        self._silent_s = 0.0

    @property
    def silent(self) -> bool:
        return self._silent_s > PEER_LOST_S

    def is_replaced_by(self, other: PeerService) -> bool:
        return not other.silent and not self._sensors.keys().isdisjoint(other._sensors)

    def take_events(self, first: int, events: Sequence[bytes | msgspec.Raw]) -> bool:
        """`first` is the number of the first. Only those that are next in line are taken; True if any was."""
        if self.number is None and first == 1:
            self.number = 0
        if self.number is None or not first <= self.number + 1 < first + len(events):
            return False
        for data in events[self.number + 1 - first :]:
            self.number += 1
            if event := decode_event(data):
                self._take(event)
        self._heard()
        return True

    def take_sample(self, number: int, sample: RunningSample) -> None:
        """`number` is that of the event that it follows. While events are missing, samples are dropped."""
        if number == self.number and sample.sensor in self._sensors:
            self._sensors[sample.sensor].take_sample(sample)

    def take_report(self, number: int, report: SensorReport) -> None:
        self._reports[check_sensor_name(report.info.name)] = number, report

    def take_beat(self, newest: int, beat: Beat, serving_s: float) -> None:
        """Our subscribers are owed the events of the last `serving_s` seconds."""
        reports = {name: report for name, (number, report) in self._reports.items() if number == newest}
        self._reports.clear()
        if self.number is None and beat.oldest == 1 and beat.oldest_age_s <= serving_s:
            self.number = 0
        owed = beat.newest_age_s < serving_s if self.number is None else self.number < newest
        can_catch_up = self.number is not None and self.number + 1 >= beat.oldest
        if beat.last or (not can_catch_up and reports.keys() == set(beat.sensors)):
            self._skip_to(newest, reports, owed)
        if self.number == newest:
            self._heard()
            for name in reports.keys() & self._sensors.keys():
                self._sensors[name].refresh(reports[name].info)

    def age(self, seconds: float) -> None:
        self._silent_s += seconds
        if self.silent:
            self.hide("its service is no longer heard through NATS")

    def hide(self, detail: str, reason: LeaveReason = "sensor_lost") -> None:
        for sensor in self._sensors.values():
            sensor.hide(detail, reason)

    def _heard(self) -> None:
        self._silent_s, self.loss_reported = 0.0, False

    def _skip_to(self, newest: int, reports: dict[str, SensorReport], owed: bool) -> None:
        """Go on from the sensors' present state, without the events that led to it."""
        self.hide("events from its service were lost")
        if owed:
            self._hub.report_loss()
        self.number, self._sensors = newest, {}
        for name, report in reports.items():
            if report.info.status != "lost":
                sensor = self._sensors[name] = PeerSensor(self._hub, self._names, self._run, name, report.info.time)
                sensor.start_from([event for data in report.snapshot if (event := decode_event(data))])

    def _take(self, event: SensorEvent) -> None:
        name = event.sensor
        status = event.status if isinstance(event, SensorStatus) else None
        if name not in self._sensors and status in ("live", "waiting"):
            self._sensors[name] = PeerSensor(self._hub, self._names, self._run, check_sensor_name(name), event.time)
        if name in self._sensors:
            self._sensors[name].take(event)
            if status == "lost":
                self._sensors.pop(name).hide("")
