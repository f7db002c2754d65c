"""Relaxed reachability for explanations, with intervals for numbers and walks checked.

Mutexes and resource limits tighten it in rounds. Whatever it rules out is proved impossible.
"""

import math
from collections.abc import Collection, Mapping
from typing import NamedTuple

from goap.analysis.causes import CauseKind
from goap.analysis.mutexes import Mutexes
from goap.analysis.resource_limits import Ceiling, ResourceLimits
from goap.model import Action, Goal, Problem
from goap.model.conditions import Condition
from goap.model.effects import Add, Assign, Effect
from goap.model.places import AT
from goap.model.reachability import RelaxedReachability
from goap.model.value_set import EVERY_NUMBER, ValueSet, is_whole, limits
from goap.model.values import tidy

ROUNDS = 4  # how often one proof's result is fed to the next; a limit, not measured


class Blocker(NamedTuple):
    """Why an action never runs, although each of its conditions may hold."""

    kind: CauseKind
    conditions: Mapping[str, Condition]


class Reachability(RelaxedReachability):
    """Actions go by their index in `problem.bound_actions`. Facts in `outside` take any value."""

    def __init__(
        self, problem: Problem, outside: Collection[str] = (), *, counts: bool = True
    ) -> None:
        """With `counts=False` nothing is taken to run out, as there are more things than these."""
        self.outside, self._counts = outside, counts
        self.writers = problem.bound_actions.lookup.writers
        self.drifting = {need.fact: need.sign for need in problem.needs if need.rate}
        self.blockers: dict[int, Blocker] = {}
        self.ceilings: dict[tuple[str, int], Ceiling] = {}
        self._tried_walks: dict[int, int] = {}
        super().__init__(problem)
        for _ in range(ROUNDS):
            if not self._tighten():
                break
            self._recompute()

    def admits(self, fact: str, condition: Condition) -> bool:
        return self.values_of(fact).admits(condition)

    def clash(self, conditions: Mapping[str, Condition]) -> dict[str, Condition]:
        """Some of `conditions` that never hold together."""
        return self._mutexes.clash(conditions)

    def rules_out(self, conditions: Mapping[str, Condition]) -> bool:
        return bool(self.missing(conditions) or self.clash(conditions))

    def rules_out_goal(self, goal: Goal) -> bool:
        return all(map(self.rules_out, goal.alternatives))

    def learn(
        self, blockers: Mapping[int, Blocker], ceilings: Mapping[tuple[str, int], Ceiling]
    ) -> None:
        """Add what has been proved in another way."""
        self.blockers = {**blockers, **self.blockers}
        for (fact, sign), ceiling in ceilings.items():
            self._lower(fact, sign, ceiling)
        self._recompute()

    def _recompute(self) -> None:
        self._tried_walks = {}
        self._find_fixpoint(excluded=self.blockers)

    def _initial_values(self, fact: str) -> ValueSet:
        reached = ValueSet(self.problem.state[fact], whole=self._is_whole(fact))
        if fact in self.outside:
            self._allow_any(fact, reached)
        elif fact in self.drifting:
            sign = self.drifting[fact]
            reached.extend(self._bounds(fact)[sign > 0], sign)
        return reached

    def _lacking(self, index: int) -> tuple[str, Condition | None] | None:
        return super()._lacking(index) or (None if self._can_walk(index) else (AT, None))

    def _can_walk(self, index: int) -> bool:
        action = self.actions[index]
        if action.place is None or self.values_of(AT).anything:
            return True
        origins = list(self.values_of(AT).values)
        tried, self._tried_walks[index] = self._tried_walks.get(index, 0), len(origins)
        return any(self.problem.walk_time(at, action) < math.inf for at in origins[tried:])

    def _apply(self, action: Action, fact: str, effect: Effect) -> bool:
        if isinstance(effect, Assign):
            return super()._apply(action, fact, effect)
        reached = self.values_of(fact)
        if not isinstance(effect, Add):
            return self._allow_any(fact, reached)
        # Repeating the action carries the number as far as its own precondition lets it.
        low, high = limits(action.pre.get(fact), whole=reached.whole)
        furthest = tidy((high if effect.amount > 0 else low) + effect.amount)
        least, most = self._bounds(fact)
        return reached.extend(min(max(furthest, least), most), effect.amount)

    def _allow_any(self, fact: str, reached: ValueSet) -> bool:
        if self.problem.state.kinds.of(fact) is float:
            return reached.widen(*self._bounds(fact))
        return reached.open_up()

    def _bounds(self, fact: str) -> tuple[float, float]:
        low, high = self.problem.bounds.get(fact, EVERY_NUMBER)
        below, above = self.ceilings.get((fact, -1)), self.ceilings.get((fact, 1))
        return max(low, below.limit) if below else low, min(high, above.limit) if above else high

    def _is_whole(self, fact: str) -> bool:
        is_number = self.problem.state.kinds.of(fact) is float
        if not is_number or fact in self.outside or fact in self.drifting:
            return False
        numbers = [self.problem.state[fact], *self.problem.bounds.get(fact, ())]
        for _, effect in self.writers.get(fact, ()):
            if not isinstance(effect, Add | Assign):
                return False
            numbers.append(effect.amount if isinstance(effect, Add) else effect.value)
        return all(map(is_whole, numbers))

    def _tighten(self) -> bool:
        """Look for mutexes and resource limits. Returns whether any were new."""
        usable = {index: self.actions[index] for index in sorted(self.usable)}
        actions = list(usable.values())
        self._mutexes = Mutexes(self.problem, actions, self._values)
        clashes = {index: self.clash(action.pre) for index, action in usable.items()}
        blockers = {n: Blocker(CauseKind.EXCLUSIVE, clash) for n, clash in clashes.items() if clash}
        self.blockers.update(blockers)
        if not self._counts:
            return bool(blockers)

        drifting = {*self.drifting, *self.outside}
        resources = ResourceLimits(self.problem, actions, self._values, drifting)
        tables = [each for goal in self.problem.goals for each in goal.alternatives]
        tables += [action.pre for action in actions]
        wanted = dict.fromkeys(
            (fact, sign)
            for table in tables
            for fact, condition in table.items()
            if (sign := direction(condition, self.problem.state[fact]))
        )
        lowered = False
        for fact, sign in wanted:
            ceiling = resources.ceiling(fact, sign)
            lowered |= ceiling is not None and self._lower(fact, sign, ceiling)
        return lowered or bool(blockers)

    def _lower(self, fact: str, sign: int, ceiling: Ceiling) -> bool:
        is_tighter = sign * ceiling.limit < sign * self.values_of(fact).ends[sign > 0]
        if is_tighter:
            self.ceilings[fact, sign] = ceiling
        return is_tighter


def direction(condition: Condition, value: float) -> int:
    """1 if a number must rise from `value` to pass, -1 if it must fall, and otherwise 0."""
    if condition.kind is not float or condition.holds(value):
        return 0
    low, high = limits(condition, whole=False)
    return 1 if value <= low else -1 if value >= high else 0
