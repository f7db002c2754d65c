"""Connected-component labelling, which tells without a search if one point can reach another."""

from bisect import bisect_right

from goap.grid.geometry import Cell, Point
from goap.grid.grid import Grid, PersistentTable
from goap.grid.labelling import Labelling
from goap.grid.work import CELLS_PER_NODE, Work

# Past either limit, labelling the map afresh is taken to be quicker. Plain choices.
_MOST_REPAIRS, _MOST_FLOODED = 32, 400


def region_of(grid: Grid, cell: Cell) -> int:
    """A number that an open cell shares with those that it can reach, until the grid changes."""
    return grid.table(Regions).of(cell)


class Regions(PersistentTable):
    """Open cells that are joined by their sides.

    A changed cell is repaired by looking round it, unless that leaves a doubt. A question first
    does whatever is left of `update`.
    """

    def __init__(self, grid: Grid) -> None:
        self._grid, self._sides = grid, (1, -1, grid.row_stride, -grid.row_stride)
        self.is_ready = False
        self._changed: list[int] | None = None  # None if it must all be labelled
        self._labelling: Labelling | None = None
        self._beside: list[int] = []  # a new wall's neighbours, which may no longer be joined
        self._large: set[int] = set()  # cells flooded from one of those, of a region with more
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
            try:
                nodes = self._advance()
            except BaseException:  # Ctrl-C must not leave half the labels in use
                self._changed, self._labelling, self._beside = None, None, []
                raise
            if nodes:
                yield nodes

    def _advance(self) -> int:
        if (labelling := self._labelling) is not None:
            if nodes := labelling.advance():
                return nodes
            self._walls, self._starts = labelling.walls, labelling.starts
            self._labels, self._last_label = labelling.labels, len(labelling.labels)
            self._relabelled, self._merged, self._labelling = {}, {}, None
        elif len(self._beside) > (0 if self._large else 1):
            return self._look_for_a_cut()
        elif self._changed is None:
            self._changed, self._labelling = [], Labelling(self._grid)
        elif self._changed:
            self._repair(self._changed.pop(0))
        else:
            self.is_ready = True
        return 0

    def _label(self, index: int) -> int:
        label = self._relabelled.get(index)
        if label is None:
            label = self._labels[bisect_right(self._starts, index) - 1]
        while label in self._merged:
            label = self._merged[label]
        return label

    def _repair(self, index: int) -> None:
        """Catch up with one cell, or begin to."""
        walls = self._walls
        if walls[index] == self._grid.wall_flags[index]:
            return
        walls[index] ^= 1
        beside = [index + side for side in self._sides if not walls[index + side]]
        if walls[index]:
            self._beside, self._large = beside, set()
        else:
            label, *others = sorted(set(map(self._label, beside))) or [self._new_label()]
            self._relabelled[index] = label
            self._merged.update(dict.fromkeys(others, label))

    def _look_for_a_cut(self) -> int:
        cells, is_whole = self._flood(self._beside[0], self._beside)
        self._beside = [cell for cell in self._beside if cell not in cells]
        if is_whole:
            self._relabelled.update(dict.fromkeys(cells, self._new_label()))
        elif self._large and self._large.isdisjoint(cells):  # a large region may be cut in two
            self._changed, self._beside = None, []
        else:
            self._large |= cells
        return 1 + len(cells) // CELLS_PER_NODE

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
