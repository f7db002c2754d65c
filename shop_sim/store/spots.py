"""Standing room, so that people who want the same thing do not all stand on one spot."""

from collections.abc import Iterable

from goap import Agent, Point
from goap.grid import Cell, centre

# Within a cell: its centre first, then its corners, for when every cell is taken.
_OFFSETS = ((0, 0), (0.25, 0.25), (-0.25, -0.25), (0.25, -0.25), (-0.25, 0.25))


class Spots:
    """Hands out the first spot that is free, or the least crowded."""

    def __init__(self, cells: Iterable[Cell]) -> None:
        centres = list(map(centre, cells))
        self.first = centres[0]
        self._crowds = {(x + dx, y + dy): 0 for dx, dy in _OFFSETS for x, y in centres}
        self._taken: dict[Agent, Point] = {}

    def take(self, agent: Agent) -> Point:
        if agent not in self._taken:
            free = next((spot for spot, crowd in self._crowds.items() if not crowd), None)
            spot = self._taken[agent] = free or min(self._crowds, key=self._crowds.__getitem__)
            self._crowds[spot] += 1
        return self._taken[agent]

    def leave(self, agent: Agent) -> None:
        if agent in self._taken:
            self._crowds[self._taken.pop(agent)] -= 1
