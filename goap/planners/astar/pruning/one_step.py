"""A goal that one step meets needs no search, and so no compiling. Ours; no paper.

In a crowd each agent has targets of its own, so what was compiled would seldom be used again.
"""

import math
from functools import partial

from goap.model import Goal, Problem, Step
from goap.model.effects import Assign
from goap.model.places import AT
from goap.planners.astar.walks import measured
from goap.planners.pausing import Pausable, Tally


def may_take_one_step(goal: Goal, problem: Problem) -> bool:
    """False if an earlier step could shorten the walk or meet a need, or the goal asks for more."""
    if problem.detours or problem.needs or problem.doors is not None:
        return False
    return all(len(each) == 1 for each in goal.alternatives)


def one_step_plan(goal: Goal, problem: Problem) -> Pausable[Step | None]:
    """The cheapest plan, if every action that changes a fact of the goal would meet it at once.

    Every plan contains one of those, and without detours no step before it can make it cheaper.
    """
    if not may_take_one_step(goal, problem):
        return None
    actions, state = problem.bound_actions, problem.state
    writers = (
        (fact, condition, *writer)
        for each in goal.alternatives
        for fact, condition in each.items()
        for writer in actions.lookup.writers.get(fact, ())
    )
    achievers, tally = [], Tally()
    for fact, condition, number, effect in writers:
        action = actions.lookup.actions[number]
        if action.target is None or action.when is not None or callable(action.cost):
            return None
        if not isinstance(effect, Assign) or not action.allows(state):
            return None
        if not condition.holds(problem.bounds.clamp(fact, effect.value)):
            return None
        achievers.append(action)
        if tally.add(2):
            yield tally.take()
    if not achievers or actions.lookup.moves_without_walking():
        return None
    walks = yield from measured(partial(problem.walk_time, state[AT]), achievers, problem)
    costs = [action.least_cost + walk for action, walk in zip(achievers, walks, strict=True)]
    if min(costs) == math.inf:
        return None
    outcome = problem.successor(state, achievers[costs.index(min(costs))])
    return None if outcome is None else outcome[0]
