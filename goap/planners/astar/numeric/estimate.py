"""A lower bound on the cost still to pay, in a domain that counts."""

from __future__ import annotations

import math

from goap.planners.astar.numeric.bill import Bill
from goap.planners.astar.numeric.errands import Errands
from goap.planners.astar.numeric.stocks import Stock
from goap.planners.astar.space import Space


class Workload:
    """The bill for what is still to be made, plus the errands that making it takes."""

    def __init__(self, space: Space, stocks: list[Stock]) -> None:
        self._row_of = space.row_of
        self._bill = Bill(space.domain, stocks)
        self._errands = Errands(space.domain, stocks, self._bill.unbilled)

    def estimate(self, state: int) -> float:
        making, waiting = self._bill.total(state, self._row_of(state))
        return making if making == math.inf else making + self._errands.cost(state, waiting)
