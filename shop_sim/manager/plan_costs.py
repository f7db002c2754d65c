"""What a job would cost an employee. A plan is dear, so an answer is used more than once."""

from __future__ import annotations

import math
from collections.abc import Hashable
from typing import TYPE_CHECKING

from goap import Goal
from goap.agents import plan_cost
from shop_sim.people.employee import Employee
from shop_sim.store.shelves import Restocking

if TYPE_CHECKING:
    from shop_sim.hall import Hall

GOOD_FOR = 120.0
"""Seconds after which cleaning is quoted afresh, as the spills will have moved."""
MOST_KEPT = 512
"""PlanCosts for tills and shelves, which stay where they are."""
SAME_PLACE = 6
"""The side of a square of cells in which the walk is taken to be the same."""


class PlanCosts:
    """One plan answers for all who stand in the same place, with the same things in hand."""

    def __init__(self, hall: Hall) -> None:
        self._hall = hall
        self._lasting: dict[Hashable, float] = {}
        self._for_cleaning: dict[Hashable, float] = {}
        self._since = 0.0

    def cost(self, employee: Employee, goal: Goal) -> float:
        if employee.world.time > self._since + GOOD_FOR:
            self._for_cleaning, self._since = {}, employee.world.time
        job, (x, y) = self._hall.jobs[goal.name], employee.position
        in_hand = employee.tool, "till" in employee.inventory, tuple(employee.load)
        place, skills = (x // SAME_PLACE, y // SAME_PLACE), tuple(employee.actions)
        key = job, place, in_hand, skills, self._means(employee, goal)
        costs = self._for_cleaning if job is self._hall.cleaning else self._lasting
        cost = costs.pop(key, None)  # put back last, so that the first is the longest unused
        if cost is None:
            with job.shown_to(employee):
                cost = plan_cost(employee, goal)
        if cost < math.inf:  # what stands in the way may soon be gone
            costs[key] = cost
        if len(costs) > MOST_KEPT:
            del costs[next(iter(costs))]
        return cost

    def _means(self, employee: Employee, goal: Goal) -> Hashable:
        """The size of the job, and which of the things that it needs are free."""
        hall, is_open = self._hall, employee.world.reservations.is_open_to
        job = hall.jobs[goal.name]
        if job is hall.serving:
            return any(is_open(till, employee) for till in hall.tills)
        if isinstance(job, Restocking):
            trolleys = (tool for tool in hall.tools if tool.kind == "trolley")
            return job.crates, any(is_open(trolley, employee) for trolley in trolleys)
        spills = min(len(hall.cleaning.spills), hall.shop.settings.thresholds.spills_per_round)
        return spills, *(is_open(tool, employee) for tool in hall.cleaning.tools)
