"""The look-ahead: noticing that a queue would turn a need critical, and rebuilding it once."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from goap.model import Goal, Need, Problem, at_most, less_than
from goap.planners.needs.route import Route
from goap.planners.needs.ways import Ways

RELIEFS_TRIED = 3


class Threat(NamedTuple):
    """`needs` would turn critical, the first of them in the step that follows `last_safe`."""

    needs: list[Need]
    last_safe: Route


def threat_on(route: Route, problem: Problem) -> Threat | None:
    """Look at each step in turn for one that breaks the rule on needs."""
    threat = None
    for before, step, after in route.legs() if problem.needs else ():
        turning = [
            need
            for need in problem.needs
            if need.turns_critical(before.state[need.fact], after.state[need.fact])
        ]
        if turning and problem.successor(before.state, step.action, mind_needs=True) is None:
            threat = threat or Threat([], before)
            threat.needs.extend(need for need in turning if need not in threat.needs)
    return threat


def after_relief(threat: Threat, rash: Route, ways: Ways) -> Iterator[Route]:
    """Beginnings that see to the threatened needs: at once, or as late as is safe."""
    legs = rash.legs()
    starts = [legs[0][0]] if threat.last_safe.last is None else [legs[0][0], threat.last_safe]
    for start in starts:
        seconds = _seconds(rash) - _seconds(start)
        levels = {need: start.state[need.fact] for need in threat.needs}
        enough = {need.fact: at_most(need.critical - need.rate * seconds) for need in levels}
        some = {need.fact: less_than(level) for need, level in levels.items()}
        for relief in (enough, some):
            yield from islice(ways.meeting(relief, start), RELIEFS_TRIED)


def reliefs_due(threat: Threat, route: Route, others: list[Goal]) -> list[Goal]:
    """`others`, led by a goal for each threatened need that `route` only got round."""
    start = route.legs()[0][0].state
    due = []
    for need in threat.needs:
        level = route.state[need.fact]
        if level >= start[need.fact]:
            own = [goal for goal in others if need.fact in goal.conditions]
            due += own or [Goal(need.fact, {need.fact: less_than(level)}, need.urgency(level))]
    return due + [goal for goal in others if goal not in due]


def _seconds(route: Route) -> float:
    return sum(step.walk + step.duration for step in route.steps())
