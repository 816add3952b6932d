"""Decoding JSON a value at a time, so that memory does not grow with the file."""

import json
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from bodycue.errors import InputError
from bodycue.formats.limits import MAX_LINE_LENGTH

# Levels of lists and objects that may be too long to decode at once: the frames, and what they are wrapped in.
MAX_LONG_LEVELS = 4

_BLANKS = re.compile(r"\s*")
# A list that is not the first of one on each line. Trying to decode it whole would be a waste.
_LONG_LIST = re.compile(r"\[(?![^\n]*\][ \t]*\n\s*\[)")
_decode = json.JSONDecoder().raw_decode


@dataclass(frozen=True)
class LongList:
    """Its items can be gone through once, before whatever follows it."""

    items: Iterator[Any]


@dataclass(frozen=True)
class LongObject:
    members: Iterator[tuple[str, Any]]


class JsonStream:
    def __init__(self, pieces: Iterator[str]) -> None:
        self._pieces, self._text, self._at = pieces, "", 0

    def values(self) -> Iterator[Any]:
        """The file's values: usually one, or else one for each frame."""
        return self._items("", 0)

    def _peek(self) -> str:
        """The next character that is not blank, or "" at the end."""
        while True:
            self._at = _BLANKS.match(self._text, self._at).end()  # type: ignore[union-attr]
            if self._at < len(self._text) or not self._read_on():
                return self._text[self._at : self._at + 1]

    def _read_on(self) -> bool:
        if piece := next(self._pieces, ""):
            self._text, self._at = self._text[self._at :] + piece, 0
        return bool(piece)

    def _items(self, end: str, level: int) -> Iterator[Any]:
        """Values up to `end`. In an object, keys and values take turns."""
        while self._peek() != end:
            yield (value := self._value(level))
            if isinstance(value, LongList | LongObject):
                deque(value.items if isinstance(value, LongList) else value.members, 0)
            mark = self._peek()
            self._at += mark == "," or (mark == ":" and end == "}")
        self._at += 1

    def _members(self, level: int) -> Iterator[tuple[str, Any]]:
        items = self._items("}", level)
        for key in items:
            yield str(key), next(items, None)

    def _value(self, level: int) -> Any:
        while True:
            is_long = len(self._text) - self._at >= MAX_LINE_LENGTH
            if is_long and not level and _LONG_LIST.match(self._text, self._at):
                return self._long_value(level, "")
            try:
                value, stop = _decode(self._text, self._at)
            except ValueError as error:
                reason = getattr(error, "msg", "a number is too long")
                if is_long:
                    return self._long_value(level, reason)
                if not self._read_on():
                    raise InputError(f"the JSON is cut off or damaged ({reason}); save or copy it again") from None
            else:
                # A number may go on in the next piece.
                if is_long or stop < len(self._text) - 2 or not self._read_on():
                    self._at = stop
                    return value

    def _long_value(self, level: int, reason: str) -> LongList | LongObject:
        mark = self._text[self._at]
        if mark not in "[{" or level >= MAX_LONG_LEVELS:
            raise InputError(f"the JSON is damaged ({reason}), or an entry is over {MAX_LINE_LENGTH:,} long")
        self._at += 1
        return LongList(self._items("]", level + 1)) if mark == "[" else LongObject(self._members(level + 1))
