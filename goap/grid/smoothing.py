"""Path smoothing by string pulling: drop the bends that line of sight allows, then tighten."""

from collections.abc import Sequence
from itertools import pairwise
from typing import TypeVar

from goap.grid.corners import ConvexCorners
from goap.grid.geometry import Corner, Point, length_of, turn
from goap.grid.grid import Grid
from goap.grid.sight import line_of_sight
from goap.grid.terrain import cost_of

_P = TypeVar("_P", bound=Point)

_LEAST_GAIN = 1e-9  # less than this is rounding, and accepting it could loop for ever


def is_no_dearer(cost: float, other: float) -> bool:
    """Allowing for rounding, so that a point on a straight line is always dropped."""
    return cost <= other * (1 + 1e-13)


def smooth_path(grid: Grid, points: Sequence[_P], *, weighted: bool = False) -> list[_P | Corner]:
    """A legal path with the same ends that is no longer, and turns only at convex corners.

    If `weighted`, it also keeps each bend that saves cost.
    """
    convex = grid.table(ConvexCorners)
    done: list[_P | Corner] = [points[0]]
    ahead: list[_P | Corner] = list(reversed(points[1:]))
    while len(ahead) > 1:
        before, bend, after = done[-1], ahead.pop(), ahead[-1]
        shorter = _shortcut(grid, convex, before, bend, after)
        if shorter is None or (
            weighted
            and not is_no_dearer(
                cost_of(grid, (before, *shorter, after)), cost_of(grid, (before, bend, after))
            )
        ):
            done.append(bend)
            continue
        ahead.extend(reversed(shorter))
        if len(done) > 1:
            ahead.append(done.pop())  # it has a new neighbour, so check it again
    return done + ahead


def _shortcut(
    grid: Grid, convex: ConvexCorners, a: Point, bend: Point, c: Point
) -> list[Corner] | None:
    """The corners of a shorter way from `a` to `c` than by `bend`, or None if it is taut."""
    if _wraps_corner(convex, a, bend, c):
        return None
    if line_of_sight(grid, a, c):
        return []
    # The shortest way is the convex hull of the convex corners inside the triangle.
    side = 1 if turn(a, c, bend) > 0 else -1
    swept = [
        vertex
        for vertex in convex.around(a, bend, c)
        if side * turn(a, bend, vertex) <= 0
        and side * turn(bend, c, vertex) <= 0
        and vertex != bend
    ]
    hull = _hull(a, c, swept, side)
    way = [a, *hull, c]
    if length_of(way) > length_of((a, bend, c)) - _LEAST_GAIN:
        return None
    return hull if all(line_of_sight(grid, p, q) for p, q in pairwise(way)) else None


def _wraps_corner(convex: ConvexCorners, a: Point, bend: Point, c: Point) -> bool:
    """Whether `bend` is a convex corner whose wall is on the inside of the turn."""
    outward = convex.outward.get(bend)
    if outward is None:
        return False
    wall = bend[0] - outward[0], bend[1] - outward[1]
    side = turn(a, bend, c)
    return side * turn(a, bend, wall) > 0 and side * turn(bend, c, wall) > 0


def _hull(a: Point, c: Point, corners: list[Corner], side: int) -> list[Corner]:
    """Quickhull: the convex chain from `a` to `c` around the corners on one side of that line."""
    beyond = [corner for corner in corners if side * turn(a, c, corner) > 0]
    if not beyond:
        return []
    peak = max(beyond, key=lambda corner: side * turn(a, c, corner))
    return [*_hull(a, peak, beyond, side), peak, *_hull(peak, c, beyond, side)]
