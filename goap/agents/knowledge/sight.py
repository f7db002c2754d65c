"""A sensor that fills an agent's memory with what is in its cone of view."""

from __future__ import annotations

from collections.abc import Set
from math import floor, sqrt
from typing import TYPE_CHECKING, Any

import attrs

from goap.model import Point
from goap.model.places import as_tags, not_on_a_grid

if TYPE_CHECKING:
    from goap.grid import Cell, Grid
    from goap.grid.vision import FieldOfView, ViewCone

_OFF_CENTRES = sqrt(2)  # the radius is between cells' centres, and things stand anywhere in a cell


@attrs.frozen
class Sight:
    """Use as `Sensor(Sight(grid, radius=10), period=0.5)`. Many agents can share one.

    Things with a tag in `ignoring` are never seen, which saves time where there are many.
    """

    grid: Grid
    radius: float = attrs.field(default=20, kw_only=True)
    cone: float = attrs.field(default=136, kw_only=True)
    ignoring: tuple[str, ...] = attrs.field(default=(), converter=as_tags, kw_only=True)
    _lens: ViewCone = attrs.field(init=False, eq=False, repr=False)

    def __attrs_post_init__(self) -> None:
        from goap.grid.vision import ViewCone  # a game with no grid never loads it

        object.__setattr__(self, "_lens", ViewCone(self.grid, self.radius, self.cone))

    def cells(self, agent: Any) -> set[Cell]:
        """The cells that the agent sees from where it now stands and faces."""
        view = self._view(agent.position, agent.facing)
        return set() if view is None else set(view)

    def __call__(self, agent: Any) -> None:
        self.look(agent)

    def look(self, agent: Any) -> Set[Cell]:
        """Put what the agent sees in its memory, and return the cells in view.

        They are worked out only as they are asked about, so asking about a few is cheap.
        """
        eye, reach = agent.position, self.radius + _OFF_CENTRES
        view, world = self._view(eye, agent.facing), agent.world
        if view is None:
            agent.memory.observe((), frozenset().__contains__)
            return frozenset()
        if (things := world.hash_behind_near(self.ignoring)) is None:
            nearby = world.near(eye, reach, ignoring=self.ignoring)
            agent.memory.observe([e for e in nearby if e.position in view], view.__contains__)
        else:
            agent.memory.observe_among(things, things.in_view(view, eye, reach), view.__contains__)
        return view

    def _view(self, eye: Point, facing: float) -> FieldOfView | None:
        """None from inside a wall."""
        if len(eye) != 2:
            raise not_on_a_grid("the position of an agent with Sight", eye)
        x, y = floor(eye[0]), floor(eye[1])
        if not self.grid.is_blocked(x, y):
            return self._lens.view((x, y), facing)
        beside = self.grid.open_cells_at(eye)  # on the very edge of a wall, or inside a new one
        return self._lens.view(beside[0], facing) if beside else None
