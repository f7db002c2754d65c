"""The ground with one set of doors open, and walks that begin or end in a shut one."""

from __future__ import annotations

from collections import deque
from collections.abc import Mapping
from math import ceil, dist, floor, inf

from goap.grid import Cell, Grid, centre, line_of_sight
from goap.grid.walkways import Ways
from goap.model.places import Point

SIDES = (1, 0), (-1, 0), (0, 1), (0, -1)
Way = tuple[Point, ...]


def cell_of(point: Point) -> Cell:
    return floor(point[0]), floor(point[1])


def with_doors(grid: Grid, door_at: Mapping[Cell, int], opened: int) -> Grid:
    copy = grid.copy()
    for (x, y), door in door_at.items():
        if x < copy.width and y < copy.height:  # a grid for sight may be the smaller
            (copy.unblock if opened >> door & 1 else copy.block)(x, y)
    return copy


class Layout:
    """Answers as `Walkways` does, but for two cases.

    A walk to a point in a shut door ends at the nearest doorstep, which is an open cell beside
    the door. A body that a door has shut on may step out to any doorstep.
    """

    def __init__(
        self, walkways: Ways, sight: Grid, door_at: Mapping[Cell, int], opened: int
    ) -> None:
        self.walkways, self.grid, self.opened = walkways, walkways.grid, opened
        self._base_sight, self._door_at = sight, door_at
        self._sight: Grid | None = None

    def answered_by(self, walkways: Ways) -> Layout:
        return Layout(walkways, self._base_sight, self._door_at, self.opened)

    def shut_door_at(self, point: Point) -> int | None:
        door = self._door_at.get(cell_of(point)) if self.grid.contains(point) else None
        return None if door is None or self.opened >> door & 1 else door

    def caught_in(self, point: Point) -> Cell | None:
        """The cell of a shut door, if a body at `point` touches one and no open cell."""
        if not self.grid.contains(point) or self.grid.open_cells_at(point):
            return None
        (x, y), (left, top) = cell_of(point), (ceil(point[0]) - 1, ceil(point[1]) - 1)
        touched = (x, y), (left, y), (x, top), (left, top)
        return next((cell for cell in touched if cell in self._door_at), None)

    def is_in_view(self, start: Point, goal: Point) -> bool:
        if self._sight is None:
            self._sight = with_doors(self._base_sight, self._door_at, self.opened)
        return line_of_sight(self._sight, start, goal)

    def connects(self, start: Point, goal: Point) -> bool:
        if self._is_plain(start, goal):
            return self.walkways.connects(start, goal)
        return any(self.walkways.connects(out[-1], end) for out, end in self._ends(start, goal))

    def distance(self, start: Point, goal: Point) -> float:
        if self._is_plain(start, goal):
            return self.walkways.distance(start, goal)
        return 0 if self._is_there(start, goal) else self._shortest(start, goal)[0]

    def _is_plain(self, start: Point, goal: Point) -> bool:
        """Whether neither end is in a shut door."""
        return self.shut_door_at(goal) is None and self.caught_in(start) is None

    def route(self, start: Point, goal: Point) -> Way | None:
        if self._is_there(start, goal):
            return (start,)
        ends = self._ends(start, goal)
        out, end = ends[0] if len(ends) == 1 else self._shortest(start, goal)[1:]
        rest = self.walkways.route(out[-1], end) if out else None
        return None if rest is None else (*out[:-1], *rest)

    def end_of_walk(self, start: Point, goal: Point) -> Point:
        """`goal`, or the doorstep from which it is used."""
        if self.shut_door_at(goal) is None:
            return goal
        return start if self._is_there(start, goal) else self._shortest(start, goal)[2]

    def ways_out(self, start: Point) -> list[Way]:
        """From `start` to open ground, which is no way at all unless it is caught in a door."""
        cell = self.caught_in(start)
        return [(start,)] if cell is None else [(start, *way) for way in self._to_doorsteps(cell)]

    def _is_there(self, start: Point, goal: Point) -> bool:
        if (door := self.shut_door_at(goal)) is None:
            return False
        cell = self.caught_in(start)
        return start == goal or (cell is not None and self._door_at[cell] == door)

    def _ends(self, start: Point, goal: Point) -> list[tuple[Way, Point]]:
        ends = [goal]
        if self.shut_door_at(goal) is not None:
            ends = [way[-1] for way in self._to_doorsteps(cell_of(goal))]
        return [(out, end) for out in self.ways_out(start) for end in ends]

    def _shortest(self, start: Point, goal: Point) -> tuple[float, Way, Point]:
        walks = [
            (sum(map(dist, out, out[1:])) + self.walkways.distance(out[-1], end), out, end)
            for out, end in self._ends(start, goal)
        ]
        return min(walks, default=(inf, (), goal))

    def _to_doorsteps(self, first: Cell) -> list[Way]:
        """Breadth first through the door's cells, to the nearest doorstep in each direction."""
        door, found = self._door_at[first], dict[Cell, Way]()
        ways: dict[Cell, Way] = {first: ()}
        queue = deque([first])
        while queue and len(found) < len(SIDES):
            x, y = cell = queue.popleft()
            for side in SIDES:
                beside = x + side[0], y + side[1]
                if not self.grid.is_blocked(*beside):
                    found.setdefault(side, (*ways[cell], centre(beside)))
                elif self._door_at.get(beside) == door and beside not in ways:
                    ways[beside] = (*ways[cell], centre(beside))
                    queue.append(beside)
        return list(found.values())
