"""A domain as it would be if no test, once true, ever turned false."""

from __future__ import annotations

from functools import partial, reduce
from operator import getitem, or_

from goap.planners.astar.domain import Domain
from goap.planners.astar.memo import Memo, size_for
from goap.planners.astar.subsets import Subsets, bit_positions

FEW_OPERATORS = 6
"""Up to here, adding up gains one by one is quicker than a byte at a time."""


class Relaxation:
    """Tables between sets of tests and sets of operators. Both kinds of set are bit masks."""

    def __init__(self, domain: Domain) -> None:
        operators = domain.operators
        self.preconditions = [operator.pre for operator in operators]
        self.allowed = Subsets(self.preconditions, domain.width).within
        self._gains = [operator.may_gain for operator in operators]
        size = size_for(len(operators) // 8, domain.width)
        self._gains_by_byte = [
            Memo(partial(_union, self._gains[first : first + 8]), size)
            for first in range(0, len(operators), 8)
        ]
        self.needing = [0] * domain.width
        self.giving = [0] * domain.width
        self.bit_of = {operator.number: 1 << place for place, operator in enumerate(operators)}
        for operator, bit in zip(operators, self.bit_of.values(), strict=True):
            for test in bit_positions(operator.pre):
                self.needing[test] |= bit
            for test in bit_positions(operator.may_gain):
                self.giving[test] |= bit
        self.scarcest = Memo(partial(_scarcest, [ways.bit_count() for ways in self.giving]))

        # A float's denominator is a power of two, so the largest is a multiple of all the others.
        ratios = [operator.least_cost.as_integer_ratio() for operator in operators]
        self.units_in_one = max([denominator for _, denominator in ratios], default=1)
        self.by_cost: dict[int, int] = {}
        for place, (numerator, denominator) in enumerate(ratios):
            units = numerator * self.units_in_one // denominator
            self.by_cost[units] = self.by_cost.get(units, 0) | 1 << place

    def gains(self, operators: int) -> int:
        """The tests that some of `operators` may make true."""
        if operators.bit_count() <= FEW_OPERATORS:
            return _union(self._gains, operators)
        tables = self._gains_by_byte
        return reduce(or_, map(getitem, tables, operators.to_bytes(len(tables), "little")))

    def usable_from(self, bits: int) -> int:
        """The operators that might ever be allowed."""
        usable = 0
        while fresh := self.allowed(bits) & ~usable:
            usable |= fresh
            bits |= self.gains(fresh)
        return usable


def _scarcest(ways: list[int], tests: int) -> int:
    """The one of `tests` with the fewest ways to it."""
    return min(bit_positions(tests), key=ways.__getitem__)


def _union(masks: list[int], chosen: int) -> int:
    union = 0
    while chosen:
        place = chosen.bit_length() - 1
        union |= masks[place]
        chosen ^= 1 << place
    return union
