"""The delete relaxation (Bonet and Geffner, 2001): a condition, once true, stays true."""

from functools import cached_property, partial, reduce
from operator import getitem, or_

from goap.planners.astar.compile.bitsets import bit_positions
from goap.planners.astar.compile.domain import Domain
from goap.planners.astar.compile.memo import Memo, size_for
from goap.planners.pausing import BuiltInSteps, Pausable, Tally, finish

FEW_OPERATORS = 6
"""Up to here, gains are joined one by one. Set by hand: see `benchmarks.speed`, competition."""


class DeleteRelaxation(BuiltInSteps[Domain]):
    """Tables between sets of conditions and sets of operators. Both kinds of set are bit masks."""

    def _build(self, domain: Domain) -> Pausable[None]:
        self._operators = operators = domain.operators
        self.preconditions = [operator.pre for operator in operators]
        subsets = yield from domain.preconditions_in_steps()
        self.allowed, self.needing = subsets.within, subsets.needing
        self.work_per_pass = 2 + domain.width / 100 + len(operators) / 400
        self._gains = [operator.may_gain for operator in operators]
        size = size_for(len(operators) // 8, domain.width)
        self._gains_by_byte = [
            Memo(partial(_union, self._gains[first : first + 8]), size)
            for first in range(0, len(operators), 8)
        ]
        self.achievers = [0] * domain.width
        tally = Tally()
        for index, operator in enumerate(operators):
            bit = 1 << index
            for condition in bit_positions(operator.may_gain):
                self.achievers[condition] |= bit
            if tally.add(1 + operator.may_gain.bit_count()):
                yield tally.take()
        self.scarcest = Memo(partial(_scarcest, [each.bit_count() for each in self.achievers]))

        # A float's denominator is a power of two, so the largest is a multiple of all the others.
        ratios = [operator.least_cost.as_integer_ratio() for operator in operators]
        self.units_in_one = max([denominator for _, denominator in ratios], default=1)
        self.by_cost: dict[int, int] = {}
        for index, (numerator, denominator) in enumerate(ratios):
            units = numerator * self.units_in_one // denominator
            self.by_cost[units] = self.by_cost.get(units, 0) | 1 << index
            if tally.add(1):
                yield tally.take()

    @cached_property
    def bit_of(self) -> dict[int, int]:
        """By the number of the action. Its size is quadratic, so it is made only if asked for."""
        return {operator.number: 1 << index for index, operator in enumerate(self._operators)}

    def gains(self, operators: int) -> int:
        """The conditions that some of `operators` may make true."""
        if operators.bit_count() <= FEW_OPERATORS:
            return _union(self._gains, operators)
        tables = self._gains_by_byte
        return reduce(or_, map(getitem, tables, operators.to_bytes(len(tables), "little")))

    def usable_from(self, bits: int) -> int:
        """The operators that might ever be allowed."""
        return finish(self.usable_in_steps(bits))

    def usable_in_steps(self, bits: int) -> Pausable[int]:
        usable = 0
        while fresh := self.allowed(bits) & ~usable:
            usable |= fresh
            bits |= self.gains(fresh)
            yield self.work_per_pass
        return usable


def _scarcest(counts: list[int], conditions: int) -> int:
    """The one of `conditions` with the fewest achievers."""
    return min(bit_positions(conditions), key=counts.__getitem__)


def _union(masks: list[int], chosen: int) -> int:
    union = 0
    while chosen:
        index = chosen.bit_length() - 1
        union |= masks[index]
        chosen ^= 1 << index
    return union
