"""Open cells spread evenly over the map, by which a survivor tracks what it has explored."""

import math
from collections.abc import Iterator, Mapping
from itertools import product

from goap import Point
from goap.agents import memoised
from goap.grid import Cell, centres_see, region_of
from survival_sim.config.terrain import MAX_SIDE, Terrain
from survival_sim.land.rough_ways import cell_of

SPACING = 4  # a plain choice: there is one waypoint in each square of this many cells a side
# Between the numbers of squares, so that no step from one row leads to the next. With a power of
# two, those of a column would collide in a dict.
_ROW = MAX_SIDE + MAX_SIDE // SPACING + 1
_BEARINGS = 16  # a plain choice: the ways of facing for which the squares ahead are listed
_HALF_VIEW = 80  # degrees: half of a survivor's cone of view, and half the gap between bearings
_MARGIN = 1.5  # cells by which a square's middle may be out of view, with some of it in view
_SHAPES_KEPT = 1024  # a plain choice: the rings, and the views of a few radii

_Steps = tuple[int, ...]  # from one square's number to those of others


class Waypoints:
    """Kept by square, so that finding those near a point costs the same on a map of any size."""

    def __init__(self, terrain: Terrain) -> None:
        squares: dict[int, list[Cell]] = {}
        for cell in terrain.cells("grass", "sand"):
            squares.setdefault(_square_at(cell), []).append(cell)
        self._by_square = {square: most_central(cells) for square, cells in squares.items()}
        self.ground = terrain.walking
        self._cells = {self._by_square[square]: cells for square, cells in squares.items()}
        self._by_region: dict[int | None, dict[int, Cell]] = {}
        self._revision = -1
        self._joined = memoised(self._find_joined, len(squares))
        self._rings = memoised(_steps_to_rings, _SHAPES_KEPT)
        self._in_rings = memoised(self._find_in_rings, _SHAPES_KEPT)
        self._views = memoised(_steps_ahead, _SHAPES_KEPT)

    def ahead(self, point: Point, facing: float, radius: float) -> list[Cell]:
        """Those whose squares are roughly in the view from the point, were there no walls."""
        bearing = round(facing * _BEARINGS / 360) % _BEARINGS
        x, y = int(point[0] % SPACING), int(point[1] % SPACING)
        steps = self._views(x, y, bearing, math.ceil(radius))
        return _picked(self._by_square, _square_at(point), steps)

    def outward_from(self, point: Point) -> Iterator[tuple[float, list[Cell]]]:
        """Those that can be walked to, in rings, each with a distance that the rest are beyond."""
        region, square = self._region_at(point), _square_at(point)
        left, first, last = len(self._by_region.get(region, ())), 0, 2
        while True:
            cells = self._in_rings(square, first, last, region, self._revision)
            left -= len(cells)
            yield last * SPACING if left else math.inf, cells
            if not left:
                return
            first, last = last + 1, last + 1 + last // 4

    def _find_in_rings(
        self, square: int, first: int, last: int, region: int | None, _revision: int
    ) -> list[Cell]:
        return _picked(self._by_region.get(region, {}), square, self._rings(first, last))

    def cells_of(self, waypoint: Cell) -> list[Cell]:
        """Those of its square that can be walked to from it."""
        return self._joined(waypoint, self.ground.revision)

    def _find_joined(self, waypoint: Cell, _revision: int) -> list[Cell]:
        ground, region = self.ground, region_of(self.ground, waypoint)
        cells = (cell for cell in self._cells[waypoint] if not ground.is_blocked(*cell))
        return [cell for cell in cells if region_of(ground, cell) == region]

    def is_straight_walk(self, start: Point, waypoint: Cell) -> bool:
        """From the middle of the cell that `start` is in."""
        return centres_see(self.ground, cell_of(start), waypoint)

    def _region_at(self, point: Point) -> int | None:
        """None inside a wall. It first brings `_by_region` up to date."""
        ground = self.ground
        if self._revision != ground.revision:
            self._revision, self._by_region = ground.revision, {}
            for square, cell in self._by_square.items():
                if not ground.is_blocked(*cell):
                    self._by_region.setdefault(region_of(ground, cell), {})[square] = cell
        cells = ground.open_cells_at(point)
        return region_of(ground, cells[0]) if cells else None


def _square_at(point: Point) -> int:
    return int(point[1] // SPACING) * _ROW + int(point[0] // SPACING)


def _picked(by_square: Mapping[int, Cell], square: int, steps: _Steps) -> list[Cell]:
    """The waypoints of the squares that are these steps from `square`."""
    return [cell for step in steps if (cell := by_square.get(square + step))]


def _rings_within(radius: float) -> int:
    return math.ceil(min(radius, MAX_SIDE) / SPACING)


def _steps_to_rings(first: int, last: int) -> _Steps:
    steps = []
    for ring in range(first, last + 1):
        across, down = range(-ring, ring + 1), range(1 - ring, ring)
        squares = *product(across, (-ring, ring) if ring else (0,)), *product((-ring, ring), down)
        steps += [y * _ROW + x for x, y in squares]
    return tuple(steps)


def _steps_ahead(eye_x: int, eye_y: int, bearing: int, radius: int) -> _Steps:
    """The eye is a cell of the square that the steps start from. Those close by always count."""
    angle, edge = math.tau * bearing / _BEARINGS, math.cos(math.radians(_HALF_VIEW))
    ahead_x, ahead_y, middle = math.cos(angle), math.sin(angle), (SPACING - 1) / 2
    span, steps = range(-_rings_within(radius), _rings_within(radius) + 1), []
    for y, x in product(span, span):
        across, down = x * SPACING + middle - eye_x, y * SPACING + middle - eye_y
        gap = math.hypot(across, down)
        outside_by = max(gap - radius, gap * edge - across * ahead_x - down * ahead_y)
        if outside_by <= _MARGIN or gap < SPACING:
            steps.append(y * _ROW + x)
    return tuple(steps)


def most_central(cells: list[Cell]) -> Cell:
    middle = [sum(axis) / len(cells) for axis in zip(*cells, strict=True)]
    return min(cells, key=lambda cell: math.dist(cell, middle))
