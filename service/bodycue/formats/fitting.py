"""Which layout makes the most human body of a file's joints, judged by a sample of its poses."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from bodycue.arrays import Floats
from bodycue.errors import InputError
from bodycue.formats import anatomy
from bodycue.formats.names import are_all_of
from bodycue.formats.orders import JOINT_COUNTS, layouts_with
from bodycue.formats.raw_recording import RawRecording
from bodycue.formats.units import METRES, LengthUnit, metres_in
from bodycue.skeleton import Layout
from bodycue.skeleton.layouts import KINECT2

SAMPLE_POSES = 200
# Small enough that no stored unit is mistaken for garbage while the unit is still unknown.
PROBE_METRES = 1e-3


@dataclass(frozen=True)
class Fit:
    """How human `sample` (poses, joints, 3) is under one layout.

    `poses` (poses, 25, 3) are the sample's in our order of joints. They and `build` have the file's own unit and axes.
    """

    layout: Layout
    sample: Floats
    poses: Floats
    build: anatomy.Build

    @classmethod
    def of(cls, layout: Layout, sample: Floats) -> Fit:
        poses = replace(layout, axes=(1, 1, 1)).to_kinect2(sample, PROBE_METRES) / np.float32(PROBE_METRES)
        return cls(layout, sample, poses, anatomy.measure(poses))

    @property
    def is_human(self) -> bool:
        return self.build.misfit <= anatomy.TOLERANCE

    @property
    def cost(self) -> float:
        return 3 * self.build.misfit + self.build.strain

    @property
    def nearest_unit(self) -> str:
        """The unit in which the body is nearest to a human's height."""
        return min(METRES, key=lambda name: abs(math.log(self.build.height * METRES[name] / 1.5)))

    @property
    def adult_unit(self) -> float:
        """The metres in a unit that gives the body an adult's height."""
        return float(f"{anatomy.ADULT_HEIGHT / self.build.height:.3g}")

    @property
    def unit(self) -> LengthUnit:
        return self.nearest_unit if self.is_life_size_in(self.nearest_unit) else self.adult_unit

    def is_life_size_in(self, unit: LengthUnit) -> bool:
        least, most = anatomy.HEIGHT_RANGE
        return least <= self.build.height * metres_in(unit) <= most

    def axes_fault(self, axes: str = "") -> str | None:
        """Why the file's axes cannot be these, by default the layout's own."""
        return anatomy.axes_fault(anatomy.turned(self.life_size, axes or usual_axes(self.layout)), self.layout.name)

    def upright_axes(self) -> str | None:
        return anatomy.upright_axes(self.life_size, usual_axes(self.layout))

    @property
    def life_size(self) -> Floats:
        """The poses in metres, or at an adult's size if no usual unit makes them human."""
        return self.poses * np.float32(metres_in(self.unit))


def usual_axes(layout: Layout) -> str:
    """The layout's own, written as `-x,-y,z`."""
    return ",".join("-" * (sign < 0) + axis for sign, axis in zip(layout.axes, "xyz", strict=True))


def sample_poses(joints: Floats) -> Floats:
    """An even spread of the rows of (rows, joints, 3) that hold a body."""
    depths = joints[:, :, 2]
    rows = np.flatnonzero((np.isfinite(depths) & (depths != 0)).any(1))
    if not len(rows):
        rows = np.flatnonzero(np.nan_to_num(joints[:, :, 0], posinf=0, neginf=0).any(1))
    return joints[rows[np.linspace(0, len(rows) - 1, min(len(rows), SAMPLE_POSES)).astype(np.intp)]]


def best_fit(sample: Floats, layouts: Iterable[Layout]) -> Fit:
    return min((Fit.of(layout, sample) for layout in layouts), key=lambda fit: fit.cost)


def fit_body(raw: RawRecording, wanted: Layout | None) -> Fit | None:
    """The fit of the file's own layout, or else of the user's or the best one. None if the file holds no body."""
    layouts = _layouts(raw, wanted)
    if not len(sample := sample_poses(raw.joints)):
        return None
    fit = best_fit(sample, layouts)
    return _with_y_up_or_down(fit, raw) if raw.names and fit.layout.axes != KINECT2.axes else fit


def _layouts(raw: RawRecording, wanted: Layout | None) -> tuple[Layout, ...]:
    count = raw.joints.shape[1]
    if raw.layout:
        if wanted and wanted.name != raw.layout.name:
            raw.assumed.append("the file's own joints, and not the given layout")
        return (raw.layout,)
    if wanted and wanted.count != count:
        raise InputError(f"{wanted.name} has {wanted.count} joints, and the file {count}; {raw.remedy}")
    if count not in JOINT_COUNTS:
        known = ", ".join(map(str, sorted(JOINT_COUNTS)))
        raise InputError(
            f"it has {count} joints without names that we know, and our layouts have {known}; {raw.remedy}"
        )
    return (wanted,) if wanted else layouts_with(count)


def _with_y_up_or_down(fit: Fit, raw: RawRecording) -> Fit:
    """Azure Kinect and MediaPipe have y down, but a name such as `Nose` does not show that a file is theirs.

    The body shows it. For one that is lying down, it takes names that are all that tracker's.
    """
    upright = anatomy.stance(fit.poses).upright
    if upright < -anatomy.UPRIGHT or (not upright > anatomy.UPRIGHT and are_all_of(fit.layout.name, raw.names)):
        return fit
    return replace(fit, layout=replace(fit.layout, name=KINECT2.name, axes=KINECT2.axes))
