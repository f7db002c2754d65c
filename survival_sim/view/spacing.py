"""Creatures do not collide, so those that stand together are drawn a step apart."""

import math
from collections import defaultdict
from collections.abc import Callable

from goap import Agent, Point
from goap.grid import Cell
from survival_sim.simulation import Survival

_DIRECTIONS = ((-1, 0), (1, 0), (-0.6, 0.8), (0.6, 0.8), (-0.6, -0.8), (0.6, -0.8), (0, 1), (0, -1))
_STEP_SECONDS = 0.4


class Spacing:
    """`room` is the least distance, in cells, at which two figures can both be made out."""

    def __init__(self, sim: Survival, room: float) -> None:
        self._sim, self._room = sim, room
        self._offsets: dict[Agent, Point] = {}
        self._time = -math.inf
        self.applies_at: Callable[[Point], bool] | None = lambda point: True
        """Where figures are kept apart, if anywhere."""

    def spot(self, agent: Agent) -> Point:
        if self.applies_at is None:
            return agent.position
        if self._time != self._sim.world.time:
            self._rearrange(self.applies_at)
        (x, y), (dx, dy) = agent.position, self._offsets.get(agent, (0, 0))
        return x + dx, y + dy

    def _rearrange(self, applies_at: Callable[[Point], bool]) -> None:
        share = min(1, (self._sim.world.time - self._time) / _STEP_SECONDS)
        self._time = self._sim.world.time
        taken: dict[Cell, list[Point]] = defaultdict(list)
        for resource in self._sim.resources:
            if applies_at(resource.position):
                taken[self._square(resource.position)].append(resource.position)
        before, self._offsets = self._offsets, {}
        for agent in self._sim.world.agents:
            x, y = position = agent.position
            if not applies_at(position):
                continue
            dx, dy = before.get(agent, (0, 0))
            to_x, to_y = x, y
            if not agent.is_walking:
                to_x, to_y = free = self._free_near((x, y), taken)
                taken[self._square(free)].append(free)
            self._offsets[agent] = dx + (to_x - x - dx) * share, dy + (to_y - y - dy) * share

    def _free_near(self, point: Point, taken: dict[Cell, list[Point]]) -> Point:
        column, row = self._square(point)
        squares = [(column + i, row + j) for i in range(-2, 3) for j in range(-2, 3)]
        others = [other for square in squares for other in taken.get(square, ())]
        walking = self._sim.terrain.walking
        for reach in (0, 0.5 * self._room, self._room, 1.5 * self._room):
            for dx, dy in _DIRECTIONS:
                x, y = point[0] + dx * reach, point[1] + dy * reach
                is_clear = all(math.dist((x, y), other) >= self._room for other in others)
                if is_clear and not walking.is_blocked(math.floor(x), math.floor(y)):
                    return x, y
        return point

    def _square(self, point: Point) -> Cell:
        return math.floor(point[0] / self._room), math.floor(point[1] / self._room)
