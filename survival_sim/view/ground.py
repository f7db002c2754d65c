"""The map: soft shores, then rocks, trees and low walls."""

from __future__ import annotations

from functools import partial
from operator import itemgetter

from PIL import Image, ImageChops, ImageFilter, ImageOps

from goap.grid import centre
from goap.view import Colour, Mosaic, Pen, Picture, darker, lighter, mix
from survival_sim.config.terrain import Terrain
from survival_sim.view import scenery
from survival_sim.view.palette import DEEP, GRASS, LEAF, SAND, SHALLOWS, STONE
from survival_sim.view.scenery_layout import SceneryLayout

_MOST_DETAIL = 48  # pixels to a cell
_LONGEST_SIDE = 1800  # pixels
_LEAST_DETAIL_FOR_TUFTS = 10
_WIDEST_BLUR = 6  # cells


class Ground:
    """The map as it was at the start, with the walls that were dropped since drawn over it."""

    def __init__(self, terrain: Terrain, earlier: Ground | None = None) -> None:
        self._terrain, self.rows = terrain, tuple(terrain.rows)
        reused = earlier.mosaic if earlier and earlier.rows == self.rows else None
        self.mosaic: Mosaic = reused or _mosaic_of(terrain)
        self._wall, self._walls_painted = scenery.wall(), len(terrain.built_walls)

    def draw(self, pen: Pen) -> None:
        self.mosaic.draw(pen)
        for cell in sorted(self._terrain.built_walls[self._walls_painted :], key=itemgetter(1, 0)):
            pen.picture(self._wall, centre(cell))


def _mosaic_of(terrain: Terrain) -> Mosaic:
    width, height = terrain.width, terrain.height
    detail = max(2, min(_MOST_DETAIL, _LONGEST_SIDE // max(width, height)))
    paint = partial(_paint, SceneryLayout(tuple(terrain.rows)))
    return Mosaic(paint(range(width), range(height), detail), paint)


def _paint(layout: SceneryLayout, columns: range, rows: range, detail: int) -> Picture:
    painter = _GroundPainter(layout, columns, rows, detail)
    painter.paint_land()
    painter.paint_water()
    painter.paint_scenery()
    return Picture(painter.image, len(columns), len(rows))


class _GroundPainter:
    """Paints some of the map's cells."""

    def __init__(self, layout: SceneryLayout, columns: range, rows: range, detail: int) -> None:
        self._layout, self._columns, self._rows, self._detail = layout, columns, rows, detail
        self.image = Image.new("RGBA", (len(columns) * detail, len(rows) * detail), GRASS)
        self._ripple = self._noise(0.9)

    def paint_land(self) -> None:
        self._fill(_above(self._noise(5), 0.58, 0.12), lighter(GRASS, 0.1))
        self._fill(_above(self._noise(3), 0.68, 0.12), mix(GRASS, LEAF, 0.13))
        self._fill(_above(self._field("T", 1.1), 0.22, 0.3), mix(GRASS, LEAF, 0.4))
        self._fill(_above(self._field("#", 0.6), 0.25, 0.15), mix(GRASS, STONE, 0.5))
        beach = self._field(",~", 0.55)
        self._fill(_above(beach, 0.36), mix(GRASS, LEAF, 0.3))
        self._fill(_above(beach, 0.44), SAND)

    def paint_water(self) -> None:
        # Blurred only a little, so that the shore stays within half a cell of where walkers stop.
        water = self._field("~", 0.45)
        self._fill(_above(water, 0.3), darker(SAND, 0.1))
        self._fill(_above(water, 0.46), lighter(SHALLOWS, 0.85))
        self._fill(_above(water, 0.62), SHALLOWS)
        depth, wet = self._field("~", 1.7), _above(water, 0.7)
        for level, share in ((0.66, 0.35), (0.8, 0.7), (0.9, 1)):
            self._fill(ImageChops.darker(_above(depth, level), wet), mix(SHALLOWS, DEEP, share))

    def paint_scenery(self) -> None:
        columns, rows, detail = self._columns, self._rows, self._detail
        sprites: dict[Picture, Image.Image] = {}
        with_tufts = detail >= _LEAST_DETAIL_FOR_TUFTS
        for picture, (x, y) in self._layout.scenery_over(columns, rows, with_tufts=with_tufts):
            if picture not in sprites:
                size = round(picture.width * detail), round(picture.height * detail)
                sprites[picture] = picture.image.resize(size, Image.Resampling.LANCZOS)
            left, top = x - picture.width / 2 - columns.start, y - picture.height / 2 - rows.start
            corner = round(left * detail), round(top * detail)
            self.image.alpha_composite(sprites[picture], corner)

    def _field(self, symbols: str, blur: float) -> Image.Image:
        """How much of the land within `blur` cells is one of `symbols`, a little uneven."""
        layout, columns, rows = self._layout, self._columns, self._rows
        left, top = max(0, columns.start - _WIDEST_BLUR), max(0, rows.start - _WIDEST_BLUR)
        right = min(layout.width, columns.stop + _WIDEST_BLUR)
        bottom = min(layout.height, rows.stop + _WIDEST_BLUR)
        flags = [255 * (chr(code) in symbols) for code in range(256)]
        cells = layout.symbols.crop((left, top, right, bottom)).point(flags)
        coarse = min(8, self._detail)
        cells = ImageOps.scale(cells, coarse, Image.Resampling.NEAREST)
        smooth = cells.filter(ImageFilter.GaussianBlur(blur * coarse))
        box = self._box(coarse, left, top)
        smooth = smooth.resize(self.image.size, Image.Resampling.BILINEAR, box)
        return Image.blend(smooth, self._ripple, 0.07)

    def _noise(self, grain: float) -> Image.Image:
        noise = self._layout.noise(grain)
        return noise.resize(self.image.size, Image.Resampling.BICUBIC, self._box(1 / grain, 0, 0))

    def _box(self, detail: float, left: int, top: int) -> tuple[float, float, float, float]:
        """Where these cells lie in an image that starts at the cell (left, top)."""
        x, y = (self._columns.start - left) * detail, (self._rows.start - top) * detail
        return x, y, x + len(self._columns) * detail, y + len(self._rows) * detail

    def _fill(self, mask: Image.Image, colour: Colour) -> None:
        self.image.paste((*colour[:3], 255), mask=mask)


def _above(field: Image.Image, level: float, softness: float = 0.03) -> Image.Image:
    ramp = [255 * (0.5 + (value / 255 - level) / softness) for value in range(256)]
    return field.point([max(0, min(255, round(value))) for value in ramp])
