"""A small generative model of how people move: a mixture of Gaussians over stretches of three seconds.

`everyday`'s recipe fits one to its data sets. Training a user's model draws movements from it that are none of the
user's actions, so the model learns to keep quiet without needing those sets.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
from numpy.random import Generator
from scipy.fft import dct, idct
from sklearn.cluster import MiniBatchKMeans
from sklearn.decomposition import PCA

from bodycue.arrays import Floats
from bodycue.files import atomic_write
from bodycue_training.stream.synthesis import body
from bodycue_training.stream.synthesis.marks import FPS

FRAMES = 3 * FPS
# The slowest so many cosines describe each coordinate over time.
_COSINES = 16
_DIMENSIONS, _GAUSSIANS, _RANK = 96, 400, 6
# A Gaussian is dropped unless it sums up this many stretches.
_LEAST_STRETCHES = 30
# A metre of travel, or a radian of turning, counts as much as this many metres of a bone's movement.
_TRAVEL, _TURN = 0.4, 0.2


@dataclass(frozen=True)
class MotionMixture:
    """A stretch is `centre` + (`means`[k] + noise @ `spreads`[k]) @ `axes`, for any Gaussian k."""

    centre: Floats
    axes: Floats
    means: Floats
    spreads: Floats

    @classmethod
    def fit(cls, stretches: Sequence[Floats], seed: int = 0) -> MotionMixture:
        """Each stretch is bones (FRAMES, 13, 3)."""
        codes = np.array([_encode(bones) for bones in stretches])
        pca = PCA(_DIMENSIONS, random_state=seed)
        points = pca.fit_transform(codes)
        count = min(_GAUSSIANS, len(points) // (3 * _LEAST_STRETCHES))
        nearest = MiniBatchKMeans(count, n_init=1, batch_size=4096, random_state=seed).fit_predict(points)
        groups = [group for index in range(count) if len(group := points[nearest == index]) >= _LEAST_STRETCHES]
        local = [PCA(_RANK, random_state=seed).fit(group) for group in groups]
        spreads = [each.components_ * np.sqrt(each.explained_variance_)[:, None] for each in local]
        return cls(pca.mean_, pca.components_, np.array([each.mean_ for each in local]), np.array(spreads))

    def draw(self, rng: Generator) -> Floats:
        """Every Gaussian is as likely as any other, which favours rare movements over standing about."""
        index = rng.integers(len(self.means))
        point = self.means[index] + rng.normal(0, 1.1, _RANK) @ self.spreads[index]
        return _decode(self.centre + point @ self.axes)

    def save(self, path: Path) -> None:
        with atomic_write(path) as file:
            np.savez(file, **{field.name: getattr(self, field.name).astype(np.float16) for field in fields(self)})

    @classmethod
    def load(cls, path: Path) -> MotionMixture:
        with np.load(path) as stored:
            return cls(**{name: stored[name].astype(np.float32) for name in stored})


def _encode(bones: Floats) -> Floats:
    heading = np.unwrap(body.heading(bones))
    own = body.turned(bones, -heading)
    travel = body.turned(bones[:, body.ROOT] - bones[0, body.ROOT], -heading[0])
    own[:, body.ROOT] = travel * [_TRAVEL, 1, _TRAVEL]
    series = np.column_stack([own.reshape(FRAMES, -1), (heading - heading[0]) * _TURN])
    code: Floats = dct(series, axis=0, norm="ortho")[:_COSINES].astype(np.float32).ravel()
    return code


def _decode(code: Floats) -> Floats:
    series = idct(code.reshape(_COSINES, -1), n=FRAMES, axis=0, norm="ortho")
    own = series[:, :-1].reshape(FRAMES, 13, 3).astype(np.float32)
    # Averaging shortens the bones that move most.
    lengths = np.quantile(body.length(own), 0.8, axis=0).astype(np.float32)
    bones = body.turned(body.unit(own) * lengths, series[:, -1] / _TURN)
    bones[:, body.ROOT] = own[:, body.ROOT] / [_TRAVEL, 1, _TRAVEL]
    return bones
