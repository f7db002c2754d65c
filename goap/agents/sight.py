"""Eyes: a sensor that fills an agent's memory with what is in its cone of view."""

from __future__ import annotations

from collections.abc import Set
from functools import cached_property
from math import floor, sqrt
from typing import TYPE_CHECKING

import attrs

from goap.model import Point
from goap.model.places import as_tags

if TYPE_CHECKING:
    from goap.agents.agent import Agent
    from goap.grid import Cell, Grid
    from goap.grid.vision import FieldOfView


@attrs.frozen
class Sight:
    """Use as `Sensor(Sight(grid, radius=10), period=0.5)`. Many agents can share one.

    Things with a tag in `ignoring` are never seen, which saves time where there are many.
    """

    grid: Grid
    radius: float = attrs.field(default=20, kw_only=True)
    cone: float = attrs.field(default=136, kw_only=True)
    ignoring: tuple[str, ...] = attrs.field(default=(), converter=as_tags, kw_only=True)

    @cached_property
    def _field_of_view(self) -> type[FieldOfView]:
        from goap.grid.vision import FieldOfView  # a game with no grid never loads it

        return FieldOfView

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
        # The radius is between cells' centres, and things stand anywhere within their cells.
        reach = self.radius + sqrt(2)

        def is_in_view(point: Point) -> bool:
            return (floor(point[0]), floor(point[1])) in view

        nearby = agent.world.near(agent.position, reach, ignoring=self.ignoring)
        agent.memory._look_over(nearby, is_in_view, reach)
        return view

    def _view(self, agent: Agent) -> Set[Cell]:
        x, y = agent.position
        here = floor(x), floor(y)
        if self.grid.is_blocked(*here):  # on the very edge of a wall, or inside a new one
            here = next(iter(self.grid.open_cells_at(agent.position)), here)
            if self.grid.is_blocked(*here):
                return frozenset()
        return self._field_of_view(self.grid, here, self.radius, agent.facing, self.cone)
