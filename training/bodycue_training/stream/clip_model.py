"""Training a `stream` model on cut clips alone, as the benchmarks' protocols do."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.random import Generator

from bodycue.arrays import Ints
from bodycue_training.datasets import Sample
from bodycue_training.datasets.performers import performers
from bodycue_training.run import Run
from bodycue_training.stream.batches import Batch, make_batch
from bodycue_training.stream.fitting import export, fit_network, new_network, training_data
from bodycue_training.stream.synthesis.marks import FPS
from bodycue_training.stream.synthesis.motions import LabelledMotion, read_pair
from bodycue_training.stream.synthesis.pieces import RATE, Piece, blend, log_uniform, play, run_of
from bodycue_training.stream.synthesis.sequences import MotionSequence, mirror_places

CLIPS = 32
PASSES = 60
LONGEST_S = 8
HARSHNESS = 0.4
# A model of clips need keep nothing of what it started from, and does best with this multiple of the usual rate.
BOLDNESS = 2.5


def fit_clips(
    samples: Sequence[Sample], out: Path, run: Run, *, mirror: bool = False, start_from: Path | None = None
) -> None:
    """`mirror` says that the clips may be mirrored. Both people of a two-person clip are taught its label.

    If some label is mostly done by two, the model also sees the nearest other person.
    """
    labels = sorted({sample.label for sample in samples if sample.label})
    paired = _has_pairs(samples)
    motions = [motion for sample in samples for motion in _motions(sample, labels, paired)]
    motions.sort(key=lambda motion: len(motion.bones))
    batches = _ClipBatches(motions, mirror_places(labels) if mirror else None)
    network = new_network(labels, run, start_from, paired)
    steps = max(1, round(run.effort * max(400, PASSES * len(samples) / CLIPS)))
    fit_network(network, batches.draw, steps, run, out.stem, BOLDNESS if start_from else 1.0)
    export(network, out, labels, training_data({sample.source for sample in samples}, start_from))


def _has_pairs(samples: Sequence[Sample]) -> bool:
    lead_of_pairs: Counter[str | None] = Counter()
    for sample in samples:
        lead_of_pairs[sample.label] += 1 if len(performers(sample.load())) == 2 else -1
    return max(lead_of_pairs.values()) > 0


def _motions(sample: Sample, labels: list[str], paired: bool) -> list[LabelledMotion]:
    recording = sample.load()
    label = labels.index(str(sample.label))
    allowed = np.arange(len(labels)) == label
    return [
        LabelledMotion(
            sample.source, bones, np.broadcast_to(allowed, (len(bones), len(labels))), label, partner=partner
        )
        for bones, partner in (read_pair(recording, who, paired) for who in performers(recording))
        if len(bones) >= 2
    ]


@dataclass(frozen=True)
class _ClipBatches:
    """`motions` are in order of length. `mirror` has the place of each label's mirror image."""

    motions: Sequence[LabelledMotion]
    mirror: Ints | None

    def draw(self, rng: Generator) -> Batch:
        count = len(self.motions)
        # Clips of about one length waste little on padding. Places past either end are folded back.
        near = rng.integers(count) + rng.integers(-count // 3, count // 3 + 1, CLIPS)
        pieces = [self._play(rng, self.motions[count - 1 - abs(count - 1 - abs(index))]) for index in near.tolist()]
        longest = max(len(piece.bones) for piece in pieces) | 1
        return make_batch(rng, [_padded(rng, piece, longest) for piece in pieces], HARSHNESS)

    def _play(self, rng: Generator, motion: LabelledMotion) -> Piece:
        end = len(motion.bones) - 1
        pace = max(log_uniform(rng, 0.75, 1.35), end / FPS / LONGEST_S)
        flip = self.mirror is not None and self.mirror[motion.label] >= 0 and rng.random() < 0.5
        frames = run_of(rng, end * rng.uniform(0, 0.12), end * rng.uniform(0.88, 1), pace)
        return play(motion, frames[: round(LONGEST_S * RATE)], self.mirror if flip else None)


def _padded(rng: Generator, piece: Piece, samples: int) -> MotionSequence:
    """The clip, a little larger or smaller, with its last pose held until there are so many samples."""
    held = np.minimum(np.arange(samples), len(piece.bones) - 1)
    clip = np.where(np.arange(samples) < len(piece.bones), 0, -1)
    # The later part of a clip also teaches its label row by row.
    allowed = piece.allowed[held] | ((held < 0.5 * len(piece.bones)) | (clip < 0))[:, None]
    bones = blend(piece.bones[:1], piece.bones, rng.uniform(0.9, 1.1))
    return MotionSequence(
        bones[held], allowed, clip, [piece.vote], None if piece.partner is None else piece.partner[held]
    )
