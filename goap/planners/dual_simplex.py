"""The dual simplex method (Lemke, 1954), in whole numbers so that an answer is a proof.

A solved programme takes a new constraint in a few pivots, which suits branch and bound.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction

from goap.planners.pausing import Pausable

Row = list[int]
"""A quantity: a factor for each variable outside the basis, then its value, then a divisor."""

_VALUE, _DIVISOR = -2, -1


class Programme:
    """The least cost of some variables, none negative, under constraints. It never changes."""

    def __init__(self, rows: list[Row]) -> None:
        """`rows` has the cost, each variable, then the slack of each constraint."""
        self._rows = rows
        self._count = len(rows[0]) - 2

    @staticmethod
    def unconstrained(costs: Sequence[int]) -> "Programme":
        """No cost may be negative."""
        count = len(costs)
        units = [[0] * n + [1] + [0] * (count - n) + [1] for n in range(count)]
        return Programme([[*costs, 0, 1], *units])

    @property
    def cost(self) -> Fraction:
        return Fraction(*self._rows[0][_VALUE:])

    @property
    def size(self) -> int:
        return len(self._rows) * self._count

    def values(self) -> dict[int, int | Fraction]:
        """The variables that are above zero."""
        return {
            n: row[_VALUE] // row[_DIVISOR]
            if row[_VALUE] % row[_DIVISOR] == 0
            else Fraction(*row[_VALUE:])
            for n, row in enumerate(self._rows[1 : self._count + 1])
            if row[_VALUE]
        }

    def requiring(
        self, constraints: Iterable[tuple[Mapping[int, int], int]]
    ) -> Pausable["Programme | None"]:
        """The optimum if each sum of variables times factors must also reach its number.

        None means that nothing meets the constraints.
        """
        rows, per_row = self._rows.copy(), 2 + self._count / 6
        for factors, least in constraints:
            slack = [0] * self._count + [-least, 1]
            for n, factor in factors.items():
                row = rows[n + 1]
                divisor = slack[_DIVISOR] * row[_DIVISOR]
                slack = _sum(row[_DIVISOR], slack, factor * slack[_DIVISOR], row)
                slack[_DIVISOR] = divisor
                slack = _reduced(slack)
            rows.append(slack)
            yield per_row * len(factors)
        while broken := next((row for row in rows if row[_VALUE] < 0), None):
            column = self._entering(rows, broken)
            if column is None:
                return None
            changed = [n for n, row in enumerate(rows) if row[column]]
            for n in changed:
                rows[n] = _pivoted(rows[n], broken, column)
            yield per_row * (2 + len(changed))
        return Programme(rows)

    def _entering(self, rows: list[Row], broken: Row) -> int | None:
        """The ratio test. Ties go by the later rows, which rules out cycling."""
        best = None
        for column in range(self._count):
            if broken[column] > 0:
                if best is not None:
                    gaps = (r[column] * broken[best] - r[best] * broken[column] for r in rows)
                    if next(filter(None, gaps), 0) >= 0:
                        continue
                best = column
        return best


def _pivoted(row: Row, pivot: Row, column: int) -> Row:
    """`row`, with the quantity of `pivot` as the variable in `column`."""
    entries = _sum(pivot[column], row, -row[column], pivot)
    entries[column] = row[column] * pivot[_DIVISOR]
    entries[_DIVISOR] = row[_DIVISOR] * pivot[column]
    return _reduced(entries)


def _sum(times: int, row: Row, other_times: int, other: Row) -> Row:
    return [times * a + other_times * b for a, b in zip(row, other, strict=True)]


def _reduced(row: Row) -> Row:
    common = math.gcd(*row)
    return row if common == 1 else [entry // common for entry in row]
