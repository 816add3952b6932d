"""Training a `stream` model on cut clips alone, as the benchmarks' protocols do."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.random import Generator

from bodycue.recognition.clip import bodies_by_movement
from bodycue_training.datasets import Sample
from bodycue_training.run import Run
from bodycue_training.stream.fitting import export, fit, new_network
from bodycue_training.stream.marks import FPS
from bodycue_training.stream.pieces import RATE, blend, log_uniform, play, run_of
from bodycue_training.stream.scenes import Scene, mirror_places
from bodycue_training.stream.takes import Take, read_bones

CLIPS = 32
PASSES = 60
LONGEST_S = 8


def fit_clips(
    samples: Sequence[Sample],
    out: Path,
    run: Run,
    *,
    mirror: Mapping[str, str] | None = None,
    start_from: Path | None = None,
) -> None:
    """`mirror` is None for no mirroring, and otherwise names the labels that it turns into each other.

    Both people of a two-person clip are taught its label.
    """
    labels = sorted({sample.label for sample in samples if sample.label})
    takes = [take for sample in samples for take in _takes(sample, labels)]
    takes.sort(key=lambda take: len(take.bones))
    places = None if mirror is None else mirror_places(labels, mirror)

    def draw(rng: Generator) -> list[Scene]:
        # Clips of about one length waste little on padding.
        near = rng.integers(len(takes)) + rng.integers(-len(takes) // 3, len(takes) // 3 + 1, CLIPS)
        chosen = [takes[len(takes) - 1 - abs(len(takes) - 1 - abs(index))] for index in near]
        pieces = []
        for take in chosen:
            end = len(take.bones) - 1
            pace = max(log_uniform(rng, 0.75, 1.35), end / FPS / LONGEST_S)
            flip = places is not None and places[take.label] >= 0 and rng.random() < 0.5
            frames = run_of(rng, end * rng.uniform(0, 0.12), end * rng.uniform(0.88, 1), pace)
            pieces.append(play(take, frames[: round(LONGEST_S * RATE)], places if flip else None))
        longest = max(len(piece.bones) for piece in pieces) | 1
        scenes = []
        for piece in pieces:
            held = np.minimum(np.arange(longest), len(piece.bones) - 1)
            clip = np.where(np.arange(longest) < len(piece.bones), 0, -1)
            # The later part of a clip also teaches its label row by row.
            allowed = piece.allowed[held] | ((held < 0.5 * len(piece.bones)) | (clip < 0))[:, None]
            bones = blend(piece.bones[:1], piece.bones, rng.uniform(0.9, 1.1))
            scenes.append(Scene(bones[held], allowed, clip, [piece.vote]))
        return scenes

    network = new_network(labels, run, start_from)
    fit(network, draw, max(1, round(run.effort * max(400, PASSES * len(samples) / CLIPS))), run, out.stem, 0.4)
    export(network, out, labels, sorted({sample.source for sample in samples}))


def _takes(sample: Sample, labels: list[str]) -> list[Take]:
    recording = sample.load()
    label = labels.index(str(sample.label))
    tracks = [read_bones(recording, who) for who in bodies_by_movement(recording)[:2]]
    allowed = np.arange(len(labels)) == label
    return [
        Take(sample.source, bones, np.broadcast_to(allowed, (len(bones), len(labels))), label)
        for bones in tracks
        if len(bones) >= max(2, len(tracks[0]) / 2)
    ]
