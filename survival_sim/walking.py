"""How creatures get about, and what they reckon a walk to be."""

from __future__ import annotations

import math

from goap import Point
from goap.agents import GridNavigator
from goap.grid import line_of_sight
from survival_sim.terrain import centre


class Walking(GridNavigator):
    """Reckons a way round walls from the middle of the walker's cell.

    That is out by less than a cell, takes one search where any other point takes four, and
    gives an answer that serves everyone who passes through the cell.
    """

    def distance(self, start: Point, goal: Point) -> float:
        if line_of_sight(self.grid, start, goal):
            return math.dist(start, goal)
        x, y = start
        is_on_an_edge = not (x % 1 and y % 1)
        middle = centre((math.floor(x), math.floor(y)))
        return super().distance(start if is_on_an_edge else middle, goal)
