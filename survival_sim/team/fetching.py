"""Fetching: a member brings food or drink to one who needs it and has none at hand."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product

from goap import ActionFailed, Entity, Task, Wording, at_least, subtract
from survival_sim.body import costs
from survival_sim.body.provisions import (
    carried_by,
    count_on_pack,
    in_hand,
    packed,
    supplies_at_hand,
)
from survival_sim.body.survivor import Survivor
from survival_sim.config.kinds import Kind
from survival_sim.config.levels import NEED_MET_BY
from survival_sim.team.orders import DONE, SUPPLIES, Order, Orders, trip_cost

_WORTH = 45  # a plain choice: seconds, for a portion brought


class Fetch(Order):
    """The member's own plan packs a portion first, unless it carries one."""

    saved = ("verb", "sort", "_kinds")

    target: Survivor

    def __init__(
        self, leader: Survivor, needy: Survivor, sort: str, kinds: Mapping[str, Kind]
    ) -> None:
        self.verb, self.sort, self._kinds = f"fetch {SUPPLIES[sort]} for", sort, kinds
        super().__init__(leader, needy, _WORTH)

    def grounds(self) -> str:
        where = "" if self.target is self.leader else f" to {self.target.name}"
        return f"wants {SUPPLIES[self.sort]} brought{where}"

    def cost(self, member: Survivor) -> float:
        if member.facts[member.drives[NEED_MET_BY[self.sort]].feeling]:
            return math.inf  # it would want the portion itself
        if _carries(member, self.sort, self._kinds):
            return trip_cost(member, self.target)
        packing = [
            trip_cost(member, place) + place.kind.gather_seconds
            for place in supplies_at_hand(member, self.sort)
            if place.kind.carry
        ]
        return min(packing) + trip_cost(member, self.target) if packing else math.inf

    def is_over(self, member: Survivor) -> bool:
        is_needed = self.target.alive and _lacks(self.target, self.sort, self._kinds)
        return not is_needed or super().is_over(member)


class HandOver(Task):
    wording = Wording("hand {target} a portion", going="bringing {target} a portion")
    target = "survivor"
    writes = (DONE,)
    reach = 1.5
    duration = 0.5

    def __init__(self, kind_name: str, kinds: Mapping[str, Kind], orders: Orders) -> None:
        self._kind_name, self._kinds, self._orders = kind_name, kinds, orders
        self._sort = kinds[kind_name].kind
        super().__init__(
            name=f"hand_over_{kind_name}",
            pre={packed(kind_name): at_least(1)},
            effects={packed(kind_name): subtract(1), DONE: True},
        )

    def targets(self, member: Survivor) -> Iterable[Entity]:
        order = self._orders.get(member)
        return (order.target,) if isinstance(order, Fetch) and order.sort == self._sort else ()

    def on_finish(self, member: Survivor, needy: Survivor) -> None:
        name = self._kind_name
        if _carries(needy, self._sort, self._kinds):
            raise ActionFailed(f"{needy.name} already has some")
        needy.facts[packed(name)] = 1
        needy.gathered_from[name] = member.gathered_from.get(name, name)
        for each in (member, needy):
            count_on_pack(each, self._sort, self._kinds)


def give_hand_overs(members: Sequence[Survivor], kinds: Mapping[str, Kind], orders: Orders) -> None:
    """Call it again when a kind is added."""
    for member, name in product(members, _portable(kinds)):
        if f"hand_over_{name}" not in member.actions:
            member.actions.add(HandOver(name, kinds, orders))


def _portable(kinds: Mapping[str, Kind]) -> dict[str, Kind]:
    return {name: kind for name, kind in kinds.items() if kind.carry and costs.is_wholesome(kind)}


def fetching(
    leader: Survivor, members: Sequence[Survivor], kinds: Mapping[str, Kind]
) -> Iterator[Fetch]:
    portable = {n: kind for n, kind in _portable(kinds).items() if leader.knowledge.knows(n, kind)}
    for member in members:
        for sort in SUPPLIES:
            if any(k.kind == sort for k in portable.values()) and _lacks(member, sort, kinds):
                yield Fetch(leader, member, sort, kinds)


def _carries(member: Survivor, sort: str, kinds: Mapping[str, Kind]) -> bool:
    return any(kinds[name].kind == sort for name in carried_by(member, kinds))


def _lacks(member: Survivor, sort: str, kinds: Mapping[str, Kind]) -> bool:
    is_felt = member.facts[member.drives[NEED_MET_BY[sort]].feeling]
    if not is_felt or _carries(member, sort, kinds) or (sort == "food" and in_hand(member)):
        return False
    return not supplies_at_hand(member, sort)
