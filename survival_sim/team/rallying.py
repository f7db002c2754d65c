"""Rallying: before a fight the team closes up, so that the enemy meets all of it at once."""

import math
from collections.abc import Iterable

from goap import Entity, Point, Task, Wording
from survival_sim.body.creature import CREATURE
from survival_sim.body.survivor import Survivor
from survival_sim.combat.ballistics import bearing
from survival_sim.combat.estimates import Danger
from survival_sim.team.orders import DONE, CombatOrder, Orders, can_obey

_WORTH = 10  # seconds: less than any part in an attack
_CLOSE = 1.5  # a plain choice: cells from the middle of the team


class Rally(CombatOrder):
    """Gather at `point`, and watch `target`."""

    saved = ("point",)
    verb = "rally against"
    target: Danger

    def __init__(self, leader: Survivor, foe: Danger, point: Point, members: int) -> None:
        super().__init__(leader, foe, *[_WORTH] * members)
        self.point = point

    def grounds(self) -> str:
        return f"wants everyone together before they meet {self.target.name}"

    def cost(self, member: Survivor) -> float:
        return 0 if can_obey(member) and member.can_reach(self.point) else math.inf


class CloseRanks(Task):
    wording = Wording("hold the line", going="closing ranks")
    hopes = {DONE: True}
    duration = 0.5

    def __init__(self, orders: Orders) -> None:
        super().__init__(target=CREATURE, reach=_CLOSE)
        self._orders = orders

    def targets(self, member: Survivor) -> Iterable[Entity]:
        order = self._orders.get(member)
        if not isinstance(order, Rally):
            return ()
        return [foe for foe in member.memory[CREATURE] if foe.subject is order.target.subject]

    def destination(self, member: Survivor, foe: Danger) -> Point | None:
        order = self._orders.get(member)
        return order.point if isinstance(order, Rally) else None

    def on_arrive(self, member: Survivor, foe: Danger) -> None:
        member.facing = bearing(member.position, foe.position)

    def on_finish(self, member: Survivor, foe: Danger) -> None:
        member.reconsider("it has held the line")
