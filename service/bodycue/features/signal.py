"""The rows of the signal image of Vernikos et al.: the 75 coordinates as the sensor gives them."""

import numpy as np

from bodycue.arrays import Floats
from bodycue.features.feature_set import FeatureSet
from bodycue.features.pair import FAR_M
from bodycue.skeleton import JOINT_COUNT, Joint


def _compute(samples: Floats, up: Floats) -> Floats:
    return samples[:, 1:].reshape(len(samples), -1, JOINT_COUNT * 3)


def _compute_with_partner(samples: Floats, up: Floats) -> Floats:
    own, partner = (_compute(body, up) for body in np.split(samples, 2, axis=2))
    hips_apart = np.linalg.norm(partner[..., :3] - own[..., :3], axis=-1, keepdims=True)
    return np.concatenate([own, np.where(hips_apart < FAR_M, partner, own)], 2)


FEATURES = FeatureSet("signal_1", 30, 1, JOINT_COUNT * 3, tuple(Joint), _compute, as_given=True)
#: Those, then the nearest other person's. Someone who is alone has their own twice.
WITH_PARTNER = FeatureSet(
    "signal_pair_1", 30, 1, 2 * JOINT_COUNT * 3, tuple(Joint), _compute_with_partner, as_given=True, paired=True
)
