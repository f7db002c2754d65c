"""How the anytime planner's tables and searches share one limit on memory."""

from typing import NamedTuple

import attrs

from goap.planners.astar.compile.domain import Domain
from goap.planners.budget import Budget

SEARCH_SHARE = 8  # the restarting search gets one part in so many of what the domain leaves
BYTES_PER_OPERATOR = 700  # in `OperatorTables`, less its effects; checked by `benchmarks.memory`
BYTES_PER_AMOUNT = 50


@attrs.frozen
class BudgetShare(Budget):
    """A budget with all of the nodes and time, but only `bytes` of the memory."""

    bytes: int = attrs.field(kw_only=True)

    def max_bytes(self, default_nodes: int) -> int:
        return self.bytes


class Shares(NamedTuple):
    """Bytes for one portfolio, besides those of its domain."""

    tables: int
    search: int
    proof: int


def shares_of(domain: Domain, max_bytes: int, taken: int, *, keep_half: bool) -> Shares | None:
    """Share out what is not `taken`. None if the tables would not fit.

    A* comes last, as it is the least likely to solve a problem so large that memory is short. With
    `keep_half`, it leaves as much as it gets for a later portfolio.
    """
    operators = len(domain.operators)
    a_set = operators // 7  # of operators
    tables = operators * BYTES_PER_OPERATOR + domain.width * a_set
    tables += BYTES_PER_AMOUNT * sum([len(operator.adds) for operator in domain.operators])
    left = max_bytes - taken - domain.bytes - tables
    if left < 0:
        return None
    search = min(left, (max_bytes - domain.bytes) // SEARCH_SHARE)
    # A planning graph has a set for each layer. Few are deep, so only A* makes room for that.
    layers = min(left - search, min(domain.width, operators) * a_set)
    return Shares(tables + layers, search, (left - search - layers) // (2 if keep_half else 1))
