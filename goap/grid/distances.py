"""Walking distances between cell centres, from searches that are kept and resumed.

This is Reverse Resumable A* (Silver, "Cooperative Pathfinding", 2005), on a 16-connected grid.
"""

from __future__ import annotations

from collections import OrderedDict
from heapq import heapify, heappop, heappush

from goap.grid.grid import Grid, PersistentTable

# Sixteen directions stay within 2.8% of any straight line; eight would be 8.2% out. Costs are
# whole numbers, so a distance is the same whatever order its steps were added in.
_STRAIGHT, _DIAGONAL, _KNIGHT = 100_000, 141_422, 223_607

# The cells kept over all fields: so many whole maps, within these limits. Plain choices, to bound
# memory. `benchmarks.crowds` exercises them.
_WHOLE_MAPS, _LEAST_CELLS, _MOST_CELLS = 25, 30_000, 1_000_000
_FIELD_OVERHEAD = 10  # the memory of an empty field, in cells
_OPEN_WALKS_KEPT, _BENDS_KEPT = 65_536, 8192

_Moves = tuple[tuple[int, int], ...]


class _MoveTable(dict[int, _Moves]):
    """For a cell's index, the (change of index, cost) of each move that crosses only open cells."""

    def __init__(self, grid: Grid) -> None:
        self._walls = grid.wall_flags
        self._shared: dict[_Moves, _Moves] = {}
        # Each move with the cells that it needs, nearest first so as to stop at the border.
        self._all: list[tuple[tuple[int, int], tuple[int, ...]]] = []
        across, down = (1, -1), (grid.row_stride, -grid.row_stride)
        self._all += [((step, _STRAIGHT), (step,)) for step in across + down]
        for x in across:
            for y in down:
                self._all += [
                    ((x + y, _DIAGONAL), (x, y, x + y)),
                    ((2 * x + y, _KNIGHT), (x, x + y, 2 * x + y)),
                    ((x + 2 * y, _KNIGHT), (y, x + y, x + 2 * y)),
                ]

    def affected_by(self, cell: int) -> list[int]:
        """The cells whose moves may change when this one does."""
        return [cell - offset for (offset, _), _ in self._all]

    def __missing__(self, cell: int) -> _Moves:
        walls = self._walls
        possible = []
        for move, needed in self._all:
            for offset in needed:
                if walls[cell + offset]:
                    break
            else:
                possible.append(move)
        moves = tuple(possible)
        self[cell] = moves = self._shared.setdefault(moves, moves)
        return moves


class _OpenWalks(dict[int, int]):
    """The cost of a walk that meets no wall, by the difference between the numbers of its ends.

    A cell's number is `2 * index - index % stride`. With rows twice as far apart as in an index,
    a difference stands for just one step across and down.
    """

    def __init__(self, stride: int) -> None:
        self.stride = stride

    def __missing__(self, difference: int) -> int:
        down, across = divmod(difference + self.stride, 2 * self.stride)
        far, near = abs(across - self.stride), abs(down)
        if near > far:
            far, near = near, far
        if far >= 2 * near:
            cost = near * _KNIGHT + (far - 2 * near) * _STRAIGHT
        else:
            cost = (far - near) * _KNIGHT + (2 * near - far) * _DIAGONAL
        if len(self) < _OPEN_WALKS_KEPT:
            self[difference] = cost
        return cost


class _DistanceField:
    """An A* search out of one cell, aimed afresh at each cell that it is asked about.

    The heuristic is consistent, so a settled cost is exact wherever the search was aimed then.
    """

    is_thorough = False
    """Whether, with each cell that it settles, it settles all that are on a shortest way there."""

    def __init__(self, root: int) -> None:
        self.settled: dict[int, int] = {}
        self._fringe = {root: 0}

    @property
    def size(self) -> int:
        return len(self.settled) + len(self._fringe) + _FIELD_OVERHEAD

    def grow_to(self, target: int, moves: _MoveTable, open_walks: _OpenWalks) -> None:
        """Settle `target` and, if it `is_thorough`, each cell whose estimate is no greater."""
        settled, fringe, stride = self.settled, self._fringe, open_walks.stride
        aim = 2 * target - target % stride
        queue = [
            (cost + (to_go := open_walks[2 * cell - cell % stride - aim]), to_go, cell)
            for cell, cost in fringe.items()
        ]
        heapify(queue)
        while target not in settled or (
            self.is_thorough and queue and queue[0][0] <= settled[target]
        ):
            cell = heappop(queue)[2]
            if cell in settled:
                continue
            cost = settled[cell] = fringe.pop(cell)
            for offset, move_cost in moves[cell]:
                near = cell + offset
                if near not in settled:
                    new_cost = cost + move_cost
                    if near not in fringe or new_cost < fringe[near]:
                        fringe[near] = new_cost
                        to_go = open_walks[2 * near - near % stride - aim]
                        heappush(queue, (new_cost + to_go, to_go, near))

    def bends_from(self, cell: int, moves: _MoveTable) -> list[int]:
        """Follow the costs down from a settled cell to the root, straight on where possible."""
        settled, bends, last = self.settled, [], (0, 0)
        while cost := settled[cell]:
            options = moves[cell]
            if last not in options or settled.get(cell + last[0]) != cost - last[1]:
                last = next(m for m in options if settled.get(cell + m[0]) == cost - m[1])
                bends.append(cell)
            cell += last[0]
        return [*bends, cell]


class CellDistances(PersistentTable):
    """Distance fields around the cells most recently asked about, bounded in total size.

    A changed cell drops only the fields whose searches came near enough to have looked at it.
    """

    def __init__(self, grid: Grid, *, max_cells: int | None = None) -> None:
        self._open_walks = _OpenWalks(grid.row_stride)
        self._moves = _MoveTable(grid)
        self._fields: OrderedDict[int, _DistanceField] = OrderedDict()
        room = min(_MOST_CELLS, max(_LEAST_CELLS, _WHOLE_MAPS * grid.width * grid.height))
        self._max_cells = room if max_cells is None else max_cells
        self._bends: dict[tuple[int, int], list[int]] = {}
        self._last_start = -1
        self._changed: set[int] = set()
        self.size = 0

    def cell_changed(self, index: int) -> None:
        self._changed.add(index)  # cells often change many at a time, so drop fields later

    def between(self, start: int, goal: int) -> float:
        """The distance between two open cells of one region, given by index."""
        if self._changed:
            self._drop_outdated()
        root, target = (start, goal) if self._start_serves_better(start, goal) else (goal, start)
        self._last_start = start
        return self._grown(root, target, every_way=False).settled[target] / _STRAIGHT

    def _grown(self, root: int, target: int, *, every_way: bool) -> _DistanceField:
        field = self._fields.get(root)
        if field is None or (every_way and not field.is_thorough):
            self.size -= 0 if field is None else field.size
            field = self._fields[root] = _DistanceField(root)
            field.is_thorough = every_way
            self.size += field.size
        self._fields.move_to_end(root)
        if target not in field.settled:
            self.size -= field.size
            field.grow_to(target, self._moves, self._open_walks)
            self.size += field.size
            while self.size > self._max_cells and len(self._fields) > 1:
                self.size -= self._fields.popitem(last=False)[1].size
        return field

    def bends_between(self, start: int, goal: int) -> list[int]:
        """The cells at which a walk of that distance turns, from `start` to `goal` inclusive.

        All equal walks are searched, so that the choice owes nothing to what was asked before.
        """
        if self._changed:
            self._drop_outdated()
        if (start, goal) not in self._bends:
            if len(self._bends) == _BENDS_KEPT:
                self._bends.clear()
            field = self._grown(goal, start, every_way=True)
            self._bends[start, goal] = field.bends_from(start, self._moves)
        return self._bends[start, goal]

    def _drop_outdated(self) -> None:
        near = {cell for changed in self._changed for cell in self._moves.affected_by(changed)}
        self._changed.clear()
        self._bends.clear()
        for cell in near:
            self._moves.pop(cell, None)
        for root, field in list(self._fields.items()):
            if not field.settled.keys().isdisjoint(near):
                self.size -= self._fields.pop(root).size

    def _start_serves_better(self, start: int, goal: int) -> bool:
        """Distances are symmetric, so one field can serve an agent that weighs many targets."""
        if start in self._fields and goal in self._fields[start].settled:
            return True
        return goal not in self._fields and (start in self._fields or start == self._last_start)
