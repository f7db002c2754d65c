"""Connected-component labelling, which tells without a search if one point can reach another."""

import re
from bisect import bisect_right

from goap.grid.geometry import Cell, Point
from goap.grid.grid import Grid, PersistentTable
from goap.grid.work import CELLS_PER_NODE, Work

# Past either limit, labelling the map afresh is taken to be quicker. Plain choices.
_MOST_REPAIRS, _MOST_FLOODED = 32, 400
_RUNS_PER_NODE = 12  # set by the time of a node on a cluttered 512 x 512 map


def region_of(grid: Grid, cell: Cell) -> int:
    """A number that an open cell shares with those that it can reach, until the grid changes."""
    return grid.table(Regions).of(cell)


class Regions(PersistentTable):
    """Open cells that are joined by their sides, found by union-find over the runs in each row.

    A changed cell is repaired by looking round it, unless that leaves a doubt. A question first
    does whatever is left of `update`.
    """

    def __init__(self, grid: Grid) -> None:
        self._grid, self._sides = grid, (1, -1, grid.row_stride, -grid.row_stride)
        self.is_ready = False
        self._changed: list[int] | None = None  # None if it must all be labelled
        self._updating: Work[None] | None = None
        self._walls = bytearray()  # as they were when the labels held
        self._starts: list[int] = []
        self._labels: list[int] = []
        self._relabelled: dict[int, int] = {}
        self._merged: dict[int, int] = {}
        self._last_label = 0

    def cell_changed(self, index: int) -> None:
        self.is_ready = False
        if self._changed is not None and len(self._changed) < _MOST_REPAIRS:
            self._changed.append(index)
        else:
            self._changed = None

    def of(self, cell: Cell) -> int:
        if not self.is_ready:
            sum(self.update())
        return self._label(self._grid.index_of(*cell))

    def connect(self, a: Point, b: Point) -> bool:
        grid, (ax, ay), (bx, by) = self._grid, a, b
        if ax % 1 and ay % 1 and bx % 1 and by % 1 and grid.contains(a) and grid.contains(b):
            first, last = grid.index_of(int(ax), int(ay)), grid.index_of(int(bx), int(by))
            if grid.wall_flags[first] or grid.wall_flags[last]:
                return False
            if not self.is_ready:
                sum(self.update())
            if self._relabelled:
                return self._label(first) == self._label(last)
            labels, runs = self._labels, self._starts
            return labels[bisect_right(runs, first) - 1] == labels[bisect_right(runs, last) - 1]
        # A point where two blocked cells touch diagonally may belong to two regions.
        cells_at = self._grid.open_cells_at
        return not set(map(self.of, cells_at(a))).isdisjoint(map(self.of, cells_at(b)))

    def update(self) -> Work[None]:
        """Catch up with the grid. Any number of callers may take turns at it."""
        while not self.is_ready:
            work, self._updating = self._updating or self._catch_up(), None
            try:
                nodes = next(work, None)
            except BaseException:  # Ctrl-C must not leave half the labels in use
                self._changed = None
                raise
            if nodes is not None:
                self._updating = work
                yield nodes

    def _catch_up(self) -> Work[None]:
        while self._changed != []:
            if self._changed is None:
                self._changed = []
                yield from self._label_all()
            elif not (yield from self._repair(self._changed.pop(0))):
                self._changed = None
        self.is_ready = True

    def _label(self, index: int) -> int:
        label = self._relabelled.get(index)
        if label is None:
            label = self._labels[bisect_right(self._starts, index) - 1]
        while label in self._merged:
            label = self._merged[label]
        return label

    def _label_all(self) -> Work[None]:
        walls, stride = bytearray(self._grid.wall_flags), self._grid.row_stride
        starts, ends, parents = list[int](), list[int](), list[int]()
        above, find_runs = 0, re.compile(b"\0+").finditer

        def root(run: int) -> int:
            while parents[run] != run:
                parents[run] = parents[parents[run]]
                run = parents[run]
            return run

        for row in range(stride, len(walls), stride):
            first = len(starts)
            for run, found in enumerate(find_runs(walls, row, row + stride), first):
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
            yield 1 + (len(starts) - first) // _RUNS_PER_NODE
        labels = list[int]()
        while len(labels) < len(starts):
            labels += map(root, range(len(starts))[len(labels) :][: 8 * _RUNS_PER_NODE])
            yield 1
        self._walls, self._starts, self._labels = walls, starts, labels
        self._relabelled, self._merged, self._last_label = {}, {}, len(labels)

    def _repair(self, index: int) -> Work[bool]:
        """Catch up with one cell. False if it may have cut a large region in two."""
        walls = self._walls
        if walls[index] == self._grid.wall_flags[index]:
            return True
        walls[index] ^= 1
        beside = [index + side for side in self._sides if not walls[index + side]]
        if not walls[index]:
            label, *others = sorted(set(map(self._label, beside))) or [self._new_label()]
            self._relabelled[index] = label
            self._merged.update(dict.fromkeys(others, label))
            return True
        large = set[int]()
        while len(beside) > (0 if large else 1):
            cells, is_whole = self._flood(beside[0], beside)
            yield 1 + len(cells) // CELLS_PER_NODE
            beside = [cell for cell in beside if cell not in cells]
            if is_whole:
                self._relabelled.update(dict.fromkeys(cells, self._new_label()))
            elif large and large.isdisjoint(cells):
                return False
            else:
                large |= cells
        return True

    def _flood(self, first: int, sought: list[int]) -> tuple[set[int], bool]:
        """The cells round `first`, and whether they are its whole region.

        It stops early once it has joined up several `sought`, and those are all of them.
        """
        walls, seen, queue = self._walls, {first}, [first]
        for cell in queue:  # which grows
            if len(seen) > _MOST_FLOODED or (len(sought) > 1 and seen.issuperset(sought)):
                return seen, False
            for side in self._sides:
                if not walls[cell + side] and cell + side not in seen:
                    seen.add(cell + side)
                    queue.append(cell + side)
        return seen, True

    def _new_label(self) -> int:
        self._last_label += 1
        return self._last_label
