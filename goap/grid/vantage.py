"""Where to stand to act on something from a distance."""

from __future__ import annotations

from collections.abc import Callable
from itertools import product
from math import ceil, dist, floor, inf

from goap.grid.geometry import Point, centre
from goap.grid.walkways import Walkways, Ways


def nearest_vantage(
    walkways: Ways,
    start: Point,
    goal: Point,
    reach: float,
    sees: Callable[[Point, Point], bool] | None,
) -> Point | None:
    """Of the spots within `reach` of `goal` that it `sees` from, the shortest walk from `start`.

    The spots are the cells' centres, the goal itself, and where the straight way comes in reach.
    What only stands in for `Walkways` cannot measure so many, so straight lines rank them.
    """
    grid, (x, y), (x0, y0) = walkways.grid, goal, start
    share = min(1, reach / dist(start, goal)) if start != goal else 0
    edge = x + (x0 - x) * share, y + (y0 - y) * share

    measure = walkways.distance if isinstance(walkways, Walkways) else dist

    def serves(spot: Point) -> bool:
        return walkways.connects(start, spot) and (sees is None or sees(spot, goal))

    if serves(edge) and measure(edge, start) <= dist(start, edge):
        return edge  # no walk is shorter than the straight one
    columns = range(max(0, floor(x - reach)), min(grid.width, ceil(x + reach) + 1))
    rows = range(max(0, floor(y - reach)), min(grid.height, ceil(y + reach) + 1))
    spots = [goal, edge]
    spots += (spot for spot in map(centre, product(columns, rows)) if dist(spot, goal) <= reach)
    best, shortest = None, inf
    for straight, spot in sorted((dist(start, spot), spot) for spot in spots):
        if straight >= shortest:
            break
        if serves(spot):
            # Measured towards `start`, so that one search serves every spot.
            walk = measure(spot, start)
            if walk < shortest:
                best, shortest = spot, walk
    return best
