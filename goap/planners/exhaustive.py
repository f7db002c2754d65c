"""The reference planner: uniform-cost search (Dijkstra, 1959), short enough to check by eye."""

from __future__ import annotations

from heapq import heappop, heappush
from itertools import count
from time import perf_counter

from goap.model import Goal, NoPlan, Plan, Problem, Reason, State
from goap.planners.budget import Budget, bytes_of_step, work_of_step
from goap.planners.goal_order import GoalResult, plan_most_urgent
from goap.planners.partial_plan import PartialPlan

MAX_NODES = 50_000  # `benchmarks.memory` checks that this many stay under a gigabyte


class ExhaustivePlanner:
    """Visits every state in order of cost, with no heuristic, pruning or cache."""

    def __init__(self, *, max_nodes: int = MAX_NODES, timeout: float | None = None) -> None:
        self.budget = Budget(max_nodes, timeout)

    def plan(self, problem: Problem) -> Plan | NoPlan:
        deadline = self.budget.deadline()

        def search(goal: Goal) -> GoalResult:
            constrained = self._cheapest(problem, goal, deadline, mind_needs=True)
            if not isinstance(constrained.found, Reason) or not problem.needs:
                return constrained
            unconstrained = self._cheapest(problem, goal, deadline, mind_needs=False)
            return GoalResult(unconstrained.found, constrained.expanded + unconstrained.expanded)

        return plan_most_urgent(problem, search, weight=1)

    def _cheapest(
        self, problem: Problem, goal: Goal, deadline: float, *, mind_needs: bool
    ) -> GoalResult:
        arrival = count()
        frontier: list[tuple[float, int, PartialPlan]] = [(0, -1, PartialPlan(problem.state))]
        visited: set[State] = set()
        room = self.budget.max_bytes(MAX_NODES)
        work: float = self.budget.max_work(MAX_NODES)
        while frontier:
            _, _, plan = heappop(frontier)
            if goal.is_met(plan.state):
                return GoalResult(plan.steps(), len(visited))
            if plan.state in visited:
                room += bytes_of_step(plan.last, plan.state) if plan.last else 0
                continue
            if len(visited) == self.budget.max_nodes or perf_counter() > deadline:
                return GoalResult(Reason.BUDGET, len(visited))
            visited.add(plan.state)
            work -= len(problem.bound_actions) / 2
            for step, after in problem.successors(plan.state, mind_needs=mind_needs):
                work -= work_of_step(step, after)
                if after not in visited:
                    longer = plan.then(step, after)
                    heappush(frontier, (longer.cost, next(arrival), longer))
                    room -= bytes_of_step(step, after)
                if room < 0 or work < 0 or perf_counter() > deadline:
                    return GoalResult(Reason.BUDGET, len(visited))
        return GoalResult(Reason.UNREACHABLE, len(visited))
