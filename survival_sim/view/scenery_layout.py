"""Where the scenery goes. Random choices are made once, so any patch can be painted alone."""

from collections.abc import Iterator, Sequence
from random import Random

from PIL import Image

from goap import Point
from goap.view import Colour, Picture, Sketch, darker, mix
from survival_sim.config.terrain import SIDES
from survival_sim.view import scenery
from survival_sim.view.palette import GRASS, LEAF, SAND, WHITE, YELLOW

_OVERHANG = 3  # cells by which scenery may reach out of its own
_BYTES_PER_CELL = 5

Piece = tuple[Picture, Point]


class SceneryLayout:
    """`rows` is the map, one character to a cell."""

    def __init__(self, rows: Sequence[str]) -> None:
        self.width, self.height = len(rows[0]), len(rows)
        self.symbols = Image.frombytes("L", (self.width, self.height), "".join(rows).encode())
        self._rows = rows
        # Not the world's random numbers: drawing must not change a run.
        self._random_bytes = Random(0).randbytes(_BYTES_PER_CELL * self.width * self.height)
        self._noises: dict[float, Image.Image] = {}
        self._decals = {
            ".": (0.13, [_tuft(), _tuft(), _tuft(), _flowers(WHITE), _flowers(YELLOW)]),
            ",": (0.1, [_pebbles()]),
            "~": (0.05, [_wave()]),
        }
        self._rocks = [scenery.rock(number) for number in range(6)]
        self._trees = [scenery.tree(number) for number in range(6)]
        self._crags = [picture.scaled(1.9) for picture in self._rocks]
        self._walls = {(a, b): scenery.low_wall(a, b) for a in (False, True) for b in (False, True)}

    def noise(self, grain: float) -> Image.Image:
        """A random grey for each `grain` cells."""
        if grain not in self._noises:
            columns, rows = int(self.width / grain) + 2, int(self.height / grain) + 2
            greys = Random(grain).randbytes(columns * rows)
            self._noises[grain] = Image.frombytes("L", (columns, rows), greys)
        return self._noises[grain]

    def scenery_over(self, columns: range, rows: range, *, with_tufts: bool) -> Iterator[Piece]:
        """All that shows in these cells, back to front, each with its middle."""
        for y in _widened(rows, self.height):
            for x in _widened(columns, self.width):
                if with_tufts or self._rows[y][x] not in self._decals:
                    yield from self._scenery_at(x, y)

    def _scenery_at(self, x: int, y: int) -> Iterator[Piece]:
        symbol, first = self._rows[y][x], _BYTES_PER_CELL * (y * self.width + x)
        roll, choice, other, dx, dy = self._random_bytes[first : first + _BYTES_PER_CELL]

        def piece(among: Sequence[Picture], number: int, jitter: float, row: int = y) -> Piece:
            shift = jitter / 128
            at = x + 0.5 + (dx - 128) * shift, row + 0.5 + (dy - 128) * shift
            return among[number % len(among)], at

        if symbol == "#":
            yield piece(self._rocks, choice, 0.1)
            # One row late, so that it stands over the rocks round it.
            if roll < 0.55 * 256 and self._is_surrounded_by(x, y - 1, "#"):
                yield piece(self._crags, other, 0.2, y - 1)
        elif symbol == "T":
            yield piece(self._trees, choice, 0.14)
        elif symbol == "o":
            yield piece([self._walls[self._is(x + 1, y, "o"), self._is(x, y + 1, "o")]], 0, 0)
        else:
            chance, pictures = self._decals[symbol]
            if roll < chance * 256 and self._is_surrounded_by(x, y, symbol):
                yield piece(pictures, choice, 0.3)

    def _is(self, x: int, y: int, symbol: str) -> bool:
        return 0 <= x < self.width and 0 <= y < self.height and self._rows[y][x] == symbol

    def _is_surrounded_by(self, x: int, y: int, symbol: str) -> bool:
        return all(self._is(x + dx, y + dy, symbol) for dx, dy in SIDES)


def _widened(span: range, length: int) -> range:
    return range(max(0, span.start - _OVERHANG), min(length, span.stop + _OVERHANG))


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
