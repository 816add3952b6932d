"""What every training run shares: its options, its progress bar, and its checkpoints."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import torch
from rich.console import Console
from rich.progress import track

from bodycue.files import atomic_write

CHECKPOINT_EVERY_S = 20.0


@dataclass(frozen=True)
class Run:
    """`effort` scales the number of steps. An interrupted run goes on from the files in `checkpoints`, if given.

    Whoever names the `checkpoints` folder makes sure that it belongs to these data and settings.
    """

    seed: int = 0
    effort: float = 1.0
    checkpoints: Path | None = None
    progress: bool = False

    @property
    def device(self) -> torch.device:
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")


class Stateful(Protocol):
    def state_dict(self) -> dict[str, Any]: ...

    def load_state_dict(self, state: dict[str, Any], /) -> Any: ...


def steps(run: Run, name: str, total: int, parts: Mapping[str, Stateful]) -> Iterator[int]:
    """Count to `total`, saving `parts` now and then, and beginning where an earlier run of this `name` stopped.

    Torch is seeded anew for each step, so a resumed run ends as an unbroken one would, provided that the caller's own
    random numbers depend on the step alone.
    """
    path = run.checkpoints and run.checkpoints / f"{name}.pt"
    first = 0
    if path and path.exists():
        saved = torch.load(path, map_location=run.device, weights_only=True)
        first = saved["step"]
        for key, part in parts.items():
            part.load_state_dict(saved[key])
    saved_at = time.monotonic()
    console = Console(stderr=True)
    for step in track(range(first, total), name, total, completed=first, console=console, disable=not run.progress):
        torch.manual_seed(run.seed * 1_000_003 + step)
        yield step
        if path and (step + 1 == total or time.monotonic() - saved_at > CHECKPOINT_EVERY_S):
            path.parent.mkdir(parents=True, exist_ok=True)
            with atomic_write(path) as file:
                torch.save({"step": step + 1} | {key: part.state_dict() for key, part in parts.items()}, file)
            saved_at = time.monotonic()


def mixed_precision(device: torch.device) -> torch.autocast:
    """bfloat16 where the hardware has it; elsewhere it would be slower than float32."""
    native = torch.cuda.is_bf16_supported() if device.type == "cuda" else torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(device.type, torch.bfloat16, enabled=native)


@contextmanager
def one_thread() -> Iterator[None]:
    """For a network so small that a second thread costs as much as it gains."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)
