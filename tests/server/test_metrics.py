from bodycue.server.events.hub import Hub
from bodycue.server.events.metrics import Metrics


def test_latencies_are_a_cumulative_histogram_whose_bounds_are_inclusive():
    metrics = Metrics(Hub())
    for seconds in 0.001, 0.004, 2.0:
        metrics.note_latency(seconds)

    def value(part, **labels):
        return metrics.registry.get_sample_value(f"bodycue_frame_latency_seconds_{part}", labels)

    assert [value("bucket", le=bound) for bound in ("0.0005", "0.001", "0.005", "1.0", "+Inf")] == [0, 1, 2, 2, 3]
    assert (value("count"), value("sum")) == (3, 2.005)
