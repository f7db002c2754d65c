"""Answers about a large map that take no search: what has been found, or else a straight line."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING

from goap.model.places import Point

if TYPE_CHECKING:
    from goap.grid import Grid
    from goap.grid.sliced_routes import FoundRoute, SlicedRoutes

# The points and the cost of a walk, and the route that they are from. A guess has none.
_Answer = tuple[tuple[Point, ...] | None, float, "FoundRoute | None"]


class Estimates:
    """Stands in for `Walkways`, and gives each question one answer, as a paused planner needs.

    `recall` gives a route that this agent has. `on_use` is told of each, or of None for a guess.
    """

    def __init__(
        self,
        routes: SlicedRoutes,
        recall: Callable[[Point, Point], FoundRoute | None],
        on_use: Callable[[Point, Point, FoundRoute | None], None],
    ) -> None:
        self._routes, self._recall, self._on_use = routes, recall, on_use
        self._answers: dict[tuple[Point, Point], _Answer] = {}

    @property
    def grid(self) -> Grid:
        return self._routes.ground

    def connects(self, start: Point, goal: Point) -> bool:
        self._routes.catch_up()
        return not self._routes.is_cut_off(start, goal)

    def distance(self, start: Point, goal: Point) -> float:
        return self._answer(start, goal)[1]

    def route(self, start: Point, goal: Point) -> tuple[Point, ...] | None:
        return self._answer(start, goal)[0]

    def _answer(self, start: Point, goal: Point) -> _Answer:
        start, goal = (start[0], start[1]), (goal[0], goal[1])
        if (answer := self._answers.get((start, goal))) is None:
            answer = self._answers[start, goal] = self._look_up(start, goal)
        if answer[0] is not None:
            self._on_use(start, goal, answer[2])
        return answer

    def _look_up(self, start: Point, goal: Point) -> _Answer:
        if not self.connects(start, goal):
            return None, math.inf, None
        if found := self._recall(start, goal) or self._routes.known(start, goal):
            return found.points, found.cost, found
        return (start, goal), self._routes.least_cost(start, goal), None
