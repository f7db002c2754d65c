"""Measuring, shortening and wrapping text, with the fonts that come with arcade."""

from bisect import bisect_right
from functools import lru_cache
from typing import NamedTuple

from goap.files.fonts import load_font

OVERSAMPLE = 3  # text is set large and shrunk, which spaces small letters evenly
_LONGEST_TEXT = 200  # characters: more than any line of the window can hold
_LONGEST_PARAGRAPH = 4000
_CACHED_TEXTS = 4096


class Wrapped(NamedTuple):
    lines: tuple[str, ...]
    is_cut: bool


class Font:
    def __init__(self, size: int, *, bold: bool) -> None:
        self.size = size
        self.face = load_font(size * OVERSAMPLE, bold=bold)
        self.width = lru_cache(_CACHED_TEXTS)(self._width)
        self.wrap = lru_cache(_CACHED_TEXTS)(self._wrap)

    def _width(self, text: str) -> float:
        return self.face.getlength(text) / OVERSAMPLE

    def elide(self, text: str, room: float) -> str:
        """`text` on one line no wider than `room`, ending in … if it had to be cut."""
        line = _printable(text[:_LONGEST_TEXT])
        if len(line) == len(text) and self.width(line) <= room:
            return line

        def cut(length: int) -> str:
            return line[:length].rstrip() + "…"

        fitting = bisect_right(range(len(line)), room, key=lambda length: self.width(cut(length)))
        return cut(fitting - 1) if fitting else ""

    def _wrap(self, text: str, room: float, most: int | None = None) -> Wrapped:
        """`text` in lines no wider than `room`, broken between words where that can be done.

        To keep to `most` lines it hyphenates. If that fails, the last line ends in …
        """
        most = most or _LONGEST_PARAGRAPH
        is_cut = len(text) > _LONGEST_PARAGRAPH
        text = _printable(text[:_LONGEST_PARAGRAPH]).strip() + "…" * is_cut
        for keeps_words in (True, False):
            lines, rest = self._take_lines(text, room, most, keeps_words=keeps_words)
            if not rest:
                return Wrapped(lines, is_cut)
        lines, rest = self._take_lines(text, room, most - 1, keeps_words=True)
        return Wrapped((*lines, self.elide(rest, room)), True)

    def _take_lines(
        self, text: str, room: float, most: int, *, keeps_words: bool
    ) -> tuple[tuple[str, ...], str]:
        """Up to `most` lines, and what is left."""
        lines: list[str] = []
        while text and len(lines) < most:
            end, hyphen = self._fitting(text, room), ""
            if end < len(text) and keeps_words:
                end = text.rfind(" ", 0, end + 1) + 1 or text.rfind("_", 0, end) + 1 or end
            elif end < len(text) and text[end - 1 : end + 1].isalpha():
                end = self._fitting(text, room - self.width("-"))
                hyphen = "-" * text[end - 1 : end + 1].isalpha()
            lines.append(text[:end].rstrip() + hyphen)
            text = text[end:].lstrip()
        return tuple(lines), text

    def _fitting(self, text: str, room: float) -> int:
        """How many characters fit in `room`, but at least one."""
        if len(text) <= _LONGEST_TEXT and self.width(text) <= room:
            return len(text)
        lengths = range(1, min(len(text), _LONGEST_TEXT) + 1)
        return max(1, bisect_right(lengths, room, key=lambda length: self.width(text[:length])))


def _printable(text: str) -> str:
    if text.isprintable():
        return text
    return "".join(letter if letter.isprintable() else " " for letter in text)


class Fonts:
    """Loads each size once."""

    def __init__(self) -> None:
        self._loaded: dict[tuple[int, bool], Font] = {}

    def get(self, size: float, *, bold: bool = False) -> Font:
        key = max(1, round(size)), bold
        if key not in self._loaded:
            self._loaded[key] = Font(key[0], bold=bold)
        return self._loaded[key]
