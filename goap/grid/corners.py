"""What each corner looks like: which of the four cells around it are blocked."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from math import ceil, floor

from goap.grid.geometry import Corner, Point
from goap.grid.grid import Grid

NW, NE, SW, SE = 1, 2, 4, 8

# Two blocked cells that touch diagonally. A path may start or end there, but not go through.
PINCHES = (NW | SE, NE | SW)

_AWAY_FROM = {NW: (1, 1), NE: (-1, 1), SW: (1, -1), SE: (-1, -1)}


def corner_shapes(grid: Grid) -> bytes:
    """For each corner's index, the sum of the flags of the blocked cells around it."""
    # As one long number, the whole map is shifted onto its neighbours in a few operations.
    walls = int.from_bytes(grid._walls, "little")
    above = walls << 8 * grid._stride
    shapes = walls * SE + (walls << 8) * SW + above * NE + (above << 8) * NW
    return shapes.to_bytes(len(grid._walls) + grid._stride + 1, "little")[: len(grid._walls)]


class Tips:
    """The corners where a wall juts out: the only places at which a taut path turns.

    `outward` maps each to the diagonal that points away from its one blocked cell.
    """

    def __init__(self, grid: Grid) -> None:
        shapes = grid.table(corner_shapes)
        self.outward: dict[Point, tuple[int, int]] = {}
        self._rows: list[list[int]] = [[] for _ in range(grid.height + 1)]
        for tip in re.finditer(b"[%s]" % bytes(_AWAY_FROM), shapes):
            x, y = grid._position(tip.start())
            if 0 < x < grid.width and 0 < y < grid.height:
                self.outward[x, y] = _AWAY_FROM[shapes[tip.start()]]
                self._rows[y].append(x)

    def around(self, *points: Point, margin: float = 0.0) -> Iterator[Corner]:
        """The tips in the bounding box of the points, grown by `margin`."""
        xs, ys = zip(*points, strict=True)
        left, right = min(xs) - margin, max(xs) + margin
        top = max(ceil(min(ys) - margin), 0)
        for y, row in enumerate(self._rows[top : floor(max(ys) + margin) + 1], start=top):
            if row:
                for x in row[bisect_left(row, left) : bisect_right(row, right)]:
                    yield x, y
