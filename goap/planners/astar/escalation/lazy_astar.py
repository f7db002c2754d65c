"""Lazy A* (Tolpin and others, 2013) with LM-cut: a node is evaluated only when it is popped."""

import math
from heapq import heappop, heappush
from typing import Any

from goap.planners.astar.cache import Compiled
from goap.planners.astar.heuristics.delete_relaxation import DeleteRelaxation
from goap.planners.astar.heuristics.lm_cut import CostPartition, LandmarkCut, inherited
from goap.planners.astar.pruning.symmetry import Symmetry
from goap.planners.astar.search import Searching, path_to
from goap.planners.astar.state_space import StateSpace
from goap.planners.large_tables import LARGE

Node = tuple[float, float, int, float, int, Any, int, int, CostPartition, bool]
"""The fields of `search.Node`, then the state's key in `cheapest`, a cost partition, and whether
that is the node's own or still its parent's."""

SYMMETRY_AT = 2
"""Nodes per operator before symmetry pruning. Set by hand: see `benchmarks.speed`, competition."""
BYTES_PER_SET = 100
"""The memory for a set of operators that the count of stored nodes already covers."""


def lazy_astar(
    space: StateSpace, compiled: Compiled, lm_cut: LandmarkCut, weight: float
) -> Searching:
    """Find a plan that costs at most `weight` times the cheapest.

    A node enters the frontier with the cuts that it inherits. When it is popped, more are found,
    and if its f then exceeds the next node's it is pushed back.
    """
    goal, expansion, start = space.domain.goal, space.expansion, space.start
    relaxation = compiled.table(DeleteRelaxation)
    bit_of, units_in_one = relaxation.bit_of, relaxation.units_in_one
    frontier: list[Node] = [(0, 0, 0, 0, start, None, -1, start, lm_cut.empty(), False)]
    cheapest: dict[int, float] = {start: 0}
    space.held += frontier, cheapest
    stored, expanded, canonical, shard_at = 1, 0, None, float(LARGE)
    symmetry_at = SYMMETRY_AT * len(bit_of)
    long_set = len(bit_of) // 7 - BYTES_PER_SET
    while frontier:
        node = heappop(frontier)
        f, _, serial, g, state, parent, action, key, partition, is_evaluated = node
        if state & goal == goal:
            return path_to(node)
        if g > cheapest[key]:
            continue
        yield stored, f
        if expanded == symmetry_at and (yield from compiled.table_in_steps(Symmetry)).swaps:
            canonical = compiled.table(Symmetry).canonical
        expanded += 1
        if not is_evaluated:
            evaluated = yield from lm_cut.extended(
                inherited(partition, bit_of.get(action, 0)), state
            )
            if evaluated is None:
                cheapest[key] = -math.inf  # so that no other path to it is tried
                continue
            if long_set > 0:
                kept = sum(not cut & bit_of[action] for cut, _ in partition.cuts)
                space.set_aside(long_set * (len(evaluated.cuts) - kept + len(evaluated.unspent)))
            partition = evaluated
            stored += _size_in_nodes(partition)
            h = partition.total / units_in_one
            f = g + weight * h
            if frontier and f > frontier[0][0]:
                heappush(frontier, (f, h, serial, g, state, parent, action, key, partition, True))
                continue
        for moves, work in expansion(state):
            for action, step_cost, after in moves:
                next_g = g + step_cost
                key = canonical(after) if canonical else after
                if next_g < cheapest.get(key, math.inf):
                    cheapest[key] = next_g
                    stored += 1
                    bit, units = bit_of[action], partition.total
                    for cut, cut_cost in partition.cuts:
                        if cut & bit:
                            units -= cut_cost
                    h = units / units_in_one
                    f = next_g + weight * h
                    child = f, h, -stored, next_g, after, node, action, key, partition, False
                    heappush(frontier, child)
            if work:
                yield work
        if stored > shard_at:
            cheapest, shard_at = (yield from space.shard(cheapest)), math.inf
    return None


def _size_in_nodes(partition: CostPartition) -> int:
    return 2 + len(partition.unspent) // 4 + len(partition.cuts) // 32
