"""Ways that are good enough to judge a trip by, and several times quicker to find than a route."""

import math
from collections.abc import Sequence
from itertools import pairwise

from goap import Point
from goap.agents import memoised
from goap.grid import Cell, Walkways, centre, centres_see, line_of_sight
from survival_sim.land.flood import Flood

_FLOOD_STEPS = 24, 96  # tried in turn, as a short flood is quicker: `benchmarks.frames`
# Plain choices. A search asks about the same few trips again and again, from the same few cells.
_FLOODS_KEPT, _BENDS_KEPT, _TRIPS_KEPT = 8, 4096, 4096

Way = tuple[Point, ...]


class RoughWays:
    """A `Flood` between two cells, pulled taut, serves everyone in those cells."""

    def __init__(self, walkways: Walkways) -> None:
        self._walkways, self._grid = walkways, walkways.grid
        self._floods = memoised(self._new_flood, _FLOODS_KEPT)
        self._bends = memoised(self._find_bends, _BENDS_KEPT)
        self._ways = memoised(self._find_way, _TRIPS_KEPT)

    def between(self, start: Point, goal: Point) -> Way | None:
        """None if there is no way, or only a long one, or if it takes more than cells to tell."""
        way: Way | None = self._ways(*start, *goal, self._grid.revision)
        return way

    def _find_way(self, x0: float, y0: float, x1: float, y1: float, revision: int) -> Way | None:
        grid, start, goal = self._grid, (x0, y0), (x1, y1)
        first, last = cell_of(start), cell_of(goal)
        is_in_cells = x0 % 1 and y0 % 1 and x1 % 1 and y1 % 1 and not grid.is_blocked(*first)
        if (is_in_cells and centres_see(grid, first, last)) or line_of_sight(grid, start, goal):
            return start, goal
        if not (is_in_cells and self._walkways.connects(start, goal)):
            return None
        bends = self._bends(first, last, revision)
        return None if bends is None else (start, *bends, goal)

    def _find_bends(self, first: Cell, last: Cell, revision: int) -> Way | None:
        for most_steps in _FLOOD_STEPS:
            if cells := self._floods(first, most_steps, revision).way_from(last):
                taut = [last]
                for cell, following in pairwise(cells[1:]):
                    if not centres_see(self._grid, taut[-1], following):
                        taut.append(cell)
                return tuple(map(centre, taut[:0:-1]))
        return None

    def _new_flood(self, start: Cell, most_steps: int, _revision: int) -> Flood:
        return Flood(self._grid, start, most_steps)


def length_of(way: Sequence[Point]) -> float:
    if len(way) <= 2:  # most are, and this is far quicker
        return math.dist(way[0], way[-1])
    return math.fsum(map(math.dist, way, way[1:]))


def cell_of(point: Point) -> Cell:
    return math.floor(point[0]), math.floor(point[1])
