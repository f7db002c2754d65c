"""How far walls lengthen the walks from one place, by a breadth-first search on sets of bits.

A set of cells is one whole number, with a bit for each index of the grid, so a few shifts take the
whole search a step further. Only every second step may be diagonal, which makes it spread as an
octagon, close to the circle that it stands for.
"""

from goap import Point
from goap.grid import Cell, Grid
from survival_sim.land.navigator import cell_of

MOST_STEPS = 128  # a plain choice, to bound memory: the cells reached are kept for each step
_DIGITS = bytes.maketrans(b"\0\1", b"10")


class Flood:
    """Spreads only as far as it is asked about. Use it at once: it does not follow the grid."""

    def __init__(self, ground: Grid, start: Point) -> None:
        self._ground, self._open = ground, ground.table(_open_cells)
        self._start = cell_of(start)
        self._reached = [sum(1 << ground.index_of(*cell) for cell in ground.open_cells_at(start))]

    def detour_to(self, cell: Cell) -> int | None:
        """The steps that walls add to the walk, or None if that takes over `MOST_STEPS`."""
        least = _open_steps(self._start, cell)
        reached, bit = self._reached, 1 << self._ground.index_of(*cell)
        for steps in range(least, MOST_STEPS + 1):
            while len(reached) <= steps:
                self._spread()
            if reached[steps] & bit:
                return steps - least
        return None

    def _spread(self) -> None:
        cells, row = self._reached[-1], self._ground.row_stride
        wider = (cells | cells << 1 | cells >> 1) & self._open
        turning = cells if len(self._reached) % 2 else wider
        self._reached.append((wider | turning << row | turning >> row) & self._open)


def _open_cells(ground: Grid) -> int:
    return int(ground.wall_flags.translate(_DIGITS)[::-1], 2)


def _open_steps(start: Cell, goal: Cell) -> int:
    """Those of a walk that meets no wall. Each two steps cross up to three sides of cells."""
    across, down = abs(goal[0] - start[0]), abs(goal[1] - start[1])
    return max(across, down, (2 * (across + down) + 2) // 3)
