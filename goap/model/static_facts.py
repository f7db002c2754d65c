"""Which conditions could ever hold, judged from the lifted actions before any is grounded."""

from collections.abc import Container, Iterable, Mapping
from functools import cached_property
from typing import Any, Protocol

from goap.errors import MixedKindsError
from goap.model.conditions import Condition, SameAs
from goap.model.effects import Assign, Effect, cases_of
from goap.model.parameters import (
    Names,
    Template,
    ends_of,
    in_condition,
    in_fact,
    parameter_of,
    placeholders,
)
from goap.model.values import Kind, common_kind, kind_name, kind_of


class HasEffects(Protocol):
    """An action, lifted or not."""

    @property
    def effects(self) -> Mapping[str, Effect]: ...
    @property
    def template(self) -> Template | None: ...


_Effects = dict[int, Effect]  # by identity, as an effect is slow to hash


class StaticFacts:
    """`drifting` facts change with no action: needs, and those that bounds may clamp."""

    def __init__(
        self,
        actions: Iterable[HasEffects],
        values: Mapping[str, Any],
        drifting: Container[str] = (),
    ) -> None:
        self._actions, self._values, self._drifting = tuple(actions), values, drifting
        self._effects: dict[str, list[Effect]] = {}

    @cached_property
    def _index(self) -> tuple[dict[str, _Effects], dict[tuple[str, str], _Effects]]:
        """The effects by their fact, and lifted ones by the text around their placeholders."""
        by_fact: dict[str, _Effects] = {}
        by_ends: dict[tuple[str, str], _Effects] = {}
        for action in self._actions:
            for fact, effect in action.effects.items():
                if action.template is not None and placeholders(fact):
                    known = by_ends.setdefault(ends_of(fact), {})
                else:
                    known = by_fact.setdefault(fact, {})
                for _, outcome in cases_of(effect):
                    known[id(outcome)] = outcome
        return by_fact, by_ends

    def effects_on(self, fact: str) -> list[Effect]:
        """Every effect that might be on this fact, once its action is grounded."""
        if fact not in self._effects:
            by_fact, by_ends = self._index
            effects = self._effects[fact] = list(by_fact.get(fact, {}).values())
            for (start, end), lifted in by_ends.items():
                if fact.endswith(end) and fact.startswith(start):
                    effects += lifted.values()
        return self._effects[fact]

    def is_static(self, fact: str) -> bool:
        return not self.effects_on(fact) and fact not in self._drifting

    def drifts(self, fact: str) -> bool:
        return fact in self._drifting

    def kind_of(self, fact: str) -> Kind | None:
        """None if neither its value nor an effect on it tells."""
        if (value := self.value_of(fact)) is not None:
            return kind_of(value)
        return next((effect.kind for effect in self.effects_on(fact) if effect.kind), None)

    def value_of(self, fact: str) -> Any:
        """None if it is absent."""
        return self._values.get(fact)

    def holds_now(self, fact: str, condition: Condition) -> bool:
        value, kind = self.value_of(fact), condition.kind
        if value is None:
            return condition.holds(False if kind in (bool, float) else None)
        if common_kind(kind_of(value), kind) is None:
            uses = f"{kind_name(kind_of(value))} in the state but {kind_name(kind)} in a condition"
            raise MixedKindsError(f"the fact {fact!r} is {uses}", fact)
        return condition.holds(value)

    def all_hold_now(self, conditions: Iterable[tuple[str, Condition]]) -> bool:
        return all(
            are_same(self.value_of(fact), self.value_of(condition.fact))
            if isinstance(condition, SameAs)
            else self.holds_now(fact, condition)
            for fact, condition in conditions
        )

    def may_hold(self, fact: str, condition: Condition) -> bool:
        return (
            self.holds_now(fact, condition)
            or fact in self._drifting
            or any(_may_give(effect, condition) for effect in self.effects_on(fact))
        )

    def may_hold_for(self, lifted: str, condition: Condition, names: Names) -> bool:
        """Like `may_hold`, for a lifted condition and the entities that it is bound to."""
        fact = in_fact(lifted, names)
        if not isinstance(condition, SameAs):
            return self.may_hold(fact, in_condition(condition, names))
        other = in_fact(condition.fact, names)
        are_static = self.is_static(fact) and self.is_static(other)
        return not are_static or are_same(self.value_of(fact), self.value_of(other))


def are_same(one: Any, other: Any) -> bool:
    """An absent fact of no known kind reads as False, and equals any other that is absent."""
    return bool((False if one is None else one) == (False if other is None else other))


def _may_give(effect: Effect, condition: Condition) -> bool:
    if not isinstance(effect, Assign) or parameter_of(effect.value):
        return True
    return common_kind(effect.kind, condition.kind) is None or condition.holds(effect.value)
