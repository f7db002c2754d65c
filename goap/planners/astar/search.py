"""A* (Hart, Nilsson and Raphael, 1968), or weighted A* (Pohl, 1970) with a `weight` above 1."""

import math
from collections.abc import Callable, Generator
from heapq import heappop, heappush
from typing import Any

from goap.planners.astar.pruning.dominance import Dominance
from goap.planners.astar.state_space import StateSpace
from goap.planners.large_tables import LARGE
from goap.planners.pausing import NotReady, when_ready

Heuristic = Callable[[int], float]
"""From a packed state to a lower bound on its cost to the goal; infinite at a dead end."""

Node = tuple[float, float, int, float, int, Any, int]
F, H, SERIAL, G, STATE, PARENT, ACTION = range(7)
"""A node's fields: f = g + h, the estimate h and a serial number order the frontier, and g is the
cost so far. It is a plain tuple because a named one is slower to build."""

Searching = Generator[tuple[int, float] | float, None, list[int] | None]
"""A search under way. Before each expansion it yields the number of nodes stored and the next
node's f, so that the caller can apply a budget. A plain number is a pause in other work. It
returns the plan's action numbers, or None."""


def astar(space: StateSpace, estimate: Heuristic, weight: float = 1) -> Searching:
    """Find a plan that costs at most `weight` times the cheapest.

    A state is reopened when a cheaper path to it is found, so `estimate` need only be admissible.
    """
    goal, expansion = space.domain.goal, space.expansion
    dominance = Dominance(space.domain, space.row_of) if space.domain.relief_is_better else None
    infinity = math.inf
    if (h := (yield from when_ready(estimate, space.start))) == infinity:
        return None
    frontier: list[Node] = [(weight * h, h, 0, 0, space.start, None, -1)]
    cheapest: dict[int, float] = {space.start: 0}
    space.held += frontier, cheapest
    stored, shard_at = 1, float(LARGE)
    while frontier:
        node = heappop(frontier)
        f, _, _, g, state, _, _ = node
        if state & goal == goal:
            return path_to(node)
        if g > cheapest[state] or (dominance and dominance.prunes(state, g)):
            continue
        yield stored, f
        for moves, work in expansion(state):
            for action, step_cost, after in moves:
                next_g = g + step_cost
                if next_g < cheapest.get(after, infinity):
                    cheapest[after] = next_g
                    stored += 1
                    try:
                        h = estimate(after)
                    except NotReady as signal:
                        yield from signal.work
                        h = yield from when_ready(estimate, after)
                    if h < infinity:
                        f = next_g + weight * h
                        heappush(frontier, (f, h, stored, next_g, after, node, action))
            if work:
                yield work
        if stored > shard_at:
            cheapest, shard_at = (yield from space.shard(cheapest)), infinity
            if dominance:
                dominance.expanded = yield from space.shard(dominance.expanded)
    return None


def path_to(node: tuple[Any, ...]) -> list[int]:
    actions = []
    while node[PARENT] is not None:
        actions.append(node[ACTION])
        node = node[PARENT]
    return actions[::-1]
