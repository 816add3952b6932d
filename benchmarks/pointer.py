"""The pointer's jitter and lag in one person's real recording."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from bodycue.recognition.events import Event, PointerMoved
from bodycue.skeleton import Joint, Recording

type Values = NDArray[np.float64]

WRISTS = {"left": Joint.WristLeft, "right": Joint.WristRight}
# A hand is at rest for four stretches of this many frames if its medians in them are this near each other.
STRETCH, AT_REST_M = 15, 0.01
LAGS_S = np.arange(-0.1, 0.3, 0.004)


def pointer_runs(events: Iterable[Event]) -> Iterator[tuple[str, Values]]:
    """Each time that a hand was up: its side, and (time, x, y) of its frames."""
    runs: dict[str, list[tuple[float, float, float]]] = {}
    for event in events:
        if isinstance(event, PointerMoved):
            if event.active:
                runs.setdefault(event.side, []).append((event.time, event.x, event.y))
            elif event.side in runs:
                yield event.side, np.array(runs.pop(event.side))


def _wrist(recording: Recording, side: str, times: Values) -> Values:
    """From the middle of the shoulders, unfiltered, at times that count from the first frame."""
    joints = recording.joints
    wrist = joints[:, WRISTS[side]] - joints[:, [Joint.ShoulderLeft, Joint.ShoulderRight]].mean(1)
    frame_times = recording.times[recording.frame_index] - recording.times[0]
    return np.stack([np.interp(times, frame_times, axis) for axis in wrist.T], -1)


def _on_screen(run: Values) -> NDArray[np.bool_]:
    """At an edge the pointer cannot move."""
    return np.asarray(((run[:, 1:] > 0) & (run[:, 1:] < 1)).all(1))


def jitters(recording: Recording, side: str, run: Values) -> Iterator[float]:
    """For each two seconds at rest, the pointer's RMS distance from its mean in the middle one."""
    wrist, on_screen, first = _wrist(recording, side, run[:, 0]), _on_screen(run), 0
    while (stop := first + 4 * STRETCH) <= len(run):
        medians = np.median(wrist[first:stop].reshape(4, STRETCH, 3), axis=1)
        if on_screen[first:stop].all() and np.linalg.norm(np.ptp(medians, axis=0)) < AT_REST_M:
            yield float(np.sqrt(run[first + STRETCH : stop - STRETCH, 1:].var(0).sum()))
            first += 2 * STRETCH
        else:
            first += 3


def lag_s(recording: Recording, side: str, run: Values) -> float | None:
    """The delay at which the wrist's place best explains the pointer's x. None unless it crosses half of the screen."""
    inside = run[(run[:, 1] > 0) & (run[:, 1] < 1)]
    if len(inside) < STRETCH or np.ptp(inside[:, 1]) < 0.5:
        return None
    errors = []
    for lag in LAGS_S:
        line = np.column_stack([_wrist(recording, side, inside[:, 0] - lag)[:, 0], np.ones(len(inside))])
        errors.append(np.linalg.lstsq(line, inside[:, 1], rcond=None)[1].sum())
    return float(LAGS_S[np.argmin(errors)])
