"""The look-ahead: noticing that a queue would turn a need critical, and rebuilding it once."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from goap.model import Goal, Need, Problem, at_most, less_than
from goap.planners.needs.means_ends import RELIEFS, Ways
from goap.planners.partial_plan import Route


def threatened_needs(route: Route, problem: Problem) -> list[Need]:
    """The needs that some step of `route` would turn critical, against the rule on needs."""
    threatened: list[Need] = []
    for before, step, after in route.legs() if problem.needs else ():
        turning = [
            need
            for need in problem.needs
            if need.turns_critical(before.state[need.fact], after.state[need.fact])
        ]
        if turning and problem.successor(before.state, step.action, mind_needs=True) is None:
            threatened += [need for need in turning if need not in threatened]
    return threatened


def early_reliefs(needs: list[Need], rash: Route, start: Route, ways: Ways) -> Iterator[Route]:
    """Routes that see to `needs` before all else: enough to last through `rash`, or somewhat."""
    seconds = sum(step.walk + step.duration for step in rash.steps())
    enough = {need.fact: at_most(need.critical - need.rate * seconds) for need in needs}
    somewhat = {need.fact: less_than(start.state[need.fact]) for need in needs}
    for relief in (enough, somewhat):
        yield from islice(ways.meeting(relief, start), RELIEFS)


def reliefs_due(needs: list[Need], route: Route, others: list[Goal]) -> list[Goal]:
    """`others`, led by a goal for each threatened need that `route` only got round."""
    due = []
    for need in sorted(needs, key=lambda need: -need.urgency(route.state[need.fact])):
        level = route.state[need.fact]
        if all(old.state[need.fact] <= new.state[need.fact] for old, _, new in route.legs()):
            own = [goal for goal in others if need.fact in goal.conditions]
            due += own or [Goal(need.fact, {need.fact: less_than(level)})]
    return due + [goal for goal in others if goal not in due]
