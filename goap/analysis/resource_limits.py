"""How far a number can get before its inputs run out, by the state equation (Bonet, 2013).

In any order of steps, no resource may end below its floor. That is a linear programme in the number
of uses of each action, solved in exact fractions so that its answer is a proof.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from goap.model import Action, Problem
from goap.model.effects import Add, Assign
from goap.model.value_set import EVERY_NUMBER, ValueSet, limits
from goap.model.values import as_fraction
from goap.planners.budget import BudgetExceeded
from goap.planners.simplex import Limit, Simplex

MOST_WORK = 150_000  # entries of the simplex table written; a limit, not measured


class Consumable(NamedTuple):
    """Something that actions use up: how much there is, and each action's gain, by its index."""

    fact: str
    amount: Fraction
    gains: dict[int, Fraction]


class Ceiling(NamedTuple):
    """A value that a number never passes, and the facts whose running out stops it there."""

    limit: float
    scarce: tuple[str, ...] = ()


class ResourceLimits:
    """A `sign` of 1 asks how high a number gets, and -1 how low."""

    def __init__(
        self,
        problem: Problem,
        actions: Sequence[Action],
        values: Mapping[str, ValueSet],
        drifting: set[str],
    ) -> None:
        self._problem, self._actions, self._values = problem, actions, values
        self._simplex = Simplex(MOST_WORK)
        self._writers: dict[str, list[int]] = {}
        for index, action in enumerate(actions):
            for fact in action.effects:
                if fact not in drifting:
                    self._writers.setdefault(fact, []).append(index)
        self._used_by: dict[int, list[Consumable]] = {}
        for fact in self._writers:
            for resource in [*self._counted(fact), *self._initial_value(fact)]:
                for index, gain in resource.gains.items():
                    if gain < 0:
                        self._used_by.setdefault(index, []).append(resource)

    def ceiling(self, fact: str, sign: int) -> Ceiling | None:
        gains = self._gains(fact, sign) if self._simplex.meter.left > 0 else None
        if not gains:
            return None
        actions, resources = self._feeding(gains)
        used = [Limit({n: -gain for n, gain in r.gains.items()}, r.amount) for r in resources]
        try:
            best = self._simplex.maximise({n: gains.get(n, 0) for n in actions}, used)
        except BudgetExceeded:
            return None
        if best is None:
            return None
        gain, scarce = best.value, _sources([resources[n] for n in best.binding])
        if self._values[fact].whole:
            gain = Fraction(math.floor(gain))
        limit = as_fraction(self._problem.state[fact]) + sign * gain
        return Ceiling(int(limit) if limit.denominator == 1 else float(limit), scarce)

    def _gains(self, fact: str, sign: int) -> dict[int, Fraction] | None:
        """What each action adds, or None if the fact may be more than the sum of those."""
        gains = {}
        for index in self._writers.get(fact, ()):
            effect = self._actions[index].effects[fact]
            if not isinstance(effect, Add):
                return None
            gains[index] = sign * as_fraction(effect.amount)
        bound = min(sign * end for end in self._problem.bounds.get(fact, EVERY_NUMBER))
        # If a bound may clamp a loss, an action consumes less than it says.
        return gains if self._floor(fact, sign, gains) >= bound else None

    def _floor(self, fact: str, sign: int, gains: Mapping[int, Fraction]) -> Fraction | float:
        floor = sign * as_fraction(self._problem.state[fact])
        for index, gain in gains.items():
            if gain < 0:
                ends = limits(self._actions[index].pre.get(fact), whole=self._values[fact].whole)
                least = min(sign * end for end in ends)
                if math.isinf(least):
                    return -math.inf
                floor = min(floor, as_fraction(least) + gain)
        return floor

    def _counted(self, fact: str) -> Iterator[Consumable]:
        """A number as resources: what is left above its floor, and the room below its top."""
        for sign in (1, -1):
            gains = self._gains(fact, sign)
            if gains and isinstance(floor := self._floor(fact, sign, gains), Fraction):
                yield Consumable(fact, sign * as_fraction(self._problem.state[fact]) - floor, gains)

    def _initial_value(self, fact: str) -> list[Consumable]:
        """A fact's first value as a resource of one unit, such as a chest not yet looted."""
        start, gains = self._problem.state[fact], {}
        for index in self._writers[fact]:
            action = self._actions[index]
            effect = action.effects[fact]
            if not isinstance(effect, Assign):
                return []
            needs_it = fact in action.pre and action.pre[fact].allowed == (start,)
            gives_it = self._problem.bounds.clamp(fact, effect.value) == start
            gains[index] = Fraction(gives_it - needs_it)
        return [Consumable(fact, Fraction(1), gains)]

    def _feeding(self, gains: Mapping[int, Fraction]) -> tuple[list[int], list[Consumable]]:
        """The actions that give these gains or supply one that does, and what they use up."""
        actions = [index for index, gain in gains.items() if gain > 0]
        seen = set(actions)
        resources: dict[int, Consumable] = {}
        for index in actions:
            for resource in self._used_by.get(index, ()):
                if id(resource) not in resources:
                    resources[id(resource)] = resource
                    new = [n for n, gain in resource.gains.items() if gain > 0 and n not in seen]
                    seen.update(new)
                    actions += new
        return actions, list(resources.values())


def _sources(scarce: list[Consumable]) -> tuple[str, ...]:
    """The resources that nothing refills, since the others only pass on what those give."""
    final = [resource for resource in scarce if max(resource.gains.values()) <= 0]
    return tuple(dict.fromkeys(resource.fact for resource in final or scarce))
