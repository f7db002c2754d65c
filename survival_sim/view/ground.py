"""The whole map as one picture: soft shores, then rocks, trees and low walls."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random

from PIL import Image, ImageChops, ImageFilter

from goap.view import Colour, Picture, Sketch, darker, lighter, mix
from survival_sim.view import scenery
from survival_sim.view.palette import DEEP, GRASS, LEAF, SAND, SHALLOWS, STONE, WHITE, YELLOW

_MOST_DETAIL = 48  # pixels to a cell
_LONGEST_SIDE = 1800  # pixels
_LEAST_DETAIL_FOR_TUFTS = 10


def ground(rows: Sequence[str]) -> Picture:
    """`rows` is the map, one character to a cell."""
    painter = _Painter(rows)
    painter.paint_land()
    painter.paint_water()
    painter.paint_scenery()
    return Picture(painter.image, painter.width, painter.height)


class _Painter:
    def __init__(self, rows: Sequence[str]) -> None:
        self.width, self.height = len(rows[0]), len(rows)
        self._rows = rows
        self._detail = max(2, min(_MOST_DETAIL, _LONGEST_SIDE // max(self.width, self.height)))
        self._dice = Random(0)  # not the world's: drawing must not change a run
        self._sprites: dict[Picture, Image.Image] = {}
        size = self.width * self._detail, self.height * self._detail
        self.image = Image.new("RGBA", size, GRASS)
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
        # Blurred only a little, so that the shore stays within half a cell of where feet stop.
        water = self._field("~", 0.45)
        self._fill(_above(water, 0.3), darker(SAND, 0.1))
        self._fill(_above(water, 0.46), lighter(SHALLOWS, 0.85))
        self._fill(_above(water, 0.62), SHALLOWS)
        depth, wet = self._field("~", 1.7), _above(water, 0.7)
        for level, share in ((0.66, 0.35), (0.8, 0.7), (0.9, 1)):
            self._fill(ImageChops.darker(_above(depth, level), wet), mix(SHALLOWS, DEEP, share))

    def paint_scenery(self) -> None:
        sprinkles = {
            ".": (0.13, [_tuft(), _tuft(), _tuft(), _flowers(WHITE), _flowers(YELLOW)]),
            ",": (0.1, [_pebbles()]),
            "~": (0.05, [_wave()]),
        }
        rocks = [scenery.rock(number) for number in range(6)]
        trees = [scenery.tree(number) for number in range(6)]
        crags = [picture.scaled(1.9) for picture in rocks]
        walls = {(a, b): scenery.low_wall(a, b) for a in (False, True) for b in (False, True)}
        for y, row in enumerate(self._rows):
            for x, symbol in enumerate(row):
                if symbol == "#":
                    self._put(self._dice.choice(rocks), x, y, 0.1)
                    # One row late, so that it stands over the rocks round it.
                    if self._is_amid(x, y - 1, "#") and self._dice.random() < 0.55:
                        self._put(self._dice.choice(crags), x, y - 1, 0.2)
                elif symbol == "T":
                    self._put(self._dice.choice(trees), x, y, 0.14)
                elif symbol == "o":
                    self._put(walls[self._is(x + 1, y, "o"), self._is(x, y + 1, "o")], x, y, 0)
                elif self._detail >= _LEAST_DETAIL_FOR_TUFTS and self._is_amid(x, y, symbol):
                    chance, pictures = sprinkles[symbol]
                    if self._dice.random() < chance:
                        self._put(self._dice.choice(pictures), x, y, 0.3)

    def _is(self, x: int, y: int, symbol: str) -> bool:
        return 0 <= x < self.width and 0 <= y < self.height and self._rows[y][x] == symbol

    def _is_amid(self, x: int, y: int, symbol: str) -> bool:
        return all(
            self._is(x + dx, y + dy, symbol) for dx, dy in ((1, 0), (0, 1), (-1, 0), (0, -1))
        )

    def _field(self, symbols: str, blur: float) -> Image.Image:
        """How much of the land within `blur` cells is one of `symbols`, a little uneven."""
        flags = bytes(255 * (symbol in symbols) for row in self._rows for symbol in row)
        cells = Image.frombytes("L", (self.width, self.height), flags)
        coarse = min(8, self._detail)
        cells = cells.resize((self.width * coarse, self.height * coarse), Image.Resampling.NEAREST)
        smooth = cells.filter(ImageFilter.GaussianBlur(blur * coarse))
        smooth = smooth.resize(self.image.size, Image.Resampling.BILINEAR)
        return Image.blend(smooth, self._ripple, 0.07)

    def _noise(self, grain: float) -> Image.Image:
        columns, rows = int(self.width / grain) + 2, int(self.height / grain) + 2
        noise = Image.frombytes("L", (columns, rows), self._dice.randbytes(columns * rows))
        return noise.resize(self.image.size, Image.Resampling.BICUBIC)

    def _fill(self, mask: Image.Image, colour: Colour) -> None:
        self.image.paste((*colour[:3], 255), mask=mask)

    def _put(self, picture: Picture, x: int, y: int, jitter: float) -> None:
        if picture not in self._sprites:
            size = round(picture.width * self._detail), round(picture.height * self._detail)
            self._sprites[picture] = picture.image.resize(size, Image.Resampling.LANCZOS)
        left = x + 0.5 + self._dice.uniform(-jitter, jitter) - picture.width / 2
        top = y + 0.5 + self._dice.uniform(-jitter, jitter) - picture.height / 2
        corner = round(left * self._detail), round(top * self._detail)
        self.image.alpha_composite(self._sprites[picture], corner)


def _above(field: Image.Image, level: float, softness: float = 0.03) -> Image.Image:
    ramp = [255 * (0.5 + (value / 255 - level) / softness) for value in range(256)]
    return field.point([max(0, min(255, round(value))) for value in ramp])


def _tuft() -> Picture:
    sketch = Sketch.centred(1, 1, detail=96)
    for dx, height in ((-0.2, 0.2), (0, 0.32), (0.2, 0.22)):
        sketch.line([(dx / 2, 0.15), (dx, 0.15 - height)], mix(GRASS, LEAF, 0.5), 0.07)
    return sketch.picture()


def _flowers(colour: Colour) -> Picture:
    sketch = Sketch.centred(1, 1, detail=96)
    for x, y in ((-0.2, 0.1), (0.1, -0.18), (0.22, 0.2)):
        sketch.disc(x, y, 0.07, mix(colour, GRASS, 0.2))
    return sketch.picture()


def _pebbles() -> Picture:
    sketch = Sketch.centred(1, 1, detail=96)
    for x, y, size in ((-0.15, 0.1, 0.09), (0.15, -0.08, 0.06)):
        sketch.oval(x, y, size, 0.7 * size, darker(SAND, 0.16))
    return sketch.picture()


def _wave() -> Picture:
    sketch = Sketch.centred(1.2, 1, detail=96)
    crest = [(-0.45, 0), (-0.25, 0.07), (0, -0.05), (0.25, 0.07), (0.45, 0)]
    sketch.line(crest, (*WHITE, 90), 0.07)
    return sketch.picture()
