"""The differences of means-ends analysis, and the actions that reduce each."""

import math
from collections.abc import Mapping
from typing import Any

from goap.model import Action, Problem, State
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
        elif effect.amount and lies_towards(condition, value, effect.amount):
            uses = min(before / abs(effect.amount), 1e9)
            found.append((actions[index], max(1, math.ceil(round(uses, 9)))))
    for need in problem.needs:  # any action that takes time moves a need
        if need.fact == fact and need.rate and lies_towards(condition, value, need.rate):
            found += [(action, 1) for action in actions if action.duration or action.place]
    return found


def is_dead_end(problem: Problem, fact: str, value: Any) -> bool:
    """Whether `value` is a string that `fact` can never leave: no action changes it from there.

    Without this, the achievers that start from each other string would be tried in every order.
    """
    if not isinstance(value, str):
        return False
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
