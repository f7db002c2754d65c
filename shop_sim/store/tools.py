"""The trolley, the mop and the scrubber."""

from __future__ import annotations

from typing import TYPE_CHECKING

from goap import Agent, Entity
from goap.grid import Cell, centre

if TYPE_CHECKING:
    from shop_sim.hall import Hall


class Tool(Entity):
    """`position` is where it is kept. While it has a `holder`, it is wherever they are."""

    def __init__(self, hall: Hall, kind: str, number: int, cell: Cell) -> None:
        super().__init__(hall.own(f"{kind} {number}"), centre(cell), hall.tags(kind, "tool"))
        self.kind, self.cell = kind, cell

    @property
    def holder(self) -> Agent | None:
        claimants = self.world.reservations.holders(self)
        return next((agent for agent in claimants if agent.inventory.get(self.kind) is self), None)
