"""Who of the spare employees takes which work, by what it is worth and what their plans cost."""

import heapq
import math
from collections.abc import Sequence

from goap import Goal
from goap.agents import Offer, assign
from shop_sim.hall import Hall
from shop_sim.manager.job_value import ValuedJob
from shop_sim.manager.plan_costs import PlanCosts, carrying_time
from shop_sim.people.employee import Employee

# Plain choices.
MOST_MATCHED = 16
"""The most employees in one matching, whose time grows with the cube of their number."""
SHORTLIST = 2
"""Among more than that, how many of the nearest have their plans priced for each job."""


class Matching:
    """Work must repay the preparation for it in `stint` seconds."""

    saved = ("_plan_costs",)

    def __init__(self, hall: Hall, stint: float) -> None:
        self._hall, self._stint, self._plan_costs = hall, stint, PlanCosts(hall)

    def pair(
        self, spare: Sequence[Employee], work: Sequence[ValuedJob], price: float
    ) -> dict[Employee, ValuedJob]:
        """`work` is in order of worth, and `price` is what a second of preparation costs."""
        if len(self._hall.employees) <= MOST_MATCHED:
            return self._best_pairs(spare, work, price)
        given: dict[Employee, ValuedJob] = {}
        refused = set()
        for valued in work:
            if valued.job not in refused:
                able = (e for e in spare if e not in given and e.may_do(valued.job))
                near = heapq.nsmallest(SHORTLIST, able, key=valued.job.least_distance_for)
                given |= (pair := self._best_pairs(near, [valued], price))
                if not pair:  # its other places are worth no more
                    refused.add(valued.job)
        return given

    def _best_pairs(
        self, spare: Sequence[Employee], work: Sequence[ValuedJob], price: float
    ) -> dict[Employee, ValuedJob]:
        goals = self._hall.employee_goals
        offers = {
            Offer(goals[valued.job.name], value): valued
            for valued in work
            if (value := valued.worth * self._stint / price) > carrying_time(valued.job)
            or valued.job.workers
        }
        if not offers:
            return {}
        best = {offer.goal.name: offer for offer in reversed(offers)}

        def preparation(employee: Employee, goal: Goal) -> float:
            offer = best[goal.name]
            job = (valued := offers[offer]).job
            if job is employee.job:
                return 0
            if not employee.may_do(job):
                return math.inf
            return self._plan_costs.preparation(employee, valued, offer.value)

        pairs = assign(spare, list(offers), cost=preparation)
        return {employee: offers[offer] for employee, offer in pairs.items()}
