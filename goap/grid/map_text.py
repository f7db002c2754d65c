"""Reading maps: plain rows of '.' and '@', with or without a Moving AI header."""

from __future__ import annotations

import re
from os import PathLike

from goap.errors import InputError

MAX_SIDE = 2048

_OPEN = ".GS"  # Moving AI: ground, ground, swamp
_BLOCKED = "@#OTW"  # Moving AI: out of bounds, trees, water
_TO_FLAGS = bytes.maketrans(
    (_OPEN + _BLOCKED).encode(), bytes([0] * len(_OPEN) + [1] * len(_BLOCKED))
)
_UNKNOWN = re.compile(f"[^{_OPEN}{_BLOCKED}]")
_HEADER_WORDS = ("type", "height", "width", "map")

_File = str | PathLike[str] | None
_Line = tuple[int, str]


def parse_rows(text: str, file: _File = None) -> list[bytes]:
    """The map's rows, all of one length, with 1 for a blocked cell and 0 for an open one."""
    numbered = enumerate(text.removeprefix("\ufeff").splitlines(), start=1)
    lines = [(number, line.rstrip()) for number, line in numbered if line.strip()]
    stated, lines = _split_header(lines, file)
    if not lines:
        raise InputError("the map has no rows", file=file)

    width = stated.get("width", len(lines[0][1].lstrip()))
    if max(width, len(lines)) > MAX_SIDE:
        raise InputError(
            f"the map is {width} x {len(lines)} cells, and the limit is {MAX_SIDE} a side",
            file=file,
            place=f"line {lines[0 if width > MAX_SIDE else MAX_SIDE][0]}",
        )
    rows = [_parse_row(line, width, "width" in stated, file) for line in lines]
    if stated.get("height", len(rows)) != len(rows):
        raise InputError(
            f"the header says height {stated['height']}, but the map has {len(rows)} rows",
            file=file,
            place=f"line {lines[-1][0]}",
        )
    return rows


def _split_header(lines: list[_Line], file: _File) -> tuple[dict[str, int], list[_Line]]:
    """The sizes that a Moving AI header states, and the lines after it."""
    stated: dict[str, int] = {}
    for position, (number, line) in enumerate(lines):
        word, *rest = line.lower().split()
        if word not in _HEADER_WORDS:
            return stated, lines[position:]
        if word in ("height", "width"):
            value = " ".join(rest)
            if not re.fullmatch("[0-9]{1,9}", value) or not 1 <= int(value) <= MAX_SIDE:
                raise InputError(
                    f"{word} must be a whole number from 1 to {MAX_SIDE}, not {value[:20]!r}",
                    file=file,
                    place=f"line {number}",
                )
            stated[word] = int(value)
    return stated, []


def _parse_row(line: _Line, width: int, width_is_stated: bool, file: _File) -> bytes:
    number, text = line
    row = text.lstrip()
    indent = len(text) - len(row)
    if unknown := _UNKNOWN.search(row):
        raise InputError(
            f"unknown map character {unknown[0]!r}; use '.' for open and '@' or '#' for blocked",
            file=file,
            place=f"line {number}, column {indent + unknown.start() + 1}",
        )
    if len(row) != width:
        expected = "the header says width" if width_is_stated else "the first row has"
        raise InputError(
            f"this row has {len(row)} cells, but {expected} {width}",
            file=file,
            place=f"line {number}, column {indent + min(len(row), width) + 1}",
        )
    return row.encode().translate(_TO_FLAGS)
