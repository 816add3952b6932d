"""Scaling, PCA and the SVM: fitted by scikit-learn, and restated in torch so that they export with the CNNs."""

import numpy as np
import torch
from sklearn.decomposition import PCA
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from torch import Tensor, nn

from bodycue.arrays import Floats, Ints

GAMMA, PENALTY = 0.001, 100.0
COMPONENTS = 64
# Logits for each unit of margin.
SLOPE = 3.0
_LEAD = 0.01


def fit_svm(features: Floats, labels: Ints) -> Pipeline:
    pca = PCA(min(COMPONENTS, *features.shape), svd_solver="covariance_eigh")
    pipeline = make_pipeline(StandardScaler(), pca, SVC(C=PENALTY, gamma=GAMMA))
    return pipeline.fit(features.astype(np.float64), labels)


class SvmScores(nn.Module):
    """Features (batch, n) to probabilities, of which the highest is always the label that the pipeline predicts.

    A label's logit is its narrowest margin against any rival. Scikit-learn's own probabilities would be simpler, but
    can contradict its predictions.
    """

    projection: Tensor
    shift: Tensor
    support: Tensor
    support_squares: Tensor
    coefficients: Tensor
    intercepts: Tensor
    signs: Tensor

    def __init__(self, pipeline: Pipeline) -> None:
        super().__init__()
        scaler, pca, svm = pipeline
        count = len(svm.classes_)
        self.sizes: list[int] = svm.n_support_.tolist()
        projection = pca.components_.T / scaler.scale_[:, None]
        # With two classes scikit-learn negates what it reports.
        polarity = -1 if count == 2 else 1
        # A support vector has one coefficient for each other class: give it a zero for its own.
        blocks = np.split(svm.dual_coef_.T * polarity, np.cumsum(self.sizes)[:-1])
        intercepts = np.zeros((count, count))
        intercepts[np.triu_indices(count, 1)] = svm.intercept_ * polarity
        arrays = {
            "projection": projection,
            "shift": -scaler.mean_ @ projection - pca.mean_ @ pca.components_.T,
            "support": svm.support_vectors_.T,
            "support_squares": np.square(svm.support_vectors_).sum(1),
            "intercepts": intercepts + intercepts.T,
            "signs": np.sign(np.arange(count) - np.arange(count)[:, None]),
        }
        for name, array in arrays.items():
            self.register_buffer(name, torch.tensor(array, dtype=torch.float32))
        # Large coefficients of both signs cancel, which 32 bits cannot follow.
        coefficients = np.concatenate([np.insert(block, own, 0, 1) for own, block in enumerate(blocks)])
        self.register_buffer("coefficients", torch.tensor(coefficients, dtype=torch.float64))

    def margins(self, features: Tensor) -> Tensor:
        """(batch, label, rival): positive where the label wins their one-against-one decision."""
        points = features @ self.projection + self.shift
        squares = points.square().sum(1, keepdim=True) - 2 * points @ self.support + self.support_squares
        kernels = torch.split((-GAMMA * squares).double().exp(), self.sizes, 1)
        coefficients = torch.split(self.coefficients, self.sizes)
        halves = torch.stack([kernel @ each for kernel, each in zip(kernels, coefficients, strict=True)], 1)
        return (halves + halves.transpose(1, 2) + self.intercepts).float() * self.signs

    def forward(self, features: Tensor) -> Tensor:
        margins = self.margins(features)
        logits = SLOPE * margins.masked_fill(self.signs == 0, torch.inf).amin(2)
        # If no label beats all its rivals, the SVM counts wins, and takes the first of equals.
        winner = (margins > 0).float().sum(2).argmax(1, keepdim=True)
        is_winner = winner == torch.arange(len(self.sizes))
        return torch.where(is_winner, logits.amax(1, keepdim=True) + _LEAD, logits).softmax(1)
