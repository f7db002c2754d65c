"""Hard searches in a domain that counts."""

from __future__ import annotations

from collections.abc import Generator

from goap.planners.astar.compiled import Compiled
from goap.planners.astar.numeric.balance import cannot_balance
from goap.planners.astar.numeric.estimate import Workload
from goap.planners.astar.numeric.plenty import endless_facts, fails_with_plenty
from goap.planners.astar.numeric.stocks import stocks_of
from goap.planners.astar.search import Searching, astar
from goap.planners.astar.space import Space

MAX_SIZE = 200_000
"""Tests times operators. Past this, the tables would take too long to build in one step."""
MAX_BILL_SIZE = 2_000_000
"""The same for stocks times tests, which can be vast where one operator counts many facts."""
NODES_PER_PROOF_STEP = 8


def press_on(search: Searching, space: Space, compiled: Compiled, weight: float) -> Searching:
    """Look for a proof that there is no plan, and for a better estimate to search with."""
    domain = space.domain
    if domain.width * len(domain.operators) > MAX_SIZE:
        return (yield from search)
    stocks = stocks_of(domain, space.problem.state)
    if cannot_balance(domain, stocks, space.start):
        return None
    if len(stocks) * domain.width <= MAX_BILL_SIZE:
        workload = Workload(space, stocks, compiled.estimate).estimate
        if workload(space.start) > compiled.estimate(space.start):
            search.close()
            space.forget_rivals()
            search = astar(space, workload, weight)
    if endless := compiled.table(endless_facts):
        search = _alongside(search, fails_with_plenty(space, endless))
    return (yield from search)


def _alongside(search: Searching, proof: Generator[None, None, bool]) -> Searching:
    """Give `proof` a small share of the work, and stop the search if it succeeds."""
    while True:
        try:
            for _ in range(NODES_PER_PROOF_STEP):
                yield next(search)
        except StopIteration as end:
            plan: list[int] | None = end.value
            return plan
        try:
            next(proof)
        except StopIteration as end:
            return None if end.value else (yield from search)
