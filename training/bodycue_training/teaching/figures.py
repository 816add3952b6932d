"""All the figures of teaching: `python -m bodycue_training.teaching.figures DATA_FOLDER`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import typer

from bodycue.recognition import Taught, load_model
from bodycue.sources.synthetic import perform
from bodycue_training.datasets import Sample, load_dataset
from bodycue_training.everyday.corpus import load_corpus
from bodycue_training.everyday.people import measuring_half, with_role
from bodycue_training.teaching import exercises
from bodycue_training.teaching.corrections import Corrections, correct_built_in
from bodycue_training.teaching.exercises import Exercise, Outcomes, kind
from bodycue_training.teaching.progress_errors import ProgressErrors
from bodycue_training.teaching.shortfalls import Shortfalls, can_be_gauged
from bodycue_training.teaching.trials import (
    EXAMPLES,
    MINE,
    Counting,
    Listener,
    from_zero,
    gesture_lessons,
    measure_gestures,
)

type Row = tuple[str, str]
# No gesture of MSRC-12 is any of these built-in labels.
_NOT_IN_MSRC = ("wave", "clap", "cheer", "drink", "phone_call", "check_watch", "cross_arms", "draw_circle", "pick_up")


def renamed(sample: Sample) -> Sample:
    """Some gestures have the name of a built-in label, and `push_right` is done with either hand."""
    spans = (replace(span, label="my_" + span.label.replace("_right", "_right_hand")) for span in sample.spans)
    return replace(sample, spans=tuple(spans))


def gesture_rows(listener: Listener, data: Path) -> Iterator[Row]:
    gestures = [from_zero(renamed(each)) for each in measuring_half(load_dataset("msrc-12", data / "msrc-12"))]
    idle = [from_zero(each) for each in measuring_half(load_dataset("pku-mmd", data / "pku-mmd"))]
    lessons = gesture_lessons(listener, gestures)
    found, people = measure_gestures(listener, lessons, gestures, idle), list(lessons)
    labels = lessons[people[0]].labels
    for who, tally in ("the teacher", found.teacher), ("others", found.others):
        own = f"{tally.f1(labels):.3f}, precision {tally.precision(labels):.3f}, recall {tally.recall(labels):.3f}"
        yield (
            f"MSRC-12, event F1 for {who}",
            f"{tally.f1():.3f}; taught labels alone {own}; {tally.counts()[2]:,} actions",
        )
        yield f"Median delay for {who}", f"{tally.delay():.2f} s"
    rate = found.false.total() / found.person_minutes
    yield (
        "False taught events a person-minute, PKU-MMD's idle time",
        f"{rate:.2f} in {found.person_minutes:.0f} minutes",
    )
    yield "Attempts a person-minute there", f"{found.attempts / found.person_minutes:.2f}"
    errors = ProgressErrors()
    for sample in gestures:
        errors.add(listener, lessons[people[people.index(sample.subject) - 1]], sample, sample.spans[0].label)
    yield "Error of progress, MSRC-12 taught by someone else", str(errors)
    clips = with_role(load_corpus(data, ("kard", "florence3d", "utd-mhad", "msr-daily-activity3d", "nw-ucla")), "test")
    true = {label: [from_zero(clip) for clip in clips if clip.label == label][:30] for label in _NOT_IN_MSRC}
    yield from _correction_rows("built-in", correct_built_in(listener, gestures, true))


def exercise_rows(listener: Listener, data: Path) -> Iterator[Row]:
    corrections = Corrections()
    for source in "ui-prmd", "irds", "kinder-gator":
        has_sets = source != "kinder-gator"
        samples = exercises.load_sets(data, source) if has_sets else exercises.load_clips(data)
        teach = exercises.exercises_from_sets if has_sets else exercises.exercises_from_clips
        taught, pupils = list(teach(listener, samples, "test")), with_role(samples, "test")
        yield from _outcome_rows(source, exercises.measure_exercises(listener, taught, pupils))
        for exercise in {each.kind: each for each in taught}.values():
            own = [each for each in pupils if kind(each) == exercise.kind and each.subject != exercise.lesson.subject]
            rest = [each for each in pupils if kind(each) != exercise.kind]
            corrections.add(listener, exercise.taught, MINE, rest, own)
        if has_sets:
            yield from _shortfall_rows(listener, data, source, taught, pupils)
        if source == "ui-prmd":
            yield _squat_row(listener, pupils)
        if source == "kinder-gator":
            yield _salute_row(listener, samples)
    yield from _correction_rows("taught", corrections)


def _outcome_rows(source: str, found: Outcomes) -> Iterator[Row]:
    yield f"{source}, other people: repetitions counted; sets exact", f"{found.others.counted}; {found.others.exact}"
    if found.others_moved.sets:
        moved = f"{found.teacher_moved.counted}; {found.others_moved.counted}"
        yield f"{source}, in the other posture: the teacher; others", moved
    if found.confusions:
        worst = sorted(found.confusions.items(), key=lambda item: -item[1].set_off.percent)[:3]
        named = ", ".join(f"{taught} by {done} {counting.set_off}" for (taught, done), counting in worst)
        yield f"{source}, set off by other kinds; the worst pairs", f"{found.other_kinds().set_off}; {named}"
        each = (f"{name} {found.other_kinds(name).set_off}" for name in dict.fromkeys(a for a, _ in found.confusions))
        yield f"{source}, each taught kind, set off by other kinds", ", ".join(each)


def _shortfall_rows(
    listener: Listener, data: Path, source: str, taught: Sequence[Exercise], pupils: Sequence[Sample]
) -> Iterator[Row]:
    """Few repetitions fall short, so everyone's are taken. The exercises themselves are held back."""
    taught = [each for each in taught if can_be_gauged(each.kind)]
    kinds = {each.kind for each in taught}
    sets = [each for each in load_dataset(source, data / source) if kind(each) in kinds]
    faulty, found = [from_zero(each) for each in sets if not exercises.is_correct(each)], Shortfalls()
    for exercise in taught:
        found.add(listener, exercise, [*faulty, *pupils])
    yield f"{source}, repetitions that fell short, each tried with several teachers", str(len(found.short))
    for size in "short", "whole", "other":
        shares = f"{found.share(size, 'attempt')}; {found.share(size, 'counted')}"
        yield f"{source}, {size} repetitions: attempts; counted", shares


def _squat_row(listener: Listener, pupils: Sequence[Sample]) -> Row:
    errors = ProgressErrors()
    for sample in pupils:
        if kind(sample) == "ui-prmd/deep_squat":
            errors.add(listener, Taught(), sample, "squat")
    return "Error of progress, UI-PRMD's squats built in", str(errors)


def _salute_row(listener: Listener, clips: Sequence[Sample]) -> Row:
    taught = listener.teach((MINE, perform(["salute"], seed=seed)) for seed in range(EXAMPLES))
    waves, others = Counting(), Counting()
    for clip in clips:
        (waves if "wave" in kind(clip) else others).add(listener, taught, clip)
    return (
        "The synthetic salute, set off by kinder-gator's waves; by its other clips",
        f"{waves.set_off}; {others.set_off}",
    )


def _correction_rows(name: str, found: Corrections) -> Iterator[Row]:
    what = f"One counter-example, for each of {found.mistakes} mistakes of {name} labels"
    yield f"{what}: others' false events before; after", "; ".join(str(each.set_off) for each in found.false)
    yield f"{what}: true ones before; after", "; ".join(str(each.set_off) for each in found.true)


def main(data: Path, model: str = "everyday") -> None:
    """Measure on the data sets in the sub-folders of DATA."""
    listener = Listener(load_model(model))
    for rows in gesture_rows, exercise_rows:
        for measure, value in rows(listener, data):
            typer.echo(f"| {measure} | {value} |")


if __name__ == "__main__":
    typer.run(main)
