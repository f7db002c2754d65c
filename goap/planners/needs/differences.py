"""The differences of means-ends analysis, and the actions that reduce each."""

import math
from collections.abc import Mapping
from typing import Any

from goap.model import Action, Problem
from goap.model.bounds import Bounds
from goap.model.conditions import Condition
from goap.model.effects import Add, Assign, Effect
from goap.model.values import tidy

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
    problem: Problem, fact: str, condition: Condition, value: Any
) -> list[tuple[Action, int]]:
    """Each action that may bring `fact` from `value` nearer to `condition`, and its uses to it."""
    lookup, found = problem.bound_actions.lookup, []
    actions, last, uses = lookup.actions, None, 0
    for index, effect in lookup.writers.get(fact, ()):
        if effect is not last:  # one action's targets share their effects
            last, uses = effect, _uses_needed(effect, problem.bounds, fact, condition, value)
        if uses:
            found.append((actions[index], uses))
    for need in problem.needs:  # any action that takes time moves a need
        if need.fact == fact and need.rate and lies_towards(condition, value, need.rate):
            found += [(action, 1) for action in actions if action.duration or action.place]
    return found


def _uses_needed(
    effect: Effect, bounds: Bounds, fact: str, condition: Condition, value: Any
) -> int:
    """Zero if the effect is no help."""
    if isinstance(effect, Assign):
        if condition.kind is not float:
            return int(condition.holds(effect.value))
        left = difference(condition, bounds.clamp(fact, effect.value))
        return int(left < difference(condition, value))
    if not isinstance(effect, Add):
        return 1  # a computed effect, known only once it is simulated
    if not (effect.amount and lies_towards(condition, value, effect.amount)):
        return 0
    return max(1, math.ceil(tidy(min(difference(condition, value) / abs(effect.amount), 1e9))))


def is_dead_end(problem: Problem, fact: str, value: str) -> bool:
    """Whether `value` is a string that `fact` can never leave: no action changes it from there.

    Without this, the achievers that start from each other string would be tried in every order.
    """
    lookup = problem.bound_actions.lookup
    for index, effect in lookup.writers.get(fact, ()):
        wanted = lookup.actions[index].pre.get(fact)
        may_start = wanted is None or wanted.holds(value)
        if may_start and not (isinstance(effect, Assign) and effect.value == value):
            return False
    return True


def lies_towards(condition: Condition, value: float, amount: float) -> bool:
    """Whether `condition` allows a number beyond `value`, in the direction of `amount`."""
    if condition.allowed is not None:
        numbers: Any = condition.allowed
        return any((number - value) * amount > 0 for number in numbers)
    return value < condition.high if amount > 0 else value > condition.low
