"""What might ever hold, and which actions might ever run.

Every estimate here errs on the side of "might", so whatever is ruled out is proved impossible.
"""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Collection, Mapping
from typing import NamedTuple

from goap.analysis.causes import CauseKind
from goap.analysis.pairs import Pairs
from goap.analysis.spans import EVERY_NUMBER, Span, is_whole, limits
from goap.analysis.supplies import Ceiling, Supplies
from goap.model import Action, Problem
from goap.model.conditions import Condition
from goap.model.effects import Add, Assign, Effect
from goap.model.places import AT
from goap.model.values import tidy

ROUNDS = 4
"""How often one proof may be fed into the next."""
MOST_TRIES = 50_000
"""Past this many second looks at actions, any that is woken is presumed to run."""
_ANY = object()


class Bar(NamedTuple):
    """Why an action never runs, although each of its conditions may hold."""

    kind: CauseKind
    conditions: Mapping[str, Condition]


class _Waiting:
    """Actions by the fact that holds them up, and by its value where only one will do."""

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


class Reach:
    """Actions go by their index in `problem.bound_actions`. Facts in `outside` take any value."""

    def __init__(self, problem: Problem, outside: Collection[str] = ()) -> None:
        self.problem, self.outside = problem, outside
        self.actions = problem.bound_actions.lookup.actions
        self.writers = problem.bound_actions.lookup.writers
        self.rising = [need.fact for need in problem.needs if need.rate]
        self.bars: dict[int, Bar] = {}
        self.ceilings: dict[tuple[str, int], Ceiling] = {}
        self.usable: set[int] = set()
        self._spans: dict[str, Span] = {}
        self._tried_walks: dict[int, int] = {}
        self._spread()
        for _ in range(ROUNDS):
            if not self._tighten():
                break
            self._spread()

    def span(self, fact: str) -> Span:
        if fact not in self._spans:
            span = self._spans[fact] = Span(self.problem.state[fact], whole=self._is_whole(fact))
            if fact in self.outside:
                self._free(fact)
            elif fact in self.rising:
                span.stretch(math.inf, self._bounds(fact)[1])
        return self._spans[fact]

    def admits(self, fact: str, condition: Condition) -> bool:
        return self.span(fact).admits(condition)

    def missing(self, conditions: Mapping[str, Condition]) -> dict[str, Condition]:
        """Those of `conditions` that never hold."""
        return {fact: test for fact, test in conditions.items() if not self.admits(fact, test)}

    def clash(self, conditions: Mapping[str, Condition]) -> dict[str, Condition]:
        """Some of `conditions` that never hold together."""
        return self._pairs.clash(conditions)

    def rules_out(self, conditions: Mapping[str, Condition]) -> bool:
        return bool(self.missing(conditions) or self.clash(conditions))

    def learn(self, bars: Mapping[int, Bar], ceilings: Mapping[tuple[str, int], Ceiling]) -> None:
        """Take in what has been proved in another way."""
        self.bars = {**bars, **self.bars}
        for (fact, sign), ceiling in ceilings.items():
            self._lower(fact, sign, ceiling)
        self._spread()

    def _spread(self) -> None:
        """Run every action that can run, as if no value were ever lost."""
        self._spans, self.usable, self._tried_walks = {}, set(), {}
        waiting = _Waiting()
        queue = deque(index for index in range(len(self.actions)) if index not in self.bars)
        tries = MOST_TRIES + 4 * len(queue)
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
                    span = self.span(fact)
                    is_one_value = span.interval is None and not span.anything
                    queue += waiting.wake(
                        fact, next(reversed(span.values)) if is_one_value else _ANY
                    )

    def _lacking(self, index: int) -> tuple[str, Condition | None] | None:
        """The fact that holds an action up for now, with the condition on it."""
        for fact, condition in self.actions[index].pre.items():
            if not self.admits(fact, condition):
                return fact, condition
        return None if self._can_walk(index) else (AT, None)

    def _can_walk(self, index: int) -> bool:
        action = self.actions[index]
        if action.place is None or self.span(AT).anything:
            return True
        origins = list(self.span(AT).values)
        tried, self._tried_walks[index] = self._tried_walks.get(index, 0), len(origins)
        return any(self.problem.walk_time(at, action) < math.inf for at in origins[tried:])

    def _apply(self, action: Action, fact: str, effect: Effect) -> bool:
        span = self.span(fact)
        if isinstance(effect, Assign):
            return span.include(self.problem.bounds.clamp(fact, effect.value))
        if not isinstance(effect, Add):
            return self._free(fact)
        # Repeating the action carries the number as far as its own precondition lets it.
        low, high = limits(action.pre.get(fact), whole=span.whole)
        if not effect.amount:
            return False
        furthest = tidy((high if effect.amount > 0 else low) + effect.amount)
        least, most = self._bounds(fact)
        furthest = min(max(furthest, least), most)
        if effect.amount > 0:
            return span.stretch(math.inf, furthest)
        return span.stretch(furthest, -math.inf)

    def _free(self, fact: str) -> bool:
        if self.problem.state.kinds.of(fact) is float:
            return self.span(fact).stretch(*self._bounds(fact))
        return self.span(fact).open_up()

    def _bounds(self, fact: str) -> tuple[float, float]:
        low, high = self.problem.bounds.get(fact, EVERY_NUMBER)
        below, above = self.ceilings.get((fact, -1)), self.ceilings.get((fact, 1))
        return max(low, below.limit) if below else low, min(high, above.limit) if above else high

    def _is_whole(self, fact: str) -> bool:
        if self.problem.state.kinds.of(fact) is not float:
            return False
        if fact in self.outside or fact in self.rising:
            return False
        numbers = [self.problem.state[fact], *self.problem.bounds.get(fact, ())]
        for _, effect in self.writers.get(fact, ()):
            if not isinstance(effect, Add | Assign):
                return False
            numbers.append(effect.amount if isinstance(effect, Add) else effect.value)
        return all(map(is_whole, numbers))

    def _tighten(self) -> bool:
        """Look for clashing conditions and finite supplies. Returns whether any were new."""
        usable = {index: self.actions[index] for index in sorted(self.usable)}
        actions = list(usable.values())
        self._pairs = Pairs(self.problem, actions, self._spans)
        clashes = {index: self.clash(action.pre) for index, action in usable.items()}
        bars = {n: Bar(CauseKind.EXCLUSIVE, clash) for n, clash in clashes.items() if clash}
        self.bars.update(bars)

        supplies = Supplies(self.problem, actions, self._spans, {*self.rising, *self.outside})
        tables = [goal.conditions for goal in self.problem.goals] + [a.pre for a in actions]
        wanted = dict.fromkeys(
            (fact, sign)
            for table in tables
            for fact, condition in table.items()
            if (sign := direction(condition, self.problem.state[fact]))
        )
        lowered = False
        for fact, sign in wanted:
            ceiling = supplies.ceiling(fact, sign)
            lowered |= ceiling is not None and self._lower(fact, sign, ceiling)
        return lowered or bool(bars)

    def _lower(self, fact: str, sign: int, ceiling: Ceiling) -> bool:
        is_tighter = sign * ceiling.limit < sign * self.span(fact).ends[sign > 0]
        if is_tighter:
            self.ceilings[fact, sign] = ceiling
        return is_tighter


def direction(condition: Condition, value: float) -> int:
    """1 if a number must rise from `value` to pass, -1 if it must fall, and otherwise 0."""
    if condition.kind is not float or condition.holds(value):
        return 0
    low, high = limits(condition, whole=False)
    return 1 if value <= low else -1 if value >= high else 0
