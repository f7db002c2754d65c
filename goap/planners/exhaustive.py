"""The reference planner: slow, and short enough to check by eye."""

from __future__ import annotations

from heapq import heappop, heappush
from itertools import count
from time import perf_counter

from goap.model import Goal, NoPlan, Plan, Problem, Reason, State, Step
from goap.planners.budget import Budget
from goap.planners.choosing import Outcome, plan_most_urgent


class ExhaustivePlanner:
    """Visits every state in order of cost, with no heuristic, pruning or cache."""

    def __init__(self, *, max_nodes: int = 50_000, timeout: float | None = None) -> None:
        self.budget = Budget(max_nodes, timeout)

    def plan(self, problem: Problem) -> Plan | NoPlan:
        deadline = self.budget.deadline()

        def search(goal: Goal) -> Outcome:
            careful = self._cheapest(problem, goal, deadline, mind_needs=True)
            if not isinstance(careful.found, Reason) or not problem.needs:
                return careful
            careless = self._cheapest(problem, goal, deadline, mind_needs=False)
            return Outcome(careless.found, careful.expanded + careless.expanded)

        return plan_most_urgent(problem, search)

    def _cheapest(
        self, problem: Problem, goal: Goal, deadline: float, *, mind_needs: bool
    ) -> Outcome:
        arrival = count()
        frontier: list[tuple[float, int, State, tuple[Step, ...]]] = [(0, -1, problem.state, ())]
        visited: set[State] = set()
        while frontier:
            cost, _, state, steps = heappop(frontier)
            if goal.is_met(state):
                return Outcome(steps, len(visited))
            if state in visited:
                continue
            if len(visited) == self.budget.max_nodes or perf_counter() > deadline:
                return Outcome(Reason.BUDGET, len(visited))
            visited.add(state)
            for step, after in problem.successors(state, mind_needs=mind_needs):
                if after not in visited:
                    heappush(frontier, (cost + step.cost, next(arrival), after, (*steps, step)))
        return Outcome(Reason.UNREACHABLE, len(visited))
