"""The joints of one body in a JSON document: listed, or keyed by name or number."""

import math
import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import chain
from operator import itemgetter
from typing import Any

from bodycue.errors import InputError
from bodycue.formats.limits import check_count
from bodycue.formats.names import MIN_JOINTS, joint_name, squashed
from bodycue.formats.table.cells import number, state_code
from bodycue.formats.table.dialect import Dialect
from bodycue.formats.titles import axis_title, coordinate_title

MAX_JOINTS = 256
# x, y and z, with a state, a rotation and the like.
MAX_JOINT_VALUES = 12
MIN_FLAT_VALUES = 45
LOST = (None, None, None)

_NAME_KEYS = ("jointtype", "joint_type", "name", "jointname", "joint_name", "joint", "type", "id", "index")
_STATE_KEYS = ("trackingstate", "state", "status")
_IN_ONE_TEXT = Dialect(inner=",;")

type Getter = Callable[[Any], Sequence[Any]]


def point_getter(joint: Any, depth: int = 0) -> Getter | None:
    """What takes x, y and z from joints that are shaped like this one. None if it is no point."""
    if isinstance(joint, list):
        x = int(_begins_with_name(joint))
        is_point = x + 3 <= len(joint) <= MAX_JOINT_VALUES and all(map(_is_number, joint[x : x + 3]))
        return itemgetter(x, x + 1, x + 2) if is_point else None
    if isinstance(joint, str):
        return (lambda text: _IN_ONE_TEXT.parts(text)[:3]) if point_getter(_IN_ONE_TEXT.parts(joint[:300])) else None
    if not isinstance(joint, dict) or depth > 2:
        return None
    axes, positions = _point_keys(tuple(joint))
    if axes:
        return itemgetter(*axes) if all(_is_number(joint[key]) for key in axes) else None
    for key in positions:
        if inner := point_getter(joint[key], depth + 1):
            return lambda each: inner(each[key])
    return None


@lru_cache(maxsize=64)
def _point_keys(keys: tuple[str, ...]) -> tuple[list[str], list[str]]:
    """Those of x, y and z if it has them, and those that may hold them. `cameraX` wins over a picture's `x`."""
    in_order = sorted(keys, key=lambda key: not re.search(r"(?i)camera|world|3d", key))
    axes = [next((key for key in in_order if axis_title(key) == axis), "") for axis in range(3)]
    return axes if all(axes) else [], [key for key in in_order if squashed(key) in ("", "xyz", "translation")]


def _begins_with_name(joint: Any) -> bool:
    return isinstance(joint, list) and len(joint) > 3 and isinstance(joint[0], str) and number(joint[0]) is None


def _is_number(value: Any) -> bool:
    return value is None or type(value) in (int, float) or (isinstance(value, str) and number(value) is not None)


def as_number(value: Any) -> float:
    """Numbers may be in quotes, and null is NaN. Raises ValueError for other text."""
    if isinstance(value, str) and (value := number(text := value)) is None:
        raise ValueError(f"{text[:30]!r} is not a number")
    return math.nan if value is None else float(value)


def are_joints(value: Any) -> bool:
    if isinstance(value, dict):
        points = (point_getter(joint) is not None for joint in _by_joint(value).values())
        return sum(points) >= MIN_JOINTS
    if not isinstance(value, list) or len(value) < MIN_JOINTS:
        return False
    is_flat = len(value) >= MIN_FLAT_VALUES and len(value) % 3 == 0 and all(map(_is_number, value))
    return is_flat or any(map(point_getter, value[:MAX_JOINTS]))


def _by_joint(members: dict[str, Any]) -> dict[str, Any]:
    """Members such as `Head_X`, as a table's row has them, become `{"head": [x, y, z]}`."""
    if not (triples := _coordinate_keys(tuple(members))):
        return members
    return {joint: [members[key] for key in keys] for joint, keys in triples.items()}


@lru_cache(maxsize=16)
def _coordinate_keys(keys: tuple[str, ...]) -> dict[str, list[str]]:
    found = {title[1:]: key for key in keys[: 8 * MAX_JOINTS] if (title := coordinate_title(key))}
    whole = [joint for joint, axis in found if not axis and (joint, 1) in found and (joint, 2) in found]
    return {joint: [found[joint, axis] for axis in range(3)] for joint in whole} if len(whole) >= MIN_JOINTS else {}


@lru_cache(maxsize=64)
def _first_key(keys: tuple[str, ...], wanted: tuple[str, ...]) -> str | None:
    lowered = {key.lower().replace("tracking_", "tracking"): key for key in keys}
    return next((lowered[key] for key in wanted if key in lowered), None)


@lru_cache(maxsize=64)
def _state(value: Any) -> int | None:
    return state_code(str(value))


class JointReader:
    """Puts each body's joints in one order. `words` are their names or numbers so far, if the file has any."""

    def __init__(self) -> None:
        self.words: list[str] = []
        # Most joints are shaped like those before them. This one fits none, so that the first body is looked at.
        self._getter: Getter = itemgetter(())

    def read(self, joints: list[Any] | dict[str, Any]) -> tuple[list[Any], list[int] | None]:
        """The x, y, z of each joint in turn, and their tracking states. Bad ones raise a built-in error."""
        if isinstance(joints, list) and len(joints) >= MIN_FLAT_VALUES and all(map(_is_number, joints)):
            return joints, None
        listed = self._in_order(joints)
        try:
            values = list(chain.from_iterable(map(self._getter, listed)))
        except LookupError, TypeError, AttributeError:
            values = list(chain.from_iterable(map(_point, listed)))
            self._getter = next(filter(None, map(point_getter, listed)), self._getter)
        if len(values) != 3 * len(listed):
            raise ValueError("a joint has no x, y and z")
        return values, _states(listed)

    def _in_order(self, joints: list[Any] | dict[str, Any]) -> list[Any]:
        if isinstance(joints, dict):
            keyed = _by_joint(joints)
        elif not (keyed := _by_own_names(joints)):
            return joints
        if list(keyed) == self.words:
            return list(keyed.values())
        known = set(self.words)
        new = [word for word in keyed if word not in known]
        self.words += [word for word in new if point_getter(keyed[word]) or (not keyed[word] and joint_name(word))]
        check_count(len(self.words), MAX_JOINTS, "different joints")
        return list(map(keyed.get, self.words))


def _by_own_names(joints: list[Any]) -> dict[str, Any]:
    """Listed joints by the name or number that each has. Empty if they have none."""
    first = next(filter(None, joints), None)
    key = _first_key(tuple(first), _NAME_KEYS) if isinstance(first, dict) else 0 if _begins_with_name(first) else None
    if key is None:
        return {}
    keyed = {str(joint[key]): joint for joint in joints if joint}
    if 1 < len(keyed) < sum(map(bool, joints)):
        raise InputError("a body has two joints with the same name")
    return keyed if len(keyed) > 1 or len(joints) == 1 else {}


def _point(joint: Any) -> Sequence[Any]:
    """A joint that is empty, or has no numbers but a state or a name, is lost."""
    if getter := point_getter(joint):
        return getter(joint)
    if not joint or (isinstance(joint, dict) and not _point_keys(tuple(joint))[0] and not _has_position(joint)):
        return LOST
    raise ValueError(f"{str(joint)[:60]} is no x, y and z")


def _has_position(joint: dict[str, Any]) -> bool:
    return any(joint[key] for key in _point_keys(tuple(joint))[1] if not isinstance(joint[key], str))


def _states(joints: list[Any]) -> list[int] | None:
    first = next(filter(None, joints), None)
    if not isinstance(first, dict) or not (key := _first_key(tuple(first), _STATE_KEYS)):
        return None
    codes = [_state(joint.get(key, 0)) if joint else 0 for joint in joints]
    return None if None in codes else codes  # type: ignore[return-value]
