"""Routes that keep out of given zones, such as the ground that a predator watches."""

import math
from itertools import chain, product
from typing import NamedTuple

from goap import Point
from goap.grid import Cell, Grid, Walkways, centre, line_of_sight
from survival_sim.land.rough_ways import RoughWays, Way

_GROUNDS_KEPT = 8  # a plain choice: comrades mostly know of the same dangers
_NEARBY = sorted(product(range(-2, 3), repeat=2), key=lambda step: math.hypot(*step))


class Zone(NamedTuple):
    """The cells within `radius` of `cell` or, if it `needs_sight`, those of them that see it."""

    cell: Cell
    radius: float
    needs_sight: bool


class _Ground(NamedTuple):
    walkways: Walkways
    rough_ways: RoughWays


class Detours:
    """Searches a copy of the ground on which the zones are walls."""

    def __init__(self, walking: Grid, sight: Grid) -> None:
        self._walking, self._sight = walking, sight
        self._grounds: dict[tuple[int, tuple[Zone, ...]], _Ground] = {}

    def route(
        self, start: Point, goal: Point, zones: tuple[Zone, ...], *, is_rough: bool = False
    ) -> Way | None:
        """None if there is no way round. Either end may lie just inside a zone."""
        ways, rough_ways = self._ground_without(zones)
        first, last = self._way_out(ways.grid, start), self._way_out(ways.grid, goal)
        if first is None or last is None:
            return None
        between = (is_rough and rough_ways.between(first, last)) or ways.route(first, last)
        if between is None:
            return None
        return (start,) * (first != start) + between + (goal,) * (last != goal)

    def _ground_without(self, zones: tuple[Zone, ...]) -> _Ground:
        key = self._walking.revision, zones
        if key not in self._grounds:
            if len(self._grounds) == _GROUNDS_KEPT:
                del self._grounds[next(iter(self._grounds))]
            ground = self._walking.copy(blocked=chain.from_iterable(map(self._cells_of, zones)))
            # Each ground serves few routes, so tables of its blocks would not pay.
            walkways = Walkways(ground, algorithm="astar")
            self._grounds[key] = _Ground(walkways, RoughWays(walkways))
        return self._grounds[key]

    def _cells_of(self, zone: Zone) -> list[Cell]:
        """Those on the map."""
        (x, y), span, ground = zone.cell, math.ceil(zone.radius), self._walking
        across = range(max(0, x - span), min(ground.width, x + span + 1))
        down = range(max(0, y - span), min(ground.height, y + span + 1))
        cells = [cell for cell in product(across, down) if math.dist(cell, zone.cell) < zone.radius]
        if not zone.needs_sight:
            return cells
        eye = centre(zone.cell)
        return [c for c in cells if not ground.is_blocked(*c) and self._sees_any_of(eye, c)]

    def _sees_any_of(self, eye: Point, cell: Cell) -> bool:
        corners = product((cell[0] + 0.05, cell[0] + 0.95), (cell[1] + 0.05, cell[1] + 0.95))
        return any(line_of_sight(self._sight, eye, corner) for corner in corners)

    def _way_out(self, ground: Grid, point: Point) -> Point | None:
        if ground.open_cells_at(point):
            return point
        cells = [(math.floor(point[0]) + dx, math.floor(point[1]) + dy) for dx, dy in _NEARBY]
        places = (centre(cell) for cell in cells if not ground.is_blocked(*cell))
        return next((to for to in places if line_of_sight(self._walking, point, to)), None)
