"""Which of a large hall's tills and tools are near on foot, with no search of the floor.

A straight line is a poor guide, as what lies just behind a wall may be a long walk away. So the
floor is divided once among the things nearest to each cell, and a search runs over those regions.
"""

from collections import deque
from collections.abc import Container, Iterator, Sequence
from heapq import heappop, heappush

from goap import Entity, Point
from goap.grid import Cell


class Proximity:
    """For things that stand on `floor`, as they stood when it was made."""

    def __init__(self, things: Sequence[Entity], floor: Container[Cell]) -> None:
        self._things = things
        self._region = {_cell_of(thing.position): index for index, thing in enumerate(things)}
        self._links: list[dict[int, int]] = [{} for _ in things]
        steps, edge = dict.fromkeys(self._region, 0), deque(self._region)
        while edge:
            x, y = cell = edge.popleft()
            own = self._region[cell]
            for beside in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
                if beside not in steps:
                    if beside in floor:
                        self._region[beside], steps[beside] = own, steps[cell] + 1
                        edge.append(beside)
                elif (other := self._region[beside]) != own:
                    across = steps[cell] + 1 + steps[beside]
                    self._links[own][other] = min(across, self._links[own].get(other, across))

    def outward_from(self, point: Point) -> Iterator[Entity]:
        """All the things, roughly in order of the walk."""
        queue, seen = [(0, self._region.get(_cell_of(point), 0))], set[int]()
        while queue:
            walk, index = heappop(queue)
            if index not in seen:
                seen.add(index)
                yield self._things[index]
                for other, across in self._links[index].items():
                    if other not in seen:
                        heappush(queue, (walk + across, other))


def _cell_of(point: Point) -> Cell:
    return int(point[0]), int(point[1])
