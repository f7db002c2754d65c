"""Drawing in the world's own coordinates."""

import math
from collections.abc import Sequence
from itertools import pairwise

from goap.model import Point
from goap.view.render import theme
from goap.view.render.canvas import Canvas, Mark
from goap.view.render.layout import Rect
from goap.view.render.sketch import Picture
from goap.view.render.textures import BoxTexture, PictureTexture
from goap.view.render.theme import Colour
from goap.view.scene.camera import Camera
from goap.view.scene.world_text import LINE, WorldText

_MARKER, MARKER_TAG = (150, 92, 214), (105, 64, 150)
_LARGEST_DISC = 256  # pixels: a larger one is stretched from this
_LARGEST_ROUNDED_BOX = 1024  # pixels: a larger one has square corners


class Pen:
    """Draws in cells, through the camera. Later strokes cover earlier ones."""

    def __init__(self, canvas: Canvas, camera: Camera, signs: WorldText) -> None:
        self._canvas, self._signs = canvas, signs
        self._viewport = camera.viewport
        self._left, self._top = camera.to_screen((0, 0))
        self.scale = camera.scale
        """Pixels to a cell, for leaving out detail that would be too small to see."""
        left, top, width, height = self._viewport
        self.view = Rect(*camera.to_world((left, top)), width / self.scale, height / self.scale)
        """The left, top, width and height of what is on the screen, in cells."""
        # Pictures are shrunk anew only when the zoom doubles.
        self._detail: float = camera.fitted_scale * 2 ** math.ceil(math.log2(camera.zoom) - 1e-6)
        self._specs: dict[Picture, PictureTexture] = {}

    def shows(self, point: tuple[float, float], reach: float = 0) -> bool:
        """Whether anything within `reach` cells of a point may be on the screen.

        Each stroke asks this itself. Ask first to skip all the strokes of a thing at once.
        """
        left, top, width, height = self.view
        return -reach < point[0] - left < width + reach and -reach < point[1] - top < height + reach

    def picture(
        self,
        picture: Picture,
        centre: Point,
        *,
        angle: float = 0,
        opacity: float = 1,
        tint: Colour = theme.WHITE,
    ) -> None:
        """`angle` is in degrees from +x towards +y, like an agent's `facing`."""
        x, y = self._at(centre)
        width, height = picture.width * self.scale, picture.height * self.scale
        if not self._shows(x, y, (width + height) / 2):
            return
        spec = self._specs.get(picture) or self._shrink(picture)
        _, columns, rows = spec
        if not angle and abs(columns - width) <= 0.5 and abs(rows - height) <= 0.5:
            width, height = columns, rows  # pixel for pixel is sharpest
            x, y = round(x - width / 2) + width / 2, round(y - height / 2) + height / 2
        colour = tint if opacity >= 1 else theme.faded(tint, max(0, opacity))
        self._canvas.marks.append(Mark(spec, x, y, width, height, angle, colour))

    def box(
        self, x: float, y: float, width: float, height: float, colour: Colour, radius: float = 0
    ) -> None:
        """A rectangle from its top-left corner."""
        rect = Rect(*self._at((x, y)), width * self.scale, height * self.scale)
        if rect.overlaps(self._viewport):
            small = max(rect.width, rect.height) <= _LARGEST_ROUNDED_BOX
            self._canvas.box(rect, colour, radius=radius * self.scale if small else 0)

    def disc(self, centre: Point, radius: float, colour: Colour, *, outline: float = 0) -> None:
        """A filled circle, or with `outline` a ring that thick."""
        (x, y), across = self._at(centre), 2 * radius * self.scale
        if radius > 0 and self._shows(x, y, across):
            half = max(1, min(round(radius * self._detail), _LARGEST_DISC // 2))
            spec = BoxTexture(2 * half, 2 * half, half, math.ceil(outline / radius * half))
            self._canvas.marks.append(Mark(spec, x, y, across, across, 0, colour))

    def line(self, points: Sequence[Point], colour: Colour, width: float) -> None:
        for start, end in pairwise(points):
            if self.shows(start, math.dist(start, end) + width):
                self._canvas.line(self._at(start), self._at(end), colour, width * self.scale)

    def text(
        self,
        text: str,
        centre: Point,
        size: float,
        colour: Colour,
        *,
        room: float = 100,
        height: float | None = None,
    ) -> bool:
        """Bold text `size` cells high, which is never cut. Returns whether it was written.

        It shrinks and wraps to fit `room` cells by `height`, by default that of one line. If it is
        then too small to read, it is shown under the pointer instead.
        """
        if not self.shows(centre, room):
            return False
        scale, height = self.scale, LINE * size if height is None else height
        box = Rect.around(self._at(centre), room * scale, height * scale)
        return self._signs.write(text, box, size * scale, colour)

    def tag(self, text: str, centre: Point, radius: float, size: float, colour: Colour) -> None:
        """A name on a plate beside a round thing, on a side where it hides no earlier text.

        If it has no such side, or is too small to read, it is shown under the pointer instead.
        """
        if self.shows(centre, radius):
            self._signs.tag(text, self._at(centre), radius * self.scale, size * self.scale, colour)

    def marker(self, name: str, centre: Point, radius: float) -> None:
        """A dot with a tag, for a thing of which there is no picture."""
        self.disc(centre, radius, theme.WHITE)
        self.disc(centre, 0.8 * radius, _MARKER)
        self.tag(name, centre, 1.2 * radius, 1.15 * radius, MARKER_TAG)

    def _shrink(self, picture: Picture) -> PictureTexture:
        columns = min(picture.image.width, max(2, round(picture.width * self._detail)))
        rows = min(picture.image.height, max(2, round(picture.height * self._detail)))
        spec = self._specs[picture] = PictureTexture(picture, columns, rows)
        return spec

    def _at(self, point: Point) -> tuple[float, float]:
        return self._left + point[0] * self.scale, self._top + point[1] * self.scale

    def _shows(self, x: float, y: float, reach: float) -> bool:
        left, top, width, height = self._viewport
        return left - reach < x < left + width + reach and top - reach < y < top + height + reach
