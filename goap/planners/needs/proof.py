"""Telling a goal that cannot be reached from one that this planner merely failed at."""

from __future__ import annotations

from goap.model import Goal, Problem
from goap.model.conditions import Condition
from goap.model.effects import Assign


def is_unreachable(goal: Goal, problem: Problem) -> bool:
    """Whether the goal fails even if nothing were ever undone and any sum could give any number."""
    actions, state = problem.bound_actions, problem.state
    rising = {need.fact for need in problem.needs}
    usable: set[int] = set()

    def may_hold(fact: str, condition: Condition) -> bool:
        if fact in rising or condition.holds(state[fact]):
            return True
        return any(
            not isinstance(effect, Assign)
            or condition.holds(problem.bounds.clamp(fact, effect.value))
            for index, effect in actions._writers.get(fact, ())
            if index in usable
        )

    readers: dict[str, list[int]] = {}
    for index, action in enumerate(actions):
        for fact in action.pre:
            readers.setdefault(fact, []).append(index)
    waiting = list(range(len(actions)))
    while waiting:
        index = waiting.pop()
        if index not in usable and all(may_hold(*test) for test in actions[index].pre.items()):
            usable.add(index)
            for fact in actions[index].effects:
                waiting += readers.get(fact, ())
    return not all(may_hold(*test) for test in goal.conditions.items())
