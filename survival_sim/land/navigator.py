"""How creatures move, and how they estimate the way and the length of a walk."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

from goap import Point
from goap.agents import GridNavigator, Journey, Route, memoised
from goap.grid import Cell, Grid, Walkways, centre, centres_see, line_of_sight
from survival_sim.land.flood import Flood

_FLOOD_STEPS = 24, 96  # tried in turn, as a short flood is quicker: `benchmarks.frames`
# Plain choices. A search asks about the same few trips again and again, from the same few cells.
_FLOODS_KEPT, _BENDS_KEPT, _TRIPS_KEPT = 8, 4096, 4096

Way = tuple[Point, ...]


class ApproximateNavigator(GridNavigator):
    """Judges a trip by a `Flood`, which is several times quicker than a search for the route.

    One way between two cells gives both the length and the risk, for everyone in those cells.
    `test_navigator.py` bounds the error. What creatures walk is the real route.
    """

    way_round: Callable[[Any, Way], Way | None] | None = None
    """Given a walker and its shortest route, one that it would rather take, if any."""

    def __init__(self, grid: Grid, sight: Grid | None = None) -> None:
        super().__init__(grid, sight=sight)
        self.walkways = Walkways(grid)
        self._floods = memoised(self._new_flood, _FLOODS_KEPT)
        self._bends = memoised(self._find_bends, _BENDS_KEPT)
        self._rough_ways = memoised(self._find_rough_way, _TRIPS_KEPT)

    def depart(self, agent: Any, goal: Point, reach: float) -> Journey | None:
        journey = super().depart(agent, goal, reach)
        if self.way_round is None or self.door_map is not None or not isinstance(journey, Route):
            return journey
        way = self.way_round(agent, journey.points)
        return journey if way is None else Route(way, agent.speed, reach)

    def distance(self, start: Point, goal: Point) -> float:
        if self.door_map is None and (way := self._rough_ways(*start, *goal, self.grid.revision)):
            return length_of(way)
        return super().distance(start, goal)

    def least_distance(self, start: Point, goal: Point) -> float:
        return math.dist(start, goal)

    def sketch(self, start: Point, goal: Point) -> Way:
        """Roughly the route, or a straight line where there is none."""
        way: Way | None = self._rough_ways(*start, *goal, self.grid.revision)
        return way or self.walkways.sketch(start, goal) or (start, goal)

    def _find_rough_way(
        self, x0: float, y0: float, x1: float, y1: float, revision: int
    ) -> Way | None:
        """None if there is no way, or only a long one, or if it takes more than cells to tell."""
        grid, start, goal = self.grid, (x0, y0), (x1, y1)
        first, last = cell_of(start), cell_of(goal)
        is_in_cells = x0 % 1 and y0 % 1 and x1 % 1 and y1 % 1 and not grid.is_blocked(*first)
        if (is_in_cells and centres_see(grid, first, last)) or line_of_sight(grid, start, goal):
            return start, goal
        if not (is_in_cells and self.walkways.connects(start, goal)):
            return None
        bends = self._bends(first, last, revision)
        return None if bends is None else (start, *bends, goal)

    def _find_bends(self, first: Cell, last: Cell, revision: int) -> Way | None:
        for most_steps in _FLOOD_STEPS:
            if cells := self._floods(first, most_steps, revision).way_from(last):
                taut = [last]
                for cell, following in pairwise(cells[1:]):
                    if not centres_see(self.grid, taut[-1], following):
                        taut.append(cell)
                return tuple(map(centre, taut[:0:-1]))
        return None

    def _new_flood(self, start: Cell, most_steps: int, _revision: int) -> Flood:
        return Flood(self.grid, start, most_steps)


def length_of(way: Sequence[Point]) -> float:
    if len(way) <= 2:  # most are, and this is far quicker
        return math.dist(way[0], way[-1])
    return math.fsum(map(math.dist, way, way[1:]))


def cell_of(point: Point) -> Cell:
    return math.floor(point[0]), math.floor(point[1])
