"""Labelled clips as arrays of joints at a steady rate, which is what both papers' models learn from."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from bodycue.arrays import Floats
from bodycue.errors import InputError
from bodycue.features import FeatureSet, signal, track_rows
from bodycue_training.datasets import Sample, cut_clips
from bodycue_training.datasets.labelled import IGNORED
from bodycue_training.datasets.performers import performers


@dataclass(frozen=True, eq=False)
class ClipBody:
    """One body of a clip: `joints` (samples, 25, 3), and its `share` of the clip. A clip's shares add up to 1.

    For paired features, the partner's 25 joints follow.
    """

    label: str
    joints: Floats
    share: float = 1.0


def load_clip_bodies(samples: Iterable[Sample], features: FeatureSet) -> list[ClipBody]:
    """Read one clip at a time, and sample it as the Recognizer does. Both people of a pair get its label."""
    coordinates = replace(signal.WITH_PARTNER if features.paired else signal.FEATURES, fps=features.fps)
    bodies = []
    for clip in cut_clips(samples):
        if clip.label == IGNORED:
            continue
        recording = clip.load()
        tracks = (track_rows(coordinates, recording, body) for body in performers(recording))
        usable = [rows.reshape(len(rows), -1, 3) for rows in tracks if len(rows)]
        bodies += [ClipBody(str(clip.label), joints, 1 / len(usable)) for joints in usable]
    return bodies


def model_labels(bodies: Iterable[ClipBody], *more: str) -> tuple[str, ...]:
    labels = tuple(sorted({body.label for body in bodies}.union(more)))
    if len(labels) < 2:
        raise InputError(f"training needs clips of at least two labels with somebody in them; found {list(labels)}")
    return labels


def rows_of(features: FeatureSet, joints: Floats) -> Floats:
    """The rows (n, width) of a `ClipBody`'s joints. As for a new track, the first shows the body standing still."""
    samples = np.concatenate([joints[:1], joints], dtype=np.float32)[None]
    # Neither paper levels the body, so their features never read the upward direction.
    rows: Floats = features.compute(samples, np.zeros((1, len(joints), 3), np.float32))[0]
    return rows
