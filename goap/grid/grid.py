"""The map: which cells are blocked, and a cache of the tables derived from that."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from math import ceil, floor
from numbers import Real
from os import PathLike
from typing import Any, Self, TypeVar

from goap.errors import InputError
from goap.grid.geometry import Cell, Point, whole_pair
from goap.grid.map_text import MapText
from goap.text import read_text

MAX_SIDE = 2048
LEAST_FACTOR, MOST_FACTOR = 0.001, 1_000_000

_OPEN = ".GS"  # Moving AI: ground, ground, swamp
_BLOCKED = "@#OTW"  # Moving AI: out of bounds, trees, water

_Table = TypeVar("_Table")


class PersistentTable:
    """A table that the grid keeps when a cell changes, because it updates itself."""

    def cell_changed(self, index: int) -> None:
        """Drop whatever the change outdates."""


class Grid:
    """A rectangle of cells, each open or blocked. Everything outside it is blocked.

    Searches read `wall_flags`: a byte for each cell, row by row, inside a blocked border that saves
    them bounds checks. A cell and its top-left corner share one index. `factors` has, by index, the
    cost of each cell where that is not 1. Cells change only through `block`, `unblock` and
    `set_cost`, each of which raises `revision` if it changes anything.
    """

    def __init__(
        self,
        width: int,
        height: int,
        blocked: Iterable[Cell] = (),
        *,
        costs: Mapping[Cell, float] | None = None,
    ) -> None:
        if not all(isinstance(side, int) and 1 <= side <= MAX_SIDE for side in (width, height)):
            raise InputError(
                f"a map's sides must be whole numbers from 1 to {MAX_SIDE}, "
                f"not {width!r} x {height!r}"
            )
        self.width = width
        self.height = height
        self.row_stride = width + 2
        border = b"\1" * self.row_stride
        self.wall_flags = bytearray(border + (b"\1" + bytes(width) + b"\1") * height + border)
        self.factors: dict[int, float] = {}
        self.origin: Cell = 0, 0
        """The tile of an infinite Tiled map that is cell (0, 0)."""
        self.revision = 0
        self._tables: dict[Callable[[Grid], Any], Any] = {}
        for x, y in blocked:
            self.block(x, y)
        for cell, factor in (costs or {}).items():
            self.set_cost(*whole_pair(cell, "a cell must be two whole numbers"), factor)

    @classmethod
    def from_text(cls, text: str, *, passable: str = "") -> Self:
        """Read rows of '.' (open) and '@' or '#' (blocked), or a Moving AI map.

        The marks in `passable` are open too.
        """
        if not isinstance(passable, str) or any(mark.isspace() for mark in passable):
            raise InputError(f"passable must be a string of marks, with no space, not {passable!r}")
        flags = dict.fromkeys(_OPEN, 0) | dict.fromkeys(_BLOCKED, 1) | dict.fromkeys(passable, 0)
        drawn, to_flags = MapText(text, "".join(flags), max_side=MAX_SIDE), str.maketrans(flags)
        return cls._from_rows([row.translate(to_flags).encode() for row in drawn.rows])

    @classmethod
    def load(
        cls, path: str | PathLike[str], *, passable: str = "", blocking: Sequence[str] | None = None
    ) -> Self:
        """Read a file that `from_text` takes, or a Tiled map whose `blocking` layers are walls."""
        text = read_text(path)
        try:
            if text.lstrip()[:1] not in {"<", "{"} - set(passable):
                if blocking is not None:
                    raise InputError("this is not a Tiled map, so it has no blocking layers")
                return cls.from_text(text, passable=passable)
            if passable:
                raise InputError("a Tiled map has no marks to name as passable")
            from goap.grid.tiled import TiledWalls  # slow to import

            names = [blocking] if isinstance(blocking, str) else blocking
            walls = TiledWalls(text, names, max_side=MAX_SIDE)
        except InputError as error:
            raise InputError(error.cause, file=path, place=error.place) from None
        grid = cls._from_rows(walls.rows)
        grid.origin = walls.origin
        return grid

    @classmethod
    def _from_rows(cls, rows: Sequence[bytes | bytearray]) -> Self:
        grid = cls(len(rows[0]), len(rows))
        for y, row in enumerate(rows):
            first = grid.index_of(0, y)
            grid.wall_flags[first : first + grid.width] = row
        return grid

    def copy(self, *, blocked: Iterable[Cell] = ()) -> Grid:
        """A grid with the same walls and costs, which changes apart from this one.

        The cells in `blocked` are walls in it too.
        """
        twin = Grid(self.width, self.height)
        twin.wall_flags[:] = self.wall_flags
        for x, y in blocked:
            twin.wall_flags[self._index_on_map(x, y)] = 1
        twin.factors.update(self.factors)
        twin.origin = self.origin
        return twin

    def match_walls(self, other: Grid) -> list[Cell]:
        """Block and unblock cells to be like a grid of the same size, and give those changed."""
        mine, theirs = (int.from_bytes(grid.wall_flags, "little") for grid in (self, other))
        differences = (mine ^ theirs).to_bytes(len(self.wall_flags), "little")
        cells = [self.position_of(found.start()) for found in re.finditer(b"\1", differences)]
        for x, y in cells:
            self._set(x, y, other.is_blocked(x, y))
        return cells

    def __repr__(self) -> str:
        return f"<Grid {self.width} x {self.height}>"

    def is_blocked(self, x: int, y: int) -> bool:
        if 0 <= x < self.width and 0 <= y < self.height:
            return self.wall_flags[(y + 1) * self.row_stride + x + 1] == 1
        return True

    def block(self, x: int, y: int) -> None:
        self._set(x, y, 1)

    def unblock(self, x: int, y: int) -> None:
        self._set(x, y, 0)

    def cost(self, x: int, y: int) -> float:
        """How many times longer the cell takes to cross than plain ground, while it is open."""
        return self.factors.get(self._index_on_map(x, y), 1.0)

    def set_cost(self, x: int, y: int, factor: float) -> None:
        is_number = isinstance(factor, Real)
        if not (is_number and LEAST_FACTOR <= factor <= MOST_FACTOR):
            raise InputError(
                f"the cost of cell ({x}, {y}) must be a number from {LEAST_FACTOR} to "
                f"{MOST_FACTOR:,}, not {factor!r}"
            )
        index = self._index_on_map(x, y)
        if self.factors.get(index, 1) != factor:
            self.factors[index] = float(factor)
            if factor == 1:
                del self.factors[index]
            self._changed(index)

    def _set(self, x: int, y: int, flag: int) -> None:
        index = self._index_on_map(x, y)
        if self.wall_flags[index] != flag:
            self.wall_flags[index] = flag
            self._changed(index)

    def _changed(self, index: int) -> None:
        self.revision += 1
        for build, table in list(self._tables.items()):
            if isinstance(table, PersistentTable):
                table.cell_changed(index)
            else:
                del self._tables[build]

    def _index_on_map(self, x: int, y: int) -> int:
        if not (0 <= x < self.width and 0 <= y < self.height):
            raise InputError(f"cell ({x}, {y}) is off the {self.width} x {self.height} map")
        return self.index_of(x, y)

    def index_of(self, x: int, y: int) -> int:
        return (y + 1) * self.row_stride + x + 1

    def position_of(self, index: int) -> Cell:
        row, column = divmod(index, self.row_stride)
        return column - 1, row - 1

    def contains(self, point: Point) -> bool:
        """Whether the point is on the map, edges included."""
        return 0 <= point[0] <= self.width and 0 <= point[1] <= self.height

    def open_cells_at(self, point: Point) -> list[Cell]:
        """The open cells that the point is in or on the edge of: none, inside a wall."""
        if not self.contains(point):
            return []
        x, y = point
        return [
            (column, row)
            for row in range(ceil(y) - 1, floor(y) + 1)
            for column in range(ceil(x) - 1, floor(x) + 1)
            if not self.is_blocked(column, row)
        ]

    def table(self, build: Callable[[Grid], _Table]) -> _Table:
        """`build(self)`, worked out once. A changed cell drops all but a `PersistentTable`."""
        table: _Table | None = self._tables.get(build)
        if table is None:
            table = self._tables[build] = build(self)
        return table
