"""Smooth pictures from a few shapes, painted large with Pillow and then shrunk."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import attrs
from PIL import Image, ImageDraw, ImageFilter

from goap.files.fonts import load_font
from goap.model import Point
from goap.view.render.theme import Colour

_Box = tuple[float, float, float, float]


@attrs.frozen(eq=False)
class Picture:
    """An image, and the width and height in cells that it covers. Make each one once."""

    image: Image.Image
    width: float
    height: float

    def scaled(self, factor: float) -> Picture:
        return Picture(self.image, self.width * factor, self.height * factor)

    def trimmed(self) -> Picture:
        """Without its clear margin, so that it fills a legend's tile."""
        image = self.image.crop(self.image.getbbox())
        across, down = image.width / self.image.width, image.height / self.image.height
        return Picture(image, self.width * across, self.height * down)


class Sketch:
    """Paints in cells, with y down. `origin` is where (0, 0) lies from the top-left corner.

    `detail` is pixels to a cell. A colour with an opacity blends with what is under it.
    """

    def __init__(
        self, width: float, height: float, *, origin: Point = (0, 0), detail: float = 192
    ) -> None:
        self._size, self._origin, self._detail = (width, height), origin, detail
        self._image = Image.new("RGBA", (self._pixels(width), self._pixels(height)))

    @classmethod
    def centred(cls, width: float, height: float, *, detail: float = 192) -> Sketch:
        """A sketch whose (0, 0) is its middle, as suits a sprite."""
        return cls(width, height, origin=(width / 2, height / 2), detail=detail)

    def box(
        self, x: float, y: float, width: float, height: float, colour: Colour, radius: float = 0
    ) -> None:
        """A rectangle from its top-left corner."""
        corner = round(min(radius, width / 2, height / 2) * self._detail)

        def paint(draw: ImageDraw.ImageDraw, at: list[Point]) -> None:
            draw.rounded_rectangle(_between(*at), corner, colour)

        self._paint([(x, y), (x + width, y + height)], 0, colour, paint)

    def oval(self, x: float, y: float, rx: float, ry: float, colour: Colour) -> None:
        """An ellipse from its centre and two radii."""
        corners = [(x - rx, y - ry), (x + rx, y + ry)]
        self._paint(corners, 0, colour, lambda draw, at: draw.ellipse(_between(*at), colour))

    def disc(self, x: float, y: float, radius: float, colour: Colour) -> None:
        self.oval(x, y, radius, radius, colour)

    def polygon(self, points: Sequence[Point], colour: Colour) -> None:
        self._paint(points, 0, colour, lambda draw, at: draw.polygon(at, colour))

    def line(self, points: Sequence[Point], colour: Colour, width: float) -> None:
        """A line with round ends and joints."""
        thickness = self._pixels(width)

        def paint(draw: ImageDraw.ImageDraw, at: list[Point]) -> None:
            draw.line(at, colour, thickness)
            for point in at:
                draw.circle(point, (thickness - 1) / 2, colour)

        self._paint(points, width, colour, paint)

    def text(self, text: str, x: float, y: float, size: float, colour: Colour) -> None:
        """Bold text, centred on a point."""
        font = load_font(self._pixels(size), bold=True)
        half = font.getlength(text) / self._detail / 2

        def paint(draw: ImageDraw.ImageDraw, at: list[Point]) -> None:
            draw.text(((at[0][0] + at[1][0]) / 2, at[0][1]), text, colour, font, anchor="mm")

        self._paint([(x - half, y), (x + half, y)], size, (*colour[:3], 255), paint)

    def stamp(self, picture: Picture, x: float, y: float, *, scale: float = 1) -> None:
        """Another picture, centred on a point."""
        width, height = picture.width * scale, picture.height * scale
        size = self._pixels(width), self._pixels(height)
        image = picture.image.resize(size, Image.Resampling.LANCZOS)
        self._image.alpha_composite(image, self._at((x - width / 2, y - height / 2)))

    def picture(self, *, shadow: float = 0) -> Picture:
        """The finished picture, with a soft shadow that reaches `shadow` cells."""
        image = self._image.reduce(2)
        if shadow:
            blur = ImageFilter.GaussianBlur(shadow * self._detail / 4)
            under = Image.new("RGBA", image.size, (40, 26, 14))
            under.putalpha(image.getchannel("A").filter(blur).point(lambda value: value * 0.7))
            image = Image.alpha_composite(under, image)
        return Picture(image, *self._size)

    def _pixels(self, cells: float) -> int:
        return max(1, round(cells * self._detail))

    def _at(self, point: Point) -> tuple[int, int]:
        x, y = self._origin
        return round((point[0] + x) * self._detail), round((point[1] + y) * self._detail)

    def _paint(
        self,
        points: Sequence[Point],
        margin: float,
        colour: Colour,
        paint: Callable[[ImageDraw.ImageDraw, list[Point]], None],
    ) -> None:
        at = [self._at(point) for point in points]
        if len(colour) == 3:
            paint(ImageDraw.Draw(self._image), list(at))
            return
        # Pillow overwrites where we want it to blend, so paint on a patch and lay that on top.
        xs, ys, pad = [x for x, _ in at], [y for _, y in at], self._pixels(margin)
        left, top = min(xs) - pad, min(ys) - pad
        patch = Image.new("RGBA", (max(xs) + pad - left, max(ys) + pad - top), (*colour[:3], 0))
        paint(ImageDraw.Draw(patch), [(x - left, y - top) for x, y in at])
        self._image.alpha_composite(patch, (left, top))


def _between(first: Point, last: Point) -> _Box:
    """Pillow's boxes include their far edge."""
    return *first, max(first[0], last[0] - 1), max(first[1], last[1] - 1)
