"""The `transformer` kind: Snoun, Bouchrika and Jemai, ICPRAM 2022."""

from collections.abc import Collection, Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from bodycue.features import relative
from bodycue_training.datasets import Sample
from bodycue_training.export import save_model
from bodycue_training.papers.clip_bodies import load_clip_bodies
from bodycue_training.papers.examples import ClipExamples, Examples
from bodycue_training.papers.fitting import Hyperparameters, describe, export_scores, fit_network, probe
from bodycue_training.papers.windows import WindowExamples
from bodycue_training.run import Run

# The paper leaves all of these open.
LAYERS, HEADS, DROPOUT, FEATURE_DROPOUT = 1, 5, 0.1, 0.3
CLIP_LENGTH, LIVE_LENGTH = 12, 20
CLIP_TRAINING = Hyperparameters(passes=60, least_steps=300, batch=32, rate=2e-3, weight_decay=0.05, smoothing=0.1)
LIVE_TRAINING = Hyperparameters(passes=300, least_steps=1000, batch=32, rate=2e-3, weight_decay=0.05, smoothing=0.02)


class EncoderLayer(nn.Module):
    """Equations 6 to 10: normalisation comes after each residual sum."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.project, self.join = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.feed_forward = nn.Sequential(
            nn.Linear(width, 2 * width), nn.GELU(), nn.Dropout(DROPOUT), nn.Linear(2 * width, width)
        )
        self.dropout = nn.Dropout(DROPOUT)
        self.first_norm, self.second_norm = nn.LayerNorm(width), nn.LayerNorm(width)

    def forward(self, tokens: Tensor) -> Tensor:
        """(batch, length, width) to the same."""
        queries, keys, values = self.project(tokens).unflatten(2, (3, HEADS, -1)).permute(2, 0, 3, 1, 4)
        weights = (queries @ keys.transpose(2, 3) * queries.shape[3] ** -0.5).softmax(3)
        attended = self.join((weights @ values).transpose(1, 2).flatten(2))
        tokens = self.first_norm(tokens + self.dropout(attended))
        encoded: Tensor = self.second_norm(tokens + self.dropout(self.feed_forward(tokens)))
        return encoded


class Transformer(nn.Module):
    """Rows (batch, length, width) to logits. Each feature is standardised as it is in the rows `typical`."""

    mean: Tensor
    spread: Tensor

    def __init__(self, typical: Tensor, labels: int) -> None:
        super().__init__()
        _, length, width = typical.shape
        self.register_buffer("mean", typical.mean((0, 1)))
        # Some features are constant, or nearly: the head's place relative to the head, the width of the shoulders.
        self.register_buffer("spread", typical.std((0, 1)) + 0.03)
        # The direction code of a resting joint is noise, which would drown the other features.
        self.spread[relative.DIRECTION_COLUMNS] *= 3
        self.feature_dropout = nn.Dropout1d(FEATURE_DROPOUT)
        self.positions = nn.Parameter(torch.randn(length, width) * 0.5)
        self.encoder = nn.Sequential(*(EncoderLayer(width) for _ in range(LAYERS)))
        self.head = nn.Linear(width, labels)

    def forward(self, rows: Tensor) -> Tensor:
        sequence = self.feature_dropout(((rows - self.mean) / self.spread).transpose(1, 2)).transpose(1, 2).contiguous()
        sequence = sequence + self.positions
        logits: Tensor = self.head((sequence + self.encoder(sequence)).amax(1))  # equation 11
        return logits


def fit_transformer(
    samples: Sequence[Sample], out: Path, run: Run, *, live: bool, counted: Collection[str] = (), augment: bool = False
) -> None:
    """Train and write a model. A `live` one also learns sliding windows and `none`; otherwise it knows cut clips only.

    `augment` gives cut clips the changes of build, noise and view that live training always has, and the paper has not.
    """
    features = relative.FEATURES
    bodies = load_clip_bodies(samples, features)
    examples: Examples = (
        WindowExamples(bodies, features, LIVE_LENGTH)
        if live
        else ClipExamples(bodies, features, CLIP_LENGTH, augment=augment)
    )
    typical = probe(examples, run)
    torch.manual_seed(run.seed)
    network = Transformer(typical, len(examples.labels))
    fit_network(network, examples, LIVE_TRAINING if live else CLIP_TRAINING, run, "transformer")
    graph = export_scores(nn.Sequential(network, nn.Softmax(1)), typical[:16])
    save_model(graph, describe("transformer", examples, samples, counted), out)
