"""Muon (Jordan et al., 2024): momentum whose matrices are made orthogonal. Small networks learn much faster with it."""

from collections.abc import Iterable

import torch
from torch import Tensor

MOMENTUM = 0.95
# The Newton-Schulz polynomial that drives every singular value towards 1.
_A, _B, _C, _ITERATIONS = 3.4445, -4.775, 2.0315, 5


class Muon(torch.optim.Optimizer):
    """For matrices, and kernels as a row for each filter. Its steps are scaled to AdamW's, so one rate serves both.

    Torch's own works in bfloat16, which most processors only emulate.
    """

    def __init__(self, groups: Iterable[dict[str, object]]) -> None:
        super().__init__(groups, {"lr": 0.0, "weight_decay": 0.0})

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for weight in group["params"]:
                momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
                momentum.lerp_(weight.grad, 1 - MOMENTUM)
                direction = _orthogonal(weight.grad.lerp(momentum, MOMENTUM).flatten(1))
                weight.mul_(1 - group["lr"] * group["weight_decay"])
                weight.add_(direction.reshape(weight.shape), alpha=-group["lr"] * 0.2 * max(direction.shape) ** 0.5)


def _orthogonal(matrix: Tensor) -> Tensor:
    tall = matrix.shape[0] > matrix.shape[1]
    wide: Tensor = (matrix.T if tall else matrix) / (matrix.norm() + 1e-7)
    for _ in range(_ITERATIONS):
        gram = wide @ wide.T
        wide = torch.addmm(wide, torch.addmm(gram, gram, gram, beta=_B, alpha=_C), wide, beta=_A)
    return wide.T if tall else wide
