"""Field of view, by recursive shadowcasting over eight octants (Björn Bergström, on RogueBasin).

Within an octant, a cell is `depth` rows out from the eye and `column` cells to the side, with
0 <= column <= depth, and a ray is a slope from 0 to 1. Each slope is one division of two small
whole numbers, so floats compare them exactly: equal fractions round alike, and no others do.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Set
from functools import cached_property
from math import cos, dist, floor, inf, isqrt, radians, sin, sqrt, tan
from numbers import Real
from sys import float_info
from typing import Any, TypeVar

from goap.errors import InputError
from goap.grid.geometry import Cell, Point, whole_pair
from goap.grid.grid import Grid
from goap.grid.sight import CentreLines

T = TypeVar("T")

# Far more than any rounding error, and far less than the gap between two slopes on any map.
_EPSILON = 1e-9
# Nearer than this to the edge of the cone, a dot product is too inexact and slopes decide.
_CONE_MARGIN = 1e-6
_HUGE = float_info.max
_OFF_CENTRE = 0.71  # the furthest that a point is from the centre of its cell, rounded up

# The step to the next row, the step to the next column, the angle of slope 0, and which way the
# angle turns as the slope rises.
_OCTANTS = (
    ((1, 0), (0, 1), 0, 1),
    ((0, 1), (1, 0), 90, -1),
    ((0, 1), (-1, 0), 90, 1),
    ((-1, 0), (0, 1), 180, -1),
    ((-1, 0), (0, -1), 180, 1),
    ((0, -1), (-1, 0), 270, -1),
    ((0, -1), (1, 0), 270, 1),
    ((1, 0), (0, -1), 360, -1),
)

# The part of an octant that is in the cone: its two steps, and its lowest and highest slope.
_Sector = tuple[Cell, Cell, float, float]


def visible_cells(
    grid: Grid, origin: Cell, radius: float = 20, facing: float = 0.0, cone: float = 136.0
) -> set[Cell]:
    """The cells that an eye at the centre of the cell `origin` sees, that cell included.

    A cell's centre must be at most `radius` away, and at most `cone / 2` degrees from `facing`
    (0 is +x, 90 is +y). Then an open cell is seen if there is a `line_of_sight` to its centre,
    and a wall if there is one to any point of its outline.

    `radius` may be `math.inf`. A wall outside the cone still casts its shadow.
    """
    origin, view_cone = _checked_origin(grid, origin), ViewCone(grid, radius, cone)
    _check_number("facing", facing, -_HUGE, _HUGE, "a finite number of degrees")
    return view_cone.view(origin, facing).cells


class ViewCone:
    """The radius and angle of vision on one grid, validated once for many views."""

    def __init__(self, grid: Grid, radius: float, cone: float) -> None:
        self.grid, self.lines = grid, grid.table(CentreLines)
        self.radius_squared = _radius_squared(grid, radius)
        _check_number("cone", cone, 0, 360, "from 0 to 360 degrees")
        self.cone, self.edge = cone, cos(radians(cone) / 2)
        # Bounds on a point whose cell is in view, in distance and in how far outside the cone.
        self.reach = sqrt(self.radius_squared) + _OFF_CENTRE
        self.leeway = (1 + abs(self.edge)) * _OFF_CENTRE

    def view(self, origin: Cell, facing: float) -> FieldOfView:
        """The field of view from `origin`, which must be an open cell."""
        return FieldOfView(self, origin, facing)


class FieldOfView(Set[Cell]):
    """The same cells as `visible_cells`, but computed lazily.

    `cell in view` costs one line of sight at most, unless the cell is a wall. Use it at once:
    it does not hold once the grid has changed.
    """

    def __init__(self, view_cone: ViewCone, origin: Cell, facing: float) -> None:
        self._view_cone, self._facing = view_cone, facing
        self._x, self._y = x, y = origin
        self._walls = view_cone.lines.walls_around(x, y)
        angle = radians(facing % 360)
        self._ahead_x, self._ahead_y = cos(angle), sin(angle)

    def __contains__(self, point: Any) -> bool:
        """Whether a cell is in view, or the cell that a point is in."""
        view_cone, (x, y) = self._view_cone, point
        x, y = floor(x), floor(y)
        dx, dy = x - self._x, y - self._y
        squared = dx * dx + dy * dy
        if squared > view_cone.radius_squared:
            return False
        if not squared:
            return True
        inside_by = dx * self._ahead_x + dy * self._ahead_y - view_cone.edge * sqrt(squared)
        if inside_by < _CONE_MARGIN and (
            inside_by < -_CONE_MARGIN or not _in_cone(dx, dy, self._sectors)
        ):
            return False
        if view_cone.lines.is_clear(self._walls, self._x, self._y, dx, dy):
            return True
        return view_cone.grid.is_blocked(x, y) and (x, y) in self.cells

    def among(self, places: Mapping[T, Point]) -> list[T]:
        """Those whose places are in view. It rules most out more quickly than `in` does."""
        view_cone, ahead_x, ahead_y = self._view_cone, self._ahead_x, self._ahead_y
        reach, edge = view_cone.reach, view_cone.edge
        eye = self._x + 0.5, self._y + 0.5
        least = eye[0] * ahead_x + eye[1] * ahead_y - view_cone.leeway
        return [
            thing
            for thing, place in places.items()
            if (distance := dist(eye, place)) <= reach
            and place[0] * ahead_x + place[1] * ahead_y - edge * distance >= least
            and place in self
        ]

    @cached_property
    def _sectors(self) -> list[_Sector]:
        return _sectors(self._facing, self._view_cone.cone)

    @cached_property
    def cells(self) -> set[Cell]:
        origin = self._x, self._y
        seen = {origin}
        for sector in self._sectors:
            _cast(self._view_cone.grid, origin, self._view_cone.radius_squared, sector, seen)
        return seen

    def __iter__(self) -> Iterator[Cell]:
        return iter(self.cells)

    def __len__(self) -> int:
        return len(self.cells)

    @classmethod
    def _from_iterable(cls, cells: Iterable[Any]) -> set[Any]:
        """What `&`, `|` and `-` give."""
        return set(cells)


def _cast(grid: Grid, origin: Cell, radius_squared: int, sector: _Sector, seen: set[Cell]) -> None:
    """Add what is seen in one sector. The recursion is a stack of beams, so it has no limit."""
    x, y = origin
    (out_x, out_y), (side_x, side_y), cone_low, cone_high = sector
    walls, eye = grid.wall_flags, grid.index_of(x, y)
    out, side = out_x + out_y * grid.row_stride, side_x + side_y * grid.row_stride
    last_depth = min(isqrt(radius_squared), _cells_to_edge(grid, origin, out_x, out_y))
    last_column = _cells_to_edge(grid, origin, side_x, side_y)
    # A wall up to two columns outside the cone can still shade a cell inside it.
    row_ends = [
        min(depth, last_column, isqrt(radius_squared - depth * depth), int(cone_high * depth) + 2)
        for depth in range(last_depth + 1)
    ]
    add = seen.add

    beams = [(1, 0.0, 1.0)]  # the next row, and the lowest and highest slope that reach it
    while beams:
        start, low, high = beams.pop()
        for depth in range(start, last_depth + 1):
            # The columns that the beam touches, if only at a corner.
            first = int(low * (depth - 0.5) + 0.5 - _EPSILON)
            last = int(high * (depth + 0.5) + 0.5 + _EPSILON)
            if cone_low:
                first = max(first, int(cone_low * depth) - 2)
            if last > row_ends[depth]:
                last = row_ends[depth]
            if first > last:
                break
            row, row_x, row_y = eye + depth * out, x + depth * out_x, y + depth * out_y
            for column in range(first, last + 1):
                index, slope = row + column * side, column / depth
                if not walls[index]:
                    if low <= slope <= high and cone_low <= slope <= cone_high:
                        add((row_x + column * side_x, row_y + column * side_y))
                    continue
                # The beam meets this wall's front, or else its side unless a wall covers that.
                if cone_low <= slope <= cone_high and (
                    not walls[index - side] or high >= (column - 0.5) / (depth - 0.5)
                ):
                    add((row_x + column * side_x, row_y + column * side_y))
                shadow_start = (column - 0.5) / (depth + 0.5)
                if low <= shadow_start:
                    beams.append((depth + 1, low, shadow_start))
                touches_diagonally = walls[index - out + side]
                low = inf if touches_diagonally else (column + 0.5) / (depth - 0.5)
            if low > high:
                break


def _cells_to_edge(grid: Grid, origin: Cell, step_x: int, step_y: int) -> int:
    x, y = origin
    if step_x:
        return grid.width - 1 - x if step_x > 0 else x
    return grid.height - 1 - y if step_y > 0 else y


def _sectors(facing: float, cone: float) -> list[_Sector]:
    """The cone, cut along the octants. One of over 315 degrees may enter an octant twice."""
    if cone == 360:
        return [(out, side, 0.0, 1.0) for out, side, _, _ in _OCTANTS]
    facing, half = float(facing % 360), float(cone) / 2 + _EPSILON
    sectors = []
    for out, side, axis, turn in _OCTANTS:
        ahead = (facing - axis) * turn % 360
        for middle in ahead, ahead - 360:
            low, high = middle - half, middle + half
            if low <= 45 and high >= 0:
                low_slope = tan(radians(low)) if low > 0 else 0.0
                high_slope = tan(radians(high)) if high < 45 else 1.0
                sectors.append((out, side, low_slope, high_slope))
    return sectors


def _in_cone(dx: int, dy: int, sectors: list[_Sector]) -> bool:
    for (out_x, out_y), (side_x, side_y), low, high in sectors:
        depth = dx * out_x + dy * out_y
        if depth > 0 and low <= (dx * side_x + dy * side_y) / depth <= high:
            return True
    return False


def _radius_squared(grid: Grid, radius: float) -> int:
    _check_number("radius", radius, 0, inf, "a number, zero or more")
    return int(float(min(radius, grid.width + grid.height)) ** 2 + _EPSILON)


def _check_number(name: str, value: float, least: float, most: float, expected: str) -> None:
    if not (isinstance(value, (float, int, Real)) and least <= value <= most):
        raise InputError(f"the {name} must be {expected}, not {value!r}")


def _checked_origin(grid: Grid, origin: Cell) -> Cell:
    x, y = origin = whole_pair(origin, "the origin must be two whole numbers")
    if not grid.is_blocked(x, y):
        return origin
    if 0 <= x < grid.width and 0 <= y < grid.height:
        raise InputError(f"the origin {origin} is inside a wall")
    raise InputError(
        f"the origin {origin} is off the map, "
        f"whose cells run from (0, 0) to ({grid.width - 1}, {grid.height - 1})"
    )
