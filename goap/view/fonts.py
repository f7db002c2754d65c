"""Measuring, shortening and wrapping text, with the fonts that come with arcade."""

from __future__ import annotations

from bisect import bisect_right

from goap.files.fonts import load_font

OVERSAMPLE = 3  # text is set large and shrunk, which spaces small letters evenly
_LONGEST_TEXT = 200  # characters: more than any line of the window can hold
_LONGEST_PARAGRAPH = 4000
_REMEMBERED_WIDTHS = 4096


class Font:
    def __init__(self, size: int, *, bold: bool) -> None:
        self.size = size
        self.face = load_font(size * OVERSAMPLE, bold=bold)
        self._widths: dict[str, float] = {}
        self._wrapped: dict[tuple[str, float], tuple[str, ...]] = {}

    def width(self, text: str) -> float:
        if text not in self._widths:
            if len(self._widths) >= _REMEMBERED_WIDTHS:
                self._widths.clear()
            self._widths[text] = self.face.getlength(text) / OVERSAMPLE
        return self._widths[text]

    def elide(self, text: str, room: float) -> str:
        """`text` on one line no wider than `room`, ending in … if it had to be cut."""
        line = text[:_LONGEST_TEXT]
        if not line.isprintable():
            line = "".join(letter if letter.isprintable() else " " for letter in line)
        if len(line) == len(text) and self.width(line) <= room:
            return line

        def cut(length: int) -> str:
            return line[:length].rstrip() + "…"

        fitting = bisect_right(range(len(line)), room, key=lambda length: self.width(cut(length)))
        return cut(fitting - 1) if fitting else ""

    def wrap(self, text: str, room: float) -> tuple[str, ...]:
        """`text` in lines no wider than `room`, broken between words where that can be done."""
        if (text, room) not in self._wrapped:
            if len(self._wrapped) >= _REMEMBERED_WIDTHS:
                self._wrapped.clear()
            rest = text if len(text) <= _LONGEST_PARAGRAPH else text[:_LONGEST_PARAGRAPH] + "…"
            rest = "".join(letter if letter.isprintable() else " " for letter in rest).strip()
            lines = []
            while rest:
                end = self._line_end(rest, room)
                lines.append(rest[:end].rstrip())
                rest = rest[end:].lstrip()
            self._wrapped[text, room] = tuple(lines)
        return self._wrapped[text, room]

    def _line_end(self, text: str, room: float) -> int:
        if len(text) <= _LONGEST_TEXT and self.width(text) <= room:
            return len(text)
        lengths = range(1, min(len(text), _LONGEST_TEXT) + 1)
        fitting = max(1, bisect_right(lengths, room, key=lambda length: self.width(text[:length])))
        for end in (text.rfind(" ", 0, fitting + 1), text.rfind("_", 0, fitting) + 1):
            if end > 0:
                return end
        return fitting


class Fonts:
    """Loads each size once."""

    def __init__(self) -> None:
        self._loaded: dict[tuple[int, bool], Font] = {}

    def get(self, size: float, *, bold: bool = False) -> Font:
        key = max(1, round(size)), bold
        if key not in self._loaded:
            self._loaded[key] = Font(key[0], bold=bold)
        return self._loaded[key]
