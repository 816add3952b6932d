"""From key poses to what a sensor would see."""

from collections.abc import Sequence

import numpy as np

from bodycue.arrays import Codes, Floats, Times
from bodycue.skeleton import JOINT_COUNT, HandState, Joint
from bodycue.sources.synthetic.body import joint_positions
from bodycue.sources.synthetic.limb import Values
from bodycue.sources.synthetic.poses import Key, Pose

SENSOR_HEIGHT = 1.0
FLOOR = (0.0, 1.0, 0.0, SENSOR_HEIGHT)

# Nobody stands still: the size of each channel's slow drift, in its own unit.
_SWAY = {
    "x": 0.014,
    "z": 0.007,
    "heading": 1.5,
    "lean": 0.6,
    "side": 0.8,
    "curl": 0.7,
    "turn": 1.5,
    "nod": 2,
    "tilt": 2,
}
_SWAY |= {f"{side}_{name}": 1.2 for side in ("left", "right") for name in ("flex", "abduct", "bend")}
# Seconds by which a channel trails the rest, so that a movement travels outwards through the body.
_LAG_S = {"left_wrist": 0.06, "right_wrist": 0.06, "nod": 0.07, "tilt": 0.07, "curl": 0.04}

_NOISE_M = np.full((JOINT_COUNT, 1), 0.0008)
_NOISE_M[[joint for joint in Joint if joint.name.startswith(("Hand", "Thumb", "Foot"))]] = 0.002


def film(
    start: Pose, keys: Sequence[Key], times: Times, size: float, mark: tuple[float, float], rng: np.random.Generator
) -> Floats:
    """Joints (frames, 25, 3) in the sensor's axes, of a performer `size` times the usual, whose mark is at (x, z).

    The drift repeats over the span of `times`, so keys that end as they began can be looped.
    """
    poses = [start]
    for _, change in keys:
        poses.append(poses[-1] | change)
    key_times = np.cumsum([0.0, *(seconds for seconds, _ in keys)])
    channels = {}
    for name in start:
        values = np.array([pose[name] for pose in poses], float)
        if name.endswith("heading"):
            values = np.unwrap(values, period=360)
        channels[name] = _ease(key_times, values, times - _LAG_S.get(name, 0.0))
        if name in _SWAY:
            channels[name] += _SWAY[name] * _drift(times, rng)
    joints = size * joint_positions(channels) * (1, 1, -1) + (mark[0], -SENSOR_HEIGHT, mark[1])
    noisy: Floats = (joints + _NOISE_M * rng.standard_normal(joints.shape)).astype(np.float32)
    return noisy


def hand_states(keys: Sequence[Key], times: Times) -> Codes:
    """(frames, 2), left then right. A hand is open until a key sets its `left_closed` or `right_closed`."""
    states, time = np.full((len(times), 2), HandState.Open, np.uint8), 0.0
    for seconds, change in keys:
        time += seconds
        for index, name in enumerate(("left_closed", "right_closed")):
            if name in change:
                states[times >= time, index] = HandState.Closed if change[name] else HandState.Open
    return states


def _ease(key_times: Values, values: Values, times: Times) -> Values:
    """Monotone cubic interpolation: it flows through keys on the way, and slows to a stop at turns and holds."""
    spans = np.diff(key_times)
    slopes = np.diff(values) / spans
    product, total = slopes[:-1] * slopes[1:], slopes[:-1] + slopes[1:]
    speeds = np.pad(np.divide(2 * product, total, out=np.zeros_like(total), where=product > 0), 1)
    index = np.clip(np.searchsorted(key_times, times, "right") - 1, 0, len(spans) - 1)
    t = np.clip((times - key_times[index]) / spans[index], 0, 1)
    curve = t * (1 - t) * ((1 - t) * speeds[index] - t * speeds[index + 1]) + t**2 * (3 - 2 * t) * slopes[index]
    eased: Values = values[index] + spans[index] * curve
    return eased


def _drift(times: Times, rng: np.random.Generator) -> Values:
    span = max(float(times[-1] - times[0]), 1.0)
    cycles = np.maximum(np.round(span / rng.uniform((7, 4, 2.5), (12, 7, 4))), 1)
    waves = np.sin(2 * np.pi * (times[:, None] / span * cycles + rng.random(3)))
    mixed: Values = waves @ (0.6, 0.35, 0.15)
    return mixed
