"""A cache of what it would cost an employee to prepare for a job, because planning is slow."""

import math
from collections.abc import Hashable

from goap.agents import plan_cost
from shop_sim.hall import Hall
from shop_sim.jobs.job import Job
from shop_sim.jobs.restocking import Restocking
from shop_sim.manager.job_value import ValuedJob
from shop_sim.people.employee import Employee

LIFETIME = 3600.0
"""Seconds for which the costs of cleaning are kept, as the spills change. A plain choice."""


def least_walk(employee: Employee, job: Job) -> float:
    """The seconds of walking that any plan for the job has."""
    return _walk(employee, job, job.distance_for(employee))


def _walk(employee: Employee, job: Job, distance: float) -> float:
    return distance / employee.speed + carrying_time(job)


def carrying_time(job: Job) -> float:
    """The seconds of walking that the job has, whoever does it."""
    return job.shelf.trip if isinstance(job, Restocking) else 0


class PlanCosts:
    """What a plan costs beyond its work and its least walk, such as closing a till.

    That serves for all who have the same things in hand, wherever they stand, and for any shelf.
    """

    saved = ("_extras", "_since")

    def __init__(self, hall: Hall) -> None:
        self._hall = hall
        self._extras: dict[str, dict[Hashable, float]] = {}
        self._since = 0.0

    def preparation(self, employee: Employee, valued: ValuedJob, most: float = math.inf) -> float:
        """The seconds of their plan that are not the work itself.

        It is infinite, with no plan made, if the walk alone would take `most`.
        """
        job, now = valued.job, employee.world.time
        if _walk(employee, job, job.least_distance_for(employee)) >= most:  # spares measuring it
            return math.inf
        if (walk := least_walk(employee, job)) >= most:
            return math.inf
        if now > self._since + LIFETIME:
            self._extras.pop(type(self._hall.cleaning).__name__, None)
            self._since = now
        extras, tool = self._extras.setdefault(type(job).__name__, {}), employee.tool
        in_hand = tool and tool.kind, "till" in employee.inventory, len(employee.load)
        key = in_hand, tuple(employee.actions), self._resources(employee, valued)
        if key not in extras:
            if isinstance(job, Restocking):
                job.order(valued.crates)
            with job.shown_to(employee):
                cost = plan_cost(employee, self._hall.employee_goals[job.name])
            if cost == math.inf:  # a failure is not cached, as its cause may soon be gone
                return cost
            extras[key] = max(1, cost - valued.work - walk)
        return walk + extras[key]

    def _resources(self, employee: Employee, valued: ValuedJob) -> Hashable:
        """The size of the job, and which of the things that it needs are free."""
        hall, is_open = self._hall, employee.world.reservations.is_open_to
        if valued.job is hall.serving:
            return any(is_open(till, employee) for till in hall.tills)
        if isinstance(valued.job, Restocking):
            trolleys = (tool for tool in hall.tools if tool.kind == "trolley")
            return valued.crates, any(is_open(trolley, employee) for trolley in trolleys)
        spills = min(len(hall.sales_floor.spills), hall.zone.settings.thresholds.spills_per_round)
        return spills, frozenset(t.kind for t in hall.cleaning.tools if is_open(t, employee))
