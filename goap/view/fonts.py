"""Measuring and shortening text, with the fonts that come with arcade."""

from __future__ import annotations

from bisect import bisect_right

from goap.files.fonts import load_font

OVERSAMPLE = 3  # text is set large and shrunk, which spaces small letters evenly
_LONGEST_TEXT = 200  # characters: more than any line of the window can hold
_REMEMBERED_WIDTHS = 4096


class Font:
    def __init__(self, size: int, *, bold: bool) -> None:
        self.size = size
        self.face = load_font(size * OVERSAMPLE, bold=bold)
        self._widths: dict[str, float] = {}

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


class Fonts:
    """Loads each size once."""

    def __init__(self) -> None:
        self._loaded: dict[tuple[int, bool], Font] = {}

    def get(self, size: float, *, bold: bool = False) -> Font:
        key = max(1, round(size)), bold
        if key not in self._loaded:
            self._loaded[key] = Font(key[0], bold=bold)
        return self._loaded[key]
