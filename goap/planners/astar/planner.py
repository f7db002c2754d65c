"""The planner: budgets, the cache of compiled domains, and the fall-back for needs."""

from __future__ import annotations

import math
from collections.abc import Sequence
from time import perf_counter
from typing import Any

from goap.errors import ModelError
from goap.model import Goal, NoPlan, Plan, Problem, Reason, Step
from goap.planners.astar.applicable import applicable_in
from goap.planners.astar.domain import Domain
from goap.planners.astar.heuristic import Landmarks
from goap.planners.astar.needs_rule import under_the_rule
from goap.planners.astar.reachability import is_out_of_reach
from goap.planners.astar.relevance import Question
from goap.planners.astar.search import astar
from goap.planners.astar.space import Space
from goap.planners.budget import Budget
from goap.planners.choosing import Outcome, plan_most_urgent

MAX_NODES = 500_000
MAX_BYTES = 750_000_000
"""What a search may store. It grows in step with a `max_nodes` above the default."""
DOMAINS_KEPT = 256
PROOF_AFTER = 24
"""Most searches are over within this many nodes, and so never pay for an attempt at a proof."""


class _Compiled:
    """All that is kept between searches for one question."""

    def __init__(self, question: Question) -> None:
        self.domain = Domain(question)
        self.applicable = applicable_in(self.domain)
        self.estimate = Landmarks(self.domain).estimate


class AStarPlanner:
    """Finds a cheapest plan. Keep one and reuse it: it remembers what it has compiled.

    Each search may expand `max_nodes` states, and each call may take `timeout` seconds.
    """

    def __init__(self, *, max_nodes: int = MAX_NODES, timeout: float | None = None) -> None:
        self.budget = Budget(max_nodes, timeout)
        self._compiled: dict[Question, _Compiled] = {}

    def plan(self, problem: Problem) -> Plan | NoPlan:
        """Plan for the most urgent unmet goal that has a plan."""
        deadline = self.budget.deadline()
        return plan_most_urgent(problem, lambda goal: self._plan_for(goal, problem, deadline))

    def _plan_for(self, goal: Goal, problem: Problem, deadline: float) -> Outcome:
        # Without the rule, needs mostly prune away. And a plan that is the cheapest of all is
        # also the cheapest under the rule, if it happens to obey it.
        question = question_for(goal, problem)
        free, expanded = self._search(question, problem, deadline, mind_needs=False)
        if free is Reason.UNREACHABLE or not problem.needs:
            return Outcome(_priced(free, problem), expanded)
        if not isinstance(free, Reason) and (steps := _replayed(free, problem, mind_needs=True)):
            return Outcome(steps, expanded)
        question = under_the_rule(question, problem)
        careful, more = self._search(question, problem, deadline, mind_needs=True)
        best = free if isinstance(careful, Reason) else careful
        return Outcome(_priced(best, problem), expanded + more)

    def _search(
        self, question: Question, problem: Problem, deadline: float, *, mind_needs: bool
    ) -> tuple[list[int] | Reason, int]:
        """Run one search within the budget. Gives its result and the nodes expanded."""
        compiled = self._compile(question)
        space = Space(compiled.domain, compiled.applicable, problem, mind_needs=mind_needs)
        max_nodes = self.budget.max_nodes
        max_stored = MAX_BYTES * max(max_nodes, MAX_NODES) // MAX_NODES // space.bytes_per_node()
        search = astar(space, compiled.estimate)
        expanded = 0
        try:
            while True:
                stored = next(search)
                spent = expanded == max_nodes or stored > max_stored or perf_counter() > deadline
                time_to_prove = expanded == PROOF_AFTER or (spent and expanded < PROOF_AFTER)
                if time_to_prove and is_out_of_reach(compiled.domain, problem.state):
                    return Reason.UNREACHABLE, expanded
                if spent:
                    return Reason.BUDGET, expanded
                expanded += 1
        except StopIteration as end:
            return Reason.UNREACHABLE if end.value is None else end.value, expanded

    def _compile(self, question: Question) -> _Compiled:
        # Put back last, so that the first entry is the one unused for longest. The key becomes
        # the caller's own, which the next call then matches by identity.
        compiled = self._compiled.pop(question, None) or _Compiled(question)
        self._compiled[question] = compiled
        if len(self._compiled) > DOMAINS_KEPT:
            del self._compiled[next(iter(self._compiled))]
        return compiled

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_compiled": {}}  # a copy compiles for itself


def question_for(goal: Goal, problem: Problem) -> Question:
    """The question of reaching `goal`, with no rule on needs."""
    direct_speed: float | None = math.inf
    if problem.detours:
        direct_speed = problem.speed if problem.distance is math.dist else None
    needs = tuple([need.fact for need in problem.needs])
    return Question(problem.bound_actions, goal.conditions, problem.bounds, needs, direct_speed)


def _replayed(path: list[int], problem: Problem, *, mind_needs: bool) -> list[Step] | None:
    state, steps = problem.state, []
    for number in path:
        outcome = problem.successor(state, problem.bound_actions[number], mind_needs=mind_needs)
        if outcome is None:
            return None
        step, state = outcome
        steps.append(step)
    return steps


def _priced(path: list[int] | Reason, problem: Problem) -> Sequence[Step] | Reason:
    """Turn the numbers of actions into steps."""
    if isinstance(path, Reason):
        return path
    steps = []
    for number in path:
        action = problem.bound_actions.in_order[number]
        if action.target is not None or callable(action.cost) or callable(action.duration):
            break  # its price depends on the state
        steps.append(Step(action, action.cost, action.duration))
    else:
        return steps
    replayed = _replayed(path, problem, mind_needs=False)
    if replayed is None:
        raise ModelError(
            "a plan failed when taken again: a when= check, computed effect or distance"
            " gave two answers to one question, but these functions must be pure"
        )
    return replayed
