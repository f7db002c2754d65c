"""How creatures move, and how they estimate the length of a walk."""

import math
from collections.abc import Callable
from typing import Any

from goap import Point
from goap.agents import GridNavigator, Journey, Route, memoised
from goap.grid import Cell, Grid, Walkways, centre, centres_see, line_of_sight

SIDESTEP = 0.75
"""The most cells that a route with one bend may add, to be taken as the shortest with no search.

Chosen for speed in `benchmarks.crowds`. `test_navigator.py` bounds the error.
"""
_TO_THE_MIDDLE = 0.71  # of a cell, from its corner
_ASIDE = (1, -1, 2, -2, 3, -3)  # cells from the middle of the straight line
_BENDS_KEPT = 1024  # a plain choice: a search asks for each trip's length, and then its risk
_TRIPS_KEPT = 4096  # a plain choice: one search, and the next, ask about the same few trips


class ApproximateNavigator(GridNavigator):
    """Measures a route round walls from the middle of the walker's cell.

    That is out by about a cell at most, takes one search where any other point takes four, and
    gives an answer that serves everyone who passes through the cell. A route that only has to
    step round a tree takes no search at all.
    """

    way_round: Callable[[Any, tuple[Point, ...]], tuple[Point, ...] | None] | None = None
    """Given a walker and its shortest route, one that it would rather take, if any."""

    def __init__(self, grid: Grid, sight: Grid | None = None) -> None:
        super().__init__(grid, sight=sight)
        self.walkways = Walkways(grid)
        self._bends = memoised(self._find_bend, _BENDS_KEPT)
        self._trip_lengths = memoised(self._find_length, _TRIPS_KEPT)
        self._sketches = memoised(self._find_sketch, _TRIPS_KEPT)

    def depart(self, agent: Any, goal: Point, reach: float) -> Journey | None:
        journey = super().depart(agent, goal, reach)
        if self.way_round is None or self.door_map is not None or not isinstance(journey, Route):
            return journey
        way = self.way_round(agent, journey.points)
        return journey if way is None else Route(way, agent.speed, reach)

    def distance(self, start: Point, goal: Point) -> float:
        if self.door_map is not None:  # the answer then depends on which doors are open
            return self._find_length(start[0], start[1], goal[0], goal[1], self.grid.revision)
        return self._trip_lengths(*start, *goal, self.grid.revision)

    def _find_length(self, x0: float, y0: float, x1: float, y1: float, _revision: int) -> float:
        start, goal = (x0, y0), (x1, y1)
        if line_of_sight(self.grid, start, goal):
            return math.dist(start, goal)
        if _is_on_an_edge(start):
            return super().distance(start, goal)
        middle = centre(cell_of(start))
        if (bend := self._sidestep(start, goal)) is not None:
            return math.dist(middle, bend) + math.dist(bend, goal)
        return super().distance(middle, goal)

    def least_distance(self, start: Point, goal: Point) -> float:
        return max(0, math.dist(start, goal) - _TO_THE_MIDDLE)

    def sketch(self, start: Point, goal: Point) -> tuple[Point, ...]:
        """Roughly the route, or a straight line where there is none."""
        return self._sketches(*start, *goal, self.grid.revision)

    def _find_sketch(
        self, x0: float, y0: float, x1: float, y1: float, _revision: int
    ) -> tuple[Point, ...]:
        start, goal = (x0, y0), (x1, y1)
        if line_of_sight(self.grid, start, goal):
            return start, goal
        if (bend := self._sidestep(start, goal)) is not None:
            return start, bend, goal
        return self.walkways.sketch(start, goal) or (start, goal)

    def _sidestep(self, start: Point, goal: Point) -> Point | None:
        """A point just off the straight line that can be seen from the cells at both ends."""
        return self._bends(cell_of(start), cell_of(goal), self.grid.revision)

    def _find_bend(self, first: Cell, last: Cell, _revision: int) -> Point | None:
        grid = self.grid
        if first == last or grid.is_blocked(*first) or grid.is_blocked(*last):
            return None
        (x0, y0), (x1, y1), straight = first, last, math.dist(first, last)
        across, down = (y0 - y1) / straight, (x1 - x0) / straight
        for aside in _ASIDE:
            if math.hypot(straight, 2 * aside) > straight + SIDESTEP:
                break
            bend = round((x0 + x1) / 2 + aside * across), round((y0 + y1) / 2 + aside * down)
            if (
                not grid.is_blocked(*bend)
                and centres_see(grid, first, bend)
                and centres_see(grid, bend, last)
            ):
                return centre(bend)
        return None


def cell_of(point: Point) -> Cell:
    return math.floor(point[0]), math.floor(point[1])


def _is_on_an_edge(point: Point) -> bool:
    return not (point[0] % 1 and point[1] % 1)
