"""What an employee wants, and how much. The numbers are the shop's `Priorities`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from goap import Goal, State, at_least, at_most
from shop_sim.employee import NOTHING
from shop_sim.stock import Shelf

if TYPE_CHECKING:
    from shop_sim.shop import Shop


def serve(shop: Shop) -> Goal:
    """The longer the queue, the more it matters. Nobody leaves a queue with no cashier."""
    rank = shop.settings.priorities

    def priority(state: State) -> float:
        if state["has_customer"]:
            return max(rank.only_till, rank.filthy_floor)
        if not state["queuing"]:
            return rank.idle_till
        if state["cashiers"] == (1 if state["job"] == "serve" else 0):
            return rank.only_till
        queuing: int = state["queuing"]
        return min(rank.serve + rank.per_customer_queuing * queuing, rank.long_queue)

    def is_wanted(state: State) -> bool:
        return state["has_customer"] or shop.serving.is_open(state)

    return Goal("serve", {"served": True}, priority, repeat=True, when=is_wanted)


def restock(shelf: Shelf) -> Goal:
    """Low until the shelf is nearly bare. Goods in hand come before any other shelf."""
    rank = shelf.shop.settings.priorities

    def priority(state: State) -> float:
        if state["cargo"] not in (NOTHING, shelf.product):
            return min(rank.restock, rank.bare_shelf)
        usual = rank.bare_shelf if state[shelf.nearly_bare_fact] else rank.restock
        return usual + (rank.goods_in_hand if state["cargo"] == shelf.product else 0)

    return Goal(shelf.job.name, {shelf.wanted_fact: at_most(0)}, priority, when=shelf.job.is_open)


def clean(shop: Shop) -> Goal:
    """Low at first, and above nearly everything when the floor is filthy."""
    rank = shop.settings.priorities

    def priority(state: State) -> float:
        return rank.filthy_floor if state["filthy"] else rank.clean

    a_round = {"spills_cleaned": at_least(shop.settings.thresholds.spills_per_round)}
    return Goal("clean", a_round, priority, repeat=True, when=shop.cleaning.is_open)


def rest() -> Goal:
    """When nothing else calls."""
    return Goal("rest", {"rested": True}, priority=0, repeat=True)


def employee_goals(shop: Shop) -> list[Goal]:
    # Of goals with equal priority the first wins, so the shelves go in order of the walk.
    walk = shop.world.navigator.distance
    shelves = sorted(shop.shelves, key=lambda shelf: walk(shelf.pallet.position, shelf.position))
    return [serve(shop), *map(restock, shelves), clean(shop), rest()]
