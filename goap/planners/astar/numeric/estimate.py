"""A lower bound on the cost still to pay, in a domain that counts."""

from __future__ import annotations

import math

from goap.planners.astar.heuristic import Heuristic
from goap.planners.astar.numeric.bill import Bill
from goap.planners.astar.numeric.errands import Errands
from goap.planners.astar.numeric.stocks import Stock
from goap.planners.astar.space import Space

BILLS_KEPT = 20_000


class Workload:
    """The bill for what is still to be made, plus the errands that making it takes."""

    def __init__(self, space: Space, stocks: list[Stock], at_least: Heuristic) -> None:
        self._row_of, self._at_least = space.row_of, at_least
        self._bill = Bill(space.domain, stocks)
        self._errands = Errands(space.domain, stocks, self._bill.unbilled)
        self._billed = -1 << space.domain.width | self._bill.tests_read
        self._bills: dict[int, tuple[float, int]] = {}

    def estimate(self, state: int) -> float:
        bill = self._bills.get(state & self._billed)
        if bill is None:
            if len(self._bills) == BILLS_KEPT:
                self._bills.clear()
            bill = self._bills[state & self._billed] = self._bill.total(state, self._row_of(state))
        making, waiting = bill
        if making == math.inf:
            return making
        return max(making + self._errands.cost(state, waiting), self._at_least(state))
