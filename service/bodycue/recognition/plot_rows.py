"""What a timeline shows beside scores and actions: progress and attempts, and a row for each pose and each hand."""

import math
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from bodycue.recognition.events import SIDES, ActionProgressed, Event
from bodycue.recognition.happenings import Happenings

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# In the units of the scores, below which the rows go.
_ROW, _BAR = 0.17, 0.11
# The middle of the actions' row.
_ACTIONS = 1.12
_POSE_COLOUR, _HAND_COLOUR, _OTHER_COLOUR = "#5b6b8c", "#c98a2b", "0.4"


class ExtraRows(Happenings):
    def __init__(self) -> None:
        super().__init__()
        # (time, progress) by person and label. A NaN breaks the line.
        self._progress: dict[tuple[int, str], list[tuple[float, float]]] = {}

    def noting(self, events: Iterable[Event]) -> Iterator[Event]:
        for event in super().noting(events):
            if isinstance(event, ActionProgressed):
                point = event.time, event.progress if event.active else math.nan
                self._progress.setdefault((event.person, event.label), []).append(point)
            yield event

    def draw(self, panel: Axes, person: int, colours: Mapping[str, Any]) -> None:
        """Add to a panel that has the person's scores, with the `colours` of their labels."""
        for (number, label), points in self._progress.items():
            if number == person:
                panel.plot(*zip(*points, strict=True), ":", color=colours.get(label, _OTHER_COLOUR), lw=1.6)
        for attempt in self.attempts:
            if attempt.person == str(person):
                colour, span = colours.get(attempt.label, _OTHER_COLOUR), (attempt.start, attempt.end - attempt.start)
                panel.broken_barh([span], (_ACTIONS - _BAR / 2, _BAR), facecolor="none", edgecolor=colour, hatch="///")
        rows = dict(
            zip(panel.get_yticks().tolist(), (tick.get_text() for tick in panel.get_yticklabels()), strict=True)
        )
        level = 0.0
        for name, colour, spans, marks in self._rows(str(person)):
            level -= _ROW
            rows[level] = name
            panel.broken_barh([(start, end - start) for start, end in spans], (level - _BAR / 2, _BAR), color=colour)
            panel.plot(marks, [level] * len(marks), "k|", markersize=7)
        panel.set_yticks(list(rows), list(rows.values()), fontsize="small", parse_math=False)
        panel.set_ylim(bottom=level and level - _BAR)

    def _rows(self, person: str) -> Iterator[tuple[str, str, list[tuple[float, float]], list[float]]]:
        """Each row's name, colour, bars and ticks. A pose's tick is its announcement, and a hand's a press."""
        poses = [pose for pose in self.poses if pose.person == person]
        for label in dict.fromkeys(pose.label for pose in poses):
            own = [pose for pose in poses if pose.label == label]
            yield label, _POSE_COLOUR, [(pose.start, pose.end) for pose in own], [pose.time for pose in own]
        for side in SIDES:
            grabs = [(grab.start, grab.end) for grab in self.grabs if (grab.person, grab.side) == (person, side)]
            presses = [press.time for press in self.presses if (press.person, press.side) == (person, side)]
            if grabs or presses:
                yield f"{side} hand", _HAND_COLOUR, grabs, presses
