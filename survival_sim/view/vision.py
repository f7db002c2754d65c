"""What survivors see: a cone for each, and dusk over all that the selected one cannot see."""

from __future__ import annotations

import math
from collections.abc import Iterable

from PIL import Image, ImageChops, ImageFilter

from goap import Agent, Point
from goap.agents import Sight
from goap.grid import Cell
from goap.view import Colour, Pen, Picture
from survival_sim.view.palette import NIGHT, WHITE

_MOST_DETAIL = 8  # pixels to a cell; the edges are meant to be soft
_CONE_PIXELS, _DUSK_PIXELS = 240, 400  # along the longer side
_DUSK = 62  # opacity, of 255
_DEGREES = 4  # a smaller turn is not worth a new picture


class Vision:
    """Draws the very cells that `Sight` gives, and paints anew only after a step or a turn."""

    def __init__(self, width: int, height: int) -> None:
        self._width, self._height = width, height
        self._cones: dict[Agent, tuple[object, Picture]] = {}
        self._dusk: tuple[object, Picture] | None = None
        self._lit: set[Cell] = set()

    def draw_cone(self, pen: Pen, agent: Agent, sight: Sight, colour: Colour) -> None:
        pose = _pose(agent)
        if agent not in self._cones or self._cones[agent][0] != pose:
            self._cones[agent] = pose, self._cone(agent, sight)
        x, y = _cell(agent.position)
        pen.picture(self._cones[agent][1], (x + 0.5, y + 0.5), tint=colour)

    def draw_dusk(self, pen: Pen, agent: Agent, sight: Sight) -> None:
        pose = agent, _pose(agent)
        if self._dusk is None or self._dusk[0] != pose:
            self._lit = sight.cells(agent)
            self._dusk = pose, dusk(self._lit, self._width, self._height)
        pen.picture(self._dusk[1], (self._width / 2, self._height / 2))

    def lights(self, point: Point) -> bool:
        """Whether the dusk, as last drawn, leaves this point clear."""
        return _cell(point) in self._lit

    def _cone(self, agent: Agent, sight: Sight) -> Picture:
        reach = math.ceil(min(sight.radius, max(self._width, self._height))) + 1
        (x, y), side = _cell(agent.position), 2 * reach + 1
        cells = ((cx - x + reach, cy - y + reach) for cx, cy in sight.cells(agent))
        seen = _mask(cells, side, side, _CONE_PIXELS)
        # The gradient is 0 in the middle and 181 at the middle of a side.
        glow = Image.radial_gradient("L").resize(seen.size).point(lambda far: 120 - far // 3)
        rim = seen.point(lambda lit: min(lit, 255 - lit) * 3 // 2)
        opacity = ImageChops.lighter(ImageChops.multiply(seen, glow), rim)
        return Picture(_veil(WHITE, opacity), side, side)


def dusk(seen: Iterable[Cell], width: int, height: int) -> Picture:
    """Covers the map, and is clear over the cells that are `seen`."""
    shade = _mask(seen, width, height, _DUSK_PIXELS).point(lambda lit: _DUSK - lit * _DUSK // 255)
    return Picture(_veil(NIGHT, shade), width, height)


def _mask(cells: Iterable[Cell], width: int, height: int, pixels: int) -> Image.Image:
    """White over `cells`, with their staircase edges rounded off."""
    flags = bytearray(width * height)
    for x, y in cells:
        flags[y * width + x] = 255
    detail = max(1, min(_MOST_DETAIL, pixels // max(width, height)))
    mask = Image.frombytes("L", (width, height), bytes(flags))
    mask = mask.resize((width * detail, height * detail), Image.Resampling.NEAREST)
    blurred = mask.filter(ImageFilter.BoxBlur(0.7 * detail))
    return blurred.point(lambda value: max(0, min(255, 5 * (value - 102))))


def _veil(colour: Colour, opacity: Image.Image) -> Image.Image:
    image = Image.new("RGBA", opacity.size, colour)
    image.putalpha(opacity)
    return image


def _cell(point: Point) -> Cell:
    return math.floor(point[0]), math.floor(point[1])


def _pose(agent: Agent) -> tuple[Cell, int]:
    return _cell(agent.position), round(agent.facing / _DEGREES)
