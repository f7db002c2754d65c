"""A goal that is one walk away needs no search, and so no compiling.

In a crowd each agent has targets of its own, so what was compiled would seldom be used again.
"""

from __future__ import annotations

import math

from goap.model import Goal, Problem, Step
from goap.model.effects import Assign
from goap.model.places import AT


def cheapest_errand(goal: Goal, problem: Problem) -> Step | None:
    """The cheapest plan, if every action that touches the goal would meet it at once.

    Any plan holds one of those, and without detours no step before it can make it cheaper.
    """
    if problem.detours or problem.needs or len(goal.conditions) != 1:
        return None
    ((fact, test),) = goal.conditions.items()
    actions, state = problem.bound_actions, problem.state
    errands = []
    for number, effect in actions.lookup.writers.get(fact, ()):
        action = actions.lookup.actions[number]
        if action.target is None or action.when is not None or callable(action.cost):
            return None
        if not isinstance(effect, Assign) or not test.holds(
            problem.bounds.clamp(fact, effect.value)
        ):
            return None
        if not action.allows(state):
            return None
        errands.append(action)
    if not errands or any(
        actions.lookup.actions[n].target is None for n, _ in actions.lookup.writers[AT]
    ):
        return None  # something moves the walker without a walk
    costs = [action.least_cost + problem.walk_time(state[AT], action) for action in errands]
    if min(costs) == math.inf:
        return None
    outcome = problem.successor(state, errands[costs.index(min(costs))])
    return None if outcome is None else outcome[0]
