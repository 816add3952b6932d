"""From joints to the rows that models read. Training and serving share this code."""

from bodycue.features import body_frame, relative, signal
from bodycue.features.feature_set import FeatureSet
from bodycue.features.resample import Resampler, compute_rows, track_rows

FEATURE_SETS = {each.name: each for each in (body_frame.FEATURES, relative.FEATURES, signal.FEATURES)}

__all__ = ["FEATURE_SETS", "FeatureSet", "Resampler", "compute_rows", "track_rows"]
