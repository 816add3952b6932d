"""Training and testing folds: in parallel, once for each training side, and never again what is on disk."""

import shutil
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import joblib
import msgspec
from rich.console import Console
from rich.progress import track

from bodycue.files import atomic_write
from bodycue.labels import NONE
from bodycue.recognition import load_model
from bodycue.recognition.clip import score_clip
from bodycue_training.datasets.turning import turn_recording
from bodycue_training.evaluation.protocols.clips import Clip
from bodycue_training.evaluation.protocols.recipe import Recipe
from bodycue_training.evaluation.protocols.splits import Fold
from bodycue_training.run import Run

# By default, parallel folds plan on this much memory together, and each on this much beside its clips.
MEMORY_BYTES, WORKER_BYTES = 12 * 2**30, 2**30


@dataclass(frozen=True)
class Variant:
    """One column of results: the model file `part`, on test clips turned by `degrees`."""

    part: str = "model"
    degrees: float = 0

    @property
    def name(self) -> str:
        return f"turned {self.degrees:g}" if self.degrees else self.part


class Prediction(msgspec.Struct, array_like=True):
    label: str
    confidence: float


#: By variant name, then by clip digest.
type Predictions = dict[str, dict[str, Prediction]]


def run_folds(
    folds: Sequence[Fold], recipe: Recipe, variants: Sequence[Variant], folder: Path, jobs: int | None, progress: bool
) -> list[Predictions]:
    """The predictions of each fold's model, which is kept below `folder`."""
    keys = [recipe.key(fold.train) for fold in folds]
    shared: dict[str, list[Fold]] = {}
    for key, fold in zip(keys, folds, strict=True):
        shared.setdefault(key, []).append(fold)
    jobs = min(jobs or default_jobs(folds), len(shared))
    # With one model the bar counts its steps; with several, the models.
    steps_shown = progress and len(shared) == 1
    tasks = (joblib.delayed(_run)(own, recipe, variants, folder / key, steps_shown) for key, own in shared.items())
    results = joblib.Parallel(jobs, return_as="generator", max_nbytes=None)(tasks)
    shown = track(results, "folds", len(shared), console=Console(stderr=True), disable=steps_shown or not progress)
    by_key = dict(zip(shared, shown, strict=True))
    return [by_key[key] for key in keys]


def default_jobs(folds: Sequence[Fold]) -> int:
    """One for each core, as far as memory goes; one alone on a GPU."""
    if Run().device.type == "cuda":
        return 1
    largest = max(sum(clip.size for clip in fold.train) for fold in folds)
    return max(1, min(int(joblib.cpu_count()), MEMORY_BYTES // (WORKER_BYTES + 2 * largest)))


def _run(
    folds: Sequence[Fold], recipe: Recipe, variants: Sequence[Variant], folder: Path, progress: bool
) -> Predictions:
    # The main model is written last, so it stands for a finished training.
    model, checkpoints = folder / "model.onnx", folder / "checkpoints"
    if not model.exists():
        folder.mkdir(parents=True, exist_ok=True)
        run = Run(recipe.seed, recipe.effort, checkpoints, progress)
        recipe.trainer.fit_clips([clip.sample for clip in folds[0].train], model, run, parts=folder)
        shutil.rmtree(checkpoints, ignore_errors=True)
    tests = [clip for fold in folds for clip in fold.test]
    return {variant.name: _predict(folder, variant, tests) for variant in variants}


def _predict(folder: Path, variant: Variant, clips: Iterable[Clip]) -> dict[str, Prediction]:
    """Through the exported file and the code that labels an upload."""
    path = folder / f"{variant.name.replace(' ', '-')}.json"
    known = msgspec.json.decode(path.read_bytes(), type=dict[str, Prediction]) if path.exists() else {}
    if wanted := [clip for clip in clips if clip.digest not in known]:
        model = load_model(folder / f"{variant.part}.onnx")
        for clip in wanted:
            scores = score_clip(model, turn_recording(clip.sample.load(), variant.degrees))
            label = model.info.labels[scores.argmax()] if scores.any() else NONE
            known[clip.digest] = Prediction(label, round(float(scores.max()), 4))
        with atomic_write(path) as file:
            file.write(msgspec.json.encode(known))
    return known
