"""A file's text, in pieces of bounded size."""

from collections.abc import Iterable, Iterator
from typing import TextIO

from bodycue.errors import LimitError
from bodycue.formats.limits import MAX_LINE_LENGTH, MAX_LINES, MAX_UPLOAD_BYTES, check_count


def read_pieces(text: TextIO) -> Iterator[str]:
    size = 0
    while piece := text.read(MAX_LINE_LENGTH):
        size += len(piece)
        check_count(size, MAX_UPLOAD_BYTES, "bytes after decompression")
        if len(piece) == MAX_LINE_LENGTH and piece.isspace():
            raise LimitError(f"over {MAX_LINE_LENGTH:,} blank characters in a row, which is the limit")
        yield piece


def line_blocks(pieces: Iterable[str]) -> Iterator[list[str]]:
    """Lists of whole lines, without their ends."""
    rest, count = "", 0
    for piece in pieces:
        lines = piece.split("\n")
        lines[0] = rest + lines[0]
        if len(lines[0]) > MAX_LINE_LENGTH:
            raise LimitError(f"a line is over {MAX_LINE_LENGTH:,} characters long, which is the limit")
        rest = lines.pop()
        count += len(lines)
        check_count(count, MAX_LINES, "lines")
        yield lines
    if rest:
        yield [rest]
