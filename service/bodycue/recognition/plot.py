"""A picture of a recording's timeline."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from bodycue.errors import BodycueError, InputError
from bodycue.files import atomic_write
from bodycue.labels import NONE
from bodycue.model.runtime import Model
from bodycue.recognition.actions.templates import Taught
from bodycue.recognition.events import Event, Observation
from bodycue.recognition.plot_rows import ExtraRows
from bodycue.recognition.poses.choice import ALL_POSES, PoseChoice
from bodycue.recognition.recognizer import Recognizer
from bodycue.recognition.summary import TimelineAction, replay, timeline
from bodycue.skeleton import Recording

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_PEOPLE = 8
# A label whose score never gets this high is left out.
_SHOWN = 0.3
_TITLE, _TITLED = "bodycue timeline", ("png", "svg", "pdf")

type Truth = tuple[str, float, float]


def plot_timeline(
    recording: Recording,
    model: Model,
    taught: Taught | None,
    path: Path,
    only: Collection[str] | None = None,
    truth: Sequence[Truth] = (),
    poses: PoseChoice = ALL_POSES,
) -> None:
    """Draw each person's scores, actions, poses and hands. `truth` holds (label, start, end), from the first frame."""
    try:
        from matplotlib.figure import Figure
    except ImportError:
        raise BodycueError("drawing needs matplotlib: install bodycue with the `plot` extra") from None
    recognizer, extras = Recognizer(model, taught, only, poses=poses), ExtraRows()
    curves: dict[int, list[np.ndarray]] = {}
    actions, _ = timeline(_noting(extras.noting(replay(recognizer, recording)), curves))
    shown = sorted(sorted(curves, key=lambda person: -len(curves[person]))[:MOST_PEOPLE])
    figure = Figure(figsize=(12, 1 + 2.8 * max(1, len(shown))), layout="constrained")
    kind = path.suffix[1:].lower() or "png"
    if kind not in figure.canvas.get_supported_filetypes():
        raise InputError(f"cannot draw to {path}: name a .png, .svg or .pdf file")
    colours: dict[str, Any] = {}
    panels = figure.subplots(max(1, len(shown)), sharex=True, squeeze=False)[:, 0]
    for panel, person in zip(panels, shown, strict=False):
        own = [action for action in actions if action.person == str(person)]
        _draw_person(panel, np.array(curves[person]), recognizer.labels, own, truth, colours)
        extras.draw(panel, person, colours)
        panel.set_ylabel(f"person {person}")
    panels[-1].set(xlabel="seconds", xlim=(0, max(recording.duration, 0.1)))
    left_out = f" (the {len(shown)} longest of {len(curves)} tracks)" if len(curves) > len(shown) else ""
    figure.suptitle(f"{model.name}: {len(actions)} actions{left_out}", parse_math=False)
    with atomic_write(path) as file:
        figure.savefig(file, format=kind, dpi=110, metadata={"Title": _TITLE} if kind in _TITLED else None)


def is_timeline(path: Path) -> bool:
    """Whether `plot_timeline` drew this file, which may then be drawn again."""
    return _TITLE.encode() in path.read_bytes()


def _noting(events: Iterable[Event], curves: dict[int, list[np.ndarray]]) -> Iterator[Event]:
    for event in events:
        if isinstance(event, Observation):
            curves.setdefault(event.person, []).append(np.array([event.time, *event.scores], np.float32))
        yield event


def _draw_person(
    panel: Axes,
    curve: np.ndarray,
    labels: Sequence[str],
    actions: list[TimelineAction],
    truth: Sequence[Truth],
    colours: dict[str, Any],
) -> None:
    """`colours` grows, so that a label looks the same in every panel."""
    from matplotlib import colormaps

    palette = [colormaps["tab20"](shade) for shade in (*range(0, 20, 2), *range(1, 20, 2))]
    seen = [label for label, peak in zip(labels, curve[:, 1:].max(0), strict=True) if peak >= _SHOWN and label != NONE]
    for label in dict.fromkeys(seen + [label for label, _, _ in truth if label in labels]):
        colour = colours.setdefault(label, palette[len(colours) % len(palette)])
        panel.plot(
            curve[:, 0], curve[:, 1 + labels.index(label)], color=colour, label=label.replace("$", r"\$"), lw=1.2
        )
        own = [action for action in actions if action.label == label]
        panel.broken_barh([(action.start, action.end - action.start) for action in own], (1.06, 0.12), color=colour)
        panel.plot([action.time for action in own], [1.12] * len(own), "k|", markersize=10)
        panel.broken_barh(
            [(start, end - start) for name, start, end in truth if name == label], (1.24, 0.12), color=colour
        )
    rows = {0: "0", 0.5: "score", 1: "1", 1.12: "events"} | ({1.3: "labelled"} if truth else {})
    panel.set_yticks(list(rows), list(rows.values()))
    panel.set_ylim(0, max(rows) + 0.1)
    if panel.lines:
        panel.legend(loc="center left", bbox_to_anchor=(1, 0.5), fontsize="small", ncols=1 + len(seen) // 9)
