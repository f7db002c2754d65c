"""Drawing in pixels, as a plain list of marks that needs no OpenGL."""

from __future__ import annotations

import math
from typing import Literal, NamedTuple

from goap.model import Point
from goap.view import theme
from goap.view.fonts import Font, Fonts
from goap.view.layout import Rect
from goap.view.sketch import Picture
from goap.view.stamps import Block, Shrunk, Stamp, Words
from goap.view.theme import Colour

Align = Literal["left", "centre", "right"]

_SOLID = Block(1, 1)


class Mark(NamedTuple):
    """A stamp, centred on (x, y), stretched, turned clockwise and tinted: one sprite."""

    stamp: Stamp
    x: float
    y: float
    width: float
    height: float
    angle: float
    tint: Colour


class Canvas:
    """Collects marks, back to front. Every length given to it is multiplied by `scale`."""

    def __init__(self, fonts: Fonts, scale: float = 1) -> None:
        self.marks: list[Mark] = []
        self.fonts = fonts
        self.scale = scale

    def from_pixels(self, rect: Rect) -> Rect:
        return Rect(*(length / self.scale for length in rect))

    def to_pixels(self, rect: Rect) -> Rect:
        return Rect(*(length * self.scale for length in rect))

    def box(self, rect: Rect, colour: Colour, *, radius: float = 0, outline: float = 0) -> None:
        left, top, width, height = (round(length * self.scale) for length in rect)
        if not radius:  # square boxes that share an edge must round it alike
            width = round(rect.right * self.scale) - left
            height = round(rect.bottom * self.scale) - top
        if width < 1 or height < 1:
            return
        corner = min(round(radius * self.scale), width // 2, height // 2)
        edge = math.ceil(outline * self.scale)
        stamp = Block(width, height, corner, edge) if corner or edge else _SOLID
        self._place(stamp, left, top, width, height, colour)

    def bar(self, rect: Rect, share: float, colour: Colour) -> None:
        self.box(rect, theme.RULE, radius=rect.height)
        filled = rect._replace(width=rect.width * min(share, 1))
        self.box(filled, colour, radius=rect.height)

    def line(self, start: Point, end: Point, colour: Colour, width: float = 1) -> None:
        x0, y0, x1, y1 = (length * self.scale for length in (*start, *end))
        length, angle = math.hypot(x1 - x0, y1 - y0), math.degrees(math.atan2(y1 - y0, x1 - x0))
        middle = (x0 + x1) / 2, (y0 + y1) / 2
        stamp = Block(1, max(2, round(width * self.scale)))
        self.marks.append(Mark(stamp, *middle, length, width * self.scale, angle, colour))

    def icon(self, picture: Picture, rect: Rect) -> None:
        """A picture, as large as fits in `rect`."""
        fit = self.scale * min(rect.width / picture.width, rect.height / picture.height)
        width, height = math.ceil(picture.width * fit), math.ceil(picture.height * fit)
        x, y = (length * self.scale for length in rect.centre)
        left, top = round(x - width / 2), round(y - height / 2)
        self._place(Shrunk(picture, width, height), left, top, width, height, theme.WHITE)

    def measure(self, text: str, size: float, *, bold: bool = False, room: float = 1e4) -> float:
        """The width that `text` would draw."""
        font = self._font(size, bold)
        return font.width(font.elide(text, room * self.scale)) / self.scale

    def wrap(
        self, text: str, size: float, room: float, *, bold: bool = False, most: int | None = None
    ) -> tuple[str, ...]:
        """The lines that `text` takes. If they pass `most`, the last of those ends in …"""
        font = self._font(size, bold)
        lines = font.wrap(text, room * self.scale)
        if most is None or len(lines) <= most:
            return lines
        return (*lines[: most - 1], font.elide(" ".join(lines[most - 1 :]), room * self.scale))

    def text(
        self,
        text: str,
        x: float,
        y: float,
        size: float,
        colour: Colour = theme.TEXT,
        *,
        bold: bool = False,
        align: Align = "left",
        room: float = 1e4,
    ) -> float:
        """Write one line, centred on the height `y` and cut to `room`. Returns its width."""
        font = self._font(size, bold)
        words = Words(font.elide(text, room * self.scale), font)
        if not words.text:
            return 0
        width, height = words.size
        left = x * self.scale - width * {"left": 0, "centre": 0.5, "right": 1}[align]
        self._place(words, round(left), round(y * self.scale) - height // 2, width, height, colour)
        return width / self.scale

    def _font(self, size: float, bold: bool) -> Font:
        return self.fonts.get(size * self.scale, bold=bold)

    def _place(
        self, stamp: Stamp, left: int, top: int, width: int, height: int, tint: Colour
    ) -> None:
        self.marks.append(Mark(stamp, left + width / 2, top + height / 2, width, height, 0, tint))
