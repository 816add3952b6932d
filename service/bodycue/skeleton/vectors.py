"""Arithmetic on single points as plain floats, which is several times quicker than on small arrays."""

import math
from collections.abc import Sequence

type Vector = tuple[float, float, float]
type Point = Sequence[float]


def dot(a: Point, b: Point) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a: Point, b: Point) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def towards(start: Point, end: Point) -> Vector:
    return end[0] - start[0], end[1] - start[1], end[2] - start[2]


def between(a: Point, b: Point, share: float = 0.5) -> Vector:
    """The point `share` of the way from `a` to `b`."""
    return a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share, a[2] + (b[2] - a[2]) * share


def unit(a: Point) -> Vector:
    """Zero stays zero."""
    length = math.hypot(a[0], a[1], a[2]) or 1.0
    return a[0] / length, a[1] / length, a[2] / length


def degrees_between(a: Point, b: Point) -> float:
    return math.degrees(math.atan2(math.hypot(*cross(a, b)), dot(a, b)))
