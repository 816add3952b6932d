"""The measures of the body that show when, in a performance, each of `everyday`'s actions happens."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
from scipy.ndimage import binary_closing, find_objects, maximum_filter1d
from scipy.ndimage import label as number_runs
from scipy.signal import find_peaks

from bodycue.arrays import Floats
from bodycue_training.stream.synthesis import body
from bodycue_training.stream.synthesis.marks import FPS, Kinematics, Mark

type Measure = Callable[[Kinematics], Floats]

# In metres from the shoulder.
_SEEN_RAISED = -0.08


def hand_height(kinematics: Kinematics) -> Floats:
    """Of the higher hand, above where it hangs."""
    height: Floats = kinematics.hands[..., 1].max(1) + 0.5
    return height


def hand_at_head(kinematics: Kinematics) -> Floats:
    points = kinematics.points
    nearness: Floats = 0.7 - body.length(points[:, body.HANDS] - points[:, [body.HEAD]]).min((1, 2))
    return nearness


def stoop(kinematics: Kinematics) -> Floats:
    """How far the head is below its highest."""
    height = kinematics.points[:, body.HEAD, 1]
    below: Floats = height.max() - height
    return below


def hips_lowered(kinematics: Kinematics) -> Floats:
    return -kinematics.bones[:, body.ROOT, 1]


def leg_out(kinematics: Kinematics) -> Floats:
    apart = kinematics.points[:, body.ANKLES[0]] - kinematics.points[:, body.ANKLES[1]]
    return body.length(apart * np.array([1, 2, 1], np.float32))[:, 0]


def held(measure: Measure, level: float, delay_s: float, kinematics: Kinematics) -> list[Mark]:
    """While the measure stays above `level` of its usual height, but for the first moments."""
    values = measure(kinematics)
    high = np.pad(values > level * np.quantile(values, 0.9), FPS)
    runs = [run for (run,) in find_objects(number_runs(binary_closing(high, np.ones(FPS))[FPS:-FPS])[0])]
    return [
        Mark(run.start - 9, run.start + min(round(delay_s * FPS), (run.stop - run.start) // 2), run.stop, run.stop + 15)
        for run in runs
        if run.stop - run.start >= min(12, max(each.stop - each.start for each in runs))
    ]


def _crossing(values: Floats, peak: int, share: float) -> int:
    """The last frame before `peak` at which the values are below this share of their rise to it."""
    rise = values[: peak + 1]
    return int(np.flatnonzero(rise <= rise.min() + share * (rise[-1] - rise.min()) + 1e-6)[-1])


def _repetitions(values: Floats) -> list[tuple[int, int, int]]:
    """The first frame, peak and stop frame of each large swing of the values. There is always one."""
    low, high = np.quantile(values, [0.05, 0.98])
    peaks = find_peaks(np.pad(values, 1, constant_values=low), prominence=0.5 * (high - low), distance=12)[0] - 1
    peaks = peaks if len(peaks) else np.array([values.argmax()])
    troughs = [int(before + values[before:after].argmin()) for before, after in pairwise(peaks)]
    return list(zip([0, *troughs], peaks.tolist(), [*troughs, len(values)], strict=True))


def _around_peak(values: Floats, peak: int, onset: float, first: float, last: float) -> Mark:
    """By shares of the rise to the peak, and for `last`, of the fall from it."""
    begin = _crossing(values, peak, first)
    end = max(begin + 9, len(values) - 1 - _crossing(values[::-1], len(values) - 1 - peak, last))
    return Mark(_crossing(values, peak, onset), begin, end, end + 8)


def out_and_back(measure: Measure, onset: float, first: float, last: float, kinematics: Kinematics) -> list[Mark]:
    values = measure(kinematics)
    return [_around_peak(values, int(values.argmax()), onset, first, last)]


def each_way_back(measure: Measure, kinematics: Kinematics) -> list[Mark]:
    """Each time that the body rises again. On the way down it could still be sitting, or falling."""
    values, marks = measure(kinematics), []
    for start, peak, stop in _repetitions(values):
        mark = _around_peak(values[start:stop], peak - start, 0.5, 0.9, 0.4)
        rising = stop - start - 1 - _crossing(values[start:stop][::-1], stop - 1 - peak, 0.92)
        marks.append(mark._replace(first=max(mark.first, min(rising, mark.last - 9))).shifted(start))
    return marks


def jumps(kinematics: Kinematics) -> list[Mark]:
    """From the top of each flight."""
    height = kinematics.bones[:, body.ROOT, 1]
    above = np.maximum(0, height - np.median(height))
    tops = find_peaks(above, height=max(0.05, 0.5 * above.max()), distance=12)[0].tolist()
    return [Mark(top - 5, top + 1, top + 10, top + (18 if len(tops) == 1 else 12)) for top in tops]


def jumping_jacks(kinematics: Kinematics) -> list[Mark]:
    """Each time that both hands are at their highest. They follow each other within a second."""
    tops = [peak for _, peak, _ in _repetitions(kinematics.hands[..., 1].mean(1))]
    return [Mark(top - 4, top, top + 8, top + 11) for top in tops]


def change_of_height(sign: int, first: float, lasting: int, kinematics: Kinematics) -> list[Mark]:
    values = sign * kinematics.points[:, body.HIPS + body.SHOULDERS, 1].mean(1)
    gain = values - np.minimum.accumulate(values)
    done = int(np.argmax(gain >= 0.93 * gain.max()))
    begin = _crossing(values, done, first)
    end = max(done + lasting, begin + 10)
    return [Mark(min(_crossing(values, done, 0.2), begin - 3), begin, end, end + 18)]


def thrusts(several: bool, kinematics: Kinematics) -> list[Mark]:
    """Each time that a hand is driven forward, or only the farthest."""
    reach = -kinematics.hands[..., 2] + np.minimum(0, kinematics.hands[..., 1] + 0.15)
    top, hand = np.unravel_index(reach.argmax(), reach.shape)
    peaks = [(int(top), int(hand))]
    if several:
        for side in (0, 1):
            found = find_peaks(reach[:, side], height=0.75 * reach.max(), prominence=0.12)[0]
            peaks += [(int(peak), side) for peak in found if all(abs(peak - other) > 13 for other, _ in peaks)]
    begins = sorted(_crossing(reach[:, side], peak, 0.92) for peak, side in peaks)
    lasting = 9 if len(begins) > 1 else 13 if several else 19
    return [Mark(begin - 4, begin + 1, begin + lasting, begin + lasting + 8 // len(begins)) for begin in begins]


def _unseen(kinematics: Kinematics) -> list[Mark]:
    """The tracker has missed the action. Requiring its label would teach that poor tracking means it."""
    return [Mark(0, len(kinematics) // 2, len(kinematics) // 2, len(kinematics))]


def release(kinematics: Kinematics) -> list[Mark]:
    """When a hand that has just been held high goes forwards and down fastest."""
    hands = kinematics.points[:, body.HANDS] - kinematics.bones[:, [body.ROOT]]
    velocity = np.gradient(body.turned(hands, -float(np.median(body.heading(kinematics.bones)))), axis=0)
    was_high = maximum_filter1d(kinematics.hands[..., 1], 15, axis=0, origin=7)
    lift = np.clip(1 + (was_high - was_high.max()) / 0.3, 0, 1)
    if was_high.max() < _SEEN_RAISED:
        return _unseen(kinematics)
    moment = int(((-velocity[..., 2] - 0.5 * velocity[..., 1]) * lift).max(1).argmax())
    return [Mark(moment - 6, moment + 3, moment + 18, moment + 27)]


def _sweep(sign: int, kinematics: Kinematics) -> Floats:
    """How far the raised hand has gone to one side since it was last at the other."""
    hand = kinematics.hands[:, kinematics.hands[..., 1].max(0).argmax()]
    raised = hand[:, 1] > hand[:, 1].max() - 0.35 * np.ptp(hand[:, 1])
    sideways = np.cumsum(sign * np.gradient(hand[:, 0]) * raised)
    gain: Floats = sideways - np.minimum.accumulate(sideways)
    return gain


def stroke_length(sign: int, kinematics: Kinematics) -> float:
    return float(_sweep(sign, kinematics).max())


def stroke(sign: int, kinematics: Kinematics) -> list[Mark]:
    """The longest sweep of the raised hand to one side."""
    gain = _sweep(sign, kinematics)
    done = int(np.argmax(gain >= 0.95 * gain.max()))
    begin = _crossing(gain, done, 0.85)
    return [Mark(_crossing(gain, done, 0.2), begin, begin + 13, begin + 20)]


def figure(kinematics: Kinematics) -> list[Mark]:
    """Near the end of a drawing. Until then, it could become another figure."""
    first = kinematics.at(0.74)
    last = max(kinematics.at(0.92), first + 14)
    return [Mark(min(kinematics.at(0.4), first - 3), first, last, last + 9)]


def _speed(kinematics: Kinematics) -> Floats:
    return np.minimum(kinematics.pace, 0.6)


def walking(kinematics: Kinematics) -> list[Mark]:
    marks = held(_speed, 0.6, 0.4, kinematics) if kinematics.pace.max() > 0.3 else _unseen(kinematics)
    return [mark._replace(onset=0, release=len(kinematics) + 15) for mark in marks]


def all_along(kinematics: Kinematics) -> list[Mark]:
    return [Mark(0, min(FPS, len(kinematics) // 2), len(kinematics), len(kinematics) + 9)]


def jogging(kinematics: Kinematics) -> list[Mark]:
    first = min(kinematics.at(0.35), kinematics.at(0.03) + FPS)
    return [Mark(kinematics.at(0.02), first, kinematics.at(0.88), kinematics.at(0.99) + 9)]
