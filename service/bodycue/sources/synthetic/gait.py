"""Walking: footsteps along a path, as key poses."""

from collections.abc import Sequence

import numpy as np

from bodycue.sources.synthetic.body import SIDES
from bodycue.sources.synthetic.poses import STANCE, STANDING, Key, Pose, arm, foot

STEP_M = 0.48
STEP_S = 0.56

# Right and forwards of the mark in metres, and the heading in degrees.
type Waypoint = tuple[float, float, float]


class _Path:
    """A smooth curve that passes each waypoint along its heading."""

    def __init__(self, waypoints: Sequence[Waypoint]) -> None:
        points, headings = np.array(waypoints)[:, :2], np.radians(np.array(waypoints)[:, 2])
        ways = np.stack([np.sin(headings), np.cos(headings)], -1)
        pull = 0.4 * np.linalg.norm(np.diff(points, axis=0), axis=1, keepdims=True)
        a, b, c, d = points[:-1], points[:-1] + pull * ways[:-1], points[1:] - pull * ways[1:], points[1:]
        t = np.linspace(0, 1, 60, endpoint=False)[:, None, None]
        bezier = (1 - t) ** 3 * a + 3 * (1 - t) ** 2 * t * b + 3 * (1 - t) * t**2 * c + t**3 * d
        self._points = np.concatenate([*bezier.swapaxes(0, 1), points[-1:]])
        steps = np.diff(self._points, axis=0)
        self._along = np.append(0, np.linalg.norm(steps, axis=1).cumsum())
        self._headings = np.unwrap([headings[0], *np.arctan2(*steps[1:].T), headings[-1]])
        self.length = float(self._along[-1])

    def at(self, along: float, right: float = 0.0) -> Waypoint:
        x, z, heading = (np.interp(along, self._along, values) for values in (*self._points.T, self._headings))
        return float(x + right * np.cos(heading)), float(z - right * np.sin(heading)), float(np.degrees(heading))


def standing_at(x: float, z: float, heading: float) -> Pose:
    pose = STANDING | {"x": x, "z": z, "heading": heading}
    for side, sign in SIDES.items():
        right = sign * STANCE
        pose |= foot(side, x + right * np.cos(np.radians(heading)), 0, z - right * np.sin(np.radians(heading)), heading)
    return pose


def walk_along(waypoints: Sequence[Waypoint]) -> list[Key]:
    """From standing at the first waypoint to standing at the last. A step has one key in the air and one on landing."""
    path = _Path(waypoints)
    prints = [0.0, *np.linspace(0, path.length, round(path.length / STEP_M) + 1), path.length]
    keys = []
    for step in range(len(prints) - 2):
        lifted, planted, landing = prints[step : step + 3]
        side = "left" if step % 2 else "right"
        passing = (lifted + 2 * planted + landing) / 4 if step == 0 else planted
        keys.append((STEP_S / 2, _stride(path, side, passing, (lifted + landing) / 2, in_air=True)))
        keys.append((STEP_S / 2, _stride(path, side, (planted + landing) / 2, landing, in_air=False)))
    return [*keys[:-1], (STEP_S * 0.7, standing_at(*path.at(path.length)))]


def _stride(path: _Path, side: str, pelvis_at: float, foot_at: float, in_air: bool) -> Pose:
    sign, swing = SIDES[side], 0 if in_air else 1
    x, z, heading = path.at(pelvis_at, -sign * 0.025 * in_air)
    foot_x, foot_z, foot_heading = path.at(foot_at, sign * 0.085)
    return (
        {"x": x, "y": -0.008 - 0.04 * swing, "z": z, "heading": heading, "lean": 4, "turn": 5 * sign * swing}
        | foot(side, foot_x, 0.09 * in_air, foot_z, foot_heading)
        | arm(-2 - 13 * swing, 12, 20, 22 - 5 * swing, side=side)
        | arm(-2 + 14 * swing, 12, 20, 22 + 12 * swing, side="left" if side == "right" else "right")
    )
