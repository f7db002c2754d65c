"""How creatures move, and how they estimate the way and the length of a walk."""

import math
from collections.abc import Callable
from typing import Any

from goap import Point
from goap.agents import GridNavigator, Journey, Route
from goap.grid import Grid, Walkways
from survival_sim.land.rough_ways import RoughWays, Way, length_of


class ApproximateNavigator(GridNavigator):
    """Judges both the length and the risk of a trip by one rough way, but walks the real route.

    `test_navigator.py` bounds the error.
    """

    way_round: Callable[[Any, Way], Way | None] | None = None
    """Given a walker and its shortest route, one that it would rather take, if any."""

    def __init__(self, grid: Grid, sight: Grid | None = None) -> None:
        super().__init__(grid, sight=sight)
        self.walkways = Walkways(grid)
        self._rough_ways = RoughWays(self.walkways)

    def depart(self, agent: Any, goal: Point, reach: float) -> Journey | None:
        journey = super().depart(agent, goal, reach)
        if self.way_round is None or self.door_map is not None or not isinstance(journey, Route):
            return journey
        way = self.way_round(agent, journey.points)
        return journey if way is None else Route(way, agent.speed, reach)

    def distance(self, start: Point, goal: Point) -> float:
        if self.door_map is None and (way := self._rough_ways.between(start, goal)):
            return length_of(way)
        return super().distance(start, goal)

    def least_distance(self, start: Point, goal: Point) -> float:
        return math.dist(start, goal)

    def sketch(self, start: Point, goal: Point) -> Way:
        """Roughly the route, or a straight line where there is none."""
        way = self._rough_ways.between(start, goal) or self.walkways.sketch(start, goal)
        return way or (start, goal)
