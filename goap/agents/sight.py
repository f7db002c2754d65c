"""Eyes: a sensor that fills an agent's memory with what is in its cone of view."""

from __future__ import annotations

import math
from collections.abc import Set
from typing import TYPE_CHECKING

import attrs

from goap.model import Point

if TYPE_CHECKING:
    from goap.agents.agent import Agent
    from goap.grid import Cell, Grid


@attrs.frozen
class Sight:
    """Use as `Sensor(Sight(grid, radius=10), period=0.5)`. Many agents can share one."""

    grid: Grid
    radius: float = attrs.field(default=20, kw_only=True)
    cone: float = attrs.field(default=136, kw_only=True)

    def cells(self, agent: Agent) -> set[Cell]:
        """The cells that the agent sees from where it now stands and faces."""
        return set(self._view(agent))

    def __call__(self, agent: Agent) -> None:
        self.look(agent)

    def look(self, agent: Agent) -> Set[Cell]:
        """Put what the agent sees in its memory, and return the cells in view.

        They are worked out only as they are asked about, so asking about a few is cheap.
        """
        view = self._view(agent)

        def is_in_view(point: Point) -> bool:
            return _cell_of(point) in view

        # The radius is between cells' centres, and things stand anywhere within their cells.
        reach = self.radius + math.sqrt(2)
        nearby = agent.world.near(agent.position, reach, where=agent.memory._list_for)
        agent.memory.observe([thing for thing in nearby if is_in_view(thing.position)], is_in_view)
        return view

    def _view(self, agent: Agent) -> Set[Cell]:
        from goap.grid.vision import FieldOfView  # a game with no grid never loads it

        here = _cell_of(agent.position)
        if self.grid.is_blocked(*here):  # on the very edge of a wall, or inside a new one
            here = next(iter(self.grid.open_cells_at(agent.position)), here)
            if self.grid.is_blocked(*here):
                return frozenset()
        return FieldOfView(self.grid, here, self.radius, agent.facing, self.cone)


def _cell_of(point: Point) -> Cell:
    return math.floor(point[0]), math.floor(point[1])
