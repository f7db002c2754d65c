"""Weighted A* (Pohl, 1970) backwards from a goal, kept and resumed for each start that asks."""

from collections import deque
from heapq import heappop, heappush
from math import inf, sqrt

from goap.grid.grid import Grid
from goap.grid.work import CELLS_PER_NODE

WEIGHTS = (0, 1.1), (2_000, 1.3), (4_000, 2), (10_000, 3)
"""The weight on the estimate, from so many cells expanded for one start. The manual states them.

They were set on 512 x 512 maps of clutter and of rooms, trading a route's length for the wait.
"""

_NODES_AT_ONCE = 8
_DIAGONAL = sqrt(2)
_ROOT = 255

# The estimate of the whole walk, the cell, its cost, and the number of the step that reached it.
_Entry = tuple[float, int, float, int]


class SearchTree:
    """Cells are given by index. `factors` has the cost of each at that index plus `shift`.

    It reads the walls as they are at each moment, so a chain may cross one that has since risen.
    """

    def __init__(
        self,
        grid: Grid,
        root: int,
        factors: dict[int, float],
        least_factor: float,
        moves: int,
        shift: int,
    ) -> None:
        self._walls, self._factors, self._shift = grid.wall_flags, factors, shift
        self._stride = stride = grid.row_stride
        self._least_factor, self._slant = least_factor, 1 if moves == 4 else _DIAGONAL - 1
        # A step has an offset, the two cells that it passes, and a length. It cuts no corner.
        steps = [(side, side, side, 1.0) for side in (1, -1, stride, -stride)]
        if moves == 8:
            steps += [(x + y, x, y, _DIAGONAL) for x in (1, -1) for y in (stride, -stride)]
        self._steps = [(number, *step) for number, step in enumerate(steps, 1)]
        self._reached_by = bytearray(len(grid.wall_flags))  # zero until a cell is expanded
        self._costs = {root: 0.0}  # of the fringe
        self._queue: list[_Entry] = [(0, root, 0.0, _ROOT)]
        self._unranked: list[_Entry] = []  # entries whose estimates were for an earlier aim
        self._aim, self._weight, self._expanded = root, 0.0, 0
        self._waiting: deque[int] = deque()

    def join(self, start: int) -> None:
        self._waiting.append(start)

    def leave(self, start: int) -> None:
        self._waiting.remove(start)

    def grow_for(self, start: int) -> int:
        """The nodes spent, or zero if it has its answer. Those who wait all work for the first."""
        if self._reached_by[start] or not self._costs:
            return 0
        return self._grow_towards(next(c for c in self._waiting if not self._reached_by[c]))

    def chain_from(self, start: int) -> list[int] | None:
        """The cells from `start` to the root, or None if it has not been reached."""
        reached_by = self._reached_by
        if not reached_by[start]:
            return None
        chain = [start]
        while (number := reached_by[chain[-1]]) != _ROOT:
            chain.append(chain[-1] - self._steps[number - 1][1])
        return chain

    def _grow_towards(self, aim: int) -> int:
        if aim != self._aim:
            self._expanded = 0
        weight = self._least_factor * max(w for cells, w in WEIGHTS if cells <= self._expanded)
        if (aim, weight) != (self._aim, self._weight):
            self._unranked += self._queue
            self._aim, self._weight, self._queue = aim, weight, []
        return self._rank_some() if self._unranked else self._expand_some()

    def _rank_some(self) -> int:
        row, column = divmod(self._aim, self._stride)
        for _ in range(min(len(self._unranked), 4 * CELLS_PER_NODE * _NODES_AT_ONCE)):
            _, cell, cost, number = self._unranked.pop()
            if self._costs.get(cell) == cost:
                dx, dy = abs(cell % self._stride - column), abs(cell // self._stride - row)
                to_go = max(dx, dy) + min(dx, dy) * self._slant
                heappush(self._queue, (cost + to_go * self._weight, cell, cost, number))
        return _NODES_AT_ONCE

    def _expand_some(self) -> int:
        walls, factors, reached_by = self._walls, self._factors, self._reached_by
        costs, queue, steps, aim = self._costs, self._queue, self._steps, self._aim
        stride, slant, weight = self._stride, self._slant, self._weight
        row, column = divmod(aim, stride)
        expanded, shift = 0, self._shift
        while costs and expanded < CELLS_PER_NODE * _NODES_AT_ONCE and not reached_by[aim]:
            _, cell, cost, number = heappop(queue)
            if reached_by[cell]:
                continue
            reached_by[cell] = number
            del costs[cell]
            expanded += 1
            factor = factors.get(cell + shift, 1.0)
            for number, offset, left, right, length in steps:
                near = cell + offset
                if reached_by[near] or walls[near] or walls[cell + left] or walls[cell + right]:
                    continue
                mean = (factor + factors.get(near + shift, 1.0)) / 2 if factors else 1.0
                total = cost + length * mean
                if total < costs.get(near, inf):
                    costs[near] = total
                    dx, dy = abs(near % stride - column), abs(near // stride - row)
                    to_go = dx + dy * slant if dx > dy else dy + dx * slant
                    heappush(queue, (total + to_go * weight, near, total, number))
        self._expanded += expanded
        return max(1, expanded // CELLS_PER_NODE)
