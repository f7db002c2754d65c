"""Where jobs are handed out. An order only gives an employee a job: they plan it themselves."""

import heapq
import math
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from goap import Goal, World
from goap.agents import Offer, Timer, assign
from shop_sim.config.units import HOUR
from shop_sim.hall import Hall
from shop_sim.jobs.job import Job
from shop_sim.jobs.restocking import Restocking
from shop_sim.manager.forecast import PREPARATION, Forecast
from shop_sim.manager.job_value import ValuedJob, valued_jobs
from shop_sim.manager.plan_costs import PlanCosts
from shop_sim.manager.roles import best_staffable
from shop_sim.people.employee import Employee
from shop_sim.settings import Management, ShopSettings

# Plain choices.
LEAST_PRICE = 0.02
"""The least that a second is taken to be worth, as a share of a busy cashier's."""
ASK_AGAIN = 45.0
"""Seconds before an assignment that changed nothing is tried again."""
MOST_MATCHED = 16
"""The most employees in one matching, whose time grows with the cube of their number."""
SHORTLIST = 2
"""Among more than that, how many of the nearest have their plans priced for each job."""


class Order(NamedTuple):
    """`worth` is money an hour, in whole units."""

    job: Job
    worth: float
    reason: str


class Manager:
    """Runs the tills, the shelves and the cleaning. Added jobs go by their own priorities."""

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
        order = self._dispatchers[employee.hall].orders.get(employee)
        return order if order is not None and order.job is employee.job else None

    def reason_for(self, employee: Employee) -> str | None:
        """Why the employee was given their job, such as "six people are queueing"."""
        order = self.order_for(employee)
        return None if order is None else order.reason


class Dispatcher:
    """Hands out the jobs of one hall."""

    def __init__(self, hall: Hall, forecast: Forecast, policy: Management) -> None:
        self.hall, self._world, self._policy = hall, hall.zone.world, policy
        self.orders: dict[Employee, Order] = {}
        self._forecast, self._plan_costs = forecast, PlanCosts(hall)
        self._all_tills_needed_at = 0.0
        self._asked: object = None  # the inputs of the last assignment, if it changed nothing
        self._asked_at = 0.0
        self._timer: Timer | None = None  # for the next regular review
        self._is_on = self._is_due = False
        hall.on_employee_free.append(self._review_soon)
        hall.on_staff_change.append(self._review_soon)
        hall.queue.on_change.append(self._wake)
        self._is_asleep, self._phase = True, 0.0

    def switch(self, on: bool, *, phase: float) -> None:
        self._is_on, self._phase, self._is_asleep = on, phase, True
        self._set_timer(None)
        self.orders.clear()
        for job in self.hall.own_jobs:
            job.is_managed = on
            job.review()
        self._review_soon()

    def _set_timer(self, timer: Timer | None) -> None:
        if self._timer is not None:
            self._timer.cancel()
        self._timer = timer

    def _keep_hours(self) -> None:
        """Regular reviews stop while the hall has no staff, or is shut with nothing going on."""
        hall, world = self.hall, self._world
        wait = self._forecast.opens_in - PREPARATION
        is_idle = wait > 0 and not hall.customers and not any(j.workers for j in hall.own_jobs)
        if is_idle or not hall.employees:
            self._is_asleep = True
            self._set_timer(world.after(wait + 1, self._wake) if 0 < wait < math.inf else None)
        elif self._is_asleep:
            self._is_asleep = False
            self._set_timer(world.every(self._policy.period, self._review_soon, phase=self._phase))

    def _wake(self) -> None:
        if self._is_asleep:
            self._review_soon()

    def _review_soon(self) -> None:
        """If this is called from `on_finish`, the review comes before the employee's next step."""
        if self._is_on and not self._is_due:
            self._is_due = True
            self._world.after(0, self._review)

    def _review(self) -> None:
        self._is_due = False
        if self._is_on:
            self._forecast.update_footfall()
            self._give_orders()
            self._keep_hours()

    def _give_orders(self) -> None:
        free = [e for e in self.hall.employees if isinstance(e, Employee) and self._is_free(e)]
        if not free:
            return
        work = valued_jobs(self.hall, self._forecast)
        for employee in self.hall.employees:
            if employee not in free and employee.job is not None and employee.may_do(employee.job):
                _remove_one(employee.job, work)
        work = [valued for valued in work if any(e.may_do(valued.job) for e in free)]
        staffed = best_staffable(work, free)
        best = Counter(valued.job for valued in staffed)
        doing = Counter(employee.job for employee in free if employee.job is not None)
        if doing[self.hall.serving] <= best[self.hall.serving]:
            self._all_tills_needed_at = self._world.time
        # If the best jobs are those being done, no plans need be priced.
        is_settled = not best - doing and all(map(self._may_linger_at, doing - best))
        inputs, now = ({each: each.job for each in free}, best), self._world.time
        if is_settled or (inputs == self._asked and now < self._asked_at + ASK_AGAIN):
            return
        self.orders = {e: order for e, order in self.orders.items() if e.in_world}
        price = self._price_of_a_second(staffed[-1].worth if len(staffed) == len(free) else 0)
        if len(free) <= MOST_MATCHED:
            reserve = [v for v in work if not any(v is each for each in staffed)][:2]
            self._hand_out(free, staffed + reserve, price)
        else:
            self._fill_vacancies(free, staffed, price)
        is_unchanged = all(employee.job is job for employee, job in inputs[0].items())
        self._asked, self._asked_at = inputs if is_unchanged else None, now

    def _is_free(self, employee: Employee) -> bool:
        """Not in the middle of a sale, a delivery, a spill, or work that a plugin added."""
        job, goal = employee.job, employee.goal
        if employee.facts["has_customer"] or isinstance(job, Restocking):
            return False
        if not any(map(employee.may_do, self.hall.own_jobs if job is None else [job])):
            return False
        if job is self.hall.cleaning:
            return not job.is_in_mid_task(employee)
        if goal is None or job is self.hall.serving:
            return True
        return goal.name == "rest" or (job is None and goal.name in self.hall.jobs)

    def _may_linger_at(self, job: Job) -> bool:
        """A spare cashier stays for a while, which saves closing and reopening the till."""
        lull = self._world.time - self._all_tills_needed_at
        return job is self.hall.serving and lull < self._policy.till_linger

    def _price_of_a_second(self, last_worth: float) -> float:
        """Plans cost seconds. One is priced at the worth of the last job that would be staffed."""
        busy_till = self._forecast.basket_margin / self._forecast.checkout_time
        return min(busy_till, max(last_worth, LEAST_PRICE * busy_till))

    def _fill_vacancies(self, free: list[Employee], work: list[ValuedJob], price: float) -> None:
        """For a large staff: those on the best work stay, and the rest goes to whoever is near."""
        spare = [employee for employee in free if not _remove_one(employee.job, work)]
        refused: set[Job] = set()
        for valued in work:
            if valued.job not in refused:
                able = (employee for employee in spare if employee.may_do(valued.job))
                near = heapq.nsmallest(SHORTLIST, able, key=valued.job.least_distance_for)
                given = self._match(near, [valued], price)
                for employee in given:
                    spare.remove(employee)
                    self._give_order(employee, valued)
                if not given:  # its other places are worth no more
                    refused.add(valued.job)
        for employee in spare:
            self._give_order(employee, None)

    def _hand_out(self, free: list[Employee], work: list[ValuedJob], price: float) -> None:
        given = self._match(free, work, price)
        for employee in free:
            self._give_order(employee, given.get(employee))

    def _match(
        self, free: list[Employee], work: list[ValuedJob], price: float
    ) -> dict[Employee, ValuedJob]:
        """Pair employees with work for the greatest value less plan cost."""
        goals, stint, offers = self.hall.employee_goals, self._policy.stint, {}
        spare: dict[str, float] = {}  # the most seconds of preparation that each job would repay
        for valued in work:
            if isinstance(valued.job, Restocking):
                valued.job.order(valued.crates)
            repaid = valued.worth * stint / price
            spare.setdefault(valued.job.name, repaid)
            offers[Offer(goals[valued.job.name], valued.work + repaid)] = valued

        def cost(employee: Employee, goal: Goal) -> float:
            job = self.hall.jobs[goal.name]
            if not employee.may_do(job):
                return math.inf
            if job is self.hall.serving or job is employee.job:
                return self._plan_costs.cost(employee, goal)
            is_too_far = job.distance_for(employee) > spare[job.name] * employee.speed
            return math.inf if is_too_far else self._plan_costs.cost(employee, goal)

        given = {e: offers[offer] for e, offer in assign(free, list(offers), cost=cost).items()}
        for employee in free:
            if employee not in given:
                _keep_on(employee, given, lambda e, job: cost(e, goals[job.name]) < math.inf)
        return given

    def _give_order(self, employee: Employee, valued: ValuedJob | None) -> None:
        if valued is None:
            if employee.job is not None and not self._may_linger_at(employee.job):
                employee.record("order", goal="rest", worth=0, why="no work is worth the walk")
                employee.take_up(None)
            return
        order = Order(valued.job, round(valued.worth * HOUR / 100, 2), valued.reason)
        self.orders[employee] = order
        if employee.job is not order.job:
            employee.record("order", goal=order.job.name, worth=order.worth, why=order.reason)
            employee.take_up(order.job)


def _keep_on(
    worker: Employee, given: dict[Employee, ValuedJob], can_do: Callable[[Employee, Job], bool]
) -> None:
    """Nobody is sent to rest only for another to take their job over.

    Cached costs are estimates, so each of two employees might always seem the cheaper.
    """
    job = worker.job
    relief = next((e for e, valued in given.items() if valued.job is job is not e.job), None)
    if job is not None and relief is not None and can_do(worker, job):
        given[worker] = given.pop(relief)
        _keep_on(relief, given, can_do)


def _remove_one(job: Job | None, work: list[ValuedJob]) -> bool:
    taken = next((valued for valued in work if valued.job is job), None)
    if taken is not None:
        work.remove(taken)
    return taken is not None
