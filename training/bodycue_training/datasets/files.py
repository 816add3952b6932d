"""Finding a data set's files in a download, however its folders are named."""

import re
from collections.abc import Iterator
from pathlib import Path


def find_files(folder: Path, pattern: str) -> Iterator[tuple[Path, re.Match[str]]]:
    """The files below `folder` whose whole name matches, in order."""
    for path in sorted(folder.rglob("*")):
        if (match := re.fullmatch(pattern, path.name, re.IGNORECASE)) and path.is_file():
            yield path, match
