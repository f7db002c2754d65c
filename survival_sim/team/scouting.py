"""Scouting: while the team lacks food or water, members go different ways to unseen ground."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from goap import Entity, Wording
from goap.grid import Cell, centre
from survival_sim.actions.searching import LookRound
from survival_sim.body.exploring import HORIZON
from survival_sim.body.survivor import Survivor
from survival_sim.config.scenario import Senses
from survival_sim.land.waypoints import Waypoints
from survival_sim.team.orders import DONE, SUPPLIES, Order, Orders, trip_cost

_AREA = "area to scout"
_WORTH = 40  # a plain choice: seconds of walking


class Scout(Order):
    saved = ("cell", "_lacking")
    verb = "scout"

    def __init__(self, leader: Survivor, cell: Cell, lacking: Sequence[str]) -> None:
        super().__init__(leader, Entity(f"area {cell[0]},{cell[1]}", centre(cell), _AREA), _WORTH)
        self.cell, self._lacking = cell, lacking

    def aim(self) -> str:
        return f"scout for {self._wanted()}"

    def grounds(self) -> str:
        return f"wants {self._wanted()} found"

    def cost(self, member: Survivor) -> float:
        return trip_cost(member, self.target)

    def is_over(self, member: Survivor) -> bool:
        is_found = all(member.memory[tag] for tag in self._lacking)
        return is_found or super().is_over(member)

    def on_withdrawn(self, member: Survivor) -> None:
        member.actions.forget(self.target)

    def _wanted(self) -> str:
        return " and ".join(SUPPLIES[tag] for tag in self._lacking)


class Reconnoitre(LookRound):
    wording = Wording("look round for the team", going="scouting")
    target = _AREA
    effects = {DONE: True}
    writes = (DONE,)

    def __init__(self, senses: Senses, orders: Orders) -> None:
        super().__init__(senses)
        self._orders, self.duration = orders, self.round_seconds

    def targets(self, member: Survivor) -> Iterable[Entity]:
        order = self._orders.get(member)
        return (order.target,) if isinstance(order, Scout) else ()


def scouting(
    leader: Survivor, members: Sequence[Survivor], orders: Orders, waypoints: Waypoints
) -> Iterator[Scout]:
    lacking = [tag for tag in SUPPLIES if not any(member.memory[tag] for member in members)]
    if lacking:
        taken = [order.cell for order in orders.values() if isinstance(order, Scout)]
        places = _unseen_places(leader, members, waypoints, taken)
        for cell in islice(places, sum(member not in orders for member in members)):
            yield Scout(leader, cell, lacking)


def _unseen_places(
    leader: Survivor, members: Sequence[Survivor], waypoints: Waypoints, taken: list[Cell]
) -> Iterator[Cell]:
    """Safe ones, nearest first, and far enough apart for each to show new ground."""
    for beyond, cells in waypoints.outward_from(leader.position):
        for cell in cells:
            if (
                not any(member.explorer.has_seen(cell) for member in members)
                and all(math.dist(cell, other) > leader.sight.radius for other in taken)
                and not leader.risk_to(centre(cell))
            ):
                taken.append(cell)
                yield cell
        if beyond >= HORIZON:
            return
