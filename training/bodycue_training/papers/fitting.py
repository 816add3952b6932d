"""What both papers' models share: their loss, and their metadata."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import onnx
import torch
from msgspec.structs import replace
from torch import nn

from bodycue.arrays import Floats, Ints
from bodycue.model.info import DecoderSettings, Kind, ModelInfo
from bodycue_training.datasets import Sample
from bodycue_training.export import to_onnx
from bodycue_training.fit import Objective, Schedule, fit, mixed_precision
from bodycue_training.papers.examples import Examples
from bodycue_training.papers.windows import WindowExamples
from bodycue_training.run import Run

HOP_S = 0.2
# Three sure decisions in a row start an action. The SVM is also fairly sure about idle bodies from other trackers.
DECODERS = {
    kind: DecoderSettings(start=start, end=end, confirm_s=2 * HOP_S, sustain_s=2 * HOP_S)
    for kind, start, end in (("transformer", 0.9, 0.7), ("fusion", 0.99, 0.9))
}
WARM_UP = 0.1


@dataclass(frozen=True)
class Hyperparameters:
    """Training takes so many `passes` over the clips, but a small set still gets `least_steps`."""

    passes: float
    least_steps: int
    batch: int
    rate: float
    weight_decay: float
    smoothing: float = 0.0


def fit_network(
    network: nn.Module,
    examples: Examples,
    settings: Hyperparameters,
    run: Run,
    name: str,
    by_muon: Collection[str] = (),
) -> None:
    """Train a network that gives logits (batch, labels), or (batch, labels, heads) for heads that learn apart."""

    def loss(batch: tuple[Floats, Ints]) -> torch.Tensor:
        rows, labels = (torch.from_numpy(each).to(run.device) for each in batch)
        with mixed_precision(run.device):
            logits = network(rows).reshape(len(rows), len(examples.labels), -1)
        targets = labels[:, None].expand(-1, logits.shape[2])
        return nn.functional.cross_entropy(logits.float(), targets, label_smoothing=settings.smoothing)

    steps = math.ceil(run.effort * max(settings.least_steps, settings.passes * examples.clips / settings.batch))
    objective = Objective(partial(examples.draw, count=settings.batch), loss, lambda *_: settings.weight_decay)
    fit(network, objective, Schedule(steps, settings.rate, WARM_UP * steps, by_muon=by_muon), run, name)


def probe(examples: Examples, run: Run, count: int = 256) -> torch.Tensor:
    """Rows from the training side, for statistics and for checking exports."""
    return torch.from_numpy(examples.draw(np.random.default_rng(run.seed), count)[0])


def export_scores(network: nn.Module, rows: torch.Tensor) -> onnx.ModelProto:
    """The graph from `rows` to `scores` that the service runs, checked on these rows."""
    return to_onnx(network, [{"rows": rows[:2]}, {"rows": rows}], ["scores"], {"rows": [0], "scores": [0]})


def describe(kind: Kind, examples: Examples, samples: Sequence[Sample], counted: Collection[str]) -> ModelInfo:
    features = examples.features
    info = ModelInfo(
        kind=kind,
        labels=examples.labels,
        counted=tuple(label for label in examples.labels if label in counted),
        features=features.name,
        joints=tuple(joint.name for joint in features.joints),
        fps=features.fps,
        window=round(np.median([len(body.joints) for body in examples.bodies])),
        hop=round(HOP_S * features.fps),
        decoder=DECODERS[kind],
        training_data=tuple(sorted({sample.source for sample in samples})),
    )
    if isinstance(examples, WindowExamples):
        return replace(info, window=examples.window, decoder=replace(DECODERS[kind], lead_s=examples.lead_s()))
    return info
