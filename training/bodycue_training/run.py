"""The options that every training run has."""

import os
from dataclasses import dataclass
from pathlib import Path

import torch


@dataclass(frozen=True)
class Run:
    """`effort` scales the number of steps. An interrupted run goes on from the files in `checkpoints`, if given.

    Whoever names the `checkpoints` folder makes sure that it belongs to these data and settings. `workers` is the
    number of processes that make batches beside the one that trains; it changes the time taken, and never the result.
    """

    seed: int = 0
    effort: float = 1.0
    checkpoints: Path | None = None
    progress: bool = False
    workers: int = 0

    @property
    def device(self) -> torch.device:
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def spare_workers() -> int:
    """The `workers` of a run that has the machine to itself. Two keep up with any of our networks."""
    return min(2, (os.process_cpu_count() or 1) - 1)
