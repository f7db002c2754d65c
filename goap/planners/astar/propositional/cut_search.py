"""A* guided by landmark cuts, which it works out as late and as seldom as it can."""

from __future__ import annotations

import math
from heapq import heappop, heappush
from typing import Any, TypeAlias

from goap.planners.astar.propositional.cuts import Cuts, Ledger, handed_on
from goap.planners.astar.propositional.relaxation import Relaxation
from goap.planners.astar.search import Searching, path_to
from goap.planners.astar.space import Space

Node: TypeAlias = tuple[float, float, int, float, int, Any, int, Ledger, bool]
"""A node of plain A*, then a ledger, and whether that is its own or still its parent's."""


def cut_search(space: Space, relaxation: Relaxation, cuts: Cuts, weight: float) -> Searching:
    """Find a plan that costs at most `weight` times the cheapest.

    A state waits in the frontier with the cuts that it inherits. Only when its turn comes are more
    looked for, and if they make it dearer than the next in line it goes back to wait again.
    """
    goal, successors = space.domain.goal, space.successors
    bit_of, units_in_one = relaxation.bit_of, relaxation.units_in_one
    frontier: list[Node] = [(0, 0, 0, 0, space.start, None, -1, cuts.blank(), False)]
    cheapest: dict[int, float] = {space.start: 0}
    stored = 1
    while frontier:
        node = heappop(frontier)
        total, _, serial, cost, state, parent, action, ledger, is_own = node
        if state & goal == goal:
            return path_to(node)
        if cost > cheapest[state]:
            continue
        yield stored, total
        if not is_own:
            own = cuts.topped_up(handed_on(ledger, bit_of.get(action, 0)), state)
            if own is None:
                cheapest[state] = -math.inf  # so that no other way to it is tried
                continue
            ledger = own
            stored += _size_in_nodes(ledger)
            left = ledger.total / units_in_one
            if frontier and cost + weight * left > frontier[0][0]:
                total = cost + weight * left
                heappush(frontier, (total, left, serial, cost, state, parent, action, ledger, True))
                continue
        for action, step_cost, after in successors(state):
            so_far = cost + step_cost
            if so_far < cheapest.get(after, math.inf):
                cheapest[after] = so_far
                stored += 1
                bit, units = bit_of[action], ledger.total
                for cut, price in ledger.cuts:
                    if cut & bit:
                        units -= price
                left = units / units_in_one
                total = so_far + weight * left
                heappush(
                    frontier, (total, left, -stored, so_far, after, node, action, ledger, False)
                )
    return None


def _size_in_nodes(ledger: Ledger) -> int:
    return 2 + len(ledger.unspent) // 4 + len(ledger.cuts) // 32
