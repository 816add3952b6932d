"""New gestures for the distance to learn from, each of which any number of people can perform.

Most are real kinds of movement, changed in the same way for all their performers, so that they differ from person to
person as real ones do. A family is a few gestures that are easily confused.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.random import Generator

from bodycue.arrays import Floats
from bodycue_training.stream.synthesis import body, variations
from bodycue_training.stream.synthesis.calm_bodies import CalmBodies
from bodycue_training.stream.synthesis.marks import FPS
from bodycue_training.stream.synthesis.pieces import interpolate, log_uniform, passage, placed
from bodycue_training.stream.synthesis.programmed.hand_path import HandPath
from bodycue_training.teaching.performances import Performance

FAMILY = 3
_LEFT_ARM = [body.UPPER_ARMS[0], body.FOREARMS[0]]
_ENDS = body.HANDS + body.ANKLES
# In metres: two gestures whose hands and feet never lie further apart than this may be taken for one.
_DIFFERENT = 0.3


@dataclass(frozen=True)
class Played:
    """`bones` at `FPS`, in which the gesture lasts from frame `first` to `last`."""

    bones: Floats
    first: int
    last: int


@dataclass(frozen=True, eq=False)
class Gesture:
    """Gestures with one `root` may be much the same. `doubt` is the share of performers who do something else."""

    perform: Callable[[Generator], Played]
    root: str
    label: str = ""
    doubt: float = 0.02


type Change = Callable[[Generator, Played], Played]


def limb_places(bones: Floats) -> Floats:
    """The hands and feet (frames, 4, 3) from the pelvis, for someone who faces the sensor."""
    return body.turned(body.points_of(bones)[:, _ENDS] - bones[:, [body.ROOT]], -body.heading(bones))


def right_handed(bones: Floats) -> Floats:
    """The mirror image, if the left side moves more."""
    left, right = limb_places(bones).var(0).sum(-1).reshape(2, 2).sum(0)
    return body.mirrored(bones) if left > right else bones


def differ(one: Gesture, other: Gesture, seed: int) -> bool:
    """Whether two gestures of one root clearly differ when the same person performs them."""
    paths = [_path(gesture.perform(np.random.default_rng(seed))) for gesture in (one, other)]
    mirror = paths[1][:, [1, 0, 3, 2]] * np.array([-1, 1, 1], np.float32)
    return all(np.quantile(body.length(paths[0] - path).max(1), 0.8) > _DIFFERENT for path in (paths[1], mirror))


def _path(played: Played) -> Floats:
    places = limb_places(played.bones[played.first : played.last + 1 : 3])
    covered = np.cumsum(body.length(np.diff(places, axis=0, prepend=places[:1])).max((1, 2)))
    return interpolate(places, np.interp(np.linspace(0, covered[-1], 16), covered, np.arange(len(covered))))


def real_family(rng: Generator, kinds: Sequence[Sequence[Performance]]) -> list[Gesture]:
    """From the `kinds` of one set: different ones as they are, or changed versions of one."""
    chosen = [kinds[place] for place in rng.choice(len(kinds), FAMILY, replace=len(kinds) < FAMILY).tolist()]
    if rng.random() < 0.6:
        change = _any_change(rng, chosen[0]) if rng.random() < 0.4 else None
        return [_real(kind, change) for kind in chosen]
    return [_real(chosen[0], None), *(_real(chosen[0], _any_change(rng, kind)) for kind in chosen[1:])]


def _real(kind: Sequence[Performance], change: Change | None) -> Gesture:
    def perform(rng: Generator) -> Played:
        played = _one_of(kind, rng)
        return change(rng, played) if change else played

    # Kinder-Gator's people were told only a name, and patients do what they can.
    doubt = {"kinder-gator": 0.15, "nw-ucla": 0.15, "msr-daily-activity3d": 0.1}.get(kind[0].source, 0.02)
    return Gesture(perform, kind[0].kind, kind[0].label, doubt)


def _one_of(kind: Sequence[Performance], rng: Generator) -> Played:
    performance = kind[int(rng.integers(len(kind)))]
    return Played(right_handed(performance.bones).copy(), performance.first, performance.last)


def _any_change(rng: Generator, other_kind: Sequence[Performance]) -> Change:
    angle = rng.choice([-1, 1]) * rng.uniform(0.7, 1.4)
    changes: list[Change] = [_backwards, _both_arms, _both_arms, partial(turned, angle), partial(turned, -angle)]
    changes += [partial(_followed_by, other_kind), partial(_with_arms_of, other_kind)]
    return changes[rng.integers(len(changes))]


def _backwards(_: Generator, played: Played) -> Played:
    end = len(played.bones) - 1
    return Played(played.bones[::-1], end - played.last, end - played.first)


def _both_arms(_: Generator, played: Played) -> Played:
    variations.borrow(played.bones, body.mirrored(played.bones), _LEFT_ARM)
    return played


def turned(angle: float, _: Generator, played: Played) -> Played:
    """The limbs move further outwards or inwards: a raise to the front becomes one to the side."""
    bones = played.bones
    hands, feet = limb_places(bones).var(0).sum(-1).reshape(2, 2).max(1)
    limbs = body.ARMS if hands > feet else body.LEGS
    for side, sign in enumerate((1, -1)):
        bones[:, limbs[side::2]] = body.turned(bones[:, limbs[side::2]], sign * angle)
    return played


def _followed_by(kind: Sequence[Performance], rng: Generator, played: Played) -> Played:
    """The last part of the way back is left out, and another movement follows."""
    second, stop = _one_of(kind, rng), round(0.2 * played.first + 0.8 * played.last)
    begin, pose = round(0.8 * second.first + 0.2 * second.last), played.bones[stop]
    rest = placed(second.bones[begin:], pose, 0)
    if body.posture_gap(pose, rest[0]) > body.NEW_POSTURE:
        variations.borrow(rest, pose[None], body.LOWER_BODY + body.TRUNK)
    bones = np.concatenate([played.bones[: stop + 1], passage(rng, pose, rest[0]), rest])
    return Played(bones, played.first, len(bones) - len(second.bones) + second.last)


def _with_arms_of(kind: Sequence[Performance], rng: Generator, played: Played) -> Played:
    """The left arm makes another movement at the same time."""
    other = _one_of(kind, rng)
    frames = np.interp(np.arange(len(played.bones)), [played.first, played.last], [other.first, other.last])
    variations.borrow(played.bones, body.mirrored(interpolate(other.bones, frames)), _LEFT_ARM)
    return played


def captured_family(rng: Generator, takes: Sequence[Performance]) -> list[Gesture]:
    """Stretches of motion capture, for the breadth of what bodies do. Each has one performer, whom training varies."""
    family: list[Gesture] = []
    while len(family) < FAMILY:
        bones, length = takes[int(rng.integers(len(takes)))].bones, round(rng.uniform(1.5, 3.5) * FPS)
        bones = bones[(first := rng.integers(max(1, len(bones) - length))) : first + length]
        in_place = np.ptp(bones[:, body.ROOT, ::2], axis=0).max() < 0.7
        if in_place and len(bones) > FPS and np.ptp(limb_places(bones), axis=0).max() > 0.4:
            family.append(Gesture(partial(_replay, bones), "captured"))
    return family


def _replay(bones: Floats, rng: Generator) -> Played:
    return Played(bones.copy(), 0, len(bones) - 1)


def programmed_family(rng: Generator, bodies: CalmBodies) -> list[Gesture]:
    """A hand goes to a few places, and may wait or shake at each. The others differ in one of those stops."""
    count = int(rng.choice([1, 1, 2, 2, 3, 4]))
    stops, both = _any_stops(rng, count), bool(rng.random() < 0.45)
    family = [stops]
    for _ in range(FAMILY - 1):
        changed, place = stops.copy(), rng.integers(count)
        part = slice(0, 3) if rng.random() < 0.65 else slice(3, None)
        changed[place, part] = _any_stops(rng, 1)[0, part]
        family.append(changed if rng.random() < 0.7 else np.concatenate([stops, _any_stops(rng, 1)]))
    return [Gesture(partial(_visit, each, both, bodies), "programmed") for each in family]


def _any_stops(rng: Generator, count: int) -> Floats:
    """(count, 7): a place, the seconds spent there, and the direction and size of any shaking."""
    places = body.unit(rng.uniform([-0.6, -0.6, -0.1], [1, 1, 1], (count, 3)).astype(np.float32))
    places *= np.minimum(1, rng.uniform(0.35, 1.3, (count, 1))).astype(np.float32)
    shakes = rng.normal(0, 0.14, (count, 3)) * (rng.random((count, 1)) < 0.3)
    waits = np.where(shakes.any(1) | (rng.random(count) < 0.5 / count), rng.uniform(0.5, 1.3, count), 0)
    return np.column_stack([places, waits, shakes]).astype(np.float32)


def _visit(stops: Floats, both: bool, bodies: CalmBodies, rng: Generator) -> Played:
    path = HandPath(rng)
    first, offset = len(path), rng.normal(0, 0.05, 3)
    for stop in stops:
        path.reach(stop[:3] + offset + rng.normal(0, 0.04, 3))
        seconds = np.arange(round(stop[3] * log_uniform(rng, 0.5, 1.6) * FPS) + 1) / FPS
        path.follow(path.here + np.sin(seconds * rng.uniform(9, 15))[:, None] * stop[4:] * rng.uniform(0.7, 1.3))
    path.lower()
    return Played(path.perform(bodies, both), first, len(path) - FPS // 2)
