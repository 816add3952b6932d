"""Where in a performance its label must be given, and where it may be.

Labelled spans hold idle time and wind-ups that look like anything, so a network is only made to answer in the part
that settles the matter. Between two repetitions it must say "none", which is what lets them be counted.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Literal, NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter1d

from bodycue.arrays import Floats
from bodycue_training.stream.synthesis import body

# The rate at which motion is kept for training.
FPS = 30
# In metres a second.
WALKING_SPEED = 0.25


class Mark(NamedTuple):
    """Frames: the label is allowed from `onset` to `release`, and required from `first` to `last`."""

    onset: int
    first: int
    last: int
    release: int

    def shifted(self, frames: int) -> Mark:
        return Mark(*(frame + frames for frame in self))


class Kinematics:
    """Smoothed measures of one performance, given as bones (frames, 13, 3)."""

    def __init__(self, bones: Floats) -> None:
        self.bones: Floats = gaussian_filter1d(bones, 0.08 * FPS, axis=0, mode="nearest")
        self.points = body.points_of(self.bones)

    def __len__(self) -> int:
        return len(self.bones)

    @cached_property
    def hands(self) -> Floats:
        """Each hand from its shoulder, as (frames, 2, [right, up, back])."""
        reach = self.points[:, body.HANDS] - self.points[:, body.SHOULDERS]
        return body.turned(reach, -body.heading(self.bones))

    @cached_property
    def pace(self) -> Floats:
        """Metres a second at which the person travels."""
        root = gaussian_filter1d(self.bones[:, body.ROOT, ::2], 0.25 * FPS, axis=0, mode="nearest")
        pace: Floats = np.hypot(*np.gradient(root, axis=0).T) * FPS
        return pace

    @cached_property
    def _progress(self) -> Floats:
        ends = self.points[:, [body.HEAD, *body.HANDS, *body.ANKLES]]
        speed = body.length(np.gradient(ends, axis=0))[..., 0].max(-1) * FPS
        path = np.cumsum(np.maximum(speed - 0.15 * speed.max(), 1e-3))
        progress: Floats = path / path[-1]
        return progress

    def at(self, share: float) -> int:
        """The frame by which this share of all the movement is done."""
        return int(np.searchsorted(self._progress, share))


type Finder = Callable[[Kinematics], list[Mark]]


def by_progress(onset: float, first: float, last: float, least_frames: int, kinematics: Kinematics) -> list[Mark]:
    """One counted performance, marked by shares of its movement."""
    begin = kinematics.at(first)
    end = max(kinematics.at(last), begin + least_frames)
    return [Mark(min(kinematics.at(onset), begin - 3), begin, end, end + 9)]


def throughout(kinematics: Kinematics) -> list[Mark]:
    """Something that lasts, without its first and last movements. With hardly any, all but its first moment."""
    if np.ptp(kinematics.points, axis=0).max() < 0.15:
        return [Mark(0, min(12, len(kinematics) // 2), len(kinematics), len(kinematics) + 9)]
    first = kinematics.at(0.35)
    return [Mark(kinematics.at(0.05), first, max(kinematics.at(0.72), first + 12), kinematics.at(0.98) + 9)]


@dataclass(frozen=True)
class Rule:
    """What training knows of a label."""

    counted: bool
    find: Finder
    #: The only limbs that matter to it, so that the others may be exchanged.
    limbs: Literal["arms", "legs"] | None = None
    #: It can be prolonged by playing it back and forth.
    reversible: bool = False
    #: A clip that stops half-way is completed by playing it backwards.
    returns: bool = False
    #: It can be repeated by going back the way that it came, which is no action.
    retraces: bool = False
    #: It is walking, which may go on beside other actions.
    travels: bool = False
    #: It is no mistake whenever someone moves on at this many metres a second.
    allowed_from_speed: float = np.inf
    #: Aimed another way, it is no action.
    directed: bool = False
    #: Two people do it, and it is no action without the other.
    together: bool = False
    #: The legs may point any way, and are often moved in mid-step.
    aimed: bool = False
    #: A mark that is shorter shows only a pose, so the label is allowed there but not required.
    least_s: float = 0.0
    #: Multiplies how often it is drawn.
    weight: float = 1.0
    #: The ranges by which its size, the sweep of its raised hands, and its speed are multiplied.
    vigour: tuple[float, float] = (0.9, 1.08)
    sweep: tuple[float, float] = (0.65, 1.3)
    pace: tuple[float, float] = (0.65, 1.6)


COUNTED = Rule(True, partial(by_progress, 0.25, 0.5, 0.7, 9))
SUSTAINED = Rule(False, throughout)
