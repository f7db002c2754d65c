"""The bill of materials: how much is still to be made, worked back through the recipes."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from goap.planners.astar.domain import Domain, shared_preconditions
from goap.planners.astar.memo import Memo
from goap.planners.astar.numeric.stocks import Stock, switches_of
from goap.planners.astar.subsets import bit_positions

NEARLY_ALL = 1 - 1e-12
"""Keeps binary noise from being rounded up to one more batch."""


class Item(NamedTuple):
    """A stock or a test, and what making one more of it takes by even the most sparing way."""

    place: int
    """The stock's place in the list of stocks, or -1 for a test."""
    bit: int
    """The test, or the bit that stands for having made some of the stock."""
    batch: int
    """What is made comes in multiples of this, which is 0 if nothing makes any."""
    price: float
    uses: tuple[tuple[int, float], ...]
    """The stocks used up for each one made."""
    peaks: tuple[tuple[int, float], ...]
    """The levels that stocks must reach before any is made."""
    pre: int


class Bill:
    """Each operator's cost and ingredients are shared out among the items that it makes.

    So nothing is counted twice, and the cost in `unbilled` is free for another estimate to use.
    """

    def __init__(self, domain: Domain, stocks: list[Stock]) -> None:
        self._domain, self._stocks = domain, stocks
        self.unbilled = [operator.least_cost for operator in domain.operators]
        self._unused: list[dict[int, float]] = [
            {index: -gain for index, gain in stock.gains.items() if gain < 0} for stock in stocks
        ]
        self._at_goal = [stock.needed_for(domain.goal) for stock in stocks]
        self._readings = [
            (stock.fact.slot, Memo(partial(_reading, stock, at_goal)))
            for stock, at_goal in zip(stocks, self._at_goal, strict=True)
        ]
        self._places = {1 << domain.width + n: n for n in range(len(stocks))}
        self._makers: dict[int, dict[int, int]] = {
            bit: {index: gain for index, gain in stocks[n].gains.items() if gain > 0}
            for bit, n in self._places.items()
        }
        for position in bit_positions(switches_of(domain)):
            self._makers[1 << position] = {
                index: 1
                for index, way in enumerate(domain.operators)
                if way.may_gain >> position & 1
            }
        self._items = _worth_billing([self._item(bit) for bit in self._products_first()])
        self.tests_read = sum(item.bit for item in self._items if item.place < 0)

    def total(self, bits: int, row: Sequence[Any]) -> tuple[float, int]:
        """The cost of what has to be made, and the tests and stocks that wait for it, as bits."""
        used: list[float] = [0] * len(self._stocks)
        peak = self._at_goal.copy()
        needed, waiting = self._domain.goal, 0
        cost: float = 0
        for place, bit, batch, price, uses, peaks, pre in self._items:
            if place < 0:
                if not bit & needed & ~bits:
                    continue
                amount = 1
            else:
                slot, readings = self._readings[place]
                level, spare, failing = readings[row[slot]]
                short = used[place] * NEARLY_ALL - spare
                if peak[place] - level > short:
                    short = peak[place] - level
                if short <= 0:
                    continue
                if not batch:
                    return math.inf, 0
                amount = math.ceil(short / batch) * batch
                cost += amount * price
                waiting |= bit | failing
            needed |= pre
            for other, each in uses:
                used[other] += amount * each
            for other, height in peaks:
                if height > peak[other]:
                    peak[other] = height
        return cost, waiting

    def _products_first(self) -> list[int]:
        """The items that the goal leads back to, each before its ingredients but for cycles."""
        order: list[int] = []
        seen = set()
        path = [(0, iter(self._asked_for(self._domain.goal)))]
        while path:
            bit = next((bit for bit in path[-1][1] if bit not in seen), None)
            if bit is None:
                order.append(path.pop()[0])
                continue
            seen.add(bit)
            path.append((bit, iter(self._ingredients(bit))))
        return order[-2::-1]

    def _asked_for(self, tests: int) -> list[int]:
        stocks = [
            b for b, n in self._places.items() if self._stocks[n].needed_for(tests) > -math.inf
        ]
        return [1 << n for n in bit_positions(tests) if 1 << n in self._makers] + stocks

    def _ingredients(self, bit: int) -> list[int]:
        ways = [self._domain.operators[index] for index in self._makers[bit]]
        shared = shared_preconditions(ways)
        for stock in self._stocks:
            if ways and all(way.pre & stock.fact.mask for way in ways):
                shared |= ways[0].pre & stock.fact.mask
        return self._asked_for(shared)

    def _item(self, bit: int) -> Item:
        makers, place = self._makers[bit], self._places.get(bit, -1)
        if not makers:
            return Item(place, bit, 0, 0, (), (), 0)
        ways = [self._domain.operators[index] for index in makers]
        uses, peaks = [], []
        for other, stock in enumerate(self._stocks):
            unused = self._unused[other]
            if makers.keys() <= unused.keys() and (each := _take_share(unused, makers)):
                uses.append((other, each))
            if ways[0].pre & stock.fact.mask:
                peaks.append((other, min(stock.needed_for(way.pre) for way in ways)))
        price = 0 if place < 0 else _take_share(self.unbilled, makers)
        batch = math.gcd(*makers.values())
        return Item(place, bit, batch, price, tuple(uses), tuple(peaks), shared_preconditions(ways))


def _worth_billing(items: list[Item]) -> list[Item]:
    """Leave out the tests that lead back to no stock, such as being in some place."""
    billed = 0
    for item in reversed(items):
        if item.place >= 0 or item.uses or item.peaks or item.pre & billed:
            billed |= item.bit
    return [item for item in items if item.bit & billed]


def _take_share(left: list[float] | dict[int, float], makers: dict[int, int]) -> float:
    """The most that every maker can be charged for each one made. It is taken out of `left`."""
    each = min(left[index] / gain for index, gain in makers.items())
    for index, gain in makers.items():
        rest = left[index] - each * gain
        left[index] = rest if rest > left[index] * (1 - NEARLY_ALL) else 0
    return each


def _reading(stock: Stock, at_goal: float, value: float) -> tuple[int, float, int]:
    """The level, how much of it a plan may use up, and the tests that it is too low for."""
    level = stock.level(value)
    failing = sum(bit for bit, least in stock.least.items() if level < least)
    return level, level - max(at_goal, min(level, stock.floor)), failing
