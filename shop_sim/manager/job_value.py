"""What each job is worth, in cents for a second of an employee's time."""

import math
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from shop_sim.hall import Hall
from shop_sim.jobs import reasons
from shop_sim.jobs.job import Job
from shop_sim.jobs.restocking import Restocking
from shop_sim.manager.forecast import Forecast
from shop_sim.people.employee import Employee

WALK_TO_SPILL = 5.0
"""Cells from one spill to the next. A rough guess."""
OVERFLOW = 0.4
"""A crate is still brought if this share of it will not fit on the shelf. A plain choice."""


class Trolley(Enum):
    """Whether the next refill can have one. `OUT` is in the hands of someone who has finished."""

    OUT = auto()
    PARKED = auto()
    TAKEN = auto()


class ValuedJob(NamedTuple):
    """Work for one employee. `work` is the seconds of a plan for it that are not preparation."""

    job: Job
    worth: float
    work: float
    reason: str
    crates: int = 0


def tills(hall: Hall, forecast: Forecast) -> Iterator[ValuedJob]:
    """A till's takings, times the risk that customers are lost without it."""
    habits, policy = hall.zone.settings.customers, hall.zone.settings.manager
    if not hall.customers and forecast.opens_in > policy.till_notice:
        return
    queuing, browsing = len(hall.queue), forecast.browsing
    line = queuing + browsing * forecast.share_done_in(policy.till_notice)
    busy = sum(till.customer is not None for till in hall.tills)
    reason = reasons.for_a_till(queuing, browsing)
    for others in range(min(len(hall.tills), hall.zone.settings.thresholds.max_cashiers)):
        if others and others >= busy + line:
            return
        if others:
            wait = line * forecast.checkout_time / others
            strain = max(wait / max(1, habits.patience), line / habits.longest_queue)
            risk = min(1, strain / policy.tolerance) * (1 - others / (10 * len(hall.tills)))
            if queuing and others < len(hall.serving.workers):
                risk = max(risk, policy.serving_on)  # leaving it costs a walk there and back
        else:  # nothing is sold without a first till, so with a queue it outranks all else
            risk = 10 if queuing else min(1, line + 0.01)
        worth = risk * forecast.basket_margin / forecast.checkout_time
        yield ValuedJob(hall.serving, worth, forecast.sale_time, reason)


def refill(job: Restocking, trolley: Trolley, forecast: Forecast) -> Iterator[ValuedJob]:
    """The margin on the goods, times the risk that the shelf runs out without them.

    It fetches little more than should sell by closing time.
    """
    shelf, settings = job.shelf, job.zone.settings
    seconds, policy = settings.durations, settings.manager
    lead = 2 * shelf.trip + seconds.take_trolley + seconds.fill_shelf
    stock = shelf.stock + job.items_on_their_way()
    gap = shelf.room - max(0, stock - forecast.demand(shelf, lead))
    fitting = int(gap / shelf.crate + OVERFLOW)
    if fitting < 1:
        return
    to_come = forecast.demand(shelf, math.inf)
    short = to_come + math.sqrt(to_come) - stock
    crates = min(fitting, math.ceil(short / shelf.crate))
    crates = min(crates, shelf.pallet.crates, settings.staff.trolley_crates)
    if trolley is Trolley.TAKEN:
        crates = min(crates, 1)  # by hand, a larger order saves no walking
    if crates < 1:
        return
    work = crates * (seconds.fetch_crate + seconds.fill_shelf)
    kept = settings.customers.substitute_share if shelf.substitute else 0
    margin = min(crates * shelf.crate, short) * (shelf.price - shelf.cost) * (1 - kept)
    risk = forecast.risk_of_running_out(shelf, lead + policy.shelf_notice)
    if crates > 1:
        # Restocking early has some value: it saves a trip when the shop is busier.
        risk = max(risk, policy.stocking_ahead * (1 - shelf.fullness) ** 2)
        risk *= policy.stocking_on if trolley is Trolley.OUT else 1
    reason = reasons.for_a_refill(shelf)
    yield ValuedJob(job, risk * margin / (1 + work + 2 * shelf.trip), work, reason, crates)


def _best_trolley(hall: Hall) -> Trolley:
    holders = [tool.holder for tool in hall.tools if tool.kind == "trolley"]
    for holder in holders:
        if isinstance(holder, Employee):
            job = holder.job
            if job is None or (isinstance(job, Restocking) and not job.crates):
                return Trolley.OUT
    return Trolley.PARKED if None in holders else Trolley.TAKEN


def cleaning(hall: Hall, forecast: Forecast) -> Iterator[ValuedJob]:
    """The margin on the sales that an average spill would lose if it were left."""
    settings, job, floor = hall.zone.settings, hall.cleaning, hall.sales_floor
    if not floor.spills or not job.tools:
        return
    has_scrubber = any(tool.kind == "scrubber" for tool in job.tools)
    size = sum(spill.size for spill in floor.spills.values()) / len(floor.spills)
    each = size * (settings.durations.scrub if has_scrubber else settings.durations.mop)
    each += WALK_TO_SPILL / settings.staff.speed
    aversion = settings.customers.dirt_aversion
    put_off = 2 * aversion * (1 - floor.cleanliness) * size / floor.saturation
    # Going on is worth more than starting, as it saves fetching the tool again.
    lying = settings.manager.dirt_horizon * (settings.manager.cleaning_on if job.workers else 1)
    saved = put_off * forecast.footfall * forecast.basket_margin * min(lying, forecast.trading_left)
    work = each * min(len(floor.spills), settings.thresholds.spills_per_round)
    yield ValuedJob(job, saved / each, work, reasons.for_cleaning(len(floor.spills)))


def valued_jobs(hall: Hall, forecast: Forecast) -> list[ValuedJob]:
    """The work that is worth something, the most valuable first, without deliveries under way."""
    found = [*tills(hall, forecast), *cleaning(hall, forecast)]
    trolley = _best_trolley(hall)
    for job in hall.restocking.values():
        if not job.workers:
            found += refill(job, trolley, forecast)
    return sorted((each for each in found if each.worth > 0), key=lambda each: -each.worth)
