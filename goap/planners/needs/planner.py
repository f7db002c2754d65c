"""The planner: goals in order of urgency, and one queue for the first that has a way."""

from __future__ import annotations

from goap.model import Goal, NoPlan, Plan, Problem, Reason
from goap.planners.budget import Budget, Spent
from goap.planners.goal_order import Outcome, plan_most_urgent
from goap.planners.needs.node_budget import Effort
from goap.planners.needs.proof import is_unreachable
from goap.planners.needs.queue import QueueBuilder

MAX_NODES = 5_000


class NeedsPlanner:
    """Builds one queue of steps for all unmet goals. Sound, but neither complete nor cheapest.

    Finding a way to a goal may take `max_nodes` nodes, and each call `timeout` seconds.
    """

    def __init__(self, *, max_nodes: int = MAX_NODES, timeout: float | None = None) -> None:
        self.budget = Budget(max_nodes, timeout)

    def plan(self, problem: Problem) -> Plan | NoPlan:
        """Plan for the most urgent unmet goal that has a way, and then for the others."""
        effort = Effort(self.budget.deadline(), self.budget.max_bytes(MAX_NODES))
        builder = QueueBuilder(problem, effort, self.budget.max_nodes)
        line = problem.unmet_goals()

        def lead_with(goal: Goal) -> Outcome:
            later = line[line.index(goal) + 1 :]
            before = effort.nodes
            effort.forget_stored()
            try:
                route, reason = builder.build(goal, later), Reason.GAVE_UP
            except Spent:
                route, reason = None, Reason.BUDGET
            if route is not None:
                return Outcome(route.steps(), effort.nodes - before)
            proved = is_unreachable(goal, problem)
            return Outcome(Reason.UNREACHABLE if proved else reason, effort.nodes - before)

        return plan_most_urgent(problem, lead_with)
