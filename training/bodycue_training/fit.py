"""The training loop of every kind of model."""

import math
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.random import Generator
from rich.console import Console
from rich.progress import track
from torch import Tensor, nn
from torch.optim import Optimizer
from torch.utils.data import DataLoader, Dataset

from bodycue.files import atomic_write
from bodycue_training.muon import Muon
from bodycue_training.run import Run

CHECKPOINT_EVERY_S = 20.0
# Starting a worker takes seconds, which a shorter run would not win back.
LEAST_STEPS_FOR_WORKERS = 200


@dataclass(frozen=True)
class Schedule:
    """The rate rises for `warm_up` steps, while it falls as a cosine over all `steps`.

    AdamW moves the parameters, except the matrices that are named in `by_muon`.
    """

    steps: int
    rate: float
    warm_up: float
    betas: tuple[float, float] = (0.9, 0.999)
    largest_gradient: float | None = None
    by_muon: Collection[str] = ()

    def rate_at(self, step: int) -> float:
        rise, fall = min(1, (step + 1) / self.warm_up), (1 + math.cos(math.pi * step / self.steps)) / 2
        return self.rate * rise * fall


@dataclass(frozen=True)
class Objective[Batch]:
    """What is minimised. `draw` must be picklable, and take all its chances from the generator that it is given.

    `weight_decay` gives the decay of a parameter from its name and value.
    """

    draw: Callable[[Generator], Batch]
    loss: Callable[[Batch], Tensor]
    weight_decay: Callable[[str, Tensor], float]


def fit[Batch](network: nn.Module, objective: Objective[Batch], schedule: Schedule, run: Run, name: str) -> None:
    """Train, beginning where an earlier run of this `name` stopped.

    All random numbers depend on the seed and the step alone, so a resumed run ends as an unbroken one would.
    """
    network.to(run.device).train()
    optimisers = _optimisers(network, objective, schedule)
    checkpoint = run.checkpoints and run.checkpoints / f"{name}.pt"
    first = _resume(checkpoint, [network, *optimisers])
    batches = _batches(objective.draw, range(first, schedule.steps), run)
    shown = track(
        batches, name, schedule.steps, completed=first, console=Console(stderr=True), disable=not run.progress
    )
    saved_at = time.monotonic()
    for step, batch in enumerate(shown, first):
        torch.manual_seed(run.seed * 1_000_003 + step)
        network.zero_grad()
        objective.loss(batch).backward()  # type: ignore[no-untyped-call]
        if schedule.largest_gradient:
            nn.utils.clip_grad_norm_(network.parameters(), schedule.largest_gradient, foreach=True)
        for optimiser in optimisers:
            for group in optimiser.param_groups:
                group["lr"] = schedule.rate_at(step)
            optimiser.step()
        if checkpoint and (step + 1 == schedule.steps or time.monotonic() - saved_at > CHECKPOINT_EVERY_S):
            _save(checkpoint, step + 1, [network, *optimisers])
            saved_at = time.monotonic()
    network.eval()


def _optimisers[Batch](network: nn.Module, objective: Objective[Batch], schedule: Schedule) -> list[Optimizer]:
    adam: list[dict[str, Any]] = []
    muon: list[dict[str, Any]] = []
    for name, parameter in network.named_parameters():
        groups = muon if name in schedule.by_muon else adam
        decay = objective.weight_decay(name, parameter)
        if not any(group["weight_decay"] == decay for group in groups):
            groups.append({"params": [], "weight_decay": decay})
        next(group for group in groups if group["weight_decay"] == decay)["params"].append(parameter)
    optimisers: list[Optimizer] = [torch.optim.AdamW(adam, betas=schedule.betas, fused=True)]
    return [*optimisers, Muon(muon)] if muon else optimisers


def _save(checkpoint: Path, steps_done: int, parts: Sequence[nn.Module | Optimizer]) -> None:
    with atomic_write(checkpoint) as file:
        torch.save({"step": steps_done, "parts": [part.state_dict() for part in parts]}, file)


def _resume(checkpoint: Path | None, parts: Sequence[nn.Module | Optimizer]) -> int:
    """Load the checkpoint if there is one, and give the number of steps that are done."""
    if checkpoint is None or not checkpoint.exists():
        return 0
    saved = torch.load(checkpoint, map_location="cpu", weights_only=True)
    for part, state in zip(parts, saved["parts"], strict=True):
        part.load_state_dict(state)
    return int(saved["step"])


@dataclass
class _BatchOfStep[Batch](Dataset[Batch]):
    draw: Callable[[Generator], Batch]
    seed: int

    def __getitem__(self, step: int) -> Batch:
        return self.draw(np.random.default_rng([self.seed, step]))


def _unchanged(batch: Any) -> Any:
    return batch


def _batches[Batch](draw: Callable[[Generator], Batch], steps: range, run: Run) -> Iterable[Batch]:
    workers = run.workers if len(steps) >= LEAST_STEPS_FOR_WORKERS else 0
    return DataLoader(
        _BatchOfStep(draw, run.seed),
        batch_size=None,
        sampler=steps,
        collate_fn=_unchanged,
        num_workers=workers,
        # Windows has no other way, and forking a process that has threads is not safe anywhere.
        multiprocessing_context="spawn" if workers else None,
    )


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
