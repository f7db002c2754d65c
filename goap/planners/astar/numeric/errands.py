"""The cost of getting round to everything that has to be made: the walks, tools and switches."""

from __future__ import annotations

import math
from heapq import heapify, heappop, heappush

from goap.planners.astar.domain import Domain
from goap.planners.astar.numeric.stocks import Stock, switches_of

MAX_WORK = 400_000
"""How many times an operator may be tried, in all. After that, new sketches count as free."""


class Errands:
    """Exact costs in a sketch of the problem, where making a stock once gives plenty for ever.

    A sketch has the domain's bits, and above them one for each stock that needs no more making.
    """

    def __init__(self, domain: Domain, stocks: list[Stock], costs: list[float]) -> None:
        switches = switches_of(domain)
        everything = (1 << domain.width + len(stocks)) - 1
        self._switches, self._plenty = switches, everything & ~switches
        self._goal = domain.goal | everything >> domain.width << domain.width
        gains = [operator.gain & switches for operator in domain.operators]
        for place, stock in enumerate(stocks):
            for index, gain in stock.gains.items():
                if gain > 0:
                    gains[index] |= 1 << domain.width + place | stock.fact.mask
        self._free: list[tuple[int, int]] = []
        self._moves: list[tuple[int, int, int, float]] = []
        for operator, gain, cost in zip(domain.operators, gains, costs, strict=True):
            keep = operator.keep | ~switches
            if keep != -1 or (gain and cost):
                self._moves.append((operator.pre, keep, gain, cost))
            elif gain:
                self._free.append((operator.pre, gain))
        self._costs: dict[int, float] = {}
        self._work = 0

    def cost(self, bits: int, waiting: int) -> float:
        """`waiting` has the stocks to be made, and the tests that fail until they are."""
        sketch = bits & self._switches | self._plenty & ~waiting
        cost = self._costs.get(sketch)
        if cost is None:
            if self._work > MAX_WORK:
                return 0
            settled = self._settled(sketch)
            if settled not in self._costs:
                self._solve(settled)
            cost = self._costs[sketch] = self._costs[settled]
        return cost

    def _settled(self, sketch: int) -> int:
        """Take every step that costs nothing and undoes nothing."""
        before = None
        while sketch != before:
            before = sketch
            self._work += len(self._free)
            for pre, gain in self._free:
                if sketch & pre == pre:
                    sketch |= gain
        return sketch

    def _solve(self, start: int) -> None:
        """Find the sketches that `start` leads to, then search back from those of known cost."""
        costs, found = self._costs, [start]
        ways_in: dict[int, list[tuple[int, float]]] = {start: []}
        ends: list[tuple[float, int]] = []
        for sketch in found:
            if sketch in costs or sketch & self._goal == self._goal or self._work > MAX_WORK:
                ends.append((costs.get(sketch, 0), sketch))
                continue
            self._work += len(self._moves)
            for pre, keep, gain, cost in self._moves:
                if sketch & pre == pre and (after := sketch & keep | gain) != sketch:
                    after = self._settled(after)
                    if after not in ways_in:
                        ways_in[after] = []
                        found.append(after)
                    ways_in[after].append((sketch, cost))
        heapify(ends)
        while ends:
            left, sketch = heappop(ends)
            if sketch in ways_in:
                costs[sketch] = left
                for before, cost in ways_in.pop(sketch):
                    heappush(ends, (left + cost, before))
        costs.update(dict.fromkeys(ways_in, math.inf))
