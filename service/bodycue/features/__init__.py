"""From joints to the rows that models read. Training and serving share this code."""

from bodycue.features import body_frame, pair, relative, signal
from bodycue.features.feature_set import FeatureSet
from bodycue.features.resample import Resampler, compute_rows, track_rows

FEATURE_SETS = {
    features.name: features
    for features in (body_frame.FEATURES, pair.FEATURES, relative.FEATURES, signal.FEATURES, signal.WITH_PARTNER)
}

__all__ = ["FEATURE_SETS", "FeatureSet", "Resampler", "compute_rows", "track_rows"]
