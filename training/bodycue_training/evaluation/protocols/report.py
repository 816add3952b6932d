"""Writing results as JSON, Markdown and confusion matrices."""

import re
from collections.abc import Sequence
from pathlib import Path

import msgspec

from bodycue.files import atomic_write
from bodycue_training.datasets import CLASSES
from bodycue_training.evaluation.confusion import plot_confusion
from bodycue_training.evaluation.protocols.catalogue import PROTOCOLS
from bodycue_training.evaluation.protocols.results import Results, RowResult
from bodycue_training.evaluation.protocols.splits import Fold, have_people

_PAPERS = {"pku-mmd": "Vernikos et al.", "ntu-rgbd": "Vernikos et al."}


def notes_on(source: str, folds: Sequence[Fold], left_out: Sequence[str]) -> list[str]:
    """What a reader must know before the figures."""
    notes = []
    clips = [clip for fold in folds for clip in (*fold.train, *fold.test)]
    if not have_people(clips):
        notes.append("These figures are not for new people: the data do not say who performs each clip.")
    elif not all(fold.new_people for fold in folds):
        which = "Rows marked * are" if any(fold.new_people for fold in folds) else "These figures are"
        notes.append(f"{which} not for new people: the same people are on both sides of the split.")
    found = len({clip.label for clip in clips})
    if source == "pku-mmd" and found < len(CLASSES[source]):
        notes.append(f"This part has {found} of PKU-MMD's 51 classes: it cannot be compared with published figures.")
    if source == "utkinect":
        notes.append("UTKinect is split by person, which is harder than leaving out one sequence.")
    if leaked := sum(fold.leaked for fold in folds):
        notes.append(f"{leaked} test clips are left out, because they are exact copies of training clips.")
    if left_out:
        notes.append(f"Unusable clips are left out, {len(left_out)} in all, such as {left_out[0]}.")
    if untaught := {label for fold in folds for label in _untaught(fold)}:
        notes.append(f"Some folds have no training clip of {', '.join(sorted(untaught))}, and so get those wrong.")
    return notes


def _untaught(fold: Fold) -> set[str]:
    return {clip.label for clip in fold.test} - {clip.label for clip in fold.train}


def _cells(row: RowResult, paper: str) -> dict[str, str]:
    cells = {
        "Row": row.name + ("" if row.new_people else " *"),
        "Folds": str(len(row.folds)),
        "Test clips": str(sum(fold.test_clips for fold in row.folds)),
        "Accuracy": f"{row.accuracy:.1f}" + ("" if row.spread is None else f" (sd {row.spread:.1f})"),
        paper: "" if row.published is None else f"{row.published:g}",
        "Precision": f"{row.precision:.1f}",
        "Recall": f"{row.recall:.1f}",
    }
    for name, accuracy in row.variants.items():
        cells[name.capitalize() if name.startswith("turned") else f"{name.upper()} alone"] = f"{accuracy:.1f}"
    return cells


def markdown(results: Results) -> str:
    rows = [_cells(row, _PAPERS.get(results.data, "Snoun et al.")) for row in results.rows]
    headings = [heading for heading in rows[0] if any(row[heading] for row in rows)]
    lines = [headings, ["---"] * len(headings), *([row[heading] for heading in headings] for row in rows)]
    start = f", pre-trained on {', '.join(results.pretrained_on)}" if results.pretrained_on else ""
    start += ", augmented" * results.augmented
    title = (
        f"`{results.kind}` on {results.data}, {results.protocol}: {PROTOCOLS[results.protocol].summary}. "
        f"Seed {results.seed}, effort {results.effort:g}{start}. In percent."
    )
    return "\n\n".join([*results.notes, title, "\n".join(f"| {' | '.join(line)} |" for line in lines)]) + "\n"


def _slug(*words: str) -> str:
    return re.sub(r"\W+", "-", " ".join(words).lower()).strip("-")


def write_report(results: Results, folder: Path) -> list[Path]:
    """The JSON file, the Markdown file, and one image for each row."""
    changes = "pretrained" * bool(results.pretrained_on), "augmented" * results.augmented
    stem = _slug(results.data, results.kind, *changes, results.protocol)
    texts = {"json": msgspec.json.format(msgspec.json.encode(results)), "md": markdown(results).encode()}
    written = []
    for suffix, text in texts.items():
        written.append(folder / f"{stem}.{suffix}")
        with atomic_write(written[-1]) as file:
            file.write(text)
    for row in results.rows:
        written.append(folder / f"{_slug(stem, row.name if len(results.rows) > 1 else '')}.png")
        plot_confusion(row.confusion, row.labels, written[-1])
    return written
