"""Training examples for a model that runs live: whole clips, sliding windows over them, and people who do nothing."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bodycue.arrays import Floats
from bodycue.features import FeatureSet, relative
from bodycue.labels import NONE
from bodycue.model.runtime import stretch
from bodycue.skeleton import JOINT_COUNT
from bodycue_training.papers.clip_bodies import ClipBody, model_labels, rows_of
from bodycue_training.papers.examples import Examples
from bodycue_training.papers.variation import vary

WINDOW_S = 3.0
PACES = (0.75, 1.4)
# How the examples divide; the rest are whole clips.
IDLE, SLIDING = 0.14, 0.5
# A window that holds this much of the movement that any window of its clip holds shows the action. One that holds
# less than BEGUN shows none yet, or no longer: the start of one action looks like the start of many.
SHOWN, BEGUN = 0.7, 0.35
# Metres a second below which a joint is only jittering.
RESTING_SPEED = 0.15


@dataclass(frozen=True)
class Progress:
    """`done` (samples,) rises from 0 to 1 with a body's movement."""

    done: Floats

    @classmethod
    def of(cls, joints: Floats, fps: float) -> Progress:
        lag = max(1, round(fps / 7))
        poses = joints[:, relative.JOINTS]
        earlier = poses[np.maximum(np.arange(len(poses)) - lag, 0)]
        speeds = np.linalg.norm(poses - earlier, axis=-1) * fps / lag
        # The small constant spreads an action without movement, such as reading, evenly over its clip.
        total = np.cumsum(np.maximum(speeds - RESTING_SPEED, 0).sum(1) + 1e-3)
        return cls(total / total[-1])

    def at(self, fraction: float) -> int:
        return int(np.searchsorted(self.done, fraction))

    def held(self, span: int) -> Floats:
        """How much the window of `span` samples that ends at each sample holds, as a part of the most that any does.

        The windows slide on until the last has left the clip, so there are `span` more of them than samples.
        """
        padded = np.pad(self.done, span, constant_values=(0, 1))
        held: Floats = padded[span:] - padded[:-span]
        held /= held.max()
        return held


class WindowExamples(Examples):
    """Before and after a clip, its performer keeps the first and the last pose. `surveyed` sizes a survey."""

    def __init__(self, bodies: Sequence[ClipBody], features: FeatureSet, length: int, surveyed: int = 0) -> None:
        super().__init__(bodies, features, length, model_labels(bodies, NONE))
        self._surveyed = surveyed
        self.window = round(WINDOW_S * features.fps)
        self._progress = [Progress.of(body.joints, features.fps) for body in bodies]

    def lead_s(self) -> dict[str, float]:
        """For each action, the usual time from the start of its movement until a window shows it."""
        leads: dict[str, list[int]] = {label: [] for label in self.labels}
        for body, progress in zip(self.bodies, self._progress, strict=True):
            shown = int(np.argmax(progress.held(self.window) >= (SHOWN + BEGUN) / 2))
            leads[body.label].append(shown - progress.at(0.02))
        del leads[NONE]
        return {label: round(float(np.median(each)) / self.features.fps, 2) for label, each in leads.items()}

    def _example(self, rng: np.random.Generator, index: int) -> tuple[Floats, str]:
        body, progress, kind = self.bodies[index], self._progress[index], rng.random()
        if kind < IDLE:
            return rows_of(self.features, vary(rng, self._idle(rng, body, progress), liberty=3)), NONE
        pace = np.exp(rng.uniform(*np.log(PACES)))
        places, label = (
            self._sliding(rng, body, progress, pace) if kind < IDLE + SLIDING else _whole(rng, body, progress)
        )
        joints = body.joints[np.clip(places, 0, len(body.joints) - 1)]
        paced = stretch(joints.reshape(len(joints), -1), max(2, round(len(joints) / pace)))
        return rows_of(self.features, vary(rng, paced.reshape(-1, JOINT_COUNT, 3))), label

    def _versions(self, rng: np.random.Generator, index: int) -> list[tuple[Floats, str]]:
        body = self.bodies[index]
        plain = [(body.joints, body.label), (self._idle(rng, body, self._progress[index]), NONE)]
        varied = [self._example(rng, index) for _ in range(math.ceil(self._surveyed / len(self.bodies)))]
        return [(rows_of(self.features, joints), label) for joints, label in plain] + varied

    def _sliding(self, rng: np.random.Generator, body: ClipBody, progress: Progress, pace: float) -> tuple[range, str]:
        span = round(self.window * pace)
        held = progress.held(span)
        shows = rng.random() < 0.65
        last = int(rng.choice(np.flatnonzero(held >= SHOWN if shows else held <= BEGUN)))
        return range(last - span + 1, last + 1), body.label if shows else NONE

    def _idle(self, rng: np.random.Generator, body: ClipBody, progress: Progress) -> Floats:
        """Any pose of the clip held still, or the sway of its idle ends, at times lent to that pose."""
        count = len(body.joints)
        first, stop = (0, progress.at(0.01) + 1) if rng.random() < 0.5 else (progress.at(0.99), count)
        there_and_back = np.pad(np.arange(first, stop), (0, self.window), "symmetric")[: self.window]
        resting = body.joints[there_and_back]
        pose = body.joints[rng.integers(count)] if rng.random() < 0.5 else resting[0]
        idle: Floats = pose + (resting - resting[0]) * float(rng.choice([0, 1, 1, 2]))
        return idle


def _whole(rng: np.random.Generator, body: ClipBody, progress: Progress) -> tuple[range, str]:
    """The clip as users cut it: anywhere from tightly around the movement to loosely."""
    count = len(body.joints)
    first = rng.integers(-count // 5, progress.at(0.03) + 1)
    last = rng.integers(progress.at(0.97), count + count // 5)
    return range(first, last + 1), body.label
