"""Labelling a whole map's regions, a piece at a time: union-find over the runs in each row."""

import re

from goap.grid.grid import Grid

_RUNS_PER_NODE = 12  # set by the time of a node on a cluttered 512 x 512 map
_find_runs = re.compile(b"\0+").finditer


class Labelling:
    """Of the `walls` as they were when it began. A run of open cells has a start and a label."""

    def __init__(self, grid: Grid) -> None:
        self.walls, self._stride = bytearray(grid.wall_flags), grid.row_stride
        self.starts, self.labels = list[int](), list[int]()
        self._ends, self._parents = list[int](), list[int]()
        self._row, self._above = self._stride, 0

    def advance(self) -> int:
        """Do the next piece, and give the nodes spent. Zero means that there was none left."""
        if self._row < len(self.walls):
            return 1 + self._join_row() // _RUNS_PER_NODE
        runs = range(len(self.labels), len(self.starts))[: 8 * _RUNS_PER_NODE]
        self.labels += map(self._root, runs)
        return 1 if runs else 0

    def _join_row(self) -> int:
        starts, ends, parents, root = self.starts, self._ends, self._parents, self._root
        first, above, row, stride = len(starts), self._above, self._row, self._stride
        for run, found in enumerate(_find_runs(self.walls, row, row + stride), first):
            start, end = found.span()
            starts.append(start)
            ends.append(end)
            while ends[above] <= start - stride:
                above += 1
            touching, joined = above, run
            parents.append(run)
            while starts[touching] < end - stride:
                parents[joined] = joined = root(touching)
                touching += 1
        self._row, self._above = row + stride, above
        return len(starts) - first

    def _root(self, run: int) -> int:
        parents = self._parents
        while parents[run] != run:
            parents[run] = parents[parents[run]]
            run = parents[run]
        return run
