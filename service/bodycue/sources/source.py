"""What every source of frames has in common."""

from abc import ABC, abstractmethod
from typing import ClassVar

from bodycue.skeleton import Frame

# The longest that `Source.read` blocks, and so how quickly a capture notices silence or a request to stop.
READ_TIMEOUT_S = 0.1


class Source(ABC):
    """Gives frames. Constructing one touches nothing; `Capture` calls every method, on its own thread."""

    kind: ClassVar[str]
    synthetic: ClassVar[bool] = False
    # A source that can pause waits for a slow reader. A live one cannot, so its oldest frames are dropped.
    can_pause: ClassVar[bool] = False
    lost_after_s: float = 1.0

    @abstractmethod
    def open(self) -> None:
        """Raise `BodycueError` if the source can never work."""

    @abstractmethod
    def read(self) -> Frame | None:
        """The next new frame, or None if none came within about `READ_TIMEOUT_S`. Raises `EOFError` after the last."""

    @abstractmethod
    def describe(self) -> str:
        """Where the frames come from: the detail of the status `live`."""

    def explain_silence(self) -> str:
        """Why no frames come and what to do: the detail of `waiting` and `lost`."""
        return "waiting for the first frame"

    def close(self) -> None:  # noqa: B027
        """Let go of whatever `open` took. Also called when `open` failed."""
