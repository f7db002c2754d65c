"""Open cells spread evenly over the map. To have seen them all is to have seen the map."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import count, product

from goap import Point
from goap.grid import Cell
from survival_sim.terrain import Terrain, Tile

SPACING = 4
"""There is one landmark in each square of this many cells a side."""


class Landmarks:
    """Kept by square, so that finding those near a point costs the same on a map of any size."""

    def __init__(self, terrain: Terrain) -> None:
        squares: dict[Cell, list[Cell]] = {}
        for x, y in terrain.cells(Tile.GRASS, Tile.SAND):
            squares.setdefault((x // SPACING, y // SPACING), []).append((x, y))
        self._by_square = {square: _most_central(cells) for square, cells in squares.items()}

    def around(self, point: Point, radius: float) -> list[Cell]:
        """Those in the squares that come within `radius` of the point, across and down."""
        columns, rows = (
            range(int((along - radius) // SPACING), int((along + radius) // SPACING) + 1)
            for along in point
        )
        return list(filter(None, map(self._by_square.get, product(columns, rows))))

    def outward_from(self, point: Point) -> Iterator[tuple[float, list[Cell]]]:
        """Endless rings of squares: a distance that the rest are beyond, and the landmarks."""
        x, y = int(point[0] // SPACING), int(point[1] // SPACING)
        for ring in count():
            across, down = range(x - ring, x + ring + 1), range(y - ring + 1, y + ring)
            squares = [
                *product(across, (y - ring, y + ring) if ring else (y,)),
                *product((x - ring, x + ring), down),
            ]
            yield ring * SPACING, list(filter(None, map(self._by_square.get, squares)))


def _most_central(cells: list[Cell]) -> Cell:
    middle = [sum(axis) / len(cells) for axis in zip(*cells, strict=True)]
    return min(cells, key=lambda cell: math.dist(cell, middle))
