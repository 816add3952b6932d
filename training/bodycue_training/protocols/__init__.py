"""Training and testing by the papers' protocols."""

from bodycue_training.protocols.evaluation import Evaluation
from bodycue_training.protocols.recipe import Recipe
from bodycue_training.protocols.report import markdown, write_report

__all__ = ["Evaluation", "Recipe", "markdown", "write_report"]
