"""Labelled clips as arrays of joints at a steady rate, which is what both papers' models learn from."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from bodycue.arrays import Floats
from bodycue.errors import InputError
from bodycue.features import FeatureSet, signal, track_rows
from bodycue.recognition.clip import bodies_by_movement
from bodycue.skeleton import JOINT_COUNT
from bodycue_training.datasets import Sample, cut_clips
from bodycue_training.labelled import IGNORED


@dataclass(frozen=True, eq=False)
class Track:
    """One body of a clip: `joints` (samples, 25, 3), and its `share` of the clip. A clip's shares add up to 1."""

    label: str
    joints: Floats
    share: float = 1.0


def load_tracks(samples: Iterable[Sample], fps: float) -> list[Track]:
    """Read one clip at a time, and sample it as the Recognizer does. Both people of a pair get its label."""
    coordinates = replace(signal.FEATURES, fps=fps)
    tracks = []
    for clip in cut_clips(samples):
        if clip.label == IGNORED:
            continue
        recording = clip.load()
        bodies = [track_rows(coordinates, recording, body) for body in bodies_by_movement(recording)[:2]]
        # A second body that is there for less than half the time is a passer-by, or a glitch.
        bodies = [rows for rows in bodies if len(rows) and 2 * len(rows) >= len(bodies[0])]
        tracks += [Track(str(clip.label), rows.reshape(-1, JOINT_COUNT, 3), 1 / len(bodies)) for rows in bodies]
    return tracks


def model_labels(tracks: Iterable[Track], *more: str) -> tuple[str, ...]:
    labels = tuple(sorted({track.label for track in tracks}.union(more)))
    if len(labels) < 2:
        raise InputError(f"training needs clips of at least two labels with somebody in them; found {list(labels)}")
    return labels


def rows_of(features: FeatureSet, joints: Floats) -> Floats:
    """The rows (n, width) of joints (n, 25, 3). As for a new track, the first shows the first frame standing still."""
    samples = np.concatenate([joints[:1], joints], dtype=np.float32)[None]
    # Neither paper levels the body, so their features never read the upward direction.
    rows: Floats = features.compute(samples, np.zeros((1, len(joints), 3), np.float32))[0]
    return rows
