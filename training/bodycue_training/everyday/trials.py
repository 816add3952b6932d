"""The single measures of `everyday`. Each runs a model, as it is, through the product's own Recognizer."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from bodycue.labelling.verdicts import GRACE_S, covers
from bodycue.labels import NONE
from bodycue.recognition import Model, Recognizer, Taught
from bodycue.skeleton import Recording
from bodycue_training.datasets import Sample, cut_clips
from bodycue_training.datasets.labelled import IGNORED
from bodycue_training.datasets.turning import turn
from bodycue_training.evaluation.measures import announcements, as_stream, background_of
from bodycue_training.everyday.finders import jumping_jacks
from bodycue_training.stream.synthesis.marks import Kinematics
from bodycue_training.stream.synthesis.motions import read_bones


@dataclass(frozen=True)
class Share:
    """So many out of a total. It prints with its count."""

    count: int
    total: int

    @classmethod
    def of(cls, outcomes: Iterable[object]) -> Share:
        outcomes = list(outcomes)
        return cls(sum(map(bool, outcomes)), len(outcomes))

    @property
    def percent(self) -> float:
        return 100 * self.count / max(1, self.total)

    def __str__(self) -> str:
        return f"{self.percent:.1f}% of {self.total:,}"


def label_of(sample: Sample) -> str:
    """Of a sample that shows one kind of movement."""
    return sample.label or sample.spans[0].label


def plain_clips(samples: Iterable[Sample]) -> list[Sample]:
    """The cut clips that have just one right label."""
    clips = cut_clips(sample for sample in samples if sample.label != NONE or not (sample.tolerated | sample.unmarked))
    return [clip for clip in clips if clip.label != IGNORED]


def _moved(sample: Sample, degrees: float, tilt: float) -> Recording:
    recording = sample.load()
    return replace(recording, joints=turn(recording.joints, degrees, tilt))


def moved(samples: Iterable[Sample], degrees: float = 0, tilt: float = 0) -> list[Sample]:
    """As a sensor would see them that is carried round, or is tilted and finds no floor."""
    return [replace(sample, load=partial(_moved, sample, degrees, tilt)) for sample in samples]


def labels_heard(model: Model, sample: Sample) -> list[str]:
    return [event.label for event in announcements(Recognizer(model), as_stream(sample)[0])]


def wrong_labels(model: Model, sample: Sample) -> list[str]:
    """The events of a sample that are not its label, and that nothing excuses."""
    excused = {label_of(sample), *sample.tolerated, *sample.unmarked, *background_of(model)}
    return [label for label in labels_heard(model, sample) if label not in excused]


def found(model: Model, samples: Iterable[Sample]) -> Share:
    return Share.of(label_of(sample) in labels_heard(model, sample) for sample in samples)


def found_alone(model: Model, samples: Iterable[Sample]) -> Share:
    return Share.of(label_of(each) in labels_heard(model, each) and not wrong_labels(model, each) for each in samples)


def announced(model: Model, samples: Iterable[Sample]) -> Share:
    """Of movements that are none of the labels. In a set of repetitions, each event counts as one of them."""
    count = total = 0
    for sample in samples:
        repetitions = sample.notes.get("repetitions", 1)
        count += min(repetitions, len(wrong_labels(model, sample)))
        total += repetitions
    return Share(count, total)


def repetitions_counted(model: Model, sets: Iterable[Sample]) -> Share:
    """The repetitions, less those by which each set's count is off either way."""
    count = total = 0
    for sample in sets:
        label = label_of(sample)
        done = _jumping_jacks_in(sample) if label == "jumping_jack" else len(sample.spans)
        count += max(0, done - abs(labels_heard(model, sample).count(label) - done))
        total += done
    return Share(count, total)


def _jumping_jacks_in(sample: Sample) -> int:
    """Kinder-Gator does not say how many there are, so they are counted by the height of the hands."""
    (clip,) = cut_clips([sample])
    recording = clip.load()
    return len(jumping_jacks(Kinematics(read_bones(recording, recording.bodies()[0]))))


@dataclass
class Bystanders:
    """Events outside all labelled spans, background labels aside, and which labelled actions were found."""

    false: Counter[str] = field(default_factory=Counter)
    person_minutes: float = 0.0
    found: dict[str, list[bool]] = field(default_factory=dict)

    @property
    def false_a_minute(self) -> float:
        return self.false.total() / self.person_minutes


def watch(
    model: Model, samples: Iterable[Sample], names: Mapping[str, str], taught: Taught | None = None
) -> Bystanders:
    """`names` gives our label for those of the set's classes that have one."""
    seen, background = Bystanders(), background_of(model)
    for sample in samples:
        recording = sample.load()
        heard = announcements(Recognizer(model, taught), recording)
        times = recording.times[recording.frame_index]
        idle = np.ones(len(times), bool)
        for span in sample.spans:
            idle &= (times < span.start) | (times > span.end + GRACE_S)
            if label := names.get(span.label):
                hit = any(event.label == label and covers(span, event) for event in heard)
                seen.found.setdefault(label, []).append(hit)
        seen.person_minutes += idle.sum() * float(np.median(np.diff(recording.times))) / 60
        outside = (event for event in heard if not any(covers(span, event) for span in sample.spans))
        seen.false.update(event.label for event in outside if event.label not in background)
    return seen
