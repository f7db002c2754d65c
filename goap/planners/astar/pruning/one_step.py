"""A goal that one step meets needs no search, and so no compiling. Ours; no paper.

In a crowd each agent has targets of its own, so what was compiled would seldom be used again.
"""

import math

from goap.model import Goal, Problem, Step
from goap.model.effects import Assign
from goap.model.places import AT


def one_step_plan(goal: Goal, problem: Problem) -> Step | None:
    """The cheapest plan, if every action that changes a fact of the goal would meet it at once.

    Every plan contains one of those, and without detours no step before it can make it cheaper.
    """
    if problem.detours or problem.needs or any(len(each) != 1 for each in goal.alternatives):
        return None
    if problem.doors is not None:  # a step before it may open a shorter way
        return None
    actions, state = problem.bound_actions, problem.state
    writers = (
        (fact, condition, *writer)
        for each in goal.alternatives
        for fact, condition in each.items()
        for writer in actions.lookup.writers.get(fact, ())
    )
    achievers = []
    for fact, condition, number, effect in writers:
        action = actions.lookup.actions[number]
        if action.target is None or action.when is not None or callable(action.cost):
            return None
        if not isinstance(effect, Assign) or not action.allows(state):
            return None
        if not condition.holds(problem.bounds.clamp(fact, effect.value)):
            return None
        achievers.append(action)
    if not achievers or actions.lookup.moves_without_walking():
        return None
    costs = [action.least_cost + problem.walk_time(state[AT], action) for action in achievers]
    if min(costs) == math.inf:
        return None
    outcome = problem.successor(state, achievers[costs.index(min(costs))])
    return None if outcome is None else outcome[0]
