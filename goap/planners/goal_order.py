"""Trying a problem's goals in order of urgency, the same way for every planner."""

from collections.abc import Callable, Generator, Sequence
from time import perf_counter
from typing import NamedTuple

from goap.model import Goal, NoPlan, Plan, Problem, Reason, Step
from goap.planners.pausing import finish

Planning = Generator[object, None, Plan | NoPlan]
"""A call of `plan` under way. See `sliced_search` for what it yields."""


class GoalResult(NamedTuple):
    """One goal's search: the steps found or the reason for none, and the nodes expanded."""

    found: Sequence[Step] | Reason
    expanded: int


GoalSearch = Callable[[Goal], GoalResult | Generator[object, None, GoalResult]]


def try_goals(problem: Problem, search: GoalSearch, elapsed: Callable[[], float]) -> Planning:
    """Search for each unmet goal, most urgent first, until one has a plan."""
    failures: tuple[NoPlan, ...] = ()
    expanded = 0
    for goal in problem.unmet_goals():
        outcome = search(goal)
        found, nodes = outcome if isinstance(outcome, GoalResult) else (yield from outcome)
        expanded += nodes
        if not isinstance(found, Reason):
            return Plan(found, goal, expanded=expanded, seconds=elapsed(), failures=failures)
        failures += (NoPlan(found, goal, expanded=nodes),)
    if not failures:
        return Plan((), seconds=elapsed())
    # "Unreachable" is a proof, so it is only claimed when it holds for every goal.
    first = next((f for f in failures if f.reason != Reason.UNREACHABLE), failures[0])
    return NoPlan(first.reason, first.goal, expanded=expanded, seconds=elapsed(), failures=failures)


def plan_most_urgent(problem: Problem, search: GoalSearch) -> Plan | NoPlan:
    """Run `try_goals` to its end, with no pause."""
    began = perf_counter()
    return finish(try_goals(problem, search, lambda: perf_counter() - began))
