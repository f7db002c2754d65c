"""The cost of a line over weighted ground: its length in each cell, times that cell's factor."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import ceil, dist, floor, fsum

from goap.grid.geometry import Point
from goap.grid.grid import Grid

_ROUNDING = 1e-12  # as a share of a segment


def least_factor(grid: Grid) -> float:
    """No cell costs less, so a length times this never overestimates a cost."""
    return min(1.0, min(grid.factors.values(), default=1.0))


def cost_of(grid: Grid, points: Sequence[Point]) -> float:
    """The cost of a legal polyline."""
    return fsum(
        dist(a, b) * (end - begin) * factor
        for a, b in pairwise(points)
        for begin, end, factor in _stretches(grid, a, b)
    )


def split_by_factor(grid: Grid, points: Sequence[Point]) -> tuple[list[Point], list[float]]:
    """The polyline with a point added wherever the factor changes, and each leg's factor."""
    cut, factors = [points[0]], []
    for (x0, y0), (x1, y1) in pairwise(points):
        for _, end, factor in _stretches(grid, (x0, y0), (x1, y1)):
            cut.append((x1, y1) if end == 1 else (x0 + (x1 - x0) * end, y0 + (y1 - y0) * end))
            factors.append(factor)
    return cut, factors


def _stretches(grid: Grid, a: Point, b: Point) -> Iterator[tuple[float, float, float]]:
    """From what share of the segment to what share each factor holds."""
    (x, y), dx, dy = a, b[0] - a[0], b[1] - a[1]
    cuts = sorted([*_crossings(x, b[0]), *_crossings(y, b[1]), 1.0])
    factors, walls, stride = grid.factors, grid.wall_flags, grid.row_stride
    # A segment on a grid line has cells on both sides, and takes the cheaper open one.
    beside = 1 if not dx and not x % 1 else stride if not dy and not y % 1 else 0
    begin, done, current = 0.0, 0.0, 0.0
    for cut in cuts:
        if cut - done > _ROUNDING:
            middle = (done + cut) / 2
            cell = (floor(y + dy * middle) + 1) * stride + floor(x + dx * middle) + 1
            factor = factors.get(cell, 1.0)
            if beside and not walls[cell - beside]:
                other = factors.get(cell - beside, 1.0)
                factor = other if walls[cell] else min(factor, other)
            if current and factor != current:
                yield begin, done, current
                begin = done
            done, current = cut, factor
    yield begin, 1.0, current


def _crossings(start: float, end: float) -> list[float]:
    lines = range(floor(min(start, end)) + 1, ceil(max(start, end)))
    return [(line - start) / (end - start) for line in lines]
