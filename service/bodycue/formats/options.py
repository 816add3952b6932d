"""What a user can tell the readers, and what the readers report back."""

import re
from dataclasses import dataclass

import msgspec

from bodycue.errors import InputError
from bodycue.formats.orders import FILE_LAYOUTS
from bodycue.skeleton import Layout

METRES = {"m": 1.0, "cm": 0.01, "mm": 0.001}
MIN_FPS, MAX_FPS = 1.0, 1000.0


@dataclass(frozen=True)
class ReadOptions:
    """Settles what a file leaves open. Raises InputError for a value that no file could use.

    `layout` is `NAME` or `NAME:AXES`, where AXES are the file's axes that become our x, y and z, as in `-x,z,y`.
    """

    fps: float | None = None
    layout: str | None = None
    units: str | None = None

    def __post_init__(self) -> None:
        if self.fps is not None and not MIN_FPS <= self.fps <= MAX_FPS:
            raise InputError(f"fps must be from {MIN_FPS:g} to {MAX_FPS:g}, not {self.fps:g}")
        if self.units is not None and self.units not in METRES:
            raise InputError(f"unknown units {self.units[:40]!r}; use one of {', '.join(METRES)}")
        if self.layout is not None and self.tracker is None:
            raise InputError(f"unknown layout {self.layout[:40]!r}; use one of {', '.join(FILE_LAYOUTS)}")
        if self.axes and sorted(re.sub(r"(^|,)-", r"\1", self.axes).split(",")) != ["x", "y", "z"]:
            raise InputError(f"layout: the axes must be x, y and z once each, as in -x,z,y; got {self.axes[:40]!r}")

    @property
    def tracker(self) -> Layout | None:
        return FILE_LAYOUTS.get((self.layout or "").lower().partition(":")[0])

    @property
    def axes(self) -> str:
        return (self.layout or "").lower().partition(":")[2]


class Detected(msgspec.Struct, frozen=True):
    """How a file was read. `time` is the unit of its timestamps, and `assumed` what the file itself did not settle."""

    format: str
    fps: float
    layout: str
    units: str
    time: str
    assumed: list[str]

    def __str__(self) -> str:
        clock = "no timestamps" if self.time == "none" else f"time in {self.time}"
        return f"{self.format}, {self.layout} joints in {self.units}, {clock}, {self.fps:g} fps"
