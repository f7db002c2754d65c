"""Trying a problem's goals in order of urgency, the same way for every planner."""

import math
from collections.abc import Callable, Generator, Sequence
from time import perf_counter
from typing import NamedTuple

from goap.model import Goal, NoPlan, Plan, Problem, Reason, Step
from goap.model.values import tidy
from goap.planners.pausing import finish

Planning = Generator[object, None, Plan | NoPlan]
"""A call of `plan` under way. See `sliced_search` for what it yields."""


class GoalResult(NamedTuple):
    """One goal's search: the steps found or the reason for none, and the nodes expanded."""

    found: Sequence[Step] | Reason
    expanded: int
    bound: float = 0
    """A proved floor under the cost. Any from that of the steps up says that they are cheapest."""


GoalSearch = Callable[[Goal], GoalResult | Generator[object, None, GoalResult]]


def try_goals(
    problem: Problem,
    search: GoalSearch,
    elapsed: Callable[[], float],
    weight: float = math.inf,
    unmet: Sequence[Goal] | None = None,
) -> Planning:
    """Search for each unmet goal, most urgent first, until one has a plan.

    `search` promises a cost of at most `weight` times the least. `unmet` spares ranking the goals
    again.
    """
    failures: tuple[NoPlan, ...] = ()
    expanded = 0
    for goal in problem.unmet_goals() if unmet is None else unmet:
        outcome = search(goal)
        result = outcome if isinstance(outcome, GoalResult) else (yield from outcome)
        if not isinstance(result.found, Reason):
            return plan_of(result, goal, failures, elapsed(), weight)
        expanded += result.expanded
        failures += (NoPlan(result.found, goal, expanded=result.expanded),)
    if not failures:
        return Plan((), seconds=elapsed())
    # "Unreachable" is a proof, so it is only claimed when it holds for every goal.
    first = next((f for f in failures if f.reason != Reason.UNREACHABLE), failures[0])
    return NoPlan(first.reason, first.goal, expanded=expanded, seconds=elapsed(), failures=failures)


def plan_of(
    result: GoalResult,
    goal: Goal,
    failures: Sequence[NoPlan],
    seconds: float,
    weight: float = math.inf,
) -> Plan:
    """The plan for a `result` that has steps, after the goals in `failures` had none."""
    steps, expanded, bound = result
    assert not isinstance(steps, Reason)
    cost = tidy(sum([step.cost for step in steps]))
    return Plan(
        steps,
        goal,
        cost=cost,
        bound=cost if weight == 1 or bound >= cost else min(cost, tidy(max(bound, cost / weight))),
        expanded=(expanded + sum([each.expanded for each in failures])) if failures else expanded,
        seconds=seconds,
        failures=tuple(failures),
    )


def plan_most_urgent(
    problem: Problem,
    search: GoalSearch,
    weight: float = math.inf,
    unmet: Sequence[Goal] | None = None,
) -> Plan | NoPlan:
    """Run `try_goals` to its end, with no pause."""
    began = perf_counter()
    return finish(try_goals(problem, search, lambda: perf_counter() - began, weight, unmet))
