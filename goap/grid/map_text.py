"""Maps as text: a row to a line and a character to a cell. Every kind of map is split here."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from goap.errors import InputError
from goap.grid.geometry import Cell

_HEADER_WORDS = ("type", "height", "width", "map")


class _Line(NamedTuple):
    number: int
    indent: int
    text: str


class MapText:
    """`rows` of one length, made only of the characters in `legend`, or an `InputError`.

    Blank lines, and spaces around a row, are ignored. The rows may follow a Moving AI header.
    """

    def __init__(self, text: str, legend: str, *, max_side: int) -> None:
        lines = list(islice(_lines(text), len(_HEADER_WORDS) + max_side + 1))
        stated, self._lines = _split_header(lines, max_side)
        if not self._lines:
            raise InputError("the map has no rows")
        self.rows = tuple(line.text for line in self._lines)
        self.width, self.height = stated.get("width", len(self.rows[0])), len(self.rows)
        if self.width > max_side:
            cause = f"the map is {self.width:,} cells wide, and the limit is {max_side:,}"
            raise _at(self._lines[0], cause)
        if self.height > max_side:
            cause = f"the map has too many rows; the limit is {max_side:,}"
            raise _at(self._lines[max_side], cause)
        self._check_rows(legend, "the header says width" if "width" in stated else None)
        if stated.get("height", self.height) != self.height:
            cause = f"the header says height {stated['height']}, but the map has {self.height} rows"
            raise _at(self._lines[-1], cause)

    def error(self, cell: Cell, cause: str) -> InputError:
        """An error whose place is the line and column of the text that hold this cell."""
        x, y = cell
        line = self._lines[y]
        return InputError(cause, place=f"line {line.number}, column {line.indent + x + 1}")

    def _check_rows(self, legend: str, source_of_width: str | None) -> None:
        for y, row in enumerate(self.rows):
            if rest := row[: self.width + 1].lstrip(legend):
                cause = f"unknown map character {rest[0]!r}; the legend is {' '.join(legend)}"
                raise self.error((row.index(rest[0]), y), cause)
            if len(row) != self.width:
                expected = f"{source_of_width or 'the first row has'} {self.width}"
                cause = f"this row has {len(row)} cells, but {expected}"
                raise self.error((min(len(row), self.width), y), cause)


def _lines(text: str) -> Iterator[_Line]:
    """The lines that are not blank, found one by one so that a huge text is refused unread."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    number, done = 1, 0
    for found in re.finditer(r"\S.*", text):
        start = found.start()
        number += text.count("\n", done, start)
        yield _Line(number, start - text.rfind("\n", 0, start) - 1, found[0].rstrip())
        done = start


def _split_header(lines: list[_Line], max_side: int) -> tuple[dict[str, int], list[_Line]]:
    """The sizes that a Moving AI header states, and the lines after it."""
    header: dict[str, _Line] = {}
    stated: dict[str, int] = {}
    for line in lines:
        word, *rest = line.text.lower().split(maxsplit=1)
        if word not in _HEADER_WORDS:
            break
        if header.setdefault(word, line) is not line:
            raise _at(line, f"{word} is given twice in the header")
        if word in ("height", "width"):
            value = "".join(rest)
            if not re.fullmatch("[0-9]{1,9}", value) or not 1 <= int(value) <= max_side:
                cause = f"{word} must be a whole number from 1 to {max_side:,}, not {value[:20]!r}"
                raise _at(line, cause)
            stated[word] = int(value)
    return stated, lines[len(header) :]


def _at(line: _Line, cause: str) -> InputError:
    return InputError(cause, place=f"line {line.number}")
