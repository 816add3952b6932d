"""What the commands that read one source share."""

import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack
from typing import TYPE_CHECKING, Annotated, Self

import typer

from bodycue.errors import InputError

if TYPE_CHECKING:
    from bodycue.formats import ReadOptions
    from bodycue.skeleton import Frame

SourceSpec = Annotated[
    str, typer.Option("--source", metavar="SPEC", help="kinect, replay:PATH, osc:PORT, or demo (synthetic).")
]

# Windows delivers Ctrl+C only between waits, so none is longer than this.
TICK_S = 0.1
_STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGBREAK") if hasattr(signal, name)]


class CaptureSession:
    """Captures on behalf of the main thread until the source ends or a signal asks to stop. A second signal kills."""

    def __init__(self, spec: str, options: ReadOptions) -> None:
        from bodycue.sources import Capture, parse_source

        parsed = parse_source(spec, options)
        if parsed is None:
            raise InputError("--source none gives no frames; use kinect, replay:PATH, osc:PORT or demo")
        self.name, self.source = parsed
        self.live = False
        self.stopping = False
        self._ready = threading.Event()
        self._capture = Capture(self.source, self._ready.set)
        self._cleanup = ExitStack()

    def __enter__(self) -> Self:
        self._capture.start()
        self._cleanup.callback(self._capture.stop)
        for number in _STOP_SIGNALS:
            self._cleanup.callback(signal.signal, number, signal.signal(number, self._on_signal))
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()
        if self._capture.dropped:
            typer.echo(f"{self._capture.dropped} frames were dropped because they came too fast to keep", err=True)

    def batches(self) -> Iterator[list[Frame]]:
        """The new frames, which may be none, at least every `TICK_S`. Changes of status go to standard error."""
        from bodycue.sources import Status

        last = False
        while not last:
            last = self.stopping
            self._ready.wait(TICK_S)
            self._ready.clear()
            frames = []
            for item in self._capture.drain():
                if isinstance(item, Status):
                    typer.echo(item.detail if item.final else f"{item.status}: {item.detail}", err=True)
                    self.live = item.status == "live"
                    last |= item.final
                else:
                    frames.append(item)
            yield frames

    def _on_signal(self, number: int, _: object) -> None:
        self.stopping = True
        signal.signal(number, signal.SIG_DFL)
