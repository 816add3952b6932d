"""From a recording of one performer to the rows that matter in it, and the templates that are made of them."""

from dataclasses import replace

import numpy as np

from bodycue.arrays import Floats, Mask
from bodycue.errors import InputError
from bodycue.features import track_rows
from bodycue.features.body_frame import FEATURES, columns, unsaturated
from bodycue.labels import NONE, has_side
from bodycue.model.runtime import Model
from bodycue.recognition.actions.movement import find_movement, lengths, tips
from bodycue.recognition.actions.templates import Meaning, Template, make_template
from bodycue.skeleton import Recording
from bodycue.teaching.repetitions import clear_repetitions

# An example looks like the built-in labels whose scores reach this.
_FAINTLY_SEEN = 0.15
# Someone travels whose hips get this many body sizes further within so many rows. A lunge comes back.
_TRAVEL, _TRAVEL_ROWS = 0.65, 15
_LEVEL_STEP = [columns("Sensor-Pelvis step")[axis] for axis in (0, 2)]
# How far each of the `tips` must move, in body sizes, to be more than the tracker's noise. Legs are tracked worst.
_NOISE = np.array([0.14, 0.14, 0.12, 0.12, 0.2, 0.2, 0.17, 0.17, 0.17, 0.1], np.float32)


def rows_of(recording: Recording, body: str | None = None) -> Floats:
    """The feature rows of a body, by default the first."""
    return track_rows(FEATURES, recording, body or recording.bodies()[0])


def travelling(rows: Floats) -> Mask:
    if not len(rows):
        return np.zeros(0, bool)
    steps = np.pad(unsaturated(rows[:, _LEVEL_STEP]), ((_TRAVEL_ROWS // 2 + 1, _TRAVEL_ROWS // 2), (0, 0)), "edge")
    way = np.cumsum(steps, axis=0)
    return lengths(way[_TRAVEL_ROWS:] - way[:-_TRAVEL_ROWS]) > _TRAVEL


def ground_gained(rows: Floats) -> float:
    """How far from where they began the hips end, in body sizes."""
    return float(lengths(unsaturated(rows[:, _LEVEL_STEP]).sum(0)))


def liveliness(rows: Floats) -> float:
    """How far the limbs move, as a multiple of what the tracker's noise can do to someone who stands still."""
    if len(rows) < 4:
        return 0.0
    windows = np.lib.stride_tricks.sliding_window_view(tips(rows), min(5, len(rows) - 1), axis=0)
    steady: Floats = np.median(windows, axis=-1)
    return float((lengths(np.ptp(steady, axis=0)) / _NOISE).max())


def in_place(rows: Floats) -> slice:
    """The liveliest stretch in which the person does not travel. It is empty if they always do."""
    edges = np.flatnonzero(np.diff(~travelling(rows), prepend=False, append=False)).reshape(-1, 2).tolist()
    return max((slice(*each) for each in edges), key=lambda part: liveliness(rows[part]), default=slice(0, 0))


def performed_part(rows: Floats) -> slice:
    """Without the walk to the spot and away from it, unless the travelling is the performance."""
    part, everything = in_place(rows), slice(0, len(rows))
    is_performance = part.stop - part.start >= _TRAVEL_ROWS and liveliness(rows[part]) > 0.7 * liveliness(rows)
    return part if is_performance else everything


def meanings_of(label: str, against: str | None, model: Model) -> tuple[Meaning, Meaning | None]:
    """Those of an example and of its mirror image. A built-in label's opposite gets the mirror image."""
    plain = Meaning("not", against or NONE) if label == NONE else Meaning("action", label)
    opposite = next((own.opposite for own in model.labels if own.name == plain.label), None)
    if opposite:
        return plain, Meaning(plain.role, opposite)
    return plain, None if has_side(plain.label) else plain


def performances_in(rows: Floats, may_repeat: bool) -> list[Floats]:
    """The rows of an example's one performance, or of each of them if it plainly holds several."""
    if len(rows) < 4:
        raise InputError("there is no whole person in the example: the shoulders must be tracked for half a second")
    rows = rows[performed_part(rows)]
    return [rows[first : last + 1] for first, last in (clear_repetitions(rows) if may_repeat else ())] or [rows]


def plain_template(label: str, against: str | None, rows: Floats, model: Model) -> Template:
    """Of one performance."""
    movement = find_movement(rows)
    if movement.size < _NOISE.min() / 2:
        raise InputError("the person hardly moves")
    return replace(make_template(meanings_of(label, against, model), rows, movement), alike=_seen_in(rows, model))


def _seen_in(rows: Floats, model: Model) -> frozenset[str]:
    highest = model.score_alone(rows).max(0).tolist()
    seen = [label for label, score in zip(model.labels, highest, strict=True) if score > _FAINTLY_SEEN]
    return frozenset(name for label in seen for name in (label.name, label.opposite) if name)
