"""The `fusion` kind: Vernikos, Koutrintzes, Mathe, Spyrou and Mylonas, SETN 2022."""

from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np
import onnx
import torch
from sklearn.pipeline import Pipeline
from torch import Tensor, nn

from bodycue.errors import BodycueError
from bodycue.features import signal
from bodycue_training.datasets import Sample
from bodycue_training.export import save_model
from bodycue_training.fit import mixed_precision
from bodycue_training.papers.branches import Branches, JoinedFeatures
from bodycue_training.papers.clip_bodies import load_clip_bodies
from bodycue_training.papers.examples import ClipExamples, Examples
from bodycue_training.papers.fitting import Hyperparameters, describe, export_scores, fit_network, probe
from bodycue_training.papers.images import FRAMES, TRANSFORMS, ActivityImages
from bodycue_training.papers.svm import SvmScores, fit_svm
from bodycue_training.papers.windows import WindowExamples
from bodycue_training.run import Run

TURNS = (0, -45, 45, -90, 90)
CLIP_TRAINING = Hyperparameters(passes=60, least_steps=800, batch=32, rate=3e-3, weight_decay=0.05)
LIVE_TRAINING = Hyperparameters(passes=120, least_steps=500, batch=32, rate=3e-3, weight_decay=0.05)
LIVE_SVM_EXAMPLES = 8000


def fit_fusion(
    samples: Sequence[Sample],
    out: Path,
    run: Run,
    *,
    live: bool,
    counted: Collection[str] = (),
    turns: Sequence[float] = TURNS,
    parts: Path | None = None,
) -> None:
    """Train and write a model. A `live` one also learns sliding windows and `none`; otherwise it knows cut clips only.

    Cut clips are augmented by `turns`, in degrees. The folder `parts` gets each transform's CNN as a model.
    """
    features = signal.FEATURES if live else signal.WITH_PARTNER
    bodies = load_clip_bodies(samples, features)
    examples: Examples = (
        WindowExamples(bodies, features, FRAMES, round(min(1, run.effort) * LIVE_SVM_EXAMPLES))
        if live
        else ClipExamples(bodies, features, FRAMES, turns)
    )
    typical = probe(examples, run)
    torch.manual_seed(run.seed)
    branches = Branches(ActivityImages(typical), len(examples.labels))
    fit_network(branches, examples, LIVE_TRAINING if live else CLIP_TRAINING, run, "fusion", branches.hidden_weights())
    joined = JoinedFeatures(branches)
    pipeline = fit_classifier(joined, examples, run)
    graph = export_fusion(joined.cpu(), pipeline, typical[:16])
    info = describe("fusion", examples, samples, counted)
    if parts:
        for transform in TRANSFORMS:
            save_model(export_scores(branches.alone(transform), typical[:4]), info, parts / f"{transform}.onnx")
    save_model(graph, info, out)


def fit_classifier(joined: JoinedFeatures, examples: Examples, run: Run) -> Pipeline:
    features, labels = [], []
    with torch.no_grad(), mixed_precision(run.device):
        for rows, places in examples.survey(np.random.default_rng(run.seed)):
            features.append(joined(torch.from_numpy(rows).to(run.device)).float().cpu().numpy())
            labels.append(places)
    return fit_svm(np.concatenate(features), np.concatenate(labels))


def export_fusion(joined: nn.Module, pipeline: Pipeline, rows: Tensor) -> onnx.ModelProto:
    """One graph from signal images to scores, checked on `rows` against torch and scikit-learn."""
    scores = SvmScores(pipeline)
    graph = export_scores(nn.Sequential(joined, scores), rows)
    with torch.no_grad():
        features = joined(rows)
        if not np.array_equal(scores(features).argmax(1), pipeline.predict(features.double().numpy())):
            raise BodycueError("the exported labels differ from those of scikit-learn's SVM")
    return graph
