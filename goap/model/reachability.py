"""Relaxed reachability: the fixpoint of applying every action as if no value were ever lost.

This is the delete relaxation (Bonet and Geffner, 2001) for facts with many values. It only
overestimates what can happen, so whatever it rules out is proved impossible.
"""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Collection, Container, Generator, Iterator, Mapping

from goap.model.action import Action
from goap.model.bounds import Bounds
from goap.model.conditions import Condition
from goap.model.doors import STANDS_AT, doors_where
from goap.model.effects import Add, Assign, Conditional, Effect, cases_of
from goap.model.goal import Goal
from goap.model.places import AT
from goap.model.problem import Problem
from goap.model.value_set import ValueSet, limits
from goap.model.values import common_kind, tidy

# Limits on the work, not measured. Past either, conditions are presumed to hold.
MAX_RETRIES, MAX_CHECKS = 50_000, 2_000_000
_ANY = object()
_TRIES_AT_ONCE, _WORK_PER_TRY, _WORK_PER_WALK = 50, 5, 10  # in a planner's units; plain choices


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
        return list(dict.fromkeys(index for value in values for index in by_value.pop(value, ())))


class RelaxedReachability:
    """Needs, sums and computed effects may give any value. `goap.analysis` refines that."""

    def __init__(
        self, problem: Problem, only: Collection[int] | None = None, *, at_once: bool = True
    ) -> None:
        """`only` has the indices of the actions to apply, if not all.

        Unless it is done `at_once`, the caller must run `fixpoint_in_steps` to its end.
        """
        self._only = range(len(problem.bound_actions)) if only is None else only
        self.problem, self.actions = problem, problem.bound_actions.lookup.actions
        self._checks = 0
        if at_once:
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
        for _ in self.fixpoint_in_steps(excluded):
            pass

    def fixpoint_in_steps(self, excluded: Container[int] = ()) -> Iterator[float]:
        """Find each fact's values, and the indices of the `usable` actions. Yields work done."""
        self._values: dict[str, ValueSet] = {}
        self.usable: set[int] = set()
        waiting = _Waiting()
        queue = deque(index for index in self._only if index not in excluded)
        tries = MAX_RETRIES + 4 * len(queue)
        while queue:
            index = queue.popleft()
            action = self.actions[index]
            tries -= 1
            if not tries % _TRIES_AT_ONCE:
                yield _TRIES_AT_ONCE * _WORK_PER_TRY
            if tries > 0 and (lacking := self._lacking(index)) is not None:
                waiting.add(index, *lacking)
                continue
            self.usable.add(index)
            for fact, effect in action.effects.items():
                for conditions, outcome in cases_of(effect):
                    if conditions and tries > 0 and (missing := self.missing(conditions)):
                        waiting.add(index, *missing.popitem())
                    elif self._apply(action, fact, outcome):
                        reached = self.values_of(fact)
                        is_one = reached.interval is None and not reached.anything
                        newest = next(reversed(reached.values)) if is_one else _ANY
                        queue += waiting.wake(fact, newest)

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


class DirectedReachability(RelaxedReachability):
    """Needs and sums move a number only their own way, and no further than they can."""

    def _initial_values(self, fact: str) -> ValueSet:
        reached = ValueSet(self.problem.state[fact], whole=False)
        for need in self.problem.needs:
            if need.fact == fact and need.rate:
                reached.extend(self.problem.bounds.clamp(fact, need.sign * math.inf), need.sign)
        return reached

    def _apply(self, action: Action, fact: str, effect: Effect) -> bool:
        if not isinstance(effect, Add):
            return super()._apply(action, fact, effect)
        # Repeating the action carries the number as far as its own precondition lets it.
        furthest = tidy(
            limits(action.pre.get(fact), whole=False)[effect.amount > 0] + effect.amount
        )
        return self.values_of(fact).extend(self.problem.bounds.clamp(fact, furthest), effect.amount)


def reachability_among_doors(
    problem: Problem,
) -> Generator[float, None, RelaxedReachability | None]:
    """With only the actions that there may come to be a way to. None if no door hides any."""
    doors, state, lookup = problem.doors, problem.state, problem.bound_actions.lookup
    if doors is None or not lookup.places or lookup.moves_without_walking:
        return None
    if (start := problem.start_of_walk(state[AT], state[STANDS_AT])) is None:
        return None
    opened = problem.doors_open_in(state)
    if opened == (1 << len(doors.conditions)) - 1:
        return None
    hidden = {number for number, action in enumerate(lookup.actions) if action.place is not None}
    while True:
        for number in sorted(hidden):
            action = lookup.actions[number]
            is_behind = doors.on_the_way(start, action) & ~opened
            if not is_behind or doors.walk(start, action, opened)[0] < math.inf:
                hidden.remove(number)
            yield _WORK_PER_WALK if is_behind else 1
        if not hidden:
            return None
        only = [number for number in range(len(lookup.actions)) if number not in hidden]
        reach = RelaxedReachability(problem, only, at_once=False)
        yield from reach.fixpoint_in_steps()
        before, opened = opened, doors_where(doors.conditions, reach.admits)
        if opened == before:
            return reach


def is_shut_out(goal: Goal, problem: Problem) -> Generator[float, None, bool]:
    """Whether doors that can never open hide something that every plan would need."""
    reach = yield from reachability_among_doors(problem)
    return reach is not None and all(map(reach.missing, goal.alternatives))


def helps(bounds: Bounds, fact: str, effect: Effect, condition: Condition) -> bool:
    """Whether `effect` can turn `condition` from false to true."""
    if isinstance(effect, Conditional):
        return any(helps(bounds, fact, outcome, condition) for _, outcome in effect.cases)
    if common_kind(effect.kind or condition.kind, condition.kind) is None:
        return False
    if isinstance(effect, Assign):
        return condition.holds(bounds.clamp(fact, effect.value))
    return not isinstance(effect, Add) or condition.helped_by(effect.amount)
