"""Line of sight by exact grid traversal. Whole numbers throughout make it exact at corners."""

from functools import cache
from itertools import product
from math import lcm

from goap.grid.geometry import Cell, Point
from goap.grid.grid import Grid, PersistentTable

_SHORT = 20  # cells across and down up to which lines are tabled: the default radius of vision
_TILE = 16  # a plain choice: the side of the square whose cells share a bitboard
_WIDTH = _TILE + 2 * _SHORT  # of a bitboard
_MIDDLE = _SHORT * _WIDTH + _SHORT  # the bit of the cell that lines start from
_AS_DIGITS = bytes.maketrans(b"\0\1", b"01")
_Masks = tuple[int, int, tuple[int, ...]]


def line_of_sight(grid: Grid, a: Point, b: Point) -> bool:
    """Whether the segment from `a` to `b` is legal, exactly, for any two points.

    It may run along a wall and touch its corners. It may not enter a blocked cell, run between
    two, or pass a point where two touch diagonally, though it may start or end at such a point.
    """
    (ax, ay), (bx, by) = a, b
    width, height = grid.width, grid.height
    if not (0 <= ax <= width and 0 <= bx <= width and 0 <= ay <= height and 0 <= by <= height):
        return False
    if ax == bx and ay == by:
        return bool(grid.open_cells_at(a))

    if type(ax) is int and type(ay) is int and type(bx) is int and type(by) is int:
        x0, y0, x1, y1, unit = ax, ay, bx, by, 1
    else:
        x0, y0, x1, y1, unit = _as_whole_numbers(ax, ay, bx, by)
    return _is_clear(grid, x0, y0, x1, y1, unit)


def centres_see(grid: Grid, a: Cell, b: Cell) -> bool:
    """`line_of_sight` between the centres of two open cells."""
    (x0, y0), (x1, y1), lines = a, b, grid.table(CentreLines)
    return lines.is_clear(lines.walls_around(x0, y0), x0, y0, x1 - x0, y1 - y0)


class CentreLines(PersistentTable):
    """Lines between cells' centres. A short one is a mask, to test against a bitboard of walls."""

    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        self._bitboards: dict[Cell, int] = {}  # by tile

    def walls_around(self, x: int, y: int) -> int:
        """A bit for each cell within `_SHORT` of this one, which is set if that cell is blocked."""
        tile = x // _TILE, y // _TILE
        if (bitboard := self._bitboards.get(tile)) is None:
            bitboard = self._bitboards[tile] = _bitboard(self._grid, tile)
        return bitboard >> y % _TILE * _WIDTH + x % _TILE

    def is_clear(self, walls: int, x: int, y: int, dx: int, dy: int) -> bool:
        """From a cell, given the `walls_around` it. A line to a blocked cell is not clear."""
        if not (-_SHORT <= dx <= _SHORT and -_SHORT <= dy <= _SHORT):
            return self._is_clear_though_long(x, y, dx, dy)
        touched, crossed, corners = _masks_of_line(dx, dy)
        if not walls & touched:
            return True
        if walls & crossed:
            return False
        for pair in corners:  # `all` is slower
            if walls & pair == pair:
                return False
        return True

    def _is_clear_though_long(self, x: int, y: int, dx: int, dy: int) -> bool:
        grid, x0, y0 = self._grid, 2 * x + 1, 2 * y + 1
        if grid.is_blocked(x + dx, y + dy):
            return False
        return _is_clear(grid, x0, y0, x0 + 2 * dx, y0 + 2 * dy, 2)

    def cell_changed(self, index: int) -> None:
        columns, rows = (
            range((part - _SHORT) // _TILE, (part + _SHORT) // _TILE + 1)
            for part in self._grid.position_of(index)
        )
        for tile in product(columns, rows):
            self._bitboards.pop(tile, None)


def _bitboard(grid: Grid, tile: Cell) -> int:
    """The walls in and within `_SHORT` of a tile, row by row from the lowest bit."""
    left, top = tile[0] * _TILE - _SHORT, tile[1] * _TILE - _SHORT
    first, end = max(left, 0), min(left + _WIDTH, grid.width)
    flags = bytearray(b"\1" * _WIDTH * _WIDTH)  # what is off the map is blocked
    for y in range(max(top, 0), min(top + _WIDTH, grid.height)):
        source, place = grid.index_of(first, y), (y - top) * _WIDTH + first - left
        flags[place : place + end - first] = grid.wall_flags[source : source + end - first]
    return int(flags.translate(_AS_DIGITS)[::-1], 2)


@cache  # the same for every grid, and there are only so many short lines
def _masks_of_line(dx: int, dy: int) -> _Masks:
    """The cells that it touches, those that it crosses, and the pair beside each corner on it."""
    across, down = abs(dx), abs(dy)
    right, below = 1 if dx > 0 else -1, _WIDTH if dy > 0 else -_WIDTH
    x = y = 0
    bit, crossed, corners = _MIDDLE, 1 << _MIDDLE, []
    while x < across or y < down:
        # Which edge of its cell the line leaves by. At zero it leaves by the corner.
        order = (2 * x + 1) * down - (2 * y + 1) * across
        if not order:
            corners.append(1 << bit + right | 1 << bit + below)
        x, y = x + (order <= 0), y + (order >= 0)
        bit = _MIDDLE + x * right + y * below
        crossed |= 1 << bit
    return crossed + sum(corners), crossed, tuple(corners)


def _is_clear(grid: Grid, x0: int, y0: int, x1: int, y1: int, unit: int) -> bool:
    """For two different points on the map, with `unit` steps to a cell."""
    # A row costs one `find` however much of it is crossed, so a steep line is transposed.
    if abs(y1 - y0) > abs(x1 - x0):
        walls, stride = grid.table(_transposed), grid.height + 2
        x0, y0, x1, y1 = y0, x0, y1, x1
    else:
        walls, stride = grid.wall_flags, grid.row_stride
    if y0 == y1:
        return _level_is_clear(walls, stride, min(x0, x1), max(x0, x1), y0, unit)
    if y0 > y1:
        x0, y0, x1, y1 = x1, y1, x0, y0
    return _slope_is_clear(walls, stride, x0, y0, x1, y1, unit)


def _as_whole_numbers(ax: float, ay: float, bx: float, by: float) -> tuple[int, ...]:
    """The coordinates as numerators, followed by their common denominator."""
    (x0, a), (y0, b) = ax.as_integer_ratio(), ay.as_integer_ratio()
    (x1, c), (y1, d) = bx.as_integer_ratio(), by.as_integer_ratio()
    unit = lcm(a, b, c, d)
    return x0 * (unit // a), y0 * (unit // b), x1 * (unit // c), y1 * (unit // d), unit


def _transposed(grid: Grid) -> bytearray:
    stride = grid.row_stride
    return bytearray().join(grid.wall_flags[column::stride] for column in range(stride))


def _level_is_clear(
    walls: bytearray, stride: int, left: int, right: int, y: int, unit: int
) -> bool:
    row = (y // unit + 1) * stride + 1
    first, end = row + left // unit, row - (-right // unit)
    if y % unit:
        return walls.find(1, first, end) < 0
    # On a grid line, each blocked cell below needs open cells above it and diagonally above it.
    below = walls.find(1, first, end)
    while below >= 0:
        if walls.find(1, max(below - 1, first) - stride, min(below + 2, end) - stride) >= 0:
            return False
        below = walls.find(1, below + 1, end)
    return True


def _slope_is_clear(
    walls: bytearray, stride: int, x0: int, y0: int, x1: int, y1: int, unit: int
) -> bool:
    """Check the cells crossed in each row, from the top down. Needs y0 < y1 and x0 != x1."""
    dx, dy = x1 - x0, y1 - y0
    top, bottom = y0 // unit, (y1 - 1) // unit
    row = (top + 1) * stride + 1
    # The line leaves each row at x = crossing / scale.
    crossing, scale = x0 * dy + ((top + 1) * unit - y0) * dx, dy * unit
    step = dx * unit
    entered, entered_mid_cell = x0 // unit, x0 % unit > 0
    find = walls.find
    for _ in range(bottom - top):
        leaves, remainder = divmod(crossing, scale)
        if dx > 0:
            if find(1, row + entered, row + leaves + (remainder > 0)) >= 0:
                return False
            if not remainder and walls[row + leaves] and walls[row + stride + leaves - 1]:
                return False
        else:
            if find(1, row + leaves, row + entered + entered_mid_cell) >= 0:
                return False
            if not remainder and walls[row + leaves - 1] and walls[row + stride + leaves]:
                return False
        entered, entered_mid_cell = leaves, remainder > 0
        crossing += step
        row += stride
    if dx > 0:
        return find(1, row + entered, row - (-x1 // unit)) < 0
    return find(1, row + x1 // unit, row + entered + entered_mid_cell) < 0
