"""Writing frames as they come, so that a recording survives its recorder's death."""

import os
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from bodycue.errors import InputError
from bodycue.formats.jsonl import HEADER, encode_frame
from bodycue.skeleton import Frame

# Each batch reaches the operating system at once, which is enough for a kill. This is for a power cut.
SYNC_EVERY_S = 0.5


class Recorder:
    """A `.jsonl` file. Until the first frame, an old file stays as it is; without one, no new file is left."""

    def __init__(self, path: Path, overwrite: bool = False) -> None:
        if path.suffix.lower() != ".jsonl":
            raise InputError(f"{path}: the name of a recording must end in .jsonl")
        self.path = path
        self.frames = 0
        self._replaces = overwrite and path.exists()
        self._synced_at = time.perf_counter()
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            self._file = path.open("r+b" if self._replaces else "xb")
        except FileExistsError:
            raise InputError(f"{path} exists; choose another name, or replace it with --force") from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()
        if not self.frames and not self._replaces:
            self.path.unlink(missing_ok=True)

    def write(self, frames: Sequence[Frame]) -> None:
        if not frames:
            return
        if not self.frames:
            self._file.truncate()
            self._file.write(HEADER + b"\n")
        self.frames += len(frames)
        self._file.write(b"".join(encode_frame(frame) + b"\n" for frame in frames))
        self._file.flush()
        if time.perf_counter() - self._synced_at > SYNC_EVERY_S:
            os.fsync(self._file.fileno())
            self._synced_at = time.perf_counter()
