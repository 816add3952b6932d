"""Frames that already exist, handed out at the pace of their own times."""

import time
from abc import abstractmethod
from collections.abc import Iterator

from bodycue.skeleton import Frame
from bodycue.sources.source import READ_TIMEOUT_S, Source

# On the frames' own clock: a gap up to the first is no lost sensor, and none is played for longer than the second.
HARMLESS_GAP_S = 5.0
LONGEST_GAP_S = 10.0
# After a stall of this process or of its reader, frames go on from now instead of rushing to catch up.
MOST_BEHIND_S = 1.0


class PacedSource(Source):
    """Plays at `speed` times the real pace; at infinite speed, as fast as the frames are taken."""

    can_pause = True

    def __init__(self, speed: float = 1.0) -> None:
        self.speed = speed
        self.lost_after_s = HARMLESS_GAP_S / min(speed, 1.0)
        self._frames: Iterator[Frame] = iter(())
        self._next: Frame | None = None
        self._due = 0.0

    @abstractmethod
    def load(self) -> Iterator[Frame]:
        """The frames to play. Raises `BodycueError` at once if there are none."""

    def open(self) -> None:
        self._frames = self.load()
        self._next = next(self._frames)
        self._due = time.perf_counter()

    def read(self) -> Frame | None:
        frame = self._next
        if frame is None:
            raise EOFError("the recording has ended")
        wait = self._due - time.perf_counter()
        if wait > 0:
            time.sleep(min(wait, READ_TIMEOUT_S))
        if wait > READ_TIMEOUT_S:
            return None
        if wait < -MOST_BEHIND_S:
            self._due -= wait
        self._next = next(self._frames, None)
        if self._next is not None:
            self._due += min(max(self._next.time - frame.time, 0.0), LONGEST_GAP_S) / self.speed
        return frame

    def explain_silence(self) -> str:
        return "the recording has a gap here"
