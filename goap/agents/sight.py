"""Eyes: a sensor that fills an agent's memory with what is in its cone of view."""

from __future__ import annotations

import math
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
        from goap.grid import visible_cells  # a game with no grid never loads it

        here = _cell_of(agent.position)
        if self.grid.is_blocked(*here):  # on the very edge of a wall, or inside a new one
            here = next(iter(self.grid.open_cells_at(agent.position)), here)
            if self.grid.is_blocked(*here):
                return set()
        return visible_cells(
            self.grid, here, radius=self.radius, facing=agent.facing, cone=self.cone
        )

    def __call__(self, agent: Agent) -> None:
        self.look(agent)

    def look(self, agent: Agent) -> set[Cell]:
        """Put what the agent sees in its memory, and return the cells that it saw."""
        cells = self.cells(agent)

        def is_in_view(point: Point) -> bool:
            return _cell_of(point) in cells

        # The radius is between cells' centres, and things stand anywhere within their cells.
        nearby = agent.world.near(agent.position, self.radius + math.sqrt(2))
        agent.memory.observe([thing for thing in nearby if is_in_view(thing.position)], is_in_view)
        return cells


def _cell_of(point: Point) -> Cell:
    return math.floor(point[0]), math.floor(point[1])
