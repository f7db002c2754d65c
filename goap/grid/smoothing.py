"""Smoothing: skip the points that a path can see past, then pull it taut like a string."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import TypeVar

from goap.grid.corners import Tips
from goap.grid.geometry import Corner, Point, length_of, turn
from goap.grid.grid import Grid
from goap.grid.sight import line_of_sight

_P = TypeVar("_P", bound=Point)

_LEAST_GAIN = 1e-9  # less than this is rounding, and chasing it might never end


def smooth_path(grid: Grid, points: Sequence[_P]) -> list[_P | Corner]:
    """A legal path with the same ends that is no longer, and turns only around tips of walls."""
    tips = grid.table(Tips)
    done: list[_P | Corner] = [points[0]]
    ahead: list[_P | Corner] = list(reversed(points[1:]))
    while len(ahead) > 1:
        before, bend, after = done[-1], ahead.pop(), ahead[-1]
        shorter = _shortcut(grid, tips, before, bend, after)
        if shorter is None:
            done.append(bend)
            continue
        ahead.extend(reversed(shorter))
        if len(done) > 1:
            ahead.append(done.pop())  # it has a new neighbour, and may have gone slack
    return done + ahead


def _shortcut(grid: Grid, tips: Tips, a: Point, bend: Point, c: Point) -> list[Corner] | None:
    """The corners of a shorter way from `a` to `c` than by `bend`, or None if it is taut."""
    if _wraps_tip(tips, a, bend, c):
        return None
    if line_of_sight(grid, a, c):
        return []
    # A string let go at the bend comes to rest on the convex hull of the tips that it sweeps.
    side = 1 if turn(a, c, bend) > 0 else -1
    swept = [
        tip
        for tip in tips.around(a, bend, c)
        if side * turn(a, bend, tip) <= 0 and side * turn(bend, c, tip) <= 0 and tip != bend
    ]
    hull = _hull(a, c, swept, side)
    way = [a, *hull, c]
    if length_of(way) > length_of((a, bend, c)) - _LEAST_GAIN:
        return None
    return hull if all(line_of_sight(grid, p, q) for p, q in pairwise(way)) else None


def _wraps_tip(tips: Tips, a: Point, bend: Point, c: Point) -> bool:
    """Whether `bend` is a tip whose wall is on the inside of the turn."""
    outward = tips.outward.get(bend)
    if outward is None:
        return False
    wall = bend[0] - outward[0], bend[1] - outward[1]
    side = turn(a, bend, c)
    return side * turn(a, bend, wall) > 0 and side * turn(bend, c, wall) > 0


def _hull(a: Point, c: Point, corners: list[Corner], side: int) -> list[Corner]:
    """The convex chain from `a` to `c` around the corners on one side of that line."""
    beyond = [corner for corner in corners if side * turn(a, c, corner) > 0]
    if not beyond:
        return []
    peak = max(beyond, key=lambda corner: side * turn(a, c, corner))
    return [*_hull(a, peak, beyond, side), peak, *_hull(peak, c, beyond, side)]
