"""The walks from one place, by a breadth-first search on sets of bits.

A set of cells is one whole number, with a bit for each cell nearby, so a few shifts take the whole
search a step further. Only every second step may be diagonal, which makes it spread as an octagon,
close to the circle that it stands for.
"""

from collections.abc import Callable
from functools import partial
from itertools import product
from math import dist
from typing import NamedTuple

from goap.agents import memoised
from goap.grid import Cell, Grid

_TILE = 16  # a plain choice: the side of the square whose cells share a window
_WINDOWS_KEPT = 4096  # a limit on memory: a map of a million cells
_DIGITS = bytes.maketrans(b"\0\1", b"10")
_MOVES = [move for move in product((-1, 0, 1), repeat=2) if any(move)]
_MOVES_TOWARDS = {aim: sorted(_MOVES, key=partial(dist, aim)) for aim in _MOVES}


class _Window(NamedTuple):
    """The open cells of a part of the map. Each row has a spare bit, so that no shift wraps."""

    open: int
    first: int
    """The bit that the cell (0, 0) would have."""
    row: int


class Flood:
    """Spreads only as far as it is asked about. Use it at once: it does not follow the grid."""

    def __init__(self, ground: Grid, start: Cell, most_steps: int) -> None:
        self._ground, self._start, self._most_steps = ground, start, most_steps
        x, y = start
        self._open, self._first, self._row = ground.table(_windows)(
            x // _TILE, y // _TILE, most_steps
        )
        self._reached = [1 << self._first + y * self._row + x]

    def detour_to(self, cell: Cell) -> int | None:
        """The steps that walls add to the walk, or None if that takes over `most_steps`."""
        steps = self._steps_to(cell)
        return None if steps is None else steps - _open_steps(self._start, cell)

    def way_from(self, cell: Cell) -> list[Cell] | None:
        """The cells of a walk from there to the start, which heads straight for it where it can."""
        if (steps := self._steps_to(cell)) is None:
            return None
        (x, y), (to_x, to_y), row, way = cell, self._start, self._row, [cell]
        is_blocked = self._ground.is_blocked
        for reached in reversed(self._reached[:steps]):
            across, down, bit = to_x - x, to_y - y, self._first + y * row + x
            if not (most := max(abs(across), abs(down))):
                break
            for dx, dy in _MOVES_TOWARDS[round(across / most), round(down / most)]:
                if reached >> bit + dy * row + dx & 1 and not (
                    dx and dy and is_blocked(x + dx, y) and is_blocked(x, y + dy)
                ):
                    break
            x, y = x + dx, y + dy
            way.append((x, y))
        return way

    def _steps_to(self, cell: Cell) -> int | None:
        reached, bit = self._reached, self._first + cell[1] * self._row + cell[0]
        for steps in range(_open_steps(self._start, cell), self._most_steps + 1):
            while len(reached) <= steps:
                self._spread()
            if reached[steps] >> bit & 1:
                return steps
        return None

    def _spread(self) -> None:
        cells, row = self._reached[-1], self._row
        wider = (cells | cells << 1 | cells >> 1) & self._open
        turning = cells if len(self._reached) % 2 else wider
        self._reached.append((wider | turning << row | turning >> row) & self._open)


def _windows(ground: Grid) -> Callable[..., _Window]:
    return memoised(partial(_window, ground), _WINDOWS_KEPT)


def _window(ground: Grid, column: int, row: int, reach: int) -> _Window:
    """All that is within `reach` of a tile."""
    left, right = max(0, column * _TILE - reach), min(ground.width, (column + 1) * _TILE + reach)
    top, bottom = max(0, row * _TILE - reach), min(ground.height, (row + 1) * _TILE + reach)
    firsts, width = [ground.index_of(left, y) for y in range(top, bottom)], right - left
    walls = b"\1".join([ground.wall_flags[first : first + width] for first in firsts])
    spare = width + 2  # for a step from the first cell to the one before and above it
    bits = int(walls.translate(_DIGITS)[::-1], 2) << spare
    return _Window(bits, spare - top * (width + 1) - left, width + 1)


def _open_steps(start: Cell, goal: Cell) -> int:
    """Those of a walk that meets no wall. Each two steps cross up to three sides of cells."""
    across, down = abs(goal[0] - start[0]), abs(goal[1] - start[1])
    return max(across, down, (2 * (across + down) + 2) // 3)
