"""What `/metrics` shows."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate

from prometheus_client import CollectorRegistry, Counter, Gauge, Metric, ProcessCollector
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily
from prometheus_client.registry import Collector

from bodycue.server.events.hub import Hub
from bodycue.server.events.messages import Event, type_name

_LATENCY_BUCKETS = (0.00025, 0.0005, 0.001, 0.002, 0.005, 0.01, 0.033, 0.1, 1.0)


class Metrics(Collector):
    """Figures of sensors are read from their states, so they go when a sensor is forgotten. Event loop only."""

    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        registry = self.registry = CollectorRegistry()
        self._latencies, self._latency_sum = [0] * (len(_LATENCY_BUCKETS) + 1), 0.0
        self.bad_frames = Counter("bodycue_frames_rejected", "Messages that were not frames", registry=registry)
        self.uploads = Counter("bodycue_uploads", "Uploads that have ended", ["outcome"], registry=registry)
        self.open_uploads = Gauge("bodycue_uploads_active", "Uploads under way", registry=registry)
        self._events = Counter("bodycue_events", "Events published", ["type"], registry=registry)
        ProcessCollector(registry=registry)
        registry.register(self)
        hub.event_outputs.append(self._count)

    def note_latency(self, seconds: float) -> None:
        """This runs for every frame, and the library's own histogram takes two locks."""
        self._latencies[bisect_left(_LATENCY_BUCKETS, seconds)] += 1
        self._latency_sum += seconds

    def collect(self) -> Iterator[Metric]:
        hub, by_sensor = self._hub, ["sensor"]
        frames = CounterMetricFamily("bodycue_frames", "Frames recognised", labels=by_sensor)
        dropped = CounterMetricFamily("bodycue_frames_dropped", "Frames lost from a full queue", labels=by_sensor)
        live = GaugeMetricFamily("bodycue_sensor_live", "1 while new frames come", labels=by_sensor)
        people = GaugeMetricFamily("bodycue_people", "People in view", labels=by_sensor)
        for name, state in hub.sensors.items():
            frames.add_metric([name], state.frames)
            dropped.add_metric([name], state.dropped)
            live.add_metric([name], state.status.status == "live")
            people.add_metric([name], len(state.people))
        yield from (frames, dropped, live, people)
        yield HistogramMetricFamily(
            "bodycue_frame_latency_seconds",
            "From taking a frame in to queueing its events",
            list(zip([*map(str, _LATENCY_BUCKETS), "+Inf"], accumulate(self._latencies), strict=True)),
            self._latency_sum,
        )
        yield GaugeMetricFamily("bodycue_clients", "Subscribers connected", len(hub.subscribers))
        yield CounterMetricFamily("bodycue_gaps", "Gaps announced to clients", hub.gaps)
        yield CounterMetricFamily("bodycue_samples_dropped", "Samples skipped for slow clients", hub.skipped)

    def _count(self, event: Event, text: str) -> None:
        self._events.labels(type_name(type(event))).inc()
