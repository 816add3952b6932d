"""One person's latest feature rows, from which their actions are dated and measured."""

from collections import deque
from itertools import islice

import numpy as np

from bodycue.arrays import Floats
from bodycue.features import FeatureSet
from bodycue.features.body_frame import FEATURES
from bodycue.features.pair import has_own_part
from bodycue.recognition.detector import Decision, Tick

_KEPT_ROWS = 200


class History:
    """The rows are always those of the `stream` kind. For a model that has other `features`, they are computed here."""

    def __init__(self, features: FeatureSet) -> None:
        #: That of the latest row.
        self.time = -np.inf
        self._given = has_own_part(features)
        self._rows: deque[Floats] = deque(maxlen=_KEPT_ROWS)
        self._joints: Floats | None = None

    @property
    def latest(self) -> Floats:
        return self._rows[-1]

    def row_before(self, count: int) -> Floats:
        """The one so many rows before the latest, or else the oldest."""
        return self._rows[-min(count + 1, len(self._rows))]

    def add(self, decision: Decision, tick: Tick) -> None:
        if self._given:
            self._rows.append(decision.block[decision.index])
        elif decision.time - self.time > 0.9 * FEATURES.step_s:
            before = tick.joints if self._joints is None else self._joints
            samples = np.stack([before, (before + tick.joints) / 2, tick.joints])
            self._rows.append(FEATURES.compute(samples[None], np.array([[tick.up]], np.float32))[0, 0])
            self._joints = tick.joints
        else:
            return
        self.time = decision.time

    def since(self, time: float) -> Floats:
        """The rows from `time` on, as far as they are still known, and at least the latest."""
        count = round((self.time - time) / FEATURES.step_s) + 1
        return np.array(list(islice(reversed(self._rows), max(1, count)))[::-1])
