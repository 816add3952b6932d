"""The files that a user means by names, folders and wildcards."""

import glob
import re
from collections.abc import Iterable
from pathlib import Path

SUFFIXES = {".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".txt", ".dat", ".skeleton", ".npy", ".gz"}
# Refused with advice, so a folder of these is not passed over in silence.
UNREADABLE = {".xef", ".bvh", ".pkl", ".pickle", ".npz", ".mat"}
# What downloads keep beside their recordings.
_COMPANIONS = re.compile(r"\..*|__MACOSX|(readme|licen[sc]e).*|actionLabel\.txt|.*_screen\.txt", re.IGNORECASE)


def find_recordings(patterns: Iterable[str]) -> list[Path]:
    """Expand folders and wildcards, which the Windows shell does not, in order and without repeats.

    A pattern that matches nothing is kept as it is, so that reading it reports it and a batch goes on.
    """
    found: list[Path] = []
    for pattern in patterns:
        path = Path(pattern)
        matches = [path] if path.exists() else sorted(map(Path, glob.glob(pattern, recursive=True)))  # noqa: PTH207
        found += [file for match in matches for file in (_inside(match) if match.is_dir() else [match])] or [path]
    return list(dict.fromkeys(found))


def _inside(folder: Path) -> list[Path]:
    return sorted(
        path
        for path in folder.rglob("*")
        if path.suffix.lower() in SUFFIXES | UNREADABLE
        and not any(map(_COMPANIONS.fullmatch, path.relative_to(folder).parts))
        and path.is_file()
    )
