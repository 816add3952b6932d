"""Training `everyday`: `python -m bodycue_training.everyday.recipe DATA_FOLDER OUT.onnx`."""

from collections.abc import Sequence
from pathlib import Path

import typer

from bodycue.recognition.model_info import DecoderSettings
from bodycue_training.datasets import Sample
from bodycue_training.everyday.corpus import UNKNOWN, load_corpus
from bodycue_training.everyday.rules import RULES
from bodycue_training.run import Run
from bodycue_training.stream import fit_live

STEPS = 12000
DECODER = DecoderSettings()


def fit_everyday(samples: Sequence[Sample], out: Path, run: Run) -> None:
    fit_live([sample for sample in samples if sample.label != UNKNOWN], RULES, out, run, STEPS, decoder=DECODER)


def main(data: Path, out: Path) -> None:
    """Train on the data sets in the sub-folders of DATA."""
    fit_everyday(load_corpus(data), out, Run(checkpoints=out.with_suffix(".run"), progress=True))


if __name__ == "__main__":
    typer.run(main)
