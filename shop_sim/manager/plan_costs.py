"""A cache of what it would cost an employee to prepare for a job, because planning is slow."""

import math
from collections.abc import Hashable

from goap.agents import plan_cost
from shop_sim.hall import Hall
from shop_sim.jobs.job import Job
from shop_sim.jobs.restocking import Restocking
from shop_sim.manager.job_value import ValuedJob
from shop_sim.people.employee import Employee

# Plain choices.
CLEANING_LIFETIME = 1800.0
"""Seconds for which costs of cleaning are kept, as the spills change."""
MAX_ENTRIES = 512
"""The size of the cache. Costs for tills and shelves never expire."""
SAME_PLACE = 6
"""The side of a square of cells in which the walk is taken to be the same."""


class PlanCosts:
    """One plan's cost serves for all who stand in the same place, with the same things in hand."""

    def __init__(self, hall: Hall) -> None:
        self._hall = hall
        self._lasting: dict[Hashable, float] = {}
        self._for_cleaning: dict[Hashable, float] = {}
        self._since = 0.0

    def preparation(self, employee: Employee, valued: ValuedJob) -> float:
        """The seconds of their plan that are not the work itself, and at least one."""
        if employee.world.time > self._since + CLEANING_LIFETIME:
            self._for_cleaning, self._since = {}, employee.world.time
        job, (x, y) = valued.job, employee.position
        in_hand = employee.tool, "till" in employee.inventory, tuple(employee.load)
        place, skills = (x // SAME_PLACE, y // SAME_PLACE), tuple(employee.actions)
        key = job, place, in_hand, skills, self._resources(employee, job)
        costs = self._for_cleaning if job is self._hall.cleaning else self._lasting
        cost = costs.pop(key, None)  # put back last, so that the first is the least recently used
        if cost is None:
            with job.shown_to(employee):
                cost = max(
                    1, plan_cost(employee, self._hall.employee_goals[job.name]) - valued.work
                )
        if cost < math.inf:  # a failure is not cached, as its cause may soon be gone
            costs[key] = cost
        if len(costs) > MAX_ENTRIES:
            del costs[next(iter(costs))]
        return cost

    def _resources(self, employee: Employee, job: Job) -> Hashable:
        """The size of the job, and which of the things that it needs are free."""
        hall, is_open = self._hall, employee.world.reservations.is_open_to
        if job is hall.serving:
            return any(is_open(till, employee) for till in hall.tills)
        if isinstance(job, Restocking):
            trolleys = (tool for tool in hall.tools if tool.kind == "trolley")
            return job.crates, any(is_open(trolley, employee) for trolley in trolleys)
        spills = min(len(hall.sales_floor.spills), hall.zone.settings.thresholds.spills_per_round)
        return spills, *(is_open(tool, employee) for tool in hall.cleaning.tools)
