"""The planner: budgets, the cache of compiled domains, and the fall-back for needs."""

from __future__ import annotations

import math
from collections.abc import Callable, Generator, Sequence
from functools import partial
from time import perf_counter
from typing import Any

from goap.errors import ModelError
from goap.model import Goal, NoPlan, Plan, Problem, Reason, Step
from goap.model.values import as_number
from goap.planners.astar import numeric, propositional
from goap.planners.astar.compiled import Compiled, Thresholds
from goap.planners.astar.errand import cheapest_errand
from goap.planners.astar.needs_rule import under_the_rule
from goap.planners.astar.reachability import is_out_of_reach
from goap.planners.astar.relevance import Question
from goap.planners.astar.search import Searching
from goap.planners.astar.space import Space
from goap.planners.budget import Budget, Meter, Spent
from goap.planners.goal_order import Outcome, conclude
from goap.planners.sliced_search import Outdated, Search, Work

MAX_NODES = 500_000
DOMAINS_KEPT = 256
COMPILING_GRACE = 1.0
"""Seconds for which compiling may outlast a timeout. Its result is kept, to serve later calls."""


class AStarPlanner:
    """Finds a cheapest plan. Keep one and reuse it: it remembers what it has compiled.

    Each search may expand `max_nodes` states, and each call may take `timeout` seconds. With a
    `weight` above 1 it looks at fewer states, and a plan costs at most `weight` times the least.
    """

    _thresholds = Thresholds()

    def __init__(
        self, *, max_nodes: int = MAX_NODES, timeout: float | None = None, weight: float = 1
    ) -> None:
        if as_number(weight, "the weight") < 1:
            raise ModelError(f"the weight must be 1 or more, not {weight!r}")
        self.budget = Budget(max_nodes, timeout)
        self.weight = weight
        self._compiled: dict[Question, Compiled] = {}
        self._latest: tuple[Question, Compiled] | None = None

    def plan(self, problem: Problem) -> Plan | NoPlan:
        """Plan for the most urgent unmet goal that has a plan."""
        began = perf_counter()
        work = self._work(problem, lambda: perf_counter() - began)
        try:
            while True:
                next(work)
        except StopIteration as end:
            return conclude(end.value, perf_counter() - began)

    def start(self, problem: Problem) -> Search:
        """Begin what `plan` does, to be run a slice at a time. Only slices count as time."""
        return Search(partial(self._work, problem))

    def _work(self, problem: Problem, elapsed: Callable[[], float]) -> Work:
        tried = []
        for goal in problem.unmet_goals():
            outcome = yield from self._plan_for(goal, problem, elapsed)
            tried.append((goal, outcome))
            if not isinstance(outcome.found, Reason):
                break
        return tried

    def _plan_for(
        self, goal: Goal, problem: Problem, elapsed: Callable[[], float]
    ) -> Generator[None, None, Outcome]:
        if (errand := cheapest_errand(goal, problem)) is not None:
            yield  # it counts as one node
            return Outcome([errand], 1)
        # Without the rule, needs mostly prune away. And a plan that is the cheapest of all is
        # also the cheapest under the rule, if it happens to obey it.
        question = question_for(goal, problem)
        free, expanded = yield from self._search(question, problem, elapsed, mind_needs=False)
        if free is Reason.UNREACHABLE or not problem.needs:
            return Outcome(_priced(free, problem), expanded)
        if not isinstance(free, Reason) and (steps := _replayed(free, problem, mind_needs=True)):
            return Outcome(steps, expanded)
        question = under_the_rule(question, problem)
        careful, more = yield from self._search(question, problem, elapsed, mind_needs=True)
        best = free if isinstance(careful, Reason) else careful
        return Outcome(_priced(best, problem), expanded + more)

    def _search(
        self,
        question: Question,
        problem: Problem,
        elapsed: Callable[[], float],
        *,
        mind_needs: bool,
    ) -> Generator[None, None, tuple[list[int] | Reason, int]]:
        """Run one search within the budget. Gives its result and the nodes expanded."""
        max_nodes, timeout = self.budget.max_nodes, self.budget.timeout
        max_bytes, max_work = self.budget.max_bytes(MAX_NODES), self.budget.max_work(MAX_NODES)
        thresholds = self._thresholds
        try:
            compiled = self._compile(question, max_bytes, elapsed)
        except Spent:
            return Reason.BUDGET, 0
        space = Space(
            compiled.domain,
            compiled.applicable,
            problem,
            mind_needs=mind_needs,
            max_bytes=max_bytes,
        )
        search = compiled.search(space, self.weight, thresholds)
        proof_at, press_on_at, _, glance_at = thresholds
        expanded = 0
        try:
            while True:
                stored, _ = next(search)
                spent = expanded == max_nodes or stored > space.max_stored
                if moves := space.moves_tried:
                    spent = spent or compiled.tariff.work(expanded, moves, stored) > max_work
                spent = spent or (timeout is not None and elapsed() > timeout)
                time_to_prove = expanded == proof_at or (spent and expanded < proof_at)
                if time_to_prove and is_out_of_reach(compiled.domain, problem.state):
                    return Reason.UNREACHABLE, expanded
                if spent:
                    return Reason.BUDGET, expanded
                yield
                if expanded == glance_at:
                    search = compiled.glance_back(space.start) or search
                if expanded == press_on_at:
                    search = _pressing_on(search, space, compiled, self.weight)
                expanded += 1
        except StopIteration as end:
            return Reason.UNREACHABLE if end.value is None else end.value, expanded
        except Spent:
            proved = expanded <= proof_at and is_out_of_reach(compiled.domain, problem.state)
            return Reason.UNREACHABLE if proved else Reason.BUDGET, expanded
        finally:
            compiled.expanded += expanded

    def _compile(
        self, question: Question, max_bytes: int, elapsed: Callable[[], float]
    ) -> Compiled:
        if self._latest is not None and self._latest[0] == question:  # by identity, unhashed
            return self._latest[1]
        # Put back last, so that the first entry is the one unused for longest. The key becomes
        # the caller's own, which the next call then matches by identity.
        compiled = self._compiled.pop(question, None)
        if compiled is None:
            deadline = self.budget.deadline(elapsed()) + COMPILING_GRACE
            meter = Meter(self.budget.max_work(MAX_NODES), deadline)
            compiled = Compiled(question, max_bytes, meter)
        self._compiled[question] = compiled
        self._latest = question, compiled
        if len(self._compiled) > DOMAINS_KEPT:
            del self._compiled[next(iter(self._compiled))]
        return compiled

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_compiled": {}, "_latest": None}  # a copy compiles for itself


def _pressing_on(search: Searching, space: Space, compiled: Compiled, weight: float) -> Searching:
    """Hand a search that has proved hard to the heuristics that suit its domain."""
    counts = any(operator.adds for operator in compiled.domain.operators)
    return (numeric.press_on if counts else propositional.press_on)(search, space, compiled, weight)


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
    steps = [
        step for step in map(problem.bound_actions.lookup.fixed_step, path) if step is not None
    ]
    if len(steps) == len(path):
        return steps
    replayed = _replayed(path, problem, mind_needs=False)
    if replayed is None:
        raise Outdated(
            "a plan failed when taken again: a when= check, computed effect or distance"
            " gave two answers to one question, but these functions must be pure"
        )
    return replayed
