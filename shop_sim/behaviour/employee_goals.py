"""What an employee wants, and how much. The numbers are the shop's `Priorities`."""

from functools import partial

from goap import Goal, State, Wording, at_least, at_most
from shop_sim.behaviour import reasons
from shop_sim.hall import Hall
from shop_sim.jobs.reasons import for_a_refill
from shop_sim.jobs.restocking import Restocking
from shop_sim.people.employee import NOTHING
from shop_sim.people.status import SERVING_OUT
from shop_sim.settings import Priorities
from shop_sim.store.shelves import Shelf


def serve(hall: Hall) -> Goal:
    priority, when = partial(_priority_of_serving, hall), partial(_is_serving_wanted, hall)
    needless = partial(reasons.not_to_do, hall.serving, "no till needs opening")
    wording = Wording("serve a customer", reason=reasons.to_serve, otherwise=needless)
    return Goal("serve", {"served": True}, priority, repeat=True, when=when, wording=wording)


def _priority_of_serving(hall: Hall, state: State) -> float:
    """The longer the queue, the more it matters. Nobody leaves a queue with no cashier."""
    rank = hall.zone.settings.priorities
    if state["has_customer"] or state[SERVING_OUT]:
        return max(rank.only_till, rank.filthy_floor)
    if not state[hall.queue.length_fact]:
        return rank.idle_till
    if state[hall.serving.cashiers_fact] == (1 if state["job"] == "serve" else 0):
        return rank.only_till
    queuing: int = state[hall.queue.length_fact]
    return min(rank.serve + rank.per_customer_queuing * queuing, rank.long_queue)


def _is_serving_wanted(hall: Hall, state: State) -> bool:
    return state["has_customer"] or state[SERVING_OUT] or hall.serving.is_open(state)


def restock(job: Restocking) -> Goal:
    shelf, rank = job.shelf, job.zone.settings.priorities
    wording = Wording(
        f"restock {shelf.product}",
        reason=partial(_reason_to_restock, shelf),
        otherwise=partial(reasons.not_to_do, job, "no refill is called for"),
    )
    return Goal(
        job.name,
        {f"{shelf.name}.crates_wanted": at_most(0)},
        partial(_priority_of_restocking, shelf, rank),
        when=job.is_open,
        wording=wording,
    )


def _priority_of_restocking(shelf: Shelf, rank: Priorities, state: State) -> float:
    """Low until the shelf is nearly bare. Goods in hand come before any other shelf."""
    if state["cargo"] not in (NOTHING, shelf.pallet.name):
        return min(rank.restock, rank.bare_shelf)
    usual = rank.bare_shelf if state[f"{shelf.name}.nearly_bare"] else rank.restock
    return usual + (rank.goods_in_hand if state["cargo"] == shelf.pallet.name else 0)


def _reason_to_restock(shelf: Shelf, _employee: object) -> str:
    return for_a_refill(shelf)


def clean(hall: Hall) -> Goal:
    priority = partial(_priority_of_cleaning, hall)
    a_round = {"spills_cleaned": at_least(hall.zone.settings.thresholds.spills_per_round)}
    needless = partial(reasons.not_to_do, hall.cleaning, "it is clean enough for now")
    wording = Wording("clean the floor", reason=reasons.to_clean, otherwise=needless)
    return Goal(
        "clean", a_round, priority, repeat=True, when=hall.cleaning.is_open, wording=wording
    )


def _priority_of_cleaning(hall: Hall, state: State) -> float:
    """Low at first, and above nearly everything when the floor is filthy."""
    rank = hall.zone.settings.priorities
    return rank.filthy_floor if state[hall.sales_floor.filthy_fact] else rank.clean


def rest() -> Goal:
    """The lowest priority, so it is chosen when there is no work."""
    wording = Wording("rest", reason=reasons.to_rest)
    return Goal("rest", {"rested": True}, priority=0, repeat=True, wording=wording)


def employee_goals(hall: Hall) -> list[Goal]:
    # Of goals with equal priority the first wins, so the shelves go in order of the walk.
    shelves = sorted(hall.shelves, key=lambda shelf: shelf.trip)
    return [serve(hall), *(restock(hall.restocking[s]) for s in shelves), clean(hall), rest()]
