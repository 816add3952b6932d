"""The states of a template: those rows of an example through which a performance must pass, in order.

They are spaced by distance covered and not by time, so a slow teacher and a quick one give much the same states.
"""

from dataclasses import dataclass

import numpy as np

from bodycue.arrays import Floats, Ints
from bodycue.recognition.actions.movement import Movement

MOST_STATES = 24
_LEAST_STATES = 4
# States lie this share of the movement's size apart. A row without movement still counts for part of a step.
_STEP_SHARE, _HOLD_STEPS = 0.2, 0.15
# An action is never announced before it has gone this far from rest, and covered this share of its way.
_DONE_AWAY, _DONE_TRAVEL = 0.88, 0.38
CLUES = 8


@dataclass(frozen=True, eq=False)
class States:
    """`rows` numbers the example's row of each state. The action may be announced from the state `done` on.

    `clues` (states, CLUES) tells the learned distance where in the movement each state lies.
    """

    rows: Ints
    done: int
    clues: Floats


def choose_states(movement: Movement) -> States:
    size = max(movement.size, 1e-3)
    steps = np.cumsum(np.minimum(movement.travel / (_STEP_SHARE * size) + _HOLD_STEPS, 1))
    count = int(np.clip(round(steps[-1]) + 1, _LEAST_STATES, MOST_STATES))
    places = np.rint(np.interp(np.linspace(steps[0], steps[-1], count), steps, np.arange(len(steps)))).astype(np.intp)
    if len(distinct := np.unique(places)) >= _LEAST_STATES:
        places = distinct
    covered = np.cumsum(movement.travel)
    share, away = covered[places] / covered[-1], movement.away[places] / size
    farthest = np.maximum.accumulate(movement.away)[places] / size
    done = max(2, int(np.argmax((farthest >= _DONE_AWAY) & (share >= _DONE_TRAVEL))))
    lasting = np.log(np.maximum(np.gradient(places), 1))
    whole = np.log([size, float(covered[-1] / size + 0.1), len(steps) / 20])
    clues = [share, away, movement.travel[places] * 3 / size, lasting, np.arange(len(places)) >= done]
    table = np.column_stack([*clues, np.tile(whole, (len(places), 1))])
    return States(places + movement.first, done, np.clip(table, -3, 3).astype(np.float32))
