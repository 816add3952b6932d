"""From a file's timestamps to seconds."""

import numpy as np

from bodycue.arrays import Times


def spread_repeats(times: Times) -> Times:
    """Space out frames that repeat a timestamp, so that none is lost and time rises."""
    steps = np.diff(times)
    if steps.all() or not (steps > 0).any():
        return times
    usual = np.median(steps[steps > 0])
    firsts = np.flatnonzero(np.append(True, steps != 0))
    lengths = np.diff(firsts, append=len(times))
    gaps = np.append(np.diff(times[firsts]), usual)
    room = np.where(gaps > 0, np.minimum(gaps, usual), usual)
    spread: Times = times + (np.arange(len(times)) - firsts.repeat(lengths)) * (room / lengths).repeat(lengths)
    return spread
