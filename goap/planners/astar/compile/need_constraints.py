"""The rule on needs as state constraints, in a form that allows pruning. Ours; no paper."""

import math
from functools import partial

from goap.model import Action, Need, Problem
from goap.model.effects import Add, Assign
from goap.model.places import AT
from goap.planners.astar.compile.relevance import Query
from goap.planners.astar.walks import measured
from goap.planners.pausing import Pausable

_ROUNDING = 1e-6


def need_constrained(query: Query, problem: Problem) -> Pausable[Query]:
    """`query`, for plans in which no step turns a need critical without relieving it.

    A need that is already critical is unconstrained, so a worse level can be an advantage. The
    constraint is a plain limit only if no allowed step can leave the need critical.
    """
    capped, watched = [], []
    for need in problem.needs:
        if not need.is_critical(problem.state[need.fact]):
            if (yield from _relief_can_end_critical(need, problem)):
                watched.append(need.fact)
            else:
                capped.append((need.fact, need.lasting(0)))
        elif need.fact in problem.bound_actions.lookup.writers:  # or it stays critical throughout
            watched.append(need.fact)
    return query._replace(capped=tuple(capped), watched=tuple(watched))


def is_capped(need: Need, problem: Problem) -> Pausable[bool]:
    """Whether the rule keeps `need` from being critical in every state of a plan."""
    if need.is_critical(problem.state[need.fact]):
        return False
    return not (yield from _relief_can_end_critical(need, problem))


def _relief_can_end_critical(need: Need, problem: Problem) -> Pausable[bool]:
    for index, effect in problem.bound_actions.lookup.writers.get(need.fact, ()):
        if isinstance(effect, Assign):
            if need.is_critical(problem.bounds.clamp(need.fact, effect.value)):
                return True
        elif not isinstance(effect, Add):
            return True
        elif effect.amount * need.rate < 0:
            drift = need.rate * (yield from _longest_time(problem.bound_actions[index], problem))
            if need.sign * (drift + effect.amount) > -_ROUNDING:
                return True
    return False


def _longest_time(action: Action, problem: Problem) -> Pausable[float]:
    if callable(action.duration):
        return math.inf
    if action.target is None:
        return action.duration
    if problem.doors is not None:  # the longest walk may be with any of them shut
        return math.inf
    origins = [problem.state[AT], *problem.bound_actions.lookup.places]
    if problem.bound_actions.lookup.moves_without_walking:
        origins += [None, *(target.name for target in problem.targets)]
    walks = yield from measured(partial(problem.walk_time, action=action), origins, problem)
    return action.duration + max(walk for walk in walks if walk < math.inf)
