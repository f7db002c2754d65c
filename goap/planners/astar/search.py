"""A* itself."""

from __future__ import annotations

import math
from collections.abc import Generator
from heapq import heappop, heappush
from typing import Any, TypeAlias

from goap.planners.astar.heuristic import Heuristic
from goap.planners.astar.space import Space

Node: TypeAlias = tuple[float, float, int, float, int, Any, int]
"""Estimated total, estimate left and serial number, which order the frontier; then the cost so
far, the state, the parent node and the number of the action that led here."""

Searching: TypeAlias = Generator[tuple[int, float], None, list[int] | None]
"""A search under way. It pauses before each expansion, so budgets are the caller's business, and
yields how many nodes it has stored and the estimated total of the next. It returns the numbers of
the actions in its plan, or None if there is no plan."""


def astar(space: Space, estimate: Heuristic, weight: float = 1) -> Searching:
    """Find a plan that costs at most `weight` times the cheapest.

    A state is reopened when a cheaper way to it turns up, so `estimate` need only be admissible.
    """
    goal, successors = space.domain.goal, space.successors
    has_rivals = bool(space.domain.lower_is_better)
    never = math.inf
    if estimate(space.start) == never:
        return None
    frontier: list[Node] = [(0, 0, 0, 0, space.start, None, -1)]
    cheapest: dict[int, float] = {space.start: 0}
    stored = 1
    while frontier:
        node = heappop(frontier)
        total, _, _, cost, state, _, _ = node
        if state & goal == goal:
            return path_to(node)
        if cost > cheapest[state] or (has_rivals and space.is_outdone(state, cost)):
            continue
        yield stored, total
        for action, step_cost, after in successors(state):
            so_far = cost + step_cost
            if so_far < cheapest.get(after, never):
                cheapest[after] = so_far
                stored += 1
                left = estimate(after)
                if left < never:
                    total = so_far + weight * left
                    heappush(frontier, (total, left, stored, so_far, after, node, action))
    return None


def path_to(node: tuple[Any, ...]) -> list[int]:
    actions = []
    while node[5] is not None:
        actions.append(node[6])
        node = node[5]
    return actions[::-1]
