"""Which of the four cells around each corner are blocked, and which corners are convex."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from math import ceil, floor

from goap.grid.geometry import Corner, Point
from goap.grid.grid import Grid

NW, NE, SW, SE = 1, 2, 4, 8

# A pinch is where two blocked cells touch diagonally. A path may end there, but not go through.
PINCHES = (NW | SE, NE | SW)

_AWAY_FROM = {NW: (1, 1), NE: (-1, 1), SW: (1, -1), SE: (-1, -1)}


def corner_shapes(grid: Grid) -> bytes:
    """For each corner's index, the sum of the flags of the blocked cells around it."""
    # As one long number, the whole map is shifted onto its neighbours in a few operations.
    walls = int.from_bytes(grid.wall_flags, "little")
    above = walls << 8 * grid.row_stride
    shapes = walls * SE + (walls << 8) * SW + above * NE + (above << 8) * NW
    size = len(grid.wall_flags)
    return shapes.to_bytes(size + grid.row_stride + 1, "little")[:size]


class ConvexCorners:
    """The corners with one blocked cell: the only places at which a shortest path turns.

    `outward` maps each to the diagonal that points away from its one blocked cell.
    """

    def __init__(self, grid: Grid) -> None:
        shapes = grid.table(corner_shapes)
        self.outward: dict[Point, tuple[int, int]] = {}
        self._rows: list[list[int]] = [[] for _ in range(grid.height + 1)]
        for vertex in re.finditer(b"[%s]" % bytes(_AWAY_FROM), shapes):
            x, y = grid.position_of(vertex.start())
            if 0 < x < grid.width and 0 < y < grid.height:
                self.outward[x, y] = _AWAY_FROM[shapes[vertex.start()]]
                self._rows[y].append(x)

    def around(self, *points: Point, margin: float = 0.0) -> Iterator[Corner]:
        """The convex corners in the bounding box of the points, grown by `margin`."""
        xs, ys = zip(*points, strict=True)
        left, right = min(xs) - margin, max(xs) + margin
        top = max(ceil(min(ys) - margin), 0)
        for y, row in enumerate(self._rows[top : floor(max(ys) + margin) + 1], start=top):
            if row:
                for x in row[bisect_left(row, left) : bisect_right(row, right)]:
                    yield x, y
