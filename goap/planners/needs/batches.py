"""Batches: fetching at once what several uses of an action use up.

A batch only saves trips, so its search may be cut short: one at a time is still tried.
"""

import math
from collections.abc import Callable

from goap.model import Action, Problem, State, at_least, at_most
from goap.model.conditions import Condition
from goap.model.effects import Add, Assign
from goap.planners.needs.differences import Conditions, lies_towards


def used_up(action: Action) -> list[tuple[str, float]]:
    """The facts that it moves towards a limit of its own preconditions, and by how much."""
    used = []
    for fact, condition in action.pre.items():
        effect = action.effects.get(fact)
        if isinstance(effect, Add) and effect.amount and condition.allowed is None:
            limit = condition.low if effect.amount < 0 else condition.high
            if math.isfinite(limit):
                used.append((fact, effect.amount))
    return used


def batch_preconditions(action: Action, uses: int) -> Conditions:
    """The preconditions for `uses` uses in a row."""
    conditions = dict(action.pre)
    for fact, amount in used_up(action):
        once, more = conditions[fact], amount * (uses - 1)
        conditions[fact] &= at_least(once.low - more) if amount < 0 else at_most(once.high - more)
    return conditions


def spends_batch(action: Action, fact: str, condition: Condition, state: State) -> bool:
    """Whether meeting `condition` would use up what is being fetched for `action`."""
    effect = action.effects.get(fact)
    return (
        isinstance(effect, Add)
        and fact in action.pre
        and not lies_towards(condition, state[fact], -effect.amount)
    )


def suiting(problem: Problem, action: Action) -> Callable[[Action], bool]:
    """A filter against achievers that undo a precondition of `action` for their target's sake.

    Loading bread is no way to get a batch of milk, if the same action can load milk.
    """

    def undoes(other: Action) -> bool:
        return any(
            isinstance(effect := other.effects.get(fact), Assign) and not wanted.holds(effect.value)
            for fact, wanted in action.pre.items()
        )

    is_unavoidable: dict[str, bool] = {}

    def suits(other: Action) -> bool:
        if not undoes(other):
            return True
        if other.name not in is_unavoidable:
            namesakes = (each for each in problem.bound_actions if each.name == other.name)
            is_unavoidable[other.name] = all(map(undoes, namesakes))
        return is_unavoidable[other.name]

    return suits
