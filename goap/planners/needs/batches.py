"""Batches: fetching at once what several uses of an action use up.

A batch only saves trips, so its search may be cut short: one at a time is still tried.
"""

import math
from collections.abc import Callable

from goap.model import Action, Problem, State, at_least, at_most
from goap.model.conditions import Condition
from goap.model.effects import Add, Assign
from goap.planners.needs.differences import Conditions, lies_towards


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
