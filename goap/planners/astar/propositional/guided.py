"""A* guided by landmark cuts, which it works out as late and as seldom as it can."""

from __future__ import annotations

import math
from heapq import heappop, heappush
from typing import Any, TypeAlias

from goap.planners.astar.compiled import Compiled
from goap.planners.astar.propositional.cuts import Cuts, Ledger, handed_on
from goap.planners.astar.propositional.relaxation import Relaxation
from goap.planners.astar.propositional.symmetry import Symmetry
from goap.planners.astar.search import Searching, path_to
from goap.planners.astar.space import Space

Node: TypeAlias = tuple[float, float, int, float, int, Any, int, int, Ledger, bool]
"""A node of plain A*; then the state or its twin, under which its cost is filed; then a ledger,
and whether that is its own or still its parent's."""

SYMMETRY_AT = 2
"""The nodes for each operator after which it pays to look for interchangeable things."""
BYTES_PER_SET = 100
"""What the count of stored nodes allows for a set of operators."""


def cut_search(space: Space, compiled: Compiled, cuts: Cuts, weight: float) -> Searching:
    """Find a plan that costs at most `weight` times the cheapest.

    A state waits in the frontier with the cuts that it inherits. Only when its turn comes are more
    looked for, and if they make it dearer than the next in line it goes back to wait again.
    """
    goal, successors, start = space.domain.goal, space.successors, space.start
    relaxation = compiled.table(Relaxation)
    bit_of, units_in_one = relaxation.bit_of, relaxation.units_in_one
    frontier: list[Node] = [(0, 0, 0, 0, start, None, -1, start, cuts.blank(), False)]
    cheapest: dict[int, float] = {start: 0}
    stored, expanded, twin = 1, 0, None
    symmetry_at = SYMMETRY_AT * len(bit_of)
    long_set = len(bit_of) // 7 - BYTES_PER_SET
    while frontier:
        node = heappop(frontier)
        total, _, _, cost, state, _, action, key, ledger, is_own = node
        if state & goal == goal:
            return path_to(node)
        if cost > cheapest[key]:
            continue
        yield stored, total
        if expanded == symmetry_at and compiled.table(Symmetry).swaps:
            twin = compiled.table(Symmetry).twin
        expanded += 1
        if not is_own:
            own = cuts.topped_up(handed_on(ledger, bit_of.get(action, 0)), state)
            if own is None:
                cheapest[key] = -math.inf  # so that no other way to it is tried
                continue
            if long_set > 0:
                fresh_cuts = len(own.cuts) - sum(not cut & bit_of[action] for cut, _ in ledger.cuts)
                space.set_aside(long_set * (fresh_cuts + len(own.unspent)))
            ledger = own
            stored += _size_in_nodes(ledger)
            left = ledger.total / units_in_one
            total = cost + weight * left
            if frontier and total > frontier[0][0]:
                heappush(frontier, (total, left, *node[2:8], ledger, True))
                continue
        for action, step_cost, after in successors(state):
            so_far = cost + step_cost
            key = twin(after) if twin else after
            if so_far < cheapest.get(key, math.inf):
                cheapest[key] = so_far
                stored += 1
                bit, units = bit_of[action], ledger.total
                for cut, price in ledger.cuts:
                    if cut & bit:
                        units -= price
                left = units / units_in_one
                total = so_far + weight * left
                child = total, left, -stored, so_far, after, node, action, key, ledger, False
                heappush(frontier, child)
    return None


def _size_in_nodes(ledger: Ledger) -> int:
    return 2 + len(ledger.unspent) // 4 + len(ledger.cuts) // 32
