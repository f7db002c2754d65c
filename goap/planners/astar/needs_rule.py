"""Putting the rule on needs into a form that lets a search drop actions and states."""

from __future__ import annotations

import math

from goap.model import Action, Need, Problem
from goap.model.effects import Add, Assign
from goap.model.places import AT
from goap.planners.astar.relevance import Question

_ROUNDING = 1e-6


def under_the_rule(question: Question, problem: Problem) -> Question:
    """`question` again, for plans in which no step turns a need critical without relieving it.

    The rule leaves a need alone once it is critical, so a higher level can be an advantage.
    Only for a need that can never get there lawfully is the rule a plain cap.
    """
    capped, watched = [], []
    for need in problem.needs:
        if problem.state[need.fact] <= need.critical:
            if _relief_can_end_critical(need, problem):
                watched.append(need.fact)
            else:
                capped.append((need.fact, need.critical))
        elif (
            need.fact in problem.bound_actions.lookup.writers
        ):  # or else it stays critical, and free
            watched.append(need.fact)
    return question._replace(capped=tuple(capped), watched=tuple(watched))


def _relief_can_end_critical(need: Need, problem: Problem) -> bool:
    for index, effect in problem.bound_actions.lookup.writers.get(need.fact, ()):
        if isinstance(effect, Assign):
            if problem.bounds.clamp(need.fact, effect.value) > need.critical:
                return True
        elif not isinstance(effect, Add):
            return True
        elif effect.amount < 0 and need.rate > 0:
            rise = need.rate * _longest_time(problem.bound_actions[index], problem)
            if rise + effect.amount > -_ROUNDING:
                return True
    return False


def _longest_time(action: Action, problem: Problem) -> float:
    if callable(action.duration):
        return math.inf
    if action.target is None:
        return action.duration
    origins = [problem.state[AT], *problem.bound_actions.lookup.places]
    if any(
        problem.bound_actions[n].target is None for n, _ in problem.bound_actions.lookup.writers[AT]
    ):
        origins += [None, *(target.name for target in problem.targets)]
    walks = (problem.walk_time(origin, action) for origin in origins)
    return action.duration + max(walk for walk in walks if walk < math.inf)
