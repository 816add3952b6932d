"""A table's lines as rows of equal width, with a value in each column."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from bodycue.formats.limits import MAX_COLUMNS, check_count
from bodycue.formats.table.cells import SHEET_ERROR, state_code
from bodycue.formats.table.dialect import Dialect

PROBE_LINES = 12
# Longer than a row of MAX_COLUMNS numbers.
MAX_PROBE_LENGTH = 32 * MAX_COLUMNS

_COMMENT = re.compile(rf"(?!{SHEET_ERROR}\s*[\s,;|])#")
_NUMBER_LIKE = re.compile(r"[^a-zA-Z\d]*+\d[\d\s.,']*+(?:[eE][-+]?\d+)?[^a-zA-Z\d]*")


def is_blank(line: str) -> bool:
    return not line.strip(" \t,;|")


def is_comment(line: str) -> bool:
    return line.startswith("#") and (_COMMENT.match(line) is not None or line.startswith("## "))


def is_number_like(cell: str) -> bool:
    """A number, or what was meant for one, such as `(0.45)`."""
    return _NUMBER_LIKE.fullmatch(cell) is not None


def count_numbers(cells: Sequence[str]) -> int:
    return sum(map(is_number_like, cells[:MAX_COLUMNS]))


def probe(lines: list[str]) -> list[str]:
    """A few lines from all over, by which to judge the rest. The step is odd, as two people's rows may alternate."""
    spread = lines[:: -(len(lines) // (4 * PROBE_LINES) | 1)]
    filled = [line[:MAX_PROBE_LENGTH] for line in spread if not is_blank(line) and not is_comment(line)]
    return filled[:: len(filled) // PROBE_LINES | 1]


@dataclass(frozen=True)
class Grid:
    """`shape` is how many columns each cell of a regular line stands for."""

    dialect: Dialect
    shape: tuple[int, ...]

    @classmethod
    def of(cls, dialect: Dialect, lines: list[str], *, widest: bool = False) -> Grid:
        """The shape of the lines that hold most of the numbers, or else of the `widest` line."""
        rows = [dialect.cells(line) for line in probe(lines)] or [[]]
        numbers: Counter[int] = Counter()
        for cells in rows:
            numbers[len(cells)] += count_numbers(dialect.parts(" ".join(cells)) if dialect.inner else cells)
        length = max(numbers) if widest else numbers.most_common(1)[0][0]
        check_count(length, MAX_COLUMNS, "columns")
        regular = [cells for cells in rows if len(cells) == length]
        shape = tuple(max(map(dialect.size, column)) for column in zip(*regular, strict=True))
        check_count(sum(shape), MAX_COLUMNS, "columns")
        return cls(dialect, shape)

    @cached_property
    def width(self) -> int:
        return sum(self.shape)

    def row(self, line: str) -> list[str]:
        """A line's values. There are `width` of them if it is regular."""
        cells = self.dialect.cells(line)
        if not self.dialect.inner:
            return cells
        values: list[str] = []
        for cell, size in zip(cells, self.shape, strict=False):
            values += self._values(cell, size)
        return values + cells[len(self.shape) :]

    def _values(self, cell: str, size: int) -> list[str]:
        """A cell with too few or many values fills its columns as it is, so that none is read in another's place."""
        parts = self.dialect.parts(cell)
        if len(parts) == size:
            return parts
        is_lost = size > 1 and all(state_code(part) == 0 for part in parts[-1:]) and not count_numbers(parts)
        return ["" if is_lost else cell.strip(' "')] * size
