"""Finding the repetitions in a recording of a set."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from bodycue.arrays import Floats
from bodycue.recognition.actions.movement import leading_weights, lengths, smooth_tips

# Between two repetitions, the distance from rest falls and rises by this share of the farthest. The first is usual.
_SWINGS = (0.45, 0.55, 0.35, 0.28)
# To be noticed unasked, repetitions must swing by this much, and lie this many rows apart. A wave does neither.
_CLEAR_SWING, _CLEAR_ROWS = 0.6, 10
# They must also take the same way, within this share of their size.
_ALIKE, _MOST_COMPARED = 0.25, 12

type Cut = tuple[int, int]


def cut_repetitions(rows: Floats, count: int | None = None) -> list[Cut]:
    """The first and last row of each repetition: `count` of them if it can be read so, or else as many as it seems."""
    readings = [_cuts(away, _peaks(away, swing)) for swing in _SWINGS for away in _from_rest(_leading_places(rows))]
    return next((cuts for cuts in readings if len(cuts) == count), readings[0])


def clear_repetitions(rows: Floats) -> list[Cut]:
    """The repetitions, if there plainly are several: each goes from rest to the same pose and back. Otherwise none."""
    places = _leading_places(rows)
    away = next(_from_rest(places))
    peaks = _peaks(away, _CLEAR_SWING)
    if len(peaks) < 2 or np.median(np.diff(peaks)) < _CLEAR_ROWS:
        return []
    cuts = _cuts(away, peaks)
    ways = np.array([_way(places[first : last + 1]) for first, last in cuts[:_MOST_COMPARED]])
    apart = lengths(ways[:, None] - ways).max(-1).mean(-1) + np.diag(np.full(len(ways), np.inf))
    return cuts if np.median(apart.min(1)) < _ALIKE * away.max() else []


def _way(places: Floats) -> Floats:
    """The poses at even distances along a movement."""
    covered = np.cumsum(lengths(np.diff(places, axis=0, prepend=places[:1])).max(1))
    way: Floats = places[np.searchsorted(covered, np.linspace(0, 0.99, 12) * covered[-1])]
    return way


def _leading_places(rows: Floats) -> Floats:
    places = smooth_tips(rows)
    return places * leading_weights(places)[:, None]


def _from_rest(places: Floats) -> Iterator[Floats]:
    """The distance of each row from the pose of rest, for each guess at that pose: the first one, then the last."""
    for rest in (places[0], places[-1]):
        yield lengths(places - rest).max(1)


def _peaks(away: Floats, swing: float) -> list[int]:
    """The rows at which `away` turns back, having risen by `swing` of its height, to fall as far again."""
    least = swing * float(np.quantile(away, 0.99)) + 1e-3
    values = away.tolist()
    peaks: list[int] = []
    low, top = values[0], None
    for row, value in enumerate(values):
        if top is None:
            low = min(low, value)
            top = row if value > low + least else None
        elif value > values[top]:
            top = row
        elif value < values[top] - least:
            peaks.append(top)
            low, top = value, None
    return peaks


def _cuts(away: Floats, peaks: list[int]) -> list[Cut]:
    """Each repetition reaches from the middle of the rest before it to the middle of the rest after it."""
    bounds = []
    for first, last in pairwise([0, *peaks, len(away) - 1]):
        valley = away[first : last + 1]
        resting = np.flatnonzero(valley <= valley.min() + 0.08 * np.ptp(valley))
        bounds.append(first + int(resting[len(resting) // 2]))
    return list(pairwise(bounds))
