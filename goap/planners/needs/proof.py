"""Telling a goal that cannot be reached from one that this planner merely failed at."""

from __future__ import annotations

from goap.model import Goal, Problem
from goap.model.conditions import Condition
from goap.model.effects import Assign, Effect

MAX_CHECKS = 2_000_000
"""Of a condition against a value. Past this there is no proof."""


def is_unreachable(goal: Goal, problem: Problem) -> bool:
    """Whether the goal fails even if nothing were ever undone and any sum could give any number."""
    actions, state = problem.bound_actions, problem.state
    rising = {need.fact for need in problem.needs}
    waiting: dict[str, list[tuple[int, Condition]]] = {}
    lacking = [0] * (len(actions) + 1)  # for each action, and last for the goal
    for index, conditions in enumerate([*(action.pre for action in actions), goal.conditions]):
        for fact, test in conditions.items():
            if fact not in rising and not test.holds(state[fact]):
                waiting.setdefault(fact, []).append((index, test))
                lacking[index] += 1
    ready = [index for index, count in enumerate(lacking) if not count]
    checks = 0
    while ready and lacking[-1] and checks < MAX_CHECKS:
        for fact, effect in actions[ready.pop()].effects.items():
            tests, waiting[fact] = waiting.get(fact, []), []
            checks += len(tests)
            for index, test in tests:
                if _leaves_unmet(test, effect, fact, problem):
                    waiting[fact].append((index, test))
                else:
                    lacking[index] -= 1
                    if not lacking[index]:
                        ready.append(index)
    return not ready


def _leaves_unmet(test: Condition, effect: Effect, fact: str, problem: Problem) -> bool:
    return isinstance(effect, Assign) and not test.holds(problem.bounds.clamp(fact, effect.value))
