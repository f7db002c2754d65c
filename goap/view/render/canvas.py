"""Drawing in pixels, as a plain list of marks that needs no OpenGL."""

from __future__ import annotations

import math
from typing import Literal, NamedTuple

from goap.model import Point
from goap.view.render import theme
from goap.view.render.fonts import Font, Fonts
from goap.view.render.layout import Rect
from goap.view.render.sketch import Picture
from goap.view.render.textures import BoxTexture, PictureTexture, TextTexture, TextureSpec
from goap.view.render.theme import Colour

Align = Literal["left", "centre", "right"]

_SOLID = BoxTexture(1, 1)
_SHARE_BEFORE = {"left": 0, "centre": 0.5, "right": 1}


class Mark(NamedTuple):
    """A texture, centred on (x, y), stretched, turned clockwise and tinted: one sprite."""

    spec: TextureSpec
    x: float
    y: float
    width: float
    height: float
    angle: float
    tint: Colour


class Tip(NamedTuple):
    """The whole of a text that was cut or left out, and the pixels that stand for it."""

    area: Rect
    text: str


class Paragraph(NamedTuple):
    """Text in lines, measured and ready to write. `pitch` is from one line to the next."""

    text: str
    lines: tuple[str, ...]
    is_cut: bool
    size: float
    bold: bool
    pitch: float
    width: float

    @property
    def height(self) -> float:
        return self.pitch * len(self.lines)

    @property
    def overhang(self) -> float:
        """How much higher it is than one line."""
        return self.pitch * max(0, len(self.lines) - 1)


class Canvas:
    """Collects marks, back to front. Every length given to it is multiplied by `scale`."""

    def __init__(self, fonts: Fonts, scale: float = 1) -> None:
        self.marks: list[Mark] = []
        self.tips: list[Tip] = []
        self.fonts = fonts
        self.scale = scale

    def at_scale(self, scale: float) -> Canvas:
        """The same picture, to draw on in other units."""
        other = Canvas(self.fonts, scale)
        other.marks, other.tips = self.marks, self.tips
        return other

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
        spec = BoxTexture(width, height, corner, edge) if corner or edge else _SOLID
        self._place(spec, left, top, width, height, colour)

    def bar(self, rect: Rect, share: float, colour: Colour) -> None:
        self.box(rect, theme.RULE, radius=rect.height)
        filled = rect._replace(width=rect.width * min(share, 1))
        self.box(filled, colour, radius=rect.height)

    def line(self, start: Point, end: Point, colour: Colour, width: float = 1) -> None:
        x0, y0, x1, y1 = (length * self.scale for length in (*start, *end))
        length, angle = math.hypot(x1 - x0, y1 - y0), math.degrees(math.atan2(y1 - y0, x1 - x0))
        middle = (x0 + x1) / 2, (y0 + y1) / 2
        spec = BoxTexture(1, max(2, round(width * self.scale)))
        self.marks.append(Mark(spec, *middle, length, width * self.scale, angle, colour))

    def icon(self, picture: Picture, rect: Rect) -> None:
        """A picture, as large as fits in `rect`."""
        fit = self.scale * min(rect.width / picture.width, rect.height / picture.height)
        width, height = math.ceil(picture.width * fit), math.ceil(picture.height * fit)
        x, y = (length * self.scale for length in rect.centre)
        left, top = round(x - width / 2), round(y - height / 2)
        self._place(PictureTexture(picture, width, height), left, top, width, height, theme.WHITE)

    def measure(self, text: str, size: float, *, bold: bool = False) -> float:
        """The width that `text` would draw on one line."""
        font = self._font(size, bold)
        return font.width(font.elide(text, math.inf)) / self.scale

    def paragraph(
        self,
        text: str,
        size: float,
        room: float,
        *,
        bold: bool = False,
        most: int | None = None,
        pitch: float | None = None,
    ) -> Paragraph:
        """`text` wrapped to `room`, and cut if it needs more than `most` lines."""
        font = self._font(size, bold)
        lines, is_cut = font.wrap(text, room * self.scale, most)
        width = max(map(font.width, lines), default=0) / self.scale
        return Paragraph(text, lines, is_cut, size, bold, pitch or round(1.2 * size), width)

    def caption(self, text: str, size: float, room: float) -> Paragraph:
        """One line, or else two smaller ones, for a strip whose height is fixed."""
        line = self.paragraph(text, size, room, most=1)
        return self.paragraph(text, size - 1, room, most=2, pitch=size) if line.is_cut else line

    def write(
        self,
        words: Paragraph,
        x: float,
        y: float,
        colour: Colour = theme.TEXT,
        *,
        align: Align = "left",
    ) -> None:
        """Write a paragraph, with its first line centred on the height `y`."""
        for index, line in enumerate(words.lines):
            row = y + index * words.pitch
            self.text(line, x, row, words.size, colour, bold=words.bold, align=align)
        if words.is_cut:
            left = x - words.width * _SHARE_BEFORE[align]
            self.tip(Rect(left, y - words.pitch / 2, words.width, words.height), words.text)

    def write_in(self, words: Paragraph, rect: Rect, colour: Colour = theme.TEXT) -> None:
        """Write a paragraph in the middle of `rect`."""
        x, y = rect.centre
        self.write(words, x, y - words.overhang / 2, colour, align="centre")

    def tip(self, area: Rect, text: str) -> None:
        """Have `text` shown while the pointer is on or just by `area`."""
        self.tips.append(Tip(self.to_pixels(area.inset(-3)), text))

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
        words = TextTexture(font.elide(text, room * self.scale), font)
        if not words.text:
            return 0
        width, height = words.size
        left = x * self.scale - width * _SHARE_BEFORE[align]
        self._place(words, round(left), round(y * self.scale) - height // 2, width, height, colour)
        if words.text != text:
            self.tip(Rect(left / self.scale, y - size / 2, width / self.scale, size), text)
        return width / self.scale

    def _font(self, size: float, bold: bool) -> Font:
        return self.fonts.get(size * self.scale, bold=bold)

    def _place(
        self, spec: TextureSpec, left: int, top: int, width: int, height: int, tint: Colour
    ) -> None:
        self.marks.append(Mark(spec, left + width / 2, top + height / 2, width, height, 0, tint))
