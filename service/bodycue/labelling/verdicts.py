"""The rule by which an event is a hit or false, and a labelled action found or missed."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Literal, Protocol

# An event may come this long after its action has ended.
GRACE_S = 0.5


class Labelled(Protocol):
    """A span of time. Without a `body` it may be anyone's."""

    @property
    def label(self) -> str: ...
    @property
    def start(self) -> float: ...
    @property
    def end(self) -> float: ...
    @property
    def body(self) -> str | None: ...


class Announced(Protocol):
    @property
    def label(self) -> str: ...
    @property
    def time(self) -> float: ...
    @property
    def body(self) -> str: ...


def covers(span: Labelled, event: Announced) -> bool:
    return span.start <= event.time <= span.end + GRACE_S and span.body in (None, event.body)


def judge[Span: Labelled](
    actions: Iterable[Span], ignored: Iterable[Span], events: Iterable[Announced], background: Collection[str]
) -> Iterator[Span | Literal["false", "ignored"]]:
    """For each event, the action that it hits: the earliest unmatched one of its label that covers it.

    Any other event is false, unless an `ignored` span covers it, or it is a `background` label in unlabelled time.
    """
    labelled, unjudged = _ByTime(actions), _ByTime(ignored)
    matched: set[int] = set()
    for event in events:
        near = labelled.near(event.time)
        fitting = (place for place, span in near if span.label == event.label and covers(span, event))
        if (hit := next((place for place in fitting if place not in matched), None)) is not None:
            matched.add(hit)
            yield labelled.spans[hit]
        elif any(covers(span, event) for _, span in unjudged.near(event.time)):
            yield "ignored"
        else:
            in_labelled_time = any(span.start <= event.time <= span.end for _, span in near)
            yield "ignored" if event.label in background and not in_labelled_time else "false"


class _ByTime[Span: Labelled]:
    """Spares each event of a long recording a look at every span."""

    def __init__(self, spans: Iterable[Span]) -> None:
        self.spans = sorted(spans, key=lambda span: span.start)
        self._starts = [span.start for span in self.spans]
        self._reach_s = max((span.end - span.start for span in self.spans), default=0) + 2 * GRACE_S

    def near(self, time: float) -> Sequence[tuple[int, Span]]:
        """All that may cover `time`, each with its place in `spans`."""
        first, stop = bisect_left(self._starts, time - self._reach_s), bisect_right(self._starts, time)
        return list(enumerate(self.spans[first:stop], first))
