"""A led team. Twice a second its leader passes on the news, and hands out orders with `assign`."""

import math
from collections.abc import Callable, Iterable, Sequence
from heapq import nsmallest

from goap import Goal
from goap.agents import Offer, assign
from survival_sim.body.creature import CREATURE
from survival_sim.body.survivor import Survivor
from survival_sim.config.levels import RESOURCE_TAGS
from survival_sim.team.orders import Order, Orders, can_obey
from survival_sim.team.sharing import SharedSightings

PERIOD = 0.5  # a plain choice: seconds between rounds, as between a survivor's looks
SPAN = 12  # for speed: the leader deals with so many members, the nearest
_FULL_ROUNDS = 4  # for speed: resources and errands are seen to only once in so many rounds
_CHANGING = 3  # a plain choice: seconds added for a change of orders, or members would dither

OrderSource = Callable[[Survivor, Sequence[Survivor]], Iterable[Order]]
"""Given the leader and the members, what is worth doing now."""


class Team:
    saved = ("leader", "orders", "_attacks", "_rounds", "_timer", "_lead")

    def __init__(
        self,
        leader: Survivor,
        members: Sequence[Survivor],
        orders: Orders,
        *,
        attacks: OrderSource,
        errands: Sequence[OrderSource],
    ) -> None:
        self.leader: Survivor | None = leader
        """None once all are dead."""
        self.members, self.orders = members, orders
        self._attacks, self._errands = attacks, errands
        self._dangers = SharedSightings(CREATURE)
        self._resources = [SharedSightings(tag) for tag in RESOURCE_TAGS]
        self._rounds = 0
        self._timer = leader.world.every(PERIOD, self._lead)
        for number, part in enumerate((self, self._dangers, *self._resources)):
            leader.world.keep(f"team/{leader.team}/{number}", part)

    def _lead(self) -> None:
        if self.leader is not None and not self.leader.alive:
            self._replace(self.leader)
        if (leader := self.leader) is None:
            self._timer.cancel()
            return
        members = self._nearest(leader)
        self._dangers.share(members)
        if is_full_round := self._rounds % _FULL_ROUNDS == 0:
            for sightings in self._resources:
                sightings.share(members)
        self._rounds += 1
        able = [member for member in members if can_obey(member)]
        attackers = self._match(able, list(self._attacks(leader, members)))
        for member, order in list(self.orders.items()):
            if member not in attackers and (member not in able or order.is_over(member)):
                self._give(member, None)
        for member, order in attackers.items():
            self._give(member, order)
        if is_full_round and not attackers:
            self._hand_out_errands(leader, members, [m for m in able if m not in self.orders])

    def _hand_out_errands(
        self, leader: Survivor, members: Sequence[Survivor], free: Sequence[Survivor]
    ) -> None:
        in_hand = {order.goal.name for order in self.orders.values()}
        errands = [order for source in self._errands for order in source(leader, members)]
        on_offer = [order for order in errands if order.goal.name not in in_hand]
        for member, order in self._match(free, on_offer).items():
            self._give(member, order)

    def _replace(self, dead: Survivor) -> None:
        """The bravest takes over, and the orders of the dead lapse."""
        for member in list(self.orders):
            self._give(member, None)
        living = [member for member in self.members if member.alive]
        self.leader = max(living, key=lambda member: member.bravery, default=None)
        if self.leader is not None:
            self.leader.record("lead", team=dead.team, after=dead.name)

    def _nearest(self, leader: Survivor) -> list[Survivor]:
        living = [member for member in self.members if member.alive]
        if len(living) <= SPAN:
            return living
        return nsmallest(SPAN, living, key=lambda each: math.dist(each.position, leader.position))

    def _match(self, members: Sequence[Survivor], on_offer: Sequence[Order]) -> Orders:
        by_name = {order.goal.name: order for order in on_offer}

        def cost(member: Survivor, goal: Goal) -> float:
            held = self.orders.get(member)
            is_held = held is not None and held.goal.name == goal.name
            return by_name[goal.name].cost(member) + (0 if is_held else _CHANGING)

        offers = [Offer(order.goal, value) for order in on_offer for value in order.values]
        pairs = assign(members, offers, cost=cost)
        return {member: by_name[offer.goal.name] for member, offer in pairs.items()}

    def _give(self, member: Survivor, order: Order | None) -> None:
        held = self.orders.get(member)
        if held is not None:
            if order is not None and order.goal.name == held.goal.name:
                order.on_given(member)  # with the latest news, but the goal and its plan stand
                return
            del self.orders[member]
            held.on_withdrawn(member)
            if held.goal in member.goals:  # a user may have taken it away
                member.goals.remove(held.goal)
        if order is not None:
            self.orders[member] = order
            order.on_given(member)
            member.goals.add(order.goal)
            member.record("order", goal=order.goal.name, why=order.reason(member))
