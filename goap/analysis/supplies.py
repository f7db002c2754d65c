"""How far a number can get when what it is made from runs out.

Whatever the order of a plan's steps, no stock may end below its floor. That is a linear
programme in the number of times that each action is used, solved in exact fractions so
that its answer is a proof.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from goap.analysis.spans import EVERY_NUMBER, Span, limits
from goap.model import Action, Problem
from goap.model.effects import Add, Assign
from goap.planners.budget import Spent
from goap.planners.simplex import Limit, Simplex

MOST_WORK = 150_000


class Stock(NamedTuple):
    """Something that actions use up: how much there is, and each action's gain, by its index."""

    fact: str
    amount: Fraction
    gains: dict[int, Fraction]


class Ceiling(NamedTuple):
    """A value that a number never passes, and the facts whose running out stops it there."""

    limit: float
    scarce: tuple[str, ...] = ()


class Supplies:
    """A `sign` of 1 asks how high a number gets, and -1 how low."""

    def __init__(
        self,
        problem: Problem,
        actions: Sequence[Action],
        spans: Mapping[str, Span],
        drifting: set[str],
    ) -> None:
        self._problem, self._actions, self._spans = problem, actions, spans
        self._simplex = Simplex(MOST_WORK)
        self._writers: dict[str, list[int]] = {}
        for index, action in enumerate(actions):
            for fact in action.effects:
                if fact not in drifting:
                    self._writers.setdefault(fact, []).append(index)
        self._used_by: dict[int, list[Stock]] = {}
        for fact in self._writers:
            for stock in [*self._counted(fact), *self._one_offs(fact)]:
                for index, gain in stock.gains.items():
                    if gain < 0:
                        self._used_by.setdefault(index, []).append(stock)

    def ceiling(self, fact: str, sign: int) -> Ceiling | None:
        gains = self._gains(fact, sign) if self._simplex.work_left > 0 else None
        if not gains:
            return None
        best = self._maximise(gains, *self._feeding(gains))
        if best is None:
            return None
        gain, scarce = best
        if self._spans[fact].whole:
            gain = Fraction(math.floor(gain))
        limit = _exact(self._problem.state[fact]) + sign * gain
        return Ceiling(int(limit) if limit.denominator == 1 else float(limit), scarce)

    def _gains(self, fact: str, sign: int) -> dict[int, Fraction] | None:
        """What each action adds, or None if the fact may be more than the sum of those."""
        gains = {}
        for index in self._writers.get(fact, ()):
            effect = self._actions[index].effects[fact]
            if not isinstance(effect, Add):
                return None
            gains[index] = sign * _exact(effect.amount)
        bound = min(sign * end for end in self._problem.bounds.get(fact, EVERY_NUMBER))
        # A bound that clamps a loss gives something for nothing.
        return gains if self._floor(fact, sign, gains) >= bound else None

    def _floor(self, fact: str, sign: int, gains: Mapping[int, Fraction]) -> Fraction | float:
        floor = sign * _exact(self._problem.state[fact])
        for index, gain in gains.items():
            if gain < 0:
                ends = limits(self._actions[index].pre.get(fact), whole=self._spans[fact].whole)
                least = min(sign * end for end in ends)
                if math.isinf(least):
                    return -math.inf
                floor = min(floor, _exact(least) + gain)
        return floor

    def _counted(self, fact: str) -> list[Stock]:
        """A number as stocks: what is left above its floor, and the room below its top."""
        stocks = []
        for sign in (1, -1):
            gains = self._gains(fact, sign)
            if gains and isinstance(floor := self._floor(fact, sign, gains), Fraction):
                stocks.append(Stock(fact, sign * _exact(self._problem.state[fact]) - floor, gains))
        return stocks

    def _one_offs(self, fact: str) -> list[Stock]:
        """A fact's first value as a stock of one, such as a chest that is not yet looted."""
        start, gains = self._problem.state[fact], {}
        for index in self._writers[fact]:
            action = self._actions[index]
            effect = action.effects[fact]
            if not isinstance(effect, Assign):
                return []
            needs_it = fact in action.pre and action.pre[fact].allowed == (start,)
            gives_it = self._problem.bounds.clamp(fact, effect.value) == start
            gains[index] = Fraction(gives_it - needs_it)
        return [Stock(fact, Fraction(1), gains)]

    def _feeding(self, gains: Mapping[int, Fraction]) -> tuple[list[int], list[Stock]]:
        """The actions that give these gains or supply one that does, and what they use up."""
        actions = [index for index, gain in gains.items() if gain > 0]
        seen = set(actions)
        stocks: dict[int, Stock] = {}
        for index in actions:
            for stock in self._used_by.get(index, ()):
                if id(stock) not in stocks:
                    stocks[id(stock)] = stock
                    new = [n for n, gain in stock.gains.items() if gain > 0 and n not in seen]
                    seen.update(new)
                    actions += new
        return actions, list(stocks.values())

    def _maximise(
        self, gains: Mapping[int, Fraction], actions: list[int], stocks: list[Stock]
    ) -> tuple[Fraction, tuple[str, ...]] | None:
        """The most gained, and what runs out. None if there is no limit, or too much work."""
        used = [Limit({n: -gain for n, gain in s.gains.items()}, s.amount) for s in stocks]
        try:
            best = self._simplex.maximise({n: gains.get(n, 0) for n in actions}, used)
        except Spent:
            return None
        return None if best is None else (best.value, _sources([stocks[n] for n in best.binding]))


def _sources(scarce: list[Stock]) -> tuple[str, ...]:
    """The stocks that nothing refills, since the others only pass on what those give."""
    final = [stock for stock in scarce if max(stock.gains.values()) <= 0]
    return tuple(dict.fromkeys(stock.fact for stock in final or scarce))


def _exact(number: float) -> Fraction:
    return Fraction(str(number))
