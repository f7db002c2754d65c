"""The trolley, the mop and the scrubber."""

from __future__ import annotations

from goap import Agent, Entity
from goap.grid import Cell
from shop_sim.floor import centre


class Tool(Entity):
    """`position` is where it is kept. While it has a `holder`, it is wherever they are."""

    def __init__(self, name: str, kind: str, cell: Cell) -> None:
        super().__init__(name, centre(cell), (kind, "tool"))
        self.kind, self.cell = kind, cell

    @property
    def holder(self) -> Agent | None:
        claimants = self.world.reservations.holders(self)
        return next((agent for agent in claimants if agent.inventory.get(self.kind) is self), None)
