"""Points and polylines. x runs right and y down; cell (x, y) has corner (x, y) at its top left."""

from collections.abc import Iterable, Sequence
from math import dist, fsum
from typing import TypeVar

from goap.errors import InputError

Point = tuple[float, float]
Corner = tuple[int, int]
Cell = tuple[int, int]

_P = TypeVar("_P", bound=Point)


def centre(cell: Cell) -> Point:
    return cell[0] + 0.5, cell[1] + 0.5


def whole_pair(given: Point, requirement: str) -> Cell:
    """`given` as two ints, or an `InputError` that states the `requirement`."""
    try:
        x, y = given
        if x == int(x) and y == int(y):
            return int(x), int(y)
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError(f"{requirement}, not {given!r}")


def turn(a: Point, b: Point, c: Point) -> float:
    """Twice the area of the triangle, signed by the side of the line a-b that `c` is on."""
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def length_of(points: Sequence[Point]) -> float:
    return fsum(map(dist, points, points[1:]))


def turning_points(corners: Iterable[_P]) -> list[_P]:
    """The same polyline without the points in the middle of its straight runs."""
    kept: list[_P] = []
    for corner in corners:
        if len(kept) >= 2 and turn(kept[-2], kept[-1], corner) == 0:
            kept.pop()
        kept.append(corner)
    return kept
