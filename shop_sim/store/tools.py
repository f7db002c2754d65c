"""The trolley, the mop and the scrubber."""

from goap import Agent, Entity
from goap.grid import Cell, centre
from shop_sim.store.zone import Zone

TOOL_KINDS = ("trolley", "mop", "scrubber")


class Tool(Entity):
    """`position` is where it is kept. While it has a `holder`, it is wherever they are."""

    def __init__(self, zone: Zone, kind: str, number: int, cell: Cell) -> None:
        super().__init__(zone.own(f"{kind} {number}"), centre(cell), zone.tags(kind, "tool"))
        self.kind, self.cell = kind, cell

    @property
    def holder(self) -> Agent | None:
        claimants = self.world.reservations.holders(self)
        return next((agent for agent in claimants if agent.inventory.get(self.kind) is self), None)
