"""Guarding: while a danger is known, an armed member keeps watch beside each sleeper."""

import math
from collections.abc import Iterable, Iterator, Sequence

from goap import Entity, Wording
from survival_sim.actions.consuming import Sleep, SleepRough
from survival_sim.actions.searching import LookRound
from survival_sim.body.creature import CREATURE
from survival_sim.body.survivor import Survivor
from survival_sim.config.scenario import Senses
from survival_sim.team.orders import DONE, Order, Orders, trip_cost

_WORTH = 20  # a plain choice: after a longer walk, the sleep would be over


class Guard(Order):
    """What the guard sees is passed on, and wakes the sleeper in time."""

    verb = "guard"
    target: Survivor

    def grounds(self) -> str:
        return f"wants a watch kept while {self.target.name} sleeps"

    def cost(self, member: Survivor) -> float:
        is_able = member.weapons and not _is_asleep(member)
        return trip_cost(member, self.target) if is_able else math.inf

    def is_over(self, member: Survivor) -> bool:
        return not _is_asleep(self.target) or super().is_over(member)


class StandGuard(LookRound):
    wording = Wording("stand guard over {target}", going="going to guard {target}")
    target = "survivor"
    effects = {DONE: True}
    writes = (DONE,)
    reach = 3
    duration = 30

    def __init__(self, senses: Senses, orders: Orders) -> None:
        super().__init__(senses)
        self._orders = orders

    def targets(self, member: Survivor) -> Iterable[Entity]:
        order = self._orders.get(member)
        return (order.target,) if isinstance(order, Guard) else ()

    def on_update(self, member: Survivor, sleeper: Entity | None, dt: float) -> None:
        if isinstance(sleeper, Survivor) and not _is_asleep(sleeper):
            member.finish_step()


def guarding(leader: Survivor, members: Sequence[Survivor]) -> Iterator[Guard]:
    if any(member.memory[CREATURE] for member in members):
        yield from (Guard(leader, member, _WORTH) for member in members if _is_asleep(member))


def _is_asleep(member: Survivor) -> bool:
    step = member.step
    is_at_rest = step is not None and isinstance(member.actions[step.name], Sleep | SleepRough)
    return is_at_rest and not member.is_walking
