"""Many frames, stored as columns."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from bodycue.arrays import Codes, Floats, Ints, Times
from bodycue.errors import InputError
from bodycue.skeleton.frame import TRACKED, Frame, HandState, present
from bodycue.skeleton.joints import JOINT_COUNT, MIRROR, mirror_joints

# Users give times as we print them, to the millisecond.
_ROUNDING_S = 5e-4


@dataclass(frozen=True, eq=False)
class Recording:
    """Frames at `times` (frames,), with one row for each body in each frame. Iterating gives `Frame`s.

    Row `i` is the body `ids[body_index[i]]` in the frame `frame_index[i]`, which never falls. `joints` is
    (rows, 25, 3), `states` (rows, 25) and `hands` (rows, 2), as in `Frame`. `floors` is (frames, 4), with zeros where
    no floor was seen.
    """

    times: Times
    frame_index: Ints
    body_index: Ints
    ids: tuple[str, ...]
    joints: Floats
    floors: Floats | None = None
    states: Codes | None = None
    hands: Codes | None = None

    def __post_init__(self) -> None:
        expected = (len(self.frame_index), JOINT_COUNT, 3)
        if self.joints.shape != expected:
            raise InputError(f"joints: expected the shape {expected}, got {self.joints.shape}")

    @classmethod
    def from_tracks(cls, times: Times, joints: Floats, ids: Sequence[str] | None = None) -> Recording:
        """Build from (frames, 25, 3) or (frames, bodies, 25, 3), in which an absent body is all NaN."""
        slots = joints[:, None] if joints.ndim == 3 else joints
        frame_index, body_index = np.nonzero(present(slots))
        names = tuple(ids or (str(slot + 1) for slot in range(slots.shape[1])))
        return cls(times, frame_index, body_index, names, slots[frame_index, body_index])

    @classmethod
    def from_frames(cls, frames: Iterable[Frame]) -> Recording:
        """Collect frames. Where only some have states or hands, the others' are tracked and unknown."""
        frames = list(frames)
        seen = [frame for frame in frames if frame.ids]
        numbers: dict[str, int] = {}
        body_index = [numbers.setdefault(body, len(numbers)) for frame in seen for body in frame.ids]
        has_floor = any(frame.floor for frame in frames)
        return cls(
            np.array([frame.time for frame in frames], np.float64),
            np.repeat(np.arange(len(frames)), [len(frame.ids) for frame in frames]),
            np.array(body_index, np.intp),
            tuple(numbers),
            np.concatenate([frame.joints for frame in seen or [Frame.empty(0)]]),
            np.array([frame.floor or (0, 0, 0, 0) for frame in frames], np.float32) if has_floor else None,
            _join(seen, [frame.states for frame in seen], TRACKED),
            _join(seen, [frame.hands for frame in seen], HandState.Unknown),
        )

    def __len__(self) -> int:
        return len(self.times)

    def __iter__(self) -> Iterator[Frame]:
        bounds = np.searchsorted(self.frame_index, np.arange(len(self) + 1)).tolist()
        ids = [self.ids[index] for index in self.body_index.tolist()]
        for index, time in enumerate(self.times.tolist()):
            rows = slice(bounds[index], bounds[index + 1])
            floor = None if self.floors is None else tuple(self.floors[index].tolist())
            yield Frame(
                time,
                tuple(ids[rows]),
                self.joints[rows],
                floor if floor and any(floor) else None,
                None if self.states is None else self.states[rows],
                None if self.hands is None else self.hands[rows],
            )

    @property
    def duration(self) -> float:
        return float(self.times[-1] - self.times[0]) if len(self) else 0.0

    def bodies(self) -> list[str]:
        """The ids that occur, in order of appearance."""
        return [self.ids[index] for index in dict.fromkeys(self.body_index.tolist())]

    def track(self, body: str) -> tuple[Times, Floats]:
        """The times (n,) and joints (n, 25, 3) of one body."""
        rows = self.rows_of(body)
        return self.times[self.frame_index[rows]], self.joints[rows]

    def only(self, body: str) -> Recording:
        """The same frames with the other bodies left out."""
        return self._select(slice(0, len(self)), self.rows_of(body))

    def between(self, start: float, end: float) -> Recording:
        """The frames from `start` to `end` inclusive, on the clock of `times`."""
        first, stop = np.searchsorted(self.times, start), np.searchsorted(self.times, end, "right")
        low, high = np.searchsorted(self.frame_index, [first, stop])
        return self._select(slice(int(first), int(stop)), np.arange(low, high))

    def excerpt(self, start: float | None, end: float | None) -> Recording:
        """The part that a user asks for, in seconds from the first frame. Its times count from that frame too."""
        first, last = start or 0.0, np.inf if end is None else end
        if not 0 <= first < last:
            raise InputError(
                "start and end are seconds from the recording's first frame, and start must be the earlier"
            )
        part = replace(self, times=self.times - self.times[:1]).between(first - _ROUNDING_S, last + _ROUNDING_S)
        if not len(part) and (start or end):
            raise InputError(f"no frame lies between start and end: the recording lasts {self.duration:.1f} s")
        return part

    def mirrored(self) -> Recording:
        """The same scene in a mirror, in which everyone uses their other hand."""
        return replace(
            self,
            joints=mirror_joints(self.joints),
            floors=None if self.floors is None else self.floors * np.array([-1, 1, 1, 1], np.float32),
            states=None if self.states is None else self.states[:, MIRROR],
            hands=None if self.hands is None else self.hands[:, ::-1],
        )

    def rows_of(self, body: str) -> Ints:
        """The rows of one body, in order."""
        if body not in self.ids:
            raise InputError(f"the recording has no body {body[:40]!r}; it has {', '.join(self.ids[:12]) or 'none'}")
        return np.flatnonzero(self.body_index == self.ids.index(body))

    def _select(self, frames: slice, rows: Ints) -> Recording:
        return Recording(
            self.times[frames],
            self.frame_index[rows] - frames.start,
            self.body_index[rows],
            self.ids,
            self.joints[rows],
            None if self.floors is None else self.floors[frames],
            None if self.states is None else self.states[rows],
            None if self.hands is None else self.hands[rows],
        )


def _join(frames: list[Frame], parts: list[Codes | None], missing: int) -> Codes | None:
    width = next((part.shape[1] for part in parts if part is not None), None)
    if width is None:
        return None
    filled = [
        np.full((len(frame.ids), width), missing, np.uint8) if part is None else part
        for frame, part in zip(frames, parts, strict=True)
    ]
    return np.concatenate(filled)
