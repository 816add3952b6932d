"""Dividing clips into a training and a test side."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

import numpy as np
from sklearn.model_selection import GroupKFold

from bodycue.errors import InputError
from bodycue_training.datasets import CLASSES, pku_mmd_split
from bodycue_training.evaluation.protocols.clips import Clip

KARD_GROUPS = {
    "Gestures": (1, 2, 3, 5, 6, 7, 9, 10, 12, 13),
    "Actions": (4, 8, 11, 14, 15, 16, 17, 18),
    "Activity Set 1": (1, 3, 6, 9, 12, 14, 15, 18),
    "Activity Set 2": (2, 4, 7, 9, 10, 12, 13, 17),
    "Activity Set 3": (1, 5, 7, 8, 11, 15, 16, 17),
}
MSR_SUBSETS = {
    "AS1": (2, 3, 5, 6, 10, 13, 18, 20),
    "AS2": (1, 4, 7, 8, 9, 11, 12, 14),
    "AS3": (6, 14, 15, 16, 17, 18, 19, 20),
}
CROSS_VIEWS = ("LR M", "LM R", "RM L", "M L", "M R", "R L", "R M", "L R", "L M")
# Vernikos et al. do not say which of NTU's cameras they call what. This way "RM to L" is the official cross-view split.
NTU_VIEWS = {"1": "L", "2": "M", "3": "R"}
NTU_TRAINING_PEOPLE = frozenset(
    (1, 2, 4, 5, 8, 9, *range(13, 20), 25, 27, 28, 31, 34, 35, 38, 45, 46, 47, 49, 50, *range(52, 60), 70, 74, 78)
) | {*range(80, 87), 89, *range(91, 96), 97, 98, 100, 103}


@dataclass(frozen=True)
class Fold:
    """The folds of one `row` are averaged in the table. `leaked` test clips were dropped as copies of training ones."""

    row: str
    name: str
    train: tuple[Clip, ...]
    test: tuple[Clip, ...]
    new_people: bool
    leaked: int


#: From the clips, and the folder that they came from, to their folds.
type Split = Callable[[Sequence[Clip], Path], Iterable[Fold]]


def _fold(row: str, name: str, train: Iterable[Clip], test: Iterable[Clip], *, new_people: bool) -> Fold:
    train, test = tuple(train), tuple(test)
    seen = {clip.digest for clip in train}
    unseen = tuple(clip for clip in test if clip.digest not in seen)
    return Fold(row, name, train, unseen, new_people, len(test) - len(unseen))


def _divide(row: str, name: str, clips: Sequence[Clip], trains: Iterable[bool], *, new_people: bool) -> Fold:
    sides = list(zip(clips, trains, strict=True))
    train, test = ([clip for clip, side in sides if side == wanted] for wanted in (True, False))
    return _fold(row, name, train, test, new_people=new_people)


def have_people(clips: Sequence[Clip]) -> bool:
    return all(clip.sample.subject for clip in clips)


def new_person(clips: Sequence[Clip], folder: Path) -> Iterator[Fold]:
    """Each person in turn is the test side. Without subjects, five folds of whole recordings are the nearest thing."""
    if not have_people(clips):
        yield from five_fold(clips, folder)
        return
    people = dict.fromkeys(clip.sample.subject for clip in clips)
    if len(people) < 2:
        raise InputError("leaving a person out needs clips of at least two subjects")
    for person in sorted(people, key=lambda person: (len(person), person)):
        trains = (clip.sample.subject != person for clip in clips)
        yield _divide("New person", f"person {person}", clips, trains, new_people=True)


def five_fold(clips: Sequence[Clip], folder: Path) -> Iterator[Fold]:
    """Never divides a subject, nor a recording whose subject is unknown."""
    groups = [f"person {clip.sample.subject}" if clip.sample.subject else clip.recording_name for clip in clips]
    if len(set(groups)) < 2:
        raise InputError("a split needs at least two subjects, or two recordings if there are no subjects")
    # Unshuffled, groups of one size are dealt out in turn, which spreads each label's folder over the folds.
    for number, (train, test) in enumerate(GroupKFold(min(5, len(set(groups)))).split(groups, groups=groups), 1):
        train_clips, test_clips = ([clips[index] for index in side] for side in (train, test))
        yield _fold("Cross-validation", f"fold {number}", train_clips, test_clips, new_people=have_people(clips))


def odd_even(clips: Sequence[Clip], folder: Path) -> Iterator[Fold]:
    if not all(clip.sample.subject.isdecimal() for clip in clips):
        raise InputError("the protocol odd-even needs subjects that are numbers; use new-person")
    trains = (int(clip.sample.subject) % 2 == 1 for clip in clips)
    yield _divide("Odd people train", "even people", clips, trains, new_people=True)


def msr_subsets(clips: Sequence[Clip], folder: Path) -> Iterator[Fold]:
    """`new_person` within each of MSR Action3D's usual three subsets of eight classes."""
    for subset, numbers in MSR_SUBSETS.items():
        labels = {CLASSES["msr-action3d"][number] for number in numbers}
        for fold in new_person([clip for clip in clips if clip.label in labels], folder):
            yield replace(fold, row=subset)


def kard_experiments(clips: Sequence[Clip], folder: Path) -> Iterator[Fold]:
    """A trains on one of each person's three repetitions, B on two, and C on half; each in every rotation."""
    for group, numbers in KARD_GROUPS.items():
        labels = {CLASSES["kard"][number] for number in numbers}
        own = sorted((clip for clip in clips if clip.label in labels), key=_performance)
        for experiment, alone in (("A", True), ("B", False)):
            for trial in (1, 2, 3):
                trains = ((clip.sample.trial == trial) == alone for clip in own)
                yield _divide(f"{group} {experiment}", f"repetition {trial}", own, trains, new_people=False)
        # Dealing each person's shuffled repetitions out in turn gives the sides one and two of them alternately.
        rng = np.random.default_rng(0)
        performances = [list(each) for _, each in groupby(own, _performance)]
        dealt = [each[index] for each in performances for index in rng.permutation(len(each))]
        for half in (0, 1):
            trains = (index % 2 == half for index in range(len(dealt)))
            yield _divide(f"{group} C", f"half {half + 1}", dealt, trains, new_people=False)


def _performance(clip: Clip) -> tuple[str, str]:
    return clip.label, clip.sample.subject


def _seen_from(clips: Sequence[Clip], views: str) -> list[Clip]:
    return [clip for clip in clips if NTU_VIEWS.get(clip.sample.view, clip.sample.view) in tuple(views)]


def cross_view(clips: Sequence[Clip], folder: Path) -> Iterator[Fold]:
    """The cameras film the same performances, so the people are not new."""
    if clips[0].sample.source == "nw-ucla":
        trains = (clip.sample.view != "3" for clip in clips)
        yield _divide("Views 1 and 2 to 3", "view 3", clips, trains, new_people=False)
        return
    for train, test in map(str.split, CROSS_VIEWS):
        row = f"Cross-view {train} to {test}"
        yield _fold(row, test, _seen_from(clips, train), _seen_from(clips, test), new_people=False)


def _official_people(row: str, clips: Sequence[Clip], folder: Path) -> Fold:
    if clips and clips[0].sample.source == "pku-mmd":
        sides = pku_mmd_split(folder, "cross-subject")
        train, test = ([clip for clip in clips if clip.recording_name in names] for names in sides)
        return _fold(row, "test people", train, test, new_people=True)
    trains = (int(clip.sample.subject) in NTU_TRAINING_PEOPLE for clip in clips)
    return _divide(row, "test people", clips, trains, new_people=True)


def cross_subject(clips: Sequence[Clip], folder: Path) -> Iterator[Fold]:
    yield _official_people("Cross-subject", clips, folder)


def single_view(clips: Sequence[Clip], folder: Path) -> Iterator[Fold]:
    """The cross-subject split within each camera."""
    for view in "LRM":
        yield _official_people(f"Single view {view}", _seen_from(clips, view), folder)


def all_views(clips: Sequence[Clip], folder: Path) -> Iterator[Fold]:
    for split in (cross_view, cross_subject, single_view):
        yield from split(clips, folder)


def cross_setup(clips: Sequence[Clip], folder: Path) -> Iterator[Fold]:
    """NTU's names begin with S and the number of the setup. The even ones train."""
    trains = (int(clip.sample.name[1:4]) % 2 == 0 for clip in clips)
    yield _divide("Cross-setup", "odd setups", clips, trains, new_people=False)
