"""Pricing an action that can miss at cost / chance: the expected cost of trying until it works."""

from collections.abc import Callable, Mapping
from typing import Any

import attrs

from goap.errors import ModelError
from goap.model.callbacks import of_state_and_target
from goap.model.parameters import bound_to_params
from goap.model.state import State
from goap.model.values import as_number, tidy


def as_chance(raw: object, what: str) -> float:
    chance = as_number(raw, what)
    if not 0 <= chance <= 1:
        raise ModelError(f"{what} must be from 0 to 1, not {chance!r}")
    return chance


def with_chance(chance: Any, cost: Any, when: Any, what: str) -> dict[str, Any]:
    """The `cost` and `when` of an `Action` that works with this chance. At 0 it cannot be taken."""
    if not callable(chance) and not callable(cost) and as_chance(chance, what):
        return {"cost": tidy(as_number(cost, "the cost") / chance), "when": when}
    if not callable(chance) and as_chance(chance, what):
        return {"cost": _Expected(_of_state(cost, "the cost"), chance), "when": when}
    chance = _of_state(chance, what)
    check = None if when is None else of_state_and_target(when, "the when= check")
    return {
        "cost": _Expected(_of_state(cost, "the cost"), chance),
        "when": _Possible(chance, check),
    }


def chance_in(chance: Any, state: State, target: Any) -> float:
    return as_chance(chance(state, target) if callable(chance) else chance, "the chance")


def _of_state(given: Any, what: str) -> Any:
    return of_state_and_target(given, what) if callable(given) else given


@attrs.frozen
class _Expected:
    cost: Any
    chance: Any

    def with_params(self, params: Mapping[str, Any]) -> "_Expected":
        return _Expected(bound_to_params(self.cost, params), bound_to_params(self.chance, params))

    def __call__(self, state: State, target: Any) -> float:
        cost = self.cost(state, target) if callable(self.cost) else self.cost
        return tidy(cost / chance_in(self.chance, state, target))


@attrs.frozen
class _Possible:
    chance: Any
    check: Callable[[State, Any], bool] | None

    def with_params(self, params: Mapping[str, Any]) -> "_Possible":
        return _Possible(bound_to_params(self.chance, params), bound_to_params(self.check, params))

    def __call__(self, state: State, target: Any) -> bool:
        is_allowed = self.check is None or self.check(state, target)
        return is_allowed and chance_in(self.chance, state, target) > 0
