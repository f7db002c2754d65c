"""Where jobs are handed out. An order only gives an employee a job: they plan it themselves."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from goap import World
from goap.agents import Timer
from shop_sim.config.units import HOUR
from shop_sim.hall import Hall
from shop_sim.jobs import reasons
from shop_sim.jobs.job import Job
from shop_sim.jobs.restocking import Restocking
from shop_sim.manager.forecast import PREPARATION, Forecast
from shop_sim.manager.job_value import ValuedJob, valued_jobs
from shop_sim.manager.matching import Matching
from shop_sim.manager.roles import best_staffable
from shop_sim.people.employee import Employee
from shop_sim.settings import Management, ShopSettings

# Plain choices.
LEAST_PRICE = 0.02
"""The least that a second is taken to be worth, as a share of a busy cashier's."""
ASK_AGAIN = 45.0
"""Seconds before a matching that changed nothing is tried again."""
RESERVE = 2
"""How many of the next best jobs are offered too, in case a better one is not worth the walk."""


class Order(NamedTuple):
    """`worth` is money an hour, in whole units."""

    job: Job
    worth: float
    reason: str


class Manager:
    """Runs the tills, the shelves and the cleaning. Added jobs go by their own priorities."""

    saved = ("is_on",)

    def __init__(self, world: World, halls: Sequence[Hall], settings: ShopSettings) -> None:
        self._world, self.is_on = world, False
        self._dispatchers = {h: Dispatcher(h, Forecast(h, halls), settings.manager) for h in halls}

    def switch(self, on: bool) -> None:
        """Take charge, or leave the employees to their own priorities. Work under way goes on."""
        if on == self.is_on:
            return
        self.is_on = on
        self._world.record("manager", on=on)
        for number, dispatcher in enumerate(self._dispatchers.values(), 1):
            # Each hall has its own phase, so that they are not all reviewed in one frame.
            dispatcher.switch(on, phase=number / len(self._dispatchers))

    def order_for(self, employee: Employee) -> Order | None:
        """The order that the employee is carrying out."""
        return self._dispatchers[employee.hall].order_for(employee)


class Dispatcher:
    """Hands out the jobs of one hall."""

    saved = (
        *("_orders", "_forecast", "_matching", "_all_tills_needed_at", "_asked", "_asked_at"),
        *("_timer", "_phase", "_is_on", "_is_due", "_is_asleep", "_review"),
    )

    def __init__(self, hall: Hall, forecast: Forecast, policy: Management) -> None:
        self.hall, self._world, self._policy = hall, hall.zone.world, policy
        self._orders: dict[Employee, Order] = {}
        self._forecast, self._matching = forecast, Matching(hall, policy.stint)
        self._all_tills_needed_at = 0.0
        self._asked: object = None  # the inputs of the last matching, if it changed nothing
        self._asked_at = 0.0
        self._timer: Timer | None = None  # for the next review
        self._phase = 1.0  # the share of a period after which that comes
        self._is_on = self._is_due = self._is_asleep = False
        hall.on_staff_change.append(self._review_soon)
        hall.on_employee_free.append(self._review_if_awake)
        hall.queue.on_change.append(self._wake)
        self._world.keep(hall.zone.own("dispatcher"), self)

    def switch(self, on: bool, *, phase: float) -> None:
        self._is_on, self._phase = on, phase
        self._orders.clear()
        for job in self.hall.own_jobs:
            job.is_managed = on
            job.review()
        self._review_soon()

    def order_for(self, employee: Employee) -> Order | None:
        order = self._orders.get(employee)
        if order is None or order.job is not employee.job:
            return None
        if order.job is self.hall.serving:  # a cashier outlasts the queue that they were sent to
            reason = reasons.for_a_till(len(self.hall.queue), self._forecast.browsing)
            return order._replace(reason=reason)
        return order

    # When to review

    def _review_soon(self) -> None:
        """If this is called from `on_finish`, the review comes before the employee's next step."""
        if self._is_on and not self._is_due:
            self._is_due = True
            self._review_after(0)

    def _review_if_awake(self) -> None:
        if not self._is_asleep:
            self._review_soon()

    def _wake(self) -> None:
        if self._is_asleep:
            self._review_soon()

    def _review_after(self, seconds: float) -> None:
        if self._timer is not None:
            self._timer.cancel()
        self._timer = self._world.after(seconds, self._review) if seconds < math.inf else None

    def _review(self) -> None:
        self._is_due = False
        if not self._is_on:
            return
        self._forecast.update_footfall()
        self._give_orders()
        # It sleeps while the hall has no staff, or is shut with nothing going on.
        hall, until_needed = self.hall, self._forecast.opens_in - PREPARATION
        is_shut = until_needed > 0 and not (hall.customers or any(j.workers for j in hall.own_jobs))
        self._is_asleep = is_shut or not hall.employees
        if not self._is_due:
            wait = self._policy.period * self._phase + is_shut * max(0, until_needed)
            self._review_after(wait if hall.employees else math.inf)
        self._phase = 1

    # Giving orders

    def _give_orders(self) -> None:
        staff = [each for each in self.hall.employees if isinstance(each, Employee)]
        free = [employee for employee in staff if self._is_free(employee)]
        if not free:
            return
        work = valued_jobs(self.hall, self._forecast)
        for employee in staff:
            if employee not in free:
                _remove_one(employee.job, work)
        staffed = best_staffable(work, free)
        # Those on the best work stay, so only the others need have their plans priced.
        vacant = list(staffed)
        spare = [e for e in sorted(free, key=self._has_served) if not _remove_one(e.job, vacant)]
        if not any(employee.job is self.hall.serving for employee in spare):
            self._all_tills_needed_at = self._world.time
        if len(best_staffable(vacant, spare)) < len(vacant):  # their roles do not cover it
            spare, vacant = free, staffed
        jobs, now = {employee: employee.job for employee in spare}, self._world.time
        question = jobs, Counter(valued.job for valued in vacant)
        if vacant and (question != self._asked or now >= self._asked_at + ASK_AGAIN):
            rest = [valued for valued in work if not any(valued is each for each in staffed)]
            rest = [v for n, v in enumerate(rest) if n < RESERVE or v.job in jobs.values()]
            price = self._price_of_a_second(staffed[-1].worth if len(staffed) == len(free) else 0)
            given = self._matching.pair(spare, vacant + rest, price)
            is_unchanged = all(valued.job is jobs[employee] for employee, valued in given.items())
            self._asked, self._asked_at = question if is_unchanged else None, now
            for employee in spare:
                self._give_order(employee, given.get(employee))
        else:
            for employee in sorted(free, key=lambda each: each in jobs):
                if not _remove_one(employee.job, work):
                    self._give_order(employee, None)

    def _is_free(self, employee: Employee) -> bool:
        """On duty, and not amid a sale, a refill, a spill, or work that is not the manager's."""
        hall, job, goal = self.hall, employee.job, employee.goal
        if employee.facts["has_customer"] or not any(map(employee.may_do, hall.own_jobs)):
            return False
        if isinstance(job, Restocking):
            return not job.crates
        if job is hall.cleaning:
            return not job.is_in_mid_task(employee)
        if job is hall.serving:
            # A till's worth swings with every sale. To heed each swing would waste the walk there.
            waited = self._world.time - employee.job_taken_at
            return not self._awaits_first_sale(employee) or waited >= self._policy.first_sale
        return goal is None or goal.name == "rest" or (job is None and goal.name in hall.jobs)

    @staticmethod
    def _has_served(employee: Employee) -> bool:
        return employee.sales > 0

    def _awaits_first_sale(self, cashier: Employee) -> bool:
        is_trading = self.hall.customers or self._forecast.opens_in <= self._policy.till_notice
        return bool(is_trading) and not cashier.sales

    def _may_linger(self, employee: Employee) -> bool:
        """A spare cashier stays for a while, which saves closing and reopening the till."""
        if employee.job is not self.hall.serving:
            return False
        lull = self._world.time - self._all_tills_needed_at
        return lull < self._policy.till_linger or self._awaits_first_sale(employee)

    def _price_of_a_second(self, last_worth: float) -> float:
        """Plans cost seconds. One is priced at the worth of the last job that would be staffed."""
        busy_till = self._forecast.basket_margin / self._forecast.checkout_time
        return min(busy_till, max(last_worth, LEAST_PRICE * busy_till))

    def _give_order(self, employee: Employee, valued: ValuedJob | None) -> None:
        if valued is None:
            is_done = employee.job is None or isinstance(employee.job, Restocking)
            if not (is_done or self._may_linger(employee)):
                employee.record("order", goal="rest", worth=0, why=reasons.FOR_A_REST)
                employee.take_up(None)
        elif employee.job is not valued.job:
            order = Order(valued.job, round(valued.worth * HOUR / 100, 2), valued.reason)
            self._orders = {e: o for e, o in self._orders.items() if e.in_world} | {employee: order}
            if isinstance(valued.job, Restocking):
                valued.job.order(valued.crates)
            employee.record("order", goal=order.job.name, worth=order.worth, why=order.reason)
            employee.take_up(order.job)


def _remove_one(job: Job | None, work: list[ValuedJob]) -> bool:
    for index, valued in enumerate(work):
        if valued.job is job:
            del work[index]
            return True
    return False
