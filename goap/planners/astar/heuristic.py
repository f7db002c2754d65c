"""A lower bound on the cost still to pay."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import TypeAlias

from goap.planners.astar.domain import Domain, Operator, shared_preconditions
from goap.planners.astar.memo import Memo
from goap.planners.astar.subsets import bit_positions
from goap.planners.budget import Meter

Heuristic: TypeAlias = Callable[[int], float]
"""From a packed state to a cost that no plan from there goes below; infinite at a dead end."""


class Landmarks:
    """Adds up the tests that every plan has yet to make true.

    Those are the goal's unmet tests and, working back, any unmet precondition that all the ways
    to one of them share. An action's cost is split among the landmarks that it can serve, so the
    sum never overestimates.
    """

    def __init__(self, domain: Domain, meter: Meter) -> None:
        ways: dict[int, list[Operator]] = {}
        for way in domain.operators:
            meter.spend(way.may_gain.bit_count() * (1 + domain.width / 4000))
            for bit in bit_positions(way.may_gain):
                ways.setdefault(bit, []).append(way)
        comes_after = {}
        self._mask = owed = domain.goal
        while owed:
            bit = owed.bit_length() - 1
            shared = comes_after[bit] = shared_preconditions(ways.setdefault(bit, []))
            owed = (owed ^ 1 << bit) | shared & ~self._mask
            self._mask |= shared
        self.count = len(comes_after)
        shares = {
            way.number: way.least_cost / served
            for way in domain.operators
            if (served := (way.may_gain & self._mask).bit_count())
        }
        price = {
            bit: min([shares[way.number] for way in ways[bit]], default=math.inf)
            for bit in comes_after
        }
        self._totals = Memo(partial(_total, domain.goal, price, comes_after))

    def estimate(self, state: int) -> float:
        return self._totals[state & self._mask]


def _total(goal: int, price: dict[int, float], comes_after: dict[int, int], settled: int) -> float:
    total: float = 0
    owed = goal & ~settled
    while owed:
        bit = owed.bit_length() - 1
        total += price[bit]
        settled |= 1 << bit
        owed = (owed | comes_after[bit]) & ~settled
    return total
