"""What each job is worth, in cents for a second of an employee's time."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from shop_sim.jobs.job import Job
from shop_sim.manager.forecast import Forecast
from shop_sim.people.employee import Employee
from shop_sim.store.shelves import Shelf

if TYPE_CHECKING:
    from shop_sim.hall import Hall

WALK_TO_SPILL = 5.0
"""Cells from one spill to the next, roughly."""
OVERFLOW = 0.4
"""The share of a crate that may not fit on the shelf, for it still to be worth bringing."""


class ValuedJob(NamedTuple):
    """Work for one employee. `work` is the seconds of a plan for it that are not preparation."""

    job: Job
    worth: float
    work: float
    reason: str
    crates: int = 0


def tills(hall: Hall, forecast: Forecast) -> Iterator[ValuedJob]:
    """Each further till earns in so far as customers would be lost without it."""
    habits, policy = hall.shop.settings.customers, hall.shop.settings.manager
    line = forecast.line_in(policy.till_notice)
    busy = sum(till.customer is not None for till in hall.tills)
    reason = f"{len(hall.queue)} queuing, {forecast.browsing} shopping"
    for others in range(min(len(hall.tills), hall.shop.settings.thresholds.max_cashiers)):
        if others and others >= busy + line:
            return
        if others:
            wait = line * forecast.checkout_time / others
            strain = max(wait / max(1, habits.patience), line / habits.longest_queue)
            risk = min(1, strain / policy.tolerance) * (1 - others / (10 * len(hall.tills)))
            if len(hall.queue) and others < len(hall.serving.workers):
                risk = max(risk, policy.serving_on)  # leaving it costs a walk there and back
        else:  # nothing at all is sold without a first till
            risk = 10 if len(hall.queue) else min(1, line + 0.01)
        worth = risk * forecast.basket_margin / forecast.checkout_time
        yield ValuedJob(hall.serving, worth, forecast.sale_time, reason)


def refill(shelf: Shelf, forecast: Forecast) -> Iterator[ValuedJob]:
    """The margin on the goods, in so far as the shelf would run out without them."""
    shop, settings = shelf.shop, shelf.shop.settings
    seconds, policy = settings.durations, settings.manager
    trip = shop.world.navigator.distance(shelf.pallet.position, shelf.position)
    trip /= settings.staff.speed
    lead = 2 * trip + seconds.take_trolley + seconds.fill_shelf
    stock = shelf.stock + shelf.job.items_on_their_way()
    gap = shelf.room - max(0, stock - forecast.demand(shelf, lead))
    fitting = int(gap / shelf.crate + OVERFLOW)
    if fitting < 1:
        return
    to_come = forecast.demand(shelf, math.inf)
    short = to_come + math.sqrt(to_come) - stock
    crates = min(fitting, math.ceil(short / shelf.crate))
    crates = min(crates, shelf.pallet.crates, settings.staff.trolley_crates)
    holders = [tool.holder for tool in shelf.hall.tools if tool.kind == "trolley"]
    is_trolley_out = any(isinstance(holder, Employee) and holder.job is None for holder in holders)
    if not is_trolley_out and None not in holders:
        crates = min(crates, 1)  # by hand, a larger order saves no walking
    if crates < 1:
        return
    work = crates * (seconds.fetch_crate + seconds.fill_shelf)
    kept = settings.customers.substitute_share if shelf.substitute else 0
    margin = min(crates * shelf.crate, short) * (shelf.price - shelf.cost) * (1 - kept)
    risk = forecast.risk_of_running_out(shelf, lead + policy.shelf_notice)
    if crates > 1:
        # A full trip made in a lull is one that need not be made in a rush.
        risk = max(risk, policy.stocking_ahead * (1 - shelf.fullness) ** 2)
        risk *= policy.stocking_on if is_trolley_out else 1
    reason = f"{shelf.stock} left, {forecast.demand(shelf, 60):.1f} go a minute"
    yield ValuedJob(shelf.job, risk * margin / (1 + work + 2 * trip), work, reason, crates)


def cleaning(hall: Hall, forecast: Forecast) -> Iterator[ValuedJob]:
    """The sales that a unit of dirt would put off for as long as it lay."""
    settings, job = hall.shop.settings, hall.cleaning
    if not job.spills or not job.tools:
        return
    has_scrubber = any(tool.kind == "scrubber" for tool in job.tools)
    size = sum(spill.size for spill in job.spills.values()) / len(job.spills)
    each = size * (settings.durations.scrub if has_scrubber else settings.durations.mop)
    each += WALK_TO_SPILL / settings.staff.speed
    put_off = 2 * settings.customers.dirt_aversion * (1 - job.cleanliness) * size / job.saturation
    # Whoever has fetched a tool saves a later trip for it by going on.
    lying = settings.manager.dirt_horizon * (settings.manager.cleaning_on if job.workers else 1)
    saved = put_off * forecast.footfall * forecast.basket_margin * min(lying, forecast.trading_left)
    work = each * min(len(job.spills), settings.thresholds.spills_per_round)
    yield ValuedJob(job, saved / each, work, f"the floor is {job.cleanliness:.0%} clean")


def openings(hall: Hall, forecast: Forecast) -> list[ValuedJob]:
    """All the work that is worth something and is not a delivery under way, the best first."""
    found = [*tills(hall, forecast), *cleaning(hall, forecast)]
    for shelf in hall.shelves:
        if not shelf.job.workers:
            found += refill(shelf, forecast)
    return sorted((each for each in found if each.worth > 0), key=lambda each: -each.worth)
