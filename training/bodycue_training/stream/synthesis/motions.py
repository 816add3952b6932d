"""Labelled motion, made ready to be cut, varied and joined."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from bodycue.arrays import Floats, Mask, Times
from bodycue.features import FeatureSet, track_rows
from bodycue.features.vertical import levelled, recording_up
from bodycue.labels import NONE
from bodycue.skeleton import JOINT_COUNT, Recording, bodies_by_movement
from bodycue_training.datasets import Sample, Span
from bodycue_training.datasets.labelled import IGNORED
from bodycue_training.datasets.performers import performers
from bodycue_training.stream.synthesis import body, partners
from bodycue_training.stream.synthesis.marks import FPS, Kinematics, Mark, Rule

#: The `label` of a whole recording of several actions.
CONTINUOUS = -1
LEAST_FRAMES = 6


@dataclass(frozen=True, eq=False)
class LabelledMotion:
    """One person's `bones` (frames, 13, 3), and which labels are `allowed` (frames, labels) in each frame.

    A cut clip has its `label` (a place in the labels) and `marks`. `unmarked` holds the places of labels that are
    known to occur in it, but not when. `lead_s` is how long the movement has gone on at the first mark. A model
    that sees two people also gets the bones of the nearest `partner`, as `partners.relative` gives them.
    """

    source: str
    bones: Floats
    allowed: Mask
    label: int = CONTINUOUS
    marks: tuple[Mark, ...] = ()
    lead_s: float = 0.0
    unmarked: tuple[int, ...] = ()
    partner: Floats | None = None

    @cached_property
    def mirrored_bones(self) -> Floats:
        return body.mirrored(self.bones)

    def excerpt(self, first: int, stop: int) -> LabelledMotion:
        first = max(0, first)
        marks = tuple(mark.shifted(-first) for mark in self.marks)
        partner = None if self.partner is None else self.partner[first:stop]
        return replace(
            self, bones=self.bones[first:stop], allowed=self.allowed[first:stop], marks=marks, partner=partner
        )


def read_bones(recording: Recording, who: str) -> Floats:
    """One body's motion at `FPS`, levelled as it would be live, in the standard build."""
    return read_pair(recording, who, False)[0]


def read_pair(recording: Recording, who: str, paired: bool) -> tuple[Floats, Floats | None]:
    """`read_bones`, and if `paired`, those of whoever is nearest, as `partners.relative` gives them."""
    people = 1 + paired
    features = FeatureSet("points", FPS, 1, 39 * people, (), _points, paired=paired)
    points = track_rows(features, recording, who).reshape(-1, people, 13, 3)
    if not len(points):
        return points[:, 0], None
    bones = body.bones_of(body.standardised(levelled(points, recording_up(recording))))
    return bones[:, 0], partners.relative(bones[:, 0], bones[:, 1]) if paired else None


def _points(samples: Floats, up: Floats) -> Floats:
    joints = samples[:, 1:].reshape(*up.shape[:2], -1, JOINT_COUNT, 3)
    return body.points_of_joints(joints).reshape(*up.shape[:2], -1)


class MotionLabeller:
    """Turns samples into labelled motions. The labels are "none", then those of `rules`."""

    def __init__(self, rules: Mapping[str, Rule]) -> None:
        self.labels = [NONE, *rules]
        self.rules = rules
        self._together = {label for label, rule in rules.items() if rule.together}
        self._speeds = np.array([np.inf, *(rule.allowed_from_speed for rule in rules.values())])

    def label_all(self, samples: Iterable[Sample]) -> Iterator[LabelledMotion]:
        for sample in samples:
            if sample.label is None:
                yield from self._continuous(sample, sample.load())
            elif sample.label != IGNORED:
                yield from self._cut_clip(sample, sample.label, sample.load())

    def clip(
        self,
        source: str,
        bones: Floats,
        label: str,
        marks: Sequence[Mark] | None = None,
        tolerated: Collection[str] = (),
    ) -> LabelledMotion:
        """One performance, with the given `marks` or else those that its label's rule finds."""
        if label == NONE:
            return LabelledMotion(source, bones, self._idle(bones, tolerated), 0)
        rule, place = self.rules[label], self.labels.index(label)
        if marks is None and rule.returns and body.posture_gap(bones[0], bones[-1]) > 0.1:
            bones = np.concatenate([bones, bones[::-1]])
        kinematics = Kinematics(bones)
        if marks is None:
            # A clip may be cut before its mark; its last moments then stand in.
            marks = [mark._replace(first=min(mark.first, len(bones) - 5)) for mark in rule.find(kinematics)]
        allowed = self._idle(bones, tolerated)
        self._paint(allowed, label, marks, rule.least_s)
        lead_s = max(0, marks[0].first - kinematics.at(0.03)) / FPS if marks else 0.0
        return LabelledMotion(source, bones, allowed, place, tuple(marks), lead_s)

    def _paint(self, allowed: Mask, label: str, marks: Sequence[Mark], least_s: float = 0) -> None:
        place = self.labels.index(label)
        paint(allowed, place, marks, least_s)
        if label != NONE and self.rules[label].counted:
            _part_repetitions(allowed, place, marks)

    def _idle(self, bones: Floats, tolerated: Collection[str]) -> Mask:
        allowed: Mask = Kinematics(bones).pace[:, None] > self._speeds
        allowed[:, self._places([NONE, *tolerated])] = True
        return allowed

    def _places(self, labels: Collection[str]) -> list[int]:
        return [place for place, label in enumerate(self.labels) if label in labels]

    def _cut_clip(self, sample: Sample, label: str, recording: Recording) -> Iterator[LabelledMotion]:
        for who in self._performers(recording, label):
            bones, partner = read_pair(recording, who, bool(self._together))
            if len(bones) >= LEAST_FRAMES:
                clip = self.clip(sample.source, bones, label, tolerated=sample.tolerated | sample.unmarked)
                _free_gaps(clip.allowed, recording.track(who)[0])
                yield replace(clip, unmarked=tuple(self._places(sample.unmarked)), partner=partner)

    def _continuous(self, sample: Sample, recording: Recording) -> Iterator[LabelledMotion]:
        """Each performer's whole track, and clips of each of their spans."""
        for who, spans in self._spans_by_performer(sample, recording).items():
            bones, partner = read_pair(recording, who, bool(self._together))
            if len(bones) < LEAST_FRAMES:
                continue
            times = recording.track(who)[0]
            whole = LabelledMotion(sample.source, bones, self._idle(bones, sample.tolerated), partner=partner)
            clips = []
            for span in spans:
                first, stop = (max(0, round((time - times[0]) * FPS)) for time in (span.start, span.end))
                if span.label == IGNORED:
                    whole.allowed[first : stop + FPS // 2] = True
                elif len(bones[first:stop]) >= LEAST_FRAMES:
                    clip = self.clip(sample.source, bones[first:stop], span.label, tolerated=sample.tolerated)
                    clip = replace(clip, partner=whole.excerpt(first, stop).partner)
                    marks = tuple(mark.shifted(first) for mark in clip.marks)
                    self._paint(whole.allowed, span.label, marks)
                    clips.append((first, clip, replace(whole, label=clip.label, marks=marks, lead_s=clip.lead_s)))
            _free_gaps(whole.allowed, times)
            yield whole
            for first, clip, in_whole in clips:
                yield clip
                # Once more with what led up to it and followed, as a live stream shows it.
                yield in_whole.excerpt(first - FPS, first + len(clip.bones) + FPS // 2)

    def _performers(self, recording: Recording, label: str) -> list[str]:
        return performers(recording) if label in self._together else bodies_by_movement(recording)[:1]

    def _spans_by_performer(self, sample: Sample, recording: Recording) -> dict[str, list[Span]]:
        spans: dict[str, list[Span]] = {}
        for span in sample.spans:
            for who in (
                [span.body] if span.body else self._performers(recording.between(span.start, span.end), span.label)
            ):
                spans.setdefault(who, []).append(span)
        return spans


def _free_gaps(allowed: Mask, times: Times) -> None:
    """What is bridged across a gap in the track was never performed, so any label will do."""
    for gap in np.flatnonzero(np.diff(times) > 0.5):
        allowed[round((times[gap] - times[0]) * FPS) : round((times[gap + 1] + 0.5 - times[0]) * FPS)] = True


def _part_repetitions(allowed: Mask, label: int, marks: Sequence[Mark]) -> None:
    """Even a label that is tolerated throughout must fall between close repetitions, or they count as one."""
    for before, after in pairwise(marks):
        if after.onset - before.release < FPS:
            allowed[max(0, before.release) : max(0, after.onset), label] = False


def paint(allowed: Mask, label: int, marks: Sequence[Mark], least_s: float = 0) -> None:
    """Allow the label around each mark, and require it within those that last `least_s`."""
    frames = np.maximum(0, np.array(marks, np.intp).reshape(-1, 4)).tolist()
    for onset, _, _, release in frames:
        allowed[onset:release, label] = True
    for _, first, last, _ in frames:
        if last - first >= least_s * FPS:
            allowed[first:last] = np.arange(allowed.shape[1]) == label
