"""The planner: goals in order of urgency, and one queue led by the first that has a plan."""

from __future__ import annotations

from goap.model import Goal, NoPlan, Plan, Problem, Reason
from goap.model.reachability import RelaxedReachability
from goap.planners.budget import Budget, BudgetExceeded
from goap.planners.goal_order import GoalResult, plan_most_urgent
from goap.planners.needs.node_budget import NodeBudget
from goap.planners.needs.queue import QueueBuilder

MAX_NODES = 5_000  # `benchmarks.memory` checks that this many stay under a gigabyte


class NeedsPlanner:
    """Means-ends analysis with backtracking, under a ranking of the goals by urgency.

    It builds one queue of steps for all unmet goals. It is sound, but neither complete nor optimal.
    Each goal may take `max_nodes` nodes, and each call `timeout` seconds. Of a goal's
    alternatives, it plans for each and keeps the cheapest.
    """

    def __init__(self, *, max_nodes: int = MAX_NODES, timeout: float | None = None) -> None:
        self.budget = Budget(max_nodes, timeout)

    def plan(self, problem: Problem) -> Plan | NoPlan:
        """Plan for the most urgent unmet goal that has a plan, and then for the others."""
        nodes = NodeBudget(self.budget.deadline(), self.budget.max_bytes(MAX_NODES))
        builder = QueueBuilder(problem, nodes, self.budget.max_nodes)
        ranked = problem.unmet_goals()

        def lead_with(goal: Goal) -> GoalResult:
            later = [each for each in ranked[ranked.index(goal) + 1 :] if not each.lead_only]
            before = nodes.used
            try:
                plan, reason = builder.build(goal, later), Reason.GAVE_UP
            except BudgetExceeded:
                plan, reason = None, Reason.BUDGET
            if plan is not None:
                return GoalResult(plan.steps(), nodes.used - before)
            proved = all(map(RelaxedReachability(problem).missing, goal.alternatives))
            return GoalResult(Reason.UNREACHABLE if proved else reason, nodes.used - before)

        return plan_most_urgent(problem, lead_with, unmet=ranked)
