"""Following people by where they are as well as by id, since trackers change ids and swap them."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from typing import NamedTuple

import numpy as np

from bodycue.arrays import Floats
from bodycue.skeleton.frame import MAX_PEOPLE, Frame
from bodycue.skeleton.joints import Joint
from bodycue.skeleton.recording import Recording

# A body whose shoulder has moved this far since it was last seen may be someone else.
_JUMP_M = 0.2
# A body can be a known person if its joints are typically this near theirs, and more for the time they were unseen.
_NEAR_M, _DRIFT_M_PER_S, _MOST_NEAR_M = 0.3, 0.6, 0.6
# The tracker's id is believed unless another person is this many times nearer.
_TRUST = 2.0
_SHOULDER = int(Joint.ShoulderLeft)


class _Sighting(NamedTuple):
    body: str
    time: float
    joints: Floats


class Identities:
    """Gives each person in view a number that stays with them. It follows `MAX_PEOPLE` at most."""

    def __init__(self) -> None:
        self._unused = count()
        # Where each person was before the last frame. That frame is kept whole, since the next is usually just like it.
        self._sightings: dict[int, _Sighting] = {}
        self._time = -math.inf
        self._frame = Frame.empty(0)
        self._numbers: list[int | None] = []
        self._shoulders: list[list[float]] = []

    def assign(self, time: float, frame: Frame, forget_s: float) -> Sequence[int | None]:
        """The number of each of a frame's bodies, or None if there is no room. Those unseen for `forget_s` are gone."""
        unchanged = frame.ids == self._frame.ids and time - self._time <= forget_s and None not in self._numbers
        if not unchanged or len(self._sightings) > 1:
            shoulders = frame.joints[:, _SHOULDER].tolist()
            if not (unchanged and math.hypot(*map(math.dist, shoulders, self._shoulders, strict=True)) < _JUMP_M):
                self._remember_last_frame(time - forget_s)
                self._numbers = self._match(time, frame, shoulders)
            self._shoulders = shoulders
        self._time, self._frame = time, frame
        return self._numbers

    def _remember_last_frame(self, forget_before: float) -> None:
        for number, body, joints in zip(self._numbers, self._frame.ids, self._frame.joints, strict=True):
            if number is not None:
                self._sightings[number] = _Sighting(body, self._time, joints)
        self._sightings = {number: seen for number, seen in self._sightings.items() if seen.time >= forget_before}

    def _match(self, time: float, frame: Frame, shoulders: list[list[float]]) -> list[int | None]:
        """First by id for those who have not jumped, then by place, then by id alone. The rest are new."""
        by_id = {self._sightings[number].body: number for number in sorted(self._sightings, key=self._last_seen)}
        free = dict(self._sightings)
        numbers: list[int | None] = [None] * len(frame.ids)
        for index, body in enumerate(frame.ids):
            own = by_id.get(body)
            if own in free and math.dist(shoulders[index], free[own].joints[_SHOULDER].tolist()) < _JUMP_M:
                numbers[index] = own
                del free[own]
        unsure = [index for index, number in enumerate(numbers) if number is None]
        for _, index, number in sorted(_near_pairs(time, frame, unsure, free)):
            if numbers[index] is None and number in free:
                numbers[index] = number
                del free[number]
        for index in unsure:
            body = frame.ids[index]
            if numbers[index] is None and by_id.get(body) in free:
                numbers[index] = by_id[body]
                del free[by_id[body]]
            elif numbers[index] is None and len(self._sightings) < MAX_PEOPLE:
                numbers[index] = new = next(self._unused)
                self._sightings[new] = _Sighting(body, time, frame.joints[index])
        return numbers

    def _last_seen(self, number: int) -> float:
        return self._sightings[number].time


def _near_pairs(
    time: float, frame: Frame, indices: list[int], sightings: dict[int, _Sighting]
) -> list[tuple[float, int, int]]:
    """The (distance, body's index, person's number) of each body and person who could be the same."""
    pairs = []
    bodies = frame.joints[indices]
    for number, seen in sightings.items() if indices else ():
        distances = np.linalg.norm(bodies - seen.joints, axis=-1)
        counts = (~np.isnan(distances)).sum(1)
        # Sorting puts the lost joints last, so this is the median of the others.
        typical = np.sort(distances)[np.arange(len(indices)), counts // 2].tolist()
        reach = min(_NEAR_M + _DRIFT_M_PER_S * (time - seen.time), _MOST_NEAR_M)
        for index, distance in zip(indices, typical, strict=True):
            own = frame.ids[index] == seen.body
            if distance < reach * (_TRUST if own else 1):
                pairs.append((distance / (_TRUST if own else 1), index, number))
    return pairs


def follow_people(recording: Recording) -> Recording:
    """The same rows of a short recording, with each person under the first id that they had."""
    if len(recording.bodies()) < 2:
        return recording
    identities = Identities()
    places: dict[int | str, int] = {}
    names: dict[str, None] = {}
    body_index = []
    for frame in recording:
        for body, number in zip(frame.ids, identities.assign(frame.time, frame, math.inf), strict=True):
            person = body if number is None else number
            if person not in places:
                places[person] = len(places)
                names[f"{body}#{len(places)}" if body in names else body] = None
            body_index.append(places[person])
    return replace(recording, body_index=np.array(body_index, np.intp), ids=tuple(names))
