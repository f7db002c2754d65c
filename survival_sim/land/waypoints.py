"""Open cells spread evenly over the map, by which a survivor tracks what it has explored."""

import math
from collections.abc import Iterator
from itertools import chain, count, product

from goap import Point
from goap.agents import memoised
from goap.grid import Cell, line_of_sight, region_of
from survival_sim.config.terrain import Terrain

SPACING = 4  # a plain choice: there is one waypoint in each square of this many cells a side
_WINDING = 2  # a plain choice: how many times longer a walk round something is guessed to be


class Waypoints:
    """Kept by square, so that finding those near a point costs the same on a map of any size."""

    def __init__(self, terrain: Terrain) -> None:
        squares: dict[Cell, list[Cell]] = {}
        for x, y in terrain.cells("grass", "sand"):
            squares.setdefault((x // SPACING, y // SPACING), []).append((x, y))
        self._by_square = {square: most_central(cells) for square, cells in squares.items()}
        self._ground = terrain.walking
        self._cells = {self._by_square[square]: cells for square, cells in squares.items()}
        self._by_region: dict[int, dict[Cell, Cell]] = {}
        self._revision = -1
        self._joined = memoised(self._find_joined, len(squares))
        self._around: dict[tuple[int, int, int], tuple[Cell, ...]] = {}

    def around(self, point: Point, radius: float) -> tuple[Cell, ...]:
        """Those within `radius` of any cell in the point's square."""
        key = int(point[0] // SPACING), int(point[1] // SPACING), math.ceil(radius)
        if key not in self._around:
            self._around[key] = tuple(self._around_square(*key))
        return self._around[key]

    def _around_square(self, x: int, y: int, radius: int) -> Iterator[Cell]:
        half, rings = (SPACING - 1) / 2, math.ceil(radius / SPACING)
        squares = product(range(x - rings, x + rings + 1), range(y - rings, y + rings + 1))
        for cell in filter(None, map(self._by_square.get, squares)):
            across = max(0, abs(cell[0] - x * SPACING - half) - half)
            down = max(0, abs(cell[1] - y * SPACING - half) - half)
            if math.hypot(across, down) <= radius:
                yield cell

    def outward_from(self, point: Point) -> Iterator[tuple[float, list[Cell]]]:
        """Those that can be walked to, in rings, each with a distance that the rest are beyond."""
        by_square = self._reachable_from(point)
        left = len(by_square)
        x, y = int(point[0] // SPACING), int(point[1] // SPACING)
        for ring in count():
            across, down = range(x - ring, x + ring + 1), range(y - ring + 1, y + ring)
            squares = chain(
                product(across, (y - ring, y + ring) if ring else (y,)),
                product((x - ring, x + ring), down),
            )
            cells = list(filter(None, map(by_square.get, squares)))
            left -= len(cells)
            yield ring * SPACING if left else math.inf, cells
            if not left:
                return

    def cells_of(self, waypoint: Cell) -> list[Cell]:
        """Those of its square that can be walked to from it."""
        return self._joined(waypoint, self._ground.revision)

    def _find_joined(self, waypoint: Cell, _revision: int) -> list[Cell]:
        ground, region = self._ground, region_of(self._ground, waypoint)
        cells = (cell for cell in self._cells[waypoint] if not ground.is_blocked(*cell))
        return [cell for cell in cells if region_of(ground, cell) == region]

    def guess_walk(self, start: Point, goal: Point) -> float:
        """Its length, with no search. The guess favours straight walks, which need none later."""
        is_straight = line_of_sight(self._ground, start, goal)
        return math.dist(start, goal) * (1 if is_straight else _WINDING)

    def _reachable_from(self, point: Point) -> dict[Cell, Cell]:
        ground = self._ground
        if self._revision != ground.revision:
            self._revision, self._by_region = ground.revision, {}
            for square, cell in self._by_square.items():
                if not ground.is_blocked(*cell):
                    self._by_region.setdefault(region_of(ground, cell), {})[square] = cell
        cells = ground.open_cells_at(point)
        return self._by_region.get(region_of(ground, cells[0]), {}) if cells else {}


def most_central(cells: list[Cell]) -> Cell:
    middle = [sum(axis) / len(cells) for axis in zip(*cells, strict=True)]
    return min(cells, key=lambda cell: math.dist(cell, middle))
