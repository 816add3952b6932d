"""The thread that reads a source, judges its health, and never waits for recognition."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Literal

from bodycue.skeleton import Frame
from bodycue.sources.source import Source

logger = logging.getLogger(__name__)

QUEUE_LENGTH = 300
RETRY_S = 1.0
STOP_TIMEOUT_S = 3.0


@dataclass(frozen=True, slots=True)
class Status:
    """`waiting` before the first frame, `live` while new ones come, else `lost`. Nothing follows a `final` status."""

    status: Literal["live", "waiting", "lost"]
    detail: str
    final: bool = False


class Capture:
    """Reads `source` on a thread of its own into a bounded queue.

    `wake` is called on that thread whenever there is something to drain, and must not block. The methods may be called
    from any other thread. `dropped` counts the frames that were pushed out of a full queue.
    """

    def __init__(self, source: Source, wake: Callable[[], None]) -> None:
        self.source = source
        self.dropped = 0
        self._wake = wake
        self._queue: deque[Frame | Status] = deque()
        # Statuses that were pushed out of the queue: a reader must still learn that the sensor was lost.
        self._overtaken: deque[Status] = deque(maxlen=QUEUE_LENGTH)
        self._room = threading.Condition()
        self._stopping = threading.Event()
        self._opened: Future[None] = Future()
        self._status: Status | None = None
        self._last_frame_at: float | None = None
        self._thread = threading.Thread(target=self._run, name=f"capture-{source.kind}", daemon=True)

    def start(self) -> None:
        """Return once the source is open. Raises `BodycueError` if it can never work."""
        self._thread.start()
        self._opened.result()

    def drain(self) -> list[Frame | Status]:
        """Everything since the last call, in order. Does not block."""
        with self._room:
            items = [*self._overtaken, *self._queue]
            self._overtaken.clear()
            self._queue.clear()
            self._room.notify()
        return items

    def stop(self) -> None:
        """Close the source. What is queued can still be drained."""
        self._stopping.set()
        with self._room:
            self._room.notify()
        if self._thread.is_alive():
            self._thread.join(STOP_TIMEOUT_S)

    def _run(self) -> None:
        try:
            self.source.open()
        except Exception as error:
            self._opened.set_exception(error)
        else:
            self._opened.set_result(None)
            self._pump()
        finally:
            self.source.close()

    def _pump(self) -> None:
        while not self._stopping.is_set():
            try:
                self._step()
            except EOFError as end:
                self._report(Status("lost", str(end), final=True))
                return
            except Exception as error:
                # A thread that died here would leave the sensor looking live for ever.
                logger.exception("The %s source failed; trying again", self.source.kind)
                self._report(Status("lost", f"the {self.source.kind} source failed ({error}); trying again"))
                self._stopping.wait(RETRY_S)

    def _step(self) -> None:
        frame = self.source.read()
        if frame is not None:
            self._report(Status("live", self.source.describe()))
            self._put(frame)
            self._last_frame_at = time.perf_counter()
        elif self._last_frame_at is None:
            self._report(Status("waiting", self.source.explain_silence()))
        elif time.perf_counter() - self._last_frame_at > self.source.lost_after_s:
            self._report(Status("lost", self.source.explain_silence()))

    def _report(self, status: Status) -> None:
        if status != self._status:
            self._status = status
            self._put(status)

    def _put(self, item: Frame | Status) -> None:
        with self._room:
            if self.source.can_pause:
                self._room.wait_for(lambda: len(self._queue) < QUEUE_LENGTH or self._stopping.is_set())
            elif len(self._queue) >= QUEUE_LENGTH:
                oldest = self._queue.popleft()
                if isinstance(oldest, Status):
                    self._overtaken.append(oldest)
                else:
                    self.dropped += 1
            self._queue.append(item)
        if not self._stopping.is_set():
            self._wake()
