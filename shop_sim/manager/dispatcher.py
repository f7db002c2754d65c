"""Who is told to do what. An order only opens a job to an employee, who plans it alone."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from goap import Goal
from goap.agents import Offer, Timer, assign
from shop_sim.jobs.job import Job
from shop_sim.manager.forecast import Forecast
from shop_sim.manager.job_value import ValuedJob, openings
from shop_sim.manager.plan_costs import PlanCosts
from shop_sim.people.employee import Employee
from shop_sim.settings import HOUR
from shop_sim.store.shelves import Restocking

if TYPE_CHECKING:
    from shop_sim.hall import Hall
    from shop_sim.shop import Shop

LEAST_PRICE = 0.02
"""The least that a second is taken to be worth, as a share of a busy cashier's."""
ASK_AGAIN = 45.0
"""Seconds before the same work is offered to the same people, if nobody took it."""


class Order(NamedTuple):
    """`worth` is money an hour, in whole units."""

    job: Job
    worth: float
    reason: str


class Manager:
    """Runs the tills, the shelves and the cleaning. Added jobs go by their own priorities."""

    def __init__(self, shop: Shop) -> None:
        self.shop, self.is_on = shop, False
        self._desks = {hall: Dispatcher(hall) for hall in shop.halls}

    def switch(self, on: bool) -> None:
        """Take charge, or leave the employees to their own priorities. Work under way goes on."""
        if on == self.is_on:
            return
        self.is_on = on
        self.shop.world.record("manager", on=on)
        for number, desk in enumerate(self._desks.values(), 1):
            desk.switch(on, phase=number / len(self._desks))

    def order_for(self, employee: Employee) -> Order | None:
        """The order that the employee is carrying out."""
        order = self._desks[employee.hall].orders.get(employee)
        return order if order is not None and order.job is employee.job else None

    def look_soon(self, hall: Hall) -> None:
        """Asked from an action's `on_finish`, the look comes before the employee's next step."""
        self._desks[hall].look_soon()


class Dispatcher:
    """The managing of one hall. The halls are looked over in turn, not all in one frame."""

    def __init__(self, hall: Hall) -> None:
        self.shop, self.hall, self.is_on = hall.shop, hall, False
        self.orders: dict[Employee, Order] = {}
        self._forecast, self._plan_costs = Forecast(hall), PlanCosts(hall)
        self._all_tills_needed_at = 0.0
        self._asked: object = None  # who was free for what, when a share-out last changed nothing
        self._asked_at = 0.0
        self._jobs = [hall.serving, hall.cleaning, *(shelf.job for shelf in hall.shelves)]
        self._rounds = Timer(None)
        self._is_due = False

    def switch(self, on: bool, *, phase: float) -> None:
        self.is_on = on
        self._rounds.cancel()
        self.orders.clear()
        for job in self._jobs:
            job.is_managed = on
            job.review()
        if on:
            period = self.shop.settings.manager.period
            self._rounds = self.shop.world.every(period, self.look_soon, phase=phase)
            self.look_soon()

    def look_soon(self) -> None:
        if self.is_on and not self._is_due:
            self._is_due = True
            self.shop.world.after(0, self._look)

    def _look(self) -> None:
        self._is_due = False
        if not self.is_on:
            return
        self._forecast.count_the_door()
        free = [employee for employee in self.hall.employees if self._is_free(employee)]
        if not free:
            return
        work = openings(self.hall, self._forecast)
        for employee in self.hall.employees:
            if employee not in free:
                _strike_out(employee.job, work)
        best = Counter(opening.job for opening in work[: len(free)])
        doing = Counter(employee.job for employee in free if employee.job is not None)
        if doing[self.hall.serving] <= best[self.hall.serving]:
            self._all_tills_needed_at = self.shop.world.time
        # If the best jobs are those being done, no plans need be asked for.
        is_settled = not best - doing and all(map(self._may_linger_at, doing - best))
        question, now = ({each: each.job for each in free}, best), self.shop.world.time
        if is_settled or (question == self._asked and now < self._asked_at + ASK_AGAIN):
            return
        self._share_out(free, work[: len(free) + 2])
        is_in_vain = all(employee.job is job for employee, job in question[0].items())
        self._asked, self._asked_at = question if is_in_vain else None, now

    def _is_free(self, employee: Employee) -> bool:
        """Not in the middle of a sale, a delivery, a spill, or work that a plugin added."""
        job, goal = employee.job, employee.goal
        if employee.facts["has_customer"] or isinstance(job, Restocking):
            return False
        if job is self.hall.cleaning:
            return not job.is_in_mid_task(employee)
        return job is self.hall.serving or goal is None or goal.name in ("rest", "serve", "clean")

    def _may_linger_at(self, job: Job) -> bool:
        """A till that is closed in every lull only has to be opened again."""
        lull = self.shop.world.time - self._all_tills_needed_at
        return job is self.hall.serving and lull < self.shop.settings.manager.till_linger

    def _share_out(self, free: list[Employee], work: list[ValuedJob]) -> None:
        # Plans cost seconds, and a second is worth what the last pair of hands could earn in it.
        forecast, stint = self._forecast, self.shop.settings.manager.stint
        busy_till = forecast.basket_margin / forecast.checkout_time
        last = work[len(free) - 1].worth if len(work) >= len(free) else 0
        price = min(busy_till, max(last, LEAST_PRICE * busy_till))
        goals = {goal.name: goal for goal in self.hall.employee_goals}
        offers = {}
        spare: dict[str, float] = {}  # the most seconds of preparation that each job would repay
        for opening in work:
            if isinstance(opening.job, Restocking):
                opening.job.order(opening.crates)
            repaid = opening.worth * stint / price
            spare.setdefault(opening.job.name, repaid)
            offers[Offer(goals[opening.job.name], opening.work + repaid)] = opening

        def cost(employee: Employee, goal: Goal) -> float:
            job = self.hall.jobs[goal.name]
            is_too_far = job is not self.hall.serving and employee.job is not job
            is_too_far = (
                is_too_far and job.distance_for(employee) > spare[job.name] * employee.speed
            )
            return math.inf if is_too_far else self._plan_costs.cost(employee, goal)

        given = {e: offers[offer] for e, offer in assign(free, list(offers), cost=cost).items()}
        for employee in free:
            if employee not in given:
                _keep_on(employee, given, lambda e, job: cost(e, goals[job.name]) < math.inf)
        self.orders = {e: order for e, order in self.orders.items() if e.in_world}
        for employee in free:
            self._tell(employee, given.get(employee))

    def _tell(self, employee: Employee, opening: ValuedJob | None) -> None:
        if opening is None:
            if employee.job is not None and not self._may_linger_at(employee.job):
                employee.record("order", goal="rest", worth=0, why="no work is worth the walk")
                employee.take_up(None)
            return
        order = Order(opening.job, round(opening.worth * HOUR / 100, 2), opening.reason)
        self.orders[employee] = order
        if employee.job is not order.job:
            employee.record("order", goal=order.job.name, worth=order.worth, why=order.reason)
            employee.take_up(order.job)


def _keep_on(
    worker: Employee, given: dict[Employee, ValuedJob], can_do: Callable[[Employee, Job], bool]
) -> None:
    """Nobody is sent to rest only for another to take their job over.

    PlanCosts are estimates, so each of two employees might for ever seem cheaper than the other.
    """
    job = worker.job
    relief = next((e for e, opening in given.items() if opening.job is job is not e.job), None)
    if job is not None and relief is not None and can_do(worker, job):
        given[worker] = given.pop(relief)
        _keep_on(relief, given, can_do)


def _strike_out(job: Job | None, work: list[ValuedJob]) -> None:
    taken = next((opening for opening in work if opening.job is job), None)
    if taken is not None:
        work.remove(taken)
