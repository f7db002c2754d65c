"""Connected-component labelling, which tells without a search if one point can reach another."""

import re
from bisect import bisect_right

from goap.grid.geometry import Cell, Point
from goap.grid.grid import Grid


def region_of(grid: Grid, cell: Cell) -> int:
    """A number that an open cell shares with those that it can reach, until the grid changes."""
    return grid.table(Regions).of(cell)


class Regions:
    """Open cells that are joined by their sides, found by union-find over the runs in each row."""

    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        runs = [run.span() for run in re.finditer(b"\0+", grid.wall_flags)]
        self._starts = [start for start, _ in runs]
        self._parents = list(range(len(runs)))
        above = 0
        for run, (start, end) in enumerate(runs):
            while runs[above][1] <= start - grid.row_stride:
                above += 1
            touching = above
            while runs[touching][0] < end - grid.row_stride:
                self._parents[self._root(run)] = self._root(touching)
                touching += 1
        self._regions = [self._root(run) for run in range(len(runs))]

    def of(self, cell: Cell) -> int:
        return self._regions[bisect_right(self._starts, self._grid.index_of(*cell)) - 1]

    def connect(self, a: Point, b: Point) -> bool:
        grid, (ax, ay), (bx, by) = self._grid, a, b
        if ax % 1 and ay % 1 and bx % 1 and by % 1 and grid.contains(a) and grid.contains(b):
            first, last = grid.index_of(int(ax), int(ay)), grid.index_of(int(bx), int(by))
            if grid.wall_flags[first] or grid.wall_flags[last]:
                return False
            regions, runs = self._regions, self._starts
            return regions[bisect_right(runs, first) - 1] == regions[bisect_right(runs, last) - 1]
        # A point where two blocked cells touch diagonally may belong to two regions.
        cells_at = self._grid.open_cells_at
        return not set(map(self.of, cells_at(a))).isdisjoint(map(self.of, cells_at(b)))

    def _root(self, run: int) -> int:
        parents = self._parents
        while parents[run] != run:
            parents[run] = parents[parents[run]]
            run = parents[run]
        return run
