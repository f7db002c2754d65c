"""Going through a problem's goals in order, the same way for every planner."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from time import perf_counter
from typing import NamedTuple

from goap.model import Goal, NoPlan, Plan, Problem, Reason, Step


class Outcome(NamedTuple):
    """One goal's search: the steps found or the reason for none, and the nodes expanded."""

    found: Sequence[Step] | Reason
    expanded: int


def plan_most_urgent(problem: Problem, search: Callable[[Goal], Outcome]) -> Plan | NoPlan:
    """Search for each unmet goal, most urgent first, until one has a plan."""
    began = perf_counter()
    tried = []
    for goal in problem.unmet_goals():
        outcome = search(goal)
        tried.append((goal, outcome))
        if not isinstance(outcome.found, Reason):
            break
    return conclude(tried, perf_counter() - began)


def conclude(tried: Sequence[tuple[Goal, Outcome]], seconds: float) -> Plan | NoPlan:
    """The result of trying goals in order, of which only the last may have had a plan."""
    failures: tuple[NoPlan, ...] = ()
    expanded = 0
    for goal, (found, spent) in tried:
        expanded += spent
        if not isinstance(found, Reason):
            return Plan(found, goal, expanded=expanded, seconds=seconds, failures=failures)
        failures += (NoPlan(found, goal, expanded=spent),)
    if not failures:
        return Plan((), seconds=seconds)
    # "Unreachable" is a proof, so it is only claimed when it holds for every goal.
    telling = next((f for f in failures if f.reason != Reason.UNREACHABLE), failures[0])
    return NoPlan(
        telling.reason, telling.goal, expanded=expanded, seconds=seconds, failures=failures
    )
