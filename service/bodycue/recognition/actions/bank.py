"""Many templates in one set of arrays, so that a row is compared with them all in one step.

A path is one integer: its cost, above the number of the row at which it began. So one `minimum` picks the cheaper of
two paths together with its beginning.
"""

from bisect import bisect
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from statistics import median
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bodycue.arrays import Floats, Ints
from bodycue.recognition.actions.shape import Shape
from bodycue.recognition.actions.templates import Meaning, Template

type Paths = NDArray[np.int32]

# Reaching a state never costs more than this, so a joint that jumps does not end a path.
MOST_COST = 4.0
ROW_BITS = 9
#: A cost of 1, before and after it is shifted to its place in a path. Staying takes half of a distance.
STEPS, UNIT = 4096, 4096 << (ROW_BITS + 1)
STAY = 0.5
#: More than any real path costs, and little enough to be added twice.
DEAD = 110
#: Staying always costs a little, so that no path lasts until its row's number comes round again.
LEAST_DRAG = 0.03
# The first states are much the same in all templates, so a path that has come no further says nothing.
_FIRST_TELLING_STATE = 2
# An example that differs from the middle one by more than these factors is another way of doing the action.
_SCALES = 0.85, 1.2


class Group(NamedTuple):
    """The `columns` of the templates of one `meaning` on one side, and those at which the action is `done`."""

    meaning: Meaning
    columns: slice
    done: Ints


class Bank:
    """A column for each state, with a wall before each template, where its paths begin. It never changes.

    The columns of all the mirror images follow. They need no weights of their own, as the rows are mirrored instead.
    """

    def __init__(self, templates: Sequence[Template]) -> None:
        self.templates = sorted(templates, key=lambda template: str(template.meanings))
        #: The role of the meanings that compete with each other.
        self.contest = "typical" if all(each.meanings[0].role == "typical" for each in templates) else "action"
        self.has_counter_examples = any(each.meanings[0].role == "not" for each in templates)
        both_sides = [(template, side) for side in (0, 1) for template in self.templates]
        sizes = np.array([len(template.progress) + 1 for template, _ in both_sides])
        self.walls = np.cumsum(sizes) - sizes
        self.progress: list[float] = _join([template.progress for template, _ in both_sides], 0).tolist()
        #: Less a path, this is its log odds.
        self.worth: Paths = (_join([_worth(*each) for each in both_sides], -DEAD) * UNIT).astype(np.int32)
        self._wall_list: list[int] = self.walls.tolist()
        shapes = _on_one_scale(self.templates)
        self._shapes = shapes + [shape.mirrored() for shape in shapes]
        self._lay_out_costs()
        self._find_groups(both_sides)

    def shape(self, column: int) -> Shape:
        return self._shapes[bisect(self._wall_list, column) - 1]

    def _lay_out_costs(self) -> None:
        profiles = [template.profile for template in self.templates]
        wall = np.zeros((1, profiles[0].weights.shape[1]), np.float32)
        wall[0, -1] = DEAD**2
        weights = np.concatenate([part for profile in profiles for part in (wall, profile.weights)])
        #: `terms @ weights` is each column's squared distance, in `STEPS`.
        self.weights = np.ascontiguousarray(weights.T) * np.float32(STEPS**2)
        self.most = _join([np.full(len(profile.drag), MOST_COST) for profile in profiles], DEAD) * STEPS
        drag = _join([profile.drag for profile in profiles], 0) / STAY
        #: Staying costs `STAY` of the greater of `least_stay`, and the distance less `free_stay`.
        self.least_stay = (drag * STEPS).astype(np.int32)
        self.free_stay = ((_join([profile.slack for profile in profiles], 0) - drag) * STEPS).astype(np.int32)

    def _find_groups(self, both_sides: list[tuple[Template, int]]) -> None:
        self.groups: list[Group] = []
        walled = zip(both_sides, (self.walls + 1).tolist(), strict=True)
        for (meaning, _), members in groupby(walled, lambda each: (each[0][0].meanings[each[0][1]], each[0][1])):
            states = [(first + np.arange(len(each.progress)), each.done) for (each, _), first in members]
            if meaning is not None:
                done = np.concatenate([columns[done:] for columns, done in states])
                self.groups.append(Group(meaning, slice(int(states[0][0][0]), int(done[-1]) + 1), done))
        self.group_starts = np.array([group.columns.start for group in self.groups])
        self.is_done: list[bool] = np.isin(
            range(len(self.worth)), np.hstack([each.done for each in self.groups])
        ).tolist()


def _on_one_scale(templates: Sequence[Template]) -> list[Shape]:
    """An extent of 1 is as far as a label's middle example, whichever of them is matched."""
    shapes = []
    for _, group in groupby(templates, lambda template: template.meanings):
        own = [template.shape for template in group]
        usual = median(shape.swing for shape in own) + 1e-6
        shapes += [
            replace(each, measure=each.measure * np.float32(np.clip(each.swing / usual, *_SCALES))) for each in own
        ]
    return shapes


def _worth(template: Template, side: int) -> Floats:
    worth = template.profile.worth - np.float32(template.caution)
    worth[: _FIRST_TELLING_STATE if template.meanings[side] else None] = -DEAD
    return worth


def _join(values: Sequence[NDArray[np.floating]], wall: float) -> Floats:
    """A value for each column, from those of each template's states."""
    return np.concatenate([part for own in values for part in ([wall], own)], dtype=np.float32)
