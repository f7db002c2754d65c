"""Relaxed reachability: the fixpoint of applying every action as if no value were ever lost.

This is the delete relaxation (Bonet and Geffner, 2001) for facts with many values. It only
overestimates what can happen, so whatever it rules out is proved impossible.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Container, Mapping

from goap.model.action import Action
from goap.model.conditions import Condition
from goap.model.effects import Assign, Effect
from goap.model.problem import Problem
from goap.model.value_set import ValueSet

# Limits on the work, not measured. Past either, conditions are presumed to hold.
MAX_RETRIES, MAX_CHECKS = 50_000, 2_000_000
_ANY = object()


class _Waiting:
    """Actions by the fact that blocks them, and by its value where only one will do."""

    def __init__(self) -> None:
        self._actions: dict[str, dict[object, list[int]]] = {}

    def add(self, index: int, fact: str, condition: Condition | None) -> None:
        allowed = () if condition is None else condition.allowed or ()
        value = allowed[0] if len(allowed) == 1 else _ANY
        self._actions.setdefault(fact, {}).setdefault(value, []).append(index)

    def wake(self, fact: str, value: object) -> list[int]:
        by_value = self._actions.get(fact, {})
        values = list(by_value) if value is _ANY else [value, _ANY]
        return [index for value in values for index in by_value.pop(value, ())]


class RelaxedReachability:
    """Needs, sums and computed effects may give any value. `goap.analysis` refines that."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.actions = problem, problem.bound_actions.lookup.actions
        self._checks = 0
        self._find_fixpoint()

    def values_of(self, fact: str) -> ValueSet:
        if fact not in self._values:
            self._values[fact] = self._initial_values(fact)
        return self._values[fact]

    def admits(self, fact: str, condition: Condition) -> bool:
        reached = self.values_of(fact)
        self._checks += len(condition.allowed or reached.values)
        return reached.anything or self._checks > MAX_CHECKS or reached.admits(condition)

    def missing(self, conditions: Mapping[str, Condition]) -> dict[str, Condition]:
        """Those of `conditions` that never hold."""
        return {fact: c for fact, c in conditions.items() if not self.admits(fact, c)}

    def _find_fixpoint(self, excluded: Container[int] = ()) -> None:
        """Find each fact's values, and the indices of the `usable` actions."""
        self._values: dict[str, ValueSet] = {}
        self.usable: set[int] = set()
        waiting = _Waiting()
        queue = deque(index for index in range(len(self.actions)) if index not in excluded)
        tries = MAX_RETRIES + 4 * len(queue)
        while queue:
            index = queue.popleft()
            action = self.actions[index]
            tries -= 1
            if tries > 0 and (lacking := self._lacking(index)) is not None:
                waiting.add(index, *lacking)
                continue
            self.usable.add(index)
            for fact, effect in action.effects.items():
                if self._apply(action, fact, effect):
                    reached = self.values_of(fact)
                    is_one = reached.interval is None and not reached.anything
                    queue += waiting.wake(fact, next(reversed(reached.values)) if is_one else _ANY)

    def _initial_values(self, fact: str) -> ValueSet:
        reached = ValueSet(self.problem.state[fact], whole=False)
        reached.anything = any(need.fact == fact for need in self.problem.needs)
        return reached

    def _lacking(self, index: int) -> tuple[str, Condition | None] | None:
        """A fact that blocks an action for now, with the condition on it."""
        for fact, condition in self.actions[index].pre.items():
            if not self.admits(fact, condition):
                return fact, condition
        return None

    def _apply(self, action: Action, fact: str, effect: Effect) -> bool:
        """Add the values that any number of uses may give. Returns whether any was new."""
        if isinstance(effect, Assign):
            return self.values_of(fact).include(self.problem.bounds.clamp(fact, effect.value))
        return self.values_of(fact).open_up()
