"""What survivors see: fog of war for the selected one, and a short wedge for each of the others."""

import math
from collections.abc import Iterable

import attrs
from PIL import Image, ImageChops, ImageDraw, ImageFilter

from goap import Agent, Point
from goap.agents import Sight
from goap.grid import Cell
from goap.view import Colour, Pen, Picture
from survival_sim.config.terrain import Terrain
from survival_sim.land.rough_ways import cell_of
from survival_sim.view.palette import DAYLIGHT, FOG, WHITE

_MOST_DETAIL = 6  # pixels to a cell; the edges are meant to be soft
_LONGEST_SIDE = 400  # pixels
_FOG_OPACITY, _CLEAR_OPACITY = 56, 26  # opacities, of 255
_MOST_WEDGES = 200  # kept from frame to frame
_BLOCK = 16  # cells: the fog covers whole blocks, so that a small pan needs no new picture
_DEGREES = 4  # a smaller turn is not worth a new picture
WEDGE = 6  # cells: whole cones would overlap too much to be read
_WEDGE_DETAIL = 8  # pixels to a cell
_GLOW = tuple(max(0, 181 - far) for far in range(256))  # Pillow's gradient is 181 at its sides
_INNER_HALF = tuple(max(0, 2 * value - 255) for value in range(256))


class Vision:
    def __init__(self, terrain: Terrain) -> None:
        self._terrain = terrain
        self._wedges: dict[Agent, tuple[object, Picture]] = {}
        self._fog: tuple[object, Picture] | None = None
        self._seen: set[Cell] = set()

    def draw_wedge(self, pen: Pen, agent: Agent, sight: Sight, colour: Colour) -> None:
        """The near end of a cone of view. Painted anew only after a step or a turn."""
        x, y = cell_of(agent.position)
        pose = x, y, round(agent.facing / _DEGREES), self._terrain.sight.revision
        if len(self._wedges) > _MOST_WEDGES:
            self._wedges.clear()
        if agent not in self._wedges or self._wedges[agent][0] != pose:
            self._wedges[agent] = pose, wedge(agent, sight)
        pen.picture(self._wedges[agent][1], (x + 0.5, y + 0.5), tint=colour)

    def draw_fog(self, pen: Pen, agent: Agent, sight: Sight) -> None:
        """Covers all but the cells in `sight`. Painted anew only after a step or a turn."""
        terrain, view = self._terrain, pen.view
        across = _blocks_over(view.left, view.right, terrain.width)
        down = _blocks_over(view.top, view.bottom, terrain.height)
        turn = round(agent.facing / _DEGREES)
        pose = agent, cell_of(agent.position), turn, terrain.sight.revision, across, down
        if self._fog is None or self._fog[0] != pose:
            self._seen = sight.cells(agent)
            left, top = across[0], down[0]
            seen = [(x - left, y - top) for x, y in self._seen if x in across and y in down]
            self._fog = pose, fog(seen, len(across), len(down))
        pen.picture(self._fog[1], (across[0] + len(across) / 2, down[0] + len(down) / 2))

    def is_clear(self, point: Point) -> bool:
        """Whether the fog, as last drawn, leaves this point clear."""
        return cell_of(point) in self._seen


def fog(seen: Iterable[Cell], width: int, height: int) -> Picture:
    """Covers a part of the map, and is nearly clear over the cells that are `seen`."""
    flags = bytearray(width * height)
    for x, y in seen:
        flags[y * width + x] = 255
    detail = max(1, min(_MOST_DETAIL, _LONGEST_SIDE // max(width, height)))
    mask = Image.frombytes("L", (width, height), bytes(flags))
    mask = mask.resize((width * detail, height * detail), Image.Resampling.NEAREST)
    # Blurring and then sharpening rounds off the cells' staircase.
    mask = mask.filter(ImageFilter.BoxBlur(0.9 * detail))
    mask = mask.point(lambda value: max(0, min(255, 4 * (value - 96))))
    image = Image.new("RGBA", mask.size, (*FOG, _FOG_OPACITY))
    image.paste((*DAYLIGHT, _CLEAR_OPACITY), mask=mask)
    return Picture(image, width, height)


def wedge(agent: Agent, sight: Sight) -> Picture:
    """Centred on the agent's cell. It fades outwards, and ends at walls and the map's edge."""
    radius = math.floor(min(sight.radius, WEDGE))
    side, (column, row) = 2 * radius + 1, cell_of(agent.position)
    size = side * _WEDGE_DETAIL, side * _WEDGE_DETAIL
    # Looking all round and cutting the cone out afterwards keeps its sides straight.
    flags = bytearray(side * side)
    for x, y in attrs.evolve(sight, radius=radius, cone=360).cells(agent):
        if abs(x - column) <= radius and abs(y - row) <= radius:
            flags[(y - row + radius) * side + x - column + radius] = 255
    clear = Image.frombytes("L", (side, side), bytes(flags)).resize(size, Image.Resampling.NEAREST)
    # It fades out within the cells that are seen, so that none of it lies beyond them.
    soft = clear.filter(ImageFilter.BoxBlur(_WEDGE_DETAIL / 2)).point(_INNER_HALF)
    clear = ImageChops.darker(clear, soft)
    sector = Image.new("L", (2 * size[0], 2 * size[1]))
    start, end = agent.facing - sight.cone / 2, agent.facing + sight.cone / 2
    ImageDraw.Draw(sector).pieslice((0, 0, *sector.size), start, end, 255)
    glow = Image.radial_gradient("L").resize(size, Image.Resampling.NEAREST).point(_GLOW)
    image = Image.new("RGBA", size, WHITE)
    image.putalpha(ImageChops.multiply(ImageChops.multiply(sector.reduce(2), glow), clear))
    return Picture(image, side, side)


def _blocks_over(start: float, end: float, length: int) -> range:
    first = max(0, min(math.floor(start) - 1, length - 1)) // _BLOCK * _BLOCK
    return range(first, min(length, (max(0, math.ceil(end)) // _BLOCK + 1) * _BLOCK))
