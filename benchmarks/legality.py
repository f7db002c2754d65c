"""The rules for a path, checked by a method that shares nothing with `goap.grid.sight`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import pairwise
from math import gcd

from goap.grid import Cell, Grid
from goap.grid.geometry import Corner

_Walls = Callable[[int, int], bool]


def is_legal(grid: Grid, points: Sequence[Corner]) -> bool:
    """Whether the path stays out of the walls, and passes no point where two touch diagonally."""
    return _keeps_rules(grid.is_blocked, points)


def is_legal_by_centres(grid: Grid, cells: Sequence[Cell]) -> bool:
    """The same for a path of cells. Their centres are corners of a map at twice the scale."""
    return _keeps_rules(
        lambda x, y: grid.is_blocked(x // 2, y // 2), [(2 * x + 1, 2 * y + 1) for x, y in cells]
    )


def _keeps_rules(blocked: _Walls, points: Sequence[Corner]) -> bool:
    corners = list(points[:1])
    for (x, y), (next_x, next_y) in pairwise(points):
        count = gcd(next_x - x, next_y - y)
        corners += [
            (x + (next_x - x) * n // count, y + (next_y - y) * n // count)
            for n in range(1, count + 1)
        ]
    if any(_is_diagonal_gap(blocked, *corner) for corner in corners[1:-1]):
        return False
    return all(_is_open(blocked, a, b) for a, b in pairwise(corners))


def _is_diagonal_gap(blocked: _Walls, x: int, y: int) -> bool:
    return blocked(x - 1, y - 1) == blocked(x, y) != blocked(x, y - 1) == blocked(x - 1, y)


def _is_open(blocked: _Walls, a: Corner, b: Corner) -> bool:
    """For a segment with no other corner on it."""
    (x0, y0), (x1, y1) = sorted((a, b))
    if x0 == x1:
        return not (blocked(x0 - 1, y0) and blocked(x0, y0))
    if y0 == y1:
        return not (blocked(x0, y0 - 1) and blocked(x0, y0))
    # It enters each cell of its bounding box that has corners on both sides of it.
    dx, dy = x1 - x0, y1 - y0
    for x in range(x0, x1):
        for y in range(min(y0, y1), max(y0, y1)):
            if blocked(x, y):
                sides = [dx * (y + j - y0) - dy * (x + i - x0) for i in (0, 1) for j in (0, 1)]
                if min(sides) < 0 < max(sides):
                    return False
    return True
