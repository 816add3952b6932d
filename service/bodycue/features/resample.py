"""Sampling one person's joints at a steady rate, whatever the pace of the frames."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from bodycue.arrays import Floats
from bodycue.features.feature_set import FeatureSet
from bodycue.features.footing import restore_movement
from bodycue.features.pair import Neighbours
from bodycue.features.repair import JointRepair
from bodycue.features.vertical import Vertical
from bodycue.skeleton import Recording
from bodycue.skeleton.frame import is_centred
from bodycue.skeleton.vectors import Vector

# Time stamps are often rounded to the millisecond. A frame this close to a sample's time completes it.
_EARLY_S = 0.0015


class Resampler:
    """Collects one person's samples until `compute_rows` takes them.

    They lie on a grid that begins at `origin`, by default the first frame. The rows of people who share a grid are due
    in the same frames. Adding a frame only notes between which two frames each sample lies, so it costs no array
    arithmetic.
    """

    def __init__(
        self, features: FeatureSet, time: float, joints: Floats, up: Vector, origin: float | None = None
    ) -> None:
        self._features, self._fps, self._stride = features, features.fps, features.stride
        self.origin, self.time = time if origin is None else origin, time
        self.joints = joints
        self._began_centred = not features.as_given and bool(is_centred(joints))
        # The first row shows the first frame standing still.
        passed = int((time + _EARLY_S - self.origin) * features.fps)
        since_row = passed % features.stride
        #: Where the first row lies on the grid: less than a row's step before the first frame.
        self.first_row_time = self.origin + (passed - since_row) / features.fps
        self._before = [joints] * (features.stride + 1 + since_row)
        self._after = self._before.copy()
        self._weights = [0.0] * len(self._before)
        self._taken = passed + 1
        self._due = self.origin + self._taken / features.fps
        self.ups = [up]  # one for each complete row that waits

    def add(self, time: float, joints: Floats, up: Vector) -> int:
        """Take a frame that is later than the last, and give the number of rows that it completes."""
        completed = 0
        while self._due <= time + _EARLY_S:
            self._before.append(self.joints)
            self._after.append(joints)
            self._weights.append((self._due - self.time) / (time - self.time) if self._due < time else 1.0)
            if self._taken % self._stride == 0:
                self.ups.append(up)
                completed += 1
            self._taken += 1
            self._due = self.origin + self._taken / self._fps
        self.time, self.joints = time, joints
        return completed


def compute_rows(resamplers: Sequence[Resampler]) -> Floats:
    """Take the waiting rows of people who each have the same number of them: (people, rows, width)."""
    features, count = resamplers[0]._features, len(resamplers[0].ups)
    used = count * features.stride
    before: list[Floats] = []
    after: list[Floats] = []
    weights: list[float] = []
    flat_ups = [value for each in resamplers for up in each.ups for value in up]
    ups = np.array(flat_ups, np.float32).reshape(len(resamplers), count, 3)
    for each in resamplers:
        before += each._before[: used + 1]
        after += each._after[: used + 1]
        weights += each._weights[: used + 1]
        del each._before[:used], each._after[:used], each._weights[:used], each.ups[:]
    first, blended = np.concatenate(before + after).reshape(2, len(weights), -1)
    blended -= first
    blended *= np.array(weights, np.float32)[:, None]
    blended += first
    samples = blended.reshape(len(resamplers), used + 1, -1, 3)
    for index, each in enumerate(resamplers):
        if each._began_centred:
            restore_movement(samples[index], ups[index])
    return features.compute(samples, ups)


def track_rows(features: FeatureSet, recording: Recording, body: str) -> Floats:
    """All the rows of one body, as a Recognizer would make them but bridging any gaps: (rows, width).

    There are none if the body is never usable.
    """
    resampler: Resampler | None = None
    for time, joints, up in _sightings(recording, body, features.paired):
        if resampler is None:
            resampler = Resampler(features, time, joints, up)
        else:
            resampler.add(time, joints, up)
    return compute_rows([resampler])[0] if resampler else np.empty((0, features.width), np.float32)


def _sightings(recording: Recording, body: str, paired: bool) -> Iterator[tuple[float, Floats, Vector]]:
    """The time, the repaired joints and the upward direction of each frame in which the body is usable."""
    vertical, neighbours, latest = Vertical(), Neighbours(), -np.inf
    repairs: dict[str, JointRepair] = defaultdict(JointRepair)
    for frame in recording:
        up = vertical.update(frame.time, frame)
        if frame.time <= latest:
            continue
        if paired:
            neighbours.begin_frame(frame.ids, frame.time, frame.joints)
        for index, each in enumerate(frame.ids):
            joints = repairs[each].fill(frame.time, frame.joints[index], up) if paired or each == body else None
            if joints is not None and paired:
                joints = neighbours.join(each, frame.time, joints)
            if joints is not None and each == body:
                latest = frame.time
                yield frame.time, joints, up
