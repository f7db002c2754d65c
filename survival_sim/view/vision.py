"""What survivors see: dusk over all that the selected one cannot, and a wedge for the others."""

from __future__ import annotations

import math
from collections.abc import Iterable

from PIL import Image, ImageChops, ImageDraw, ImageFilter

from goap import Agent, Point
from goap.agents import Sight
from goap.grid import Cell
from goap.view import Colour, Pen, Picture
from survival_sim.view.palette import DAYLIGHT, NIGHT, WHITE

_MOST_DETAIL = 6  # pixels to a cell; the edges are meant to be soft
_LONGEST_SIDE = 400  # pixels
_DUSK, _SUNSHINE = 56, 26  # opacities, of 255
_DEGREES = 4  # a smaller turn is not worth a new picture
_WEDGE = 6  # cells: whole cones would overlap into a fog


class Vision:
    def __init__(self, width: int, height: int) -> None:
        self._width, self._height = width, height
        self._wedges: dict[tuple[float, float], Picture] = {}
        self._dusk: tuple[object, Picture] | None = None
        self._lit: set[Cell] = set()

    def draw_wedge(self, pen: Pen, sight: Sight, at: Point, facing: float, colour: Colour) -> None:
        """The near end of a cone of view."""
        shape = min(sight.radius, _WEDGE), sight.cone
        if shape not in self._wedges:
            self._wedges[shape] = _wedge(*shape)
        pen.picture(self._wedges[shape], at, angle=facing, tint=colour)

    def draw_dusk(self, pen: Pen, agent: Agent, sight: Sight) -> None:
        """Spares the very cells that `sight` gives. Painted anew only after a step or a turn."""
        pose = agent, _cell(agent.position), round(agent.facing / _DEGREES)
        if self._dusk is None or self._dusk[0] != pose:
            self._lit = sight.cells(agent)
            self._dusk = pose, dusk(self._lit, self._width, self._height)
        pen.picture(self._dusk[1], (self._width / 2, self._height / 2))

    def lights(self, point: Point) -> bool:
        """Whether the dusk, as last drawn, spares this point."""
        return _cell(point) in self._lit


def dusk(seen: Iterable[Cell], width: int, height: int) -> Picture:
    """Covers the map, and is nearly clear over the cells that are `seen`."""
    flags = bytearray(width * height)
    for x, y in seen:
        flags[y * width + x] = 255
    detail = max(1, min(_MOST_DETAIL, _LONGEST_SIDE // max(width, height)))
    lit = Image.frombytes("L", (width, height), bytes(flags))
    lit = lit.resize((width * detail, height * detail), Image.Resampling.NEAREST)
    # Blurring and then sharpening rounds off the cells' staircase.
    lit = lit.filter(ImageFilter.BoxBlur(0.9 * detail))
    lit = lit.point(lambda value: max(0, min(255, 4 * (value - 96))))
    veil = Image.new("RGBA", lit.size, (*NIGHT, _DUSK))
    veil.paste((*DAYLIGHT, _SUNSHINE), mask=lit)
    return Picture(veil, width, height)


def _wedge(radius: float, degrees: float) -> Picture:
    """It points along +x, and fades towards its rim."""
    distance = Image.radial_gradient("L")  # 181 at the middle of a side
    glow = distance.point(lambda far: max(0, 195 - far))
    sector = Image.new("L", glow.size)
    ImageDraw.Draw(sector).pieslice((0, 0, *glow.size), -degrees / 2, degrees / 2, 255)
    image = Image.new("RGBA", glow.size, WHITE)
    image.putalpha(ImageChops.multiply(sector, glow))
    return Picture(image.reduce(2), 2 * radius, 2 * radius)


def _cell(point: Point) -> Cell:
    return math.floor(point[0]), math.floor(point[1])
