"""The two published models: the `transformer` and `fusion` kinds."""

from bodycue_training.papers.fusion import fit_fusion
from bodycue_training.papers.transformer import fit_transformer

__all__ = ["fit_fusion", "fit_transformer"]
