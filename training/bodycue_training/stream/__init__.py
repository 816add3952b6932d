"""The `stream` kind: its network, the scenes that it is trained on, and fitting."""

from bodycue_training.stream.clips import fit_clips
from bodycue_training.stream.live import fit_live

__all__ = ["fit_clips", "fit_live"]
