"""The graph of rooms and doors, which shows the doors that lead only to dead ends."""

from __future__ import annotations

from collections.abc import Mapping

from goap.agents.movement.layout import SIDES, cell_of
from goap.grid import Cell, Grid
from goap.grid.regions import region_of
from goap.memoised import memoised
from goap.model.places import Point

_PAIRS_KEPT = 4_096  # a limit on memory, not measured
_POINTS_KEPT = 8_192  # holds the targets in use in `benchmarks.colony`


class Rooms:
    """A room is a region of `shut`, the grid with every door shut.

    A node is a room's number, or `~door`. An edge is one straight side of a door.
    """

    def __init__(self, shut: Grid, door_at: Mapping[Cell, int]) -> None:
        self._shut, self._door_at = shut, door_at
        self._edges: dict[int, list[int]] = {~door: [] for door in door_at.values()}
        for (x, y), door in door_at.items():
            for dx, dy in SIDES:
                other = self._node((x + dx, y + dy))
                if other is None or other <= ~door:  # two doors are joined from one of them
                    continue
                px, py = x - abs(dy), y - abs(dx)
                goes_on = door_at.get((px, py)) == door and self._node((px + dx, py + dy)) == other
                # Where ground has costs, even a step along a wide door may be a short cut.
                if shut.factors or not goes_on:
                    self._edges[~door].append(other)
                    self._edges.setdefault(other, []).append(~door)
        self.at = memoised(self._at, _POINTS_KEPT)
        self._between = memoised(self._without_dead_ends, _PAIRS_KEPT)

    def _node(self, cell: Cell) -> int | None:
        if cell in self._door_at:
            return ~self._door_at[cell]
        return None if self._shut.is_blocked(*cell) else region_of(self._shut, cell)

    def _at(self, point: Point) -> frozenset[int]:
        """The rooms and doors that the point is in or on the edge of."""
        if not self._shut.contains(point):
            return frozenset()
        x, y = cell_of(point)
        columns, rows = range(x - (x == point[0]), x + 1), range(y - (y == point[1]), y + 1)
        nodes = (self._node((column, row)) for column in columns for row in rows)
        return frozenset(node for node in nodes if node is not None)

    def doors_between(self, start: Point, goal: Point) -> int:
        return self._between(self.at(start) | self.at(goal))

    def _without_dead_ends(self, ends: frozenset[int]) -> int:
        """Strip the leaves that are not `ends` until none is left, and give the doors that stay."""
        degrees = {node: len(others) for node, others in self._edges.items()}
        leaves = [node for node, degree in degrees.items() if degree <= 1]
        for leaf in leaves:  # which grows
            if leaf in degrees and leaf not in ends:
                del degrees[leaf]
                for other in self._edges[leaf]:
                    if other in degrees:
                        degrees[other] -= 1
                        leaves += [other] * (degrees[other] <= 1)
        return sum(1 << ~node for node in degrees if node < 0)
