"""Hard searches in a domain that counts."""

from __future__ import annotations

from goap.planners.astar.compiled import Compiled
from goap.planners.astar.numeric.balance import cannot_balance
from goap.planners.astar.numeric.estimate import Workload
from goap.planners.astar.numeric.stocks import stocks_of
from goap.planners.astar.search import Searching, astar
from goap.planners.astar.space import Space

MAX_SIZE = 200_000
"""Tests times operators. Past this, the tables would take too long to build in one step."""


def press_on(search: Searching, space: Space, compiled: Compiled, weight: float) -> Searching:
    """Prove that there is no plan, or start again with a better estimate, or else carry on."""
    domain = space.domain
    if domain.width * len(domain.operators) > MAX_SIZE:
        return (yield from search)
    stocks = stocks_of(domain, space.problem.state)
    if cannot_balance(domain, stocks, space.start):
        return None
    workload, cheap = Workload(space, stocks).estimate, compiled.estimate
    if workload(space.start) <= cheap(space.start):
        return (yield from search)
    search.close()
    space.forget_rivals()
    return (yield from astar(space, lambda state: max(workload(state), cheap(state)), weight))
