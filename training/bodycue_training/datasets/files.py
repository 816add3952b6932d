"""Finding and reading a data set's files in a download, however its folders are named."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from bodycue.errors import InputError
from bodycue.skeleton import Recording


def find_files(folder: Path, pattern: str) -> Iterator[tuple[Path, re.Match[str]]]:
    """The files below `folder` whose whole name matches, in order."""
    for path in sorted(folder.rglob("*")):
        if (match := re.fullmatch(pattern, path.name, re.IGNORECASE)) and path.is_file():
            yield path, match


def read_published(name: str, read: Callable[[], Recording]) -> Recording:
    """Files of a known set are read as they were published. Whatever fails in that means a damaged download."""
    try:
        return read()
    except Exception as error:
        raise InputError(f"{name} is not as it was published ({error}); unpack it again") from error
