"""The numeric heuristic: the sum of `resource_cost` and `resource_abstraction`.

The second uses only the operator costs that the first leaves, so the sum is admissible. That is
cost partitioning (Katz and Domshlak, 2008).
"""

from __future__ import annotations

import math

from goap.planners.astar.compile.memo import Memo
from goap.planners.astar.compile.resources import Resource
from goap.planners.astar.heuristics.resource_abstraction import ResourceAbstraction
from goap.planners.astar.heuristics.resource_cost import ResourceCost
from goap.planners.astar.search import Heuristic
from goap.planners.astar.state_space import StateSpace
from goap.planners.pausing import Pausable, finish, when_ready

TOTALS_KEPT = 10_000  # emptying more stalls a slice; set by hand


def numeric_heuristic(space: StateSpace, resources: list[Resource], floor: Heuristic) -> Heuristic:
    """The heuristic for `space`. It gives no less than `floor` does."""
    estimate = finish(numeric_in_steps(space, resources, floor))
    return lambda state: finish(when_ready(estimate, state))


def numeric_in_steps(
    space: StateSpace, resources: list[Resource], floor: Heuristic
) -> Pausable[Heuristic]:
    """As `numeric_heuristic`, but what it gives may raise `NotReady`."""
    production = yield from ResourceCost.in_steps(space.domain, resources)
    space.work_per_move += production.work
    abstraction = ResourceAbstraction(space.domain, resources, production.unspent)
    read = -1 << space.domain.width | production.conditions_read
    totals: Memo[int, tuple[float, int]]
    totals = Memo(lambda state: production.total(state, space.row_of(state)), TOTALS_KEPT)

    def estimate(state: int) -> float:
        cost, lacking = totals[state & read]
        if cost == math.inf:
            return cost
        return max(cost + abstraction.cost(state, lacking), floor(state))

    return estimate
