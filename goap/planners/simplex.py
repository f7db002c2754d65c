"""The simplex method, in whole numbers so that an answer is a proof."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from goap.planners.budget import Meter
from goap.planners.pausing import Pausable, Tally, finish, mapped

Exact = int | Fraction
Row = list[int]
"""An equation: a factor for each variable outside the basis, then for its own, then its total."""

_OWN, _TOTAL = -2, -1


class Limit(NamedTuple):
    """The variables, each times its factor, come to `most` or less. `most` is not negative."""

    factors: Mapping[int, Exact]
    most: Exact


class Best(NamedTuple):
    """The optimum, and the indices of the binding constraints."""

    value: Fraction
    binding: list[int]


class Simplex:
    """Pivots by Bland's rule (1977). It may write `work` entries of its tables in all."""

    def __init__(self, work: int) -> None:
        self.meter = Meter(work)

    def maximise(self, gains: Mapping[int, Exact], limits: Sequence[Limit]) -> Best | None:
        """Maximise the sum of the variables times their `gains`, none being negative.

        None means that it is unbounded. Raises `BudgetExceeded` when the work runs out.
        """
        return finish(self.maximise_in_steps(gains, limits))

    def maximise_in_steps(
        self, gains: Mapping[int, Exact], limits: Sequence[Limit]
    ) -> Pausable[Best | None]:
        count = len(gains)
        self.meter.spend((count + 2) * (len(limits) + 1))
        rows = yield from mapped(
            lambda limit: _row([limit.factors.get(n, 0) for n in gains], limit.most),
            limits,
            2 + count / 3,
        )
        costs = _row([-gain for gain in gains.values()], 0)
        # The variables are numbered first, and then the slack of each limit.
        nonbasic, basis = list(range(count)), list(range(count, count + len(limits)))
        while improving := [n for n in range(count) if costs[n] < 0]:
            column = min(improving, key=nonbasic.__getitem__)
            ratios = [
                (row[_TOTAL] and Fraction(row[_TOTAL], row[column]), basis[n], n)
                for n, row in enumerate(rows)
                if row[column] > 0
            ]
            if not ratios:
                return None
            leaving = min(ratios)[2]
            nonbasic[column], basis[leaving] = basis[leaving], nonbasic[column]
            yield from self._pivot(rows[leaving], column, [*rows, costs])
        binding = [n - count for n, cost in zip(nonbasic, costs, strict=False) if cost]
        return Best(Fraction(costs[_TOTAL], costs[_OWN]), sorted(n for n in binding if n >= 0))

    def _pivot(self, pivot: Row, column: int, rows: list[Row]) -> Pausable[None]:
        """Solve `pivot` for the variable in `column`, and take that out of the other rows."""
        scale, tally = pivot[column], Tally()
        pivot[column], pivot[_OWN] = pivot[_OWN], 0
        for row in rows:
            if row is not pivot and (times := row[column]):
                self.meter.spend(len(row))
                row[column] = 0
                entries = [scale * a - times * b for a, b in zip(row, pivot, strict=True)]
                common = math.gcd(*entries)
                row[:] = [entry // common for entry in entries] if common > 1 else entries
                if tally.add(2 + len(row) / 4):
                    yield tally.take()
        pivot[_OWN] = scale
        yield tally.take() + len(rows) / 4


def _row(factors: list[Exact], total: Exact) -> Row:
    entries = [*factors, 1, total]
    scale = math.lcm(*[entry.denominator for entry in entries])
    return [entry.numerator * (scale // entry.denominator) for entry in entries]
