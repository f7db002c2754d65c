"""A lower bound on the cost still to pay."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import TypeAlias

from goap.planners.astar.domain import Domain, Operator
from goap.planners.astar.memo import Memo
from goap.planners.astar.subsets import bit_positions

Heuristic: TypeAlias = Callable[[int], float]
"""From a packed state to a cost that no plan from there goes below; infinite at a dead end."""


class Landmarks:
    """Adds up the tests that every plan has yet to make true.

    Those are the goal's unmet tests and, working back, any unmet precondition that all the ways
    to one of them share. An action's cost is split among the landmarks that it can serve, so the
    sum never overestimates.
    """

    def __init__(self, domain: Domain) -> None:
        self._mask = 0
        ways: dict[int, list[Operator]] = {}
        comes_after = {}
        found = domain.goal
        while found:
            self._mask |= found
            bits = list(bit_positions(found))
            ways.update({bit: [] for bit in bits})
            for way in [way for way in domain.operators if way.may_gain & found]:
                for bit in bit_positions(way.may_gain & found):
                    ways[bit].append(way)
            for bit in bits:
                shared = -1 if ways[bit] else 0
                for way in ways[bit]:
                    shared &= way.pre
                comes_after[bit] = shared
                found |= shared
            found &= ~self._mask
        price = {
            bit: min(
                [way.least_cost / (way.may_gain & self._mask).bit_count() for way in operators],
                default=math.inf,
            )
            for bit, operators in ways.items()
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
