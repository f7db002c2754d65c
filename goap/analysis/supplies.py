"""How far a number can get when what it is made from runs out.

Whatever the order of a plan's steps, no stock may end below its floor. That is a linear
programme in the number of times that each action is used, solved here in exact fractions so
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
        self._work = 0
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
        gains = self._gains(fact, sign) if self._work < MOST_WORK else None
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
        """The simplex method with Bland's rule. None if there is no limit, or too much work."""
        width, zero = len(actions) + len(stocks), Fraction(0)
        self._work += (width + 1) * (len(stocks) + 1)
        if self._work > MOST_WORK:
            return None
        rows = [
            [-stock.gains.get(index, zero) for index in actions]
            + [Fraction(other is stock) for other in stocks]
            + [stock.amount]
            for stock in stocks
        ]
        prices = [-gains.get(index, zero) for index in actions] + [zero] * (len(stocks) + 1)
        basis = list(range(len(actions), width))
        while self._work < MOST_WORK:
            column = next((n for n in range(width) if prices[n] < 0), None)
            if column is None:
                priced = zip(stocks, prices[len(actions) : width], strict=True)
                return prices[-1], _sources([stock for stock, price in priced if price])
            room = [(r[-1] / r[column], basis[n], n) for n, r in enumerate(rows) if r[column] > 0]
            if not room:
                return None
            leaving = min(room)[2]
            pivot = rows[leaving] = [entry / rows[leaving][column] for entry in rows[leaving]]
            basis[leaving] = column
            for row in (*rows, prices):
                if row is not pivot and (times := row[column]):
                    self._work += width
                    row[:] = [a - times * b if b else a for a, b in zip(row, pivot, strict=True)]
        return None


def _sources(scarce: list[Stock]) -> tuple[str, ...]:
    """The stocks that nothing refills, since the others only pass on what those give."""
    final = [stock for stock in scarce if max(stock.gains.values()) <= 0]
    return tuple(dict.fromkeys(stock.fact for stock in final or scarce))


def _exact(number: float) -> Fraction:
    return Fraction(str(number))
