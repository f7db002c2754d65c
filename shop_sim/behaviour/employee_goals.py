"""What an employee wants, and how much. The numbers are the shop's `Priorities`."""

from functools import partial

from goap import Goal, State, Wording, at_least, at_most
from shop_sim.behaviour import reasons
from shop_sim.hall import Hall
from shop_sim.jobs.reasons import for_a_refill
from shop_sim.jobs.restocking import Restocking
from shop_sim.people.employee import NOTHING
from shop_sim.people.status import SERVING_OUT


def serve(hall: Hall) -> Goal:
    """The longer the queue, the more it matters. Nobody leaves a queue with no cashier."""
    rank = hall.zone.settings.priorities

    def priority(state: State) -> float:
        if state["has_customer"] or state[SERVING_OUT]:
            return max(rank.only_till, rank.filthy_floor)
        if not state[hall.queue.length_fact]:
            return rank.idle_till
        if state[hall.serving.cashiers_fact] == (1 if state["job"] == "serve" else 0):
            return rank.only_till
        queuing: int = state[hall.queue.length_fact]
        return min(rank.serve + rank.per_customer_queuing * queuing, rank.long_queue)

    def is_wanted(state: State) -> bool:
        return state["has_customer"] or state[SERVING_OUT] or hall.serving.is_open(state)

    needless = partial(reasons.not_to_do, hall.serving, "no till needs opening")
    wording = Wording("serve a customer", reason=reasons.to_serve, otherwise=needless)
    return Goal("serve", {"served": True}, priority, repeat=True, when=is_wanted, wording=wording)


def restock(job: Restocking) -> Goal:
    """Low until the shelf is nearly bare. Goods in hand come before any other shelf."""
    shelf, rank = job.shelf, job.zone.settings.priorities

    def priority(state: State) -> float:
        if state["cargo"] not in (NOTHING, shelf.pallet.name):
            return min(rank.restock, rank.bare_shelf)
        usual = rank.bare_shelf if state[f"{shelf.name}.nearly_bare"] else rank.restock
        return usual + (rank.goods_in_hand if state["cargo"] == shelf.pallet.name else 0)

    wording = Wording(
        f"restock {shelf.product}",
        reason=lambda _: for_a_refill(shelf),
        otherwise=partial(reasons.not_to_do, job, "no refill is called for"),
    )
    return Goal(
        job.name,
        {f"{shelf.name}.crates_wanted": at_most(0)},
        priority,
        when=job.is_open,
        wording=wording,
    )


def clean(hall: Hall) -> Goal:
    """Low at first, and above nearly everything when the floor is filthy."""
    rank = hall.zone.settings.priorities

    def priority(state: State) -> float:
        return rank.filthy_floor if state[hall.sales_floor.filthy_fact] else rank.clean

    a_round = {"spills_cleaned": at_least(hall.zone.settings.thresholds.spills_per_round)}
    needless = partial(reasons.not_to_do, hall.cleaning, "it is clean enough for now")
    wording = Wording("clean the floor", reason=reasons.to_clean, otherwise=needless)
    return Goal(
        "clean", a_round, priority, repeat=True, when=hall.cleaning.is_open, wording=wording
    )


def rest() -> Goal:
    """The lowest priority, so it is chosen when there is no work."""
    wording = Wording("rest", reason=reasons.to_rest)
    return Goal("rest", {"rested": True}, priority=0, repeat=True, wording=wording)


def employee_goals(hall: Hall) -> list[Goal]:
    # Of goals with equal priority the first wins, so the shelves go in order of the walk.
    shelves = sorted(hall.shelves, key=lambda shelf: shelf.trip)
    return [serve(hall), *(restock(hall.restocking[s]) for s in shelves), clean(hall), rest()]
