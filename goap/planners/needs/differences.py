"""The differences of means-ends analysis, and the actions that reduce each."""

import math
from collections.abc import Mapping
from typing import Any

from goap.model import Action, Problem, State, at_least, at_most
from goap.model.conditions import Condition
from goap.model.effects import Add, Assign

Conditions = Mapping[str, Condition]

_EPSILON = 1e-6  # the difference of a number that equals a limit which it must pass


def difference(condition: Condition, value: Any) -> float:
    """Zero if `condition` holds. Else a number's distance from it, or 1 for any other fact."""
    if condition.holds(value):
        return 0
    if condition.kind is not float:
        return 1
    if condition.allowed is not None:
        numbers: Any = condition.allowed
        return float(min((abs(number - value) for number in numbers), default=1))
    gap = max(condition.low - value, value - condition.high, 0)
    return float(gap + _EPSILON * bool(condition.excluded))


def achievers(
    problem: Problem, fact: str, condition: Condition, state: State
) -> list[tuple[Action, int]]:
    """Each action that may bring `fact` nearer to `condition`, and how many uses it would take."""
    lookup, value = problem.bound_actions.lookup, state[fact]
    actions, before = lookup.actions, difference(condition, value)
    found = []
    for index, effect in lookup.writers.get(fact, ()):
        if isinstance(effect, Assign):
            if difference(condition, problem.bounds.clamp(fact, effect.value)) < before:
                found.append((actions[index], 1))
        elif not isinstance(effect, Add):
            found.append((actions[index], 1))  # a computed effect, known only once it is simulated
        elif effect.amount and _lies_towards(condition, value, effect.amount):
            uses = min(before / abs(effect.amount), 1e9)
            found.append((actions[index], max(1, math.ceil(round(uses, 9)))))
    for need in problem.needs:  # any action that takes time moves a need
        if need.fact == fact and need.rate and _lies_towards(condition, value, need.rate):
            found += [(action, 1) for action in actions if action.duration or action.place]
    return found


def _lies_towards(condition: Condition, value: float, amount: float) -> bool:
    if condition.allowed is not None:
        numbers: Any = condition.allowed
        return any((number - value) * amount > 0 for number in numbers)
    return value < condition.high if amount > 0 else value > condition.low


def batch_preconditions(action: Action, uses: int) -> Conditions | None:
    """The preconditions for `uses` uses in a row. None if the action uses nothing up."""
    raised = {}
    for fact, condition in action.pre.items():
        effect = action.effects.get(fact)
        if isinstance(effect, Add) and condition.allowed is None:
            used = effect.amount * (uses - 1)
            if used < 0 and condition.low > -math.inf:
                raised[fact] = condition & at_least(condition.low - used)
            elif used > 0 and condition.high < math.inf:
                raised[fact] = condition & at_most(condition.high - used)
    return {**action.pre, **raised} if raised else None
