"""A* that measures a walk only when a plan through it could be the cheapest.

This is the lazy edge evaluation of Cohen, Phillips and Likhachev (2014). A step with a walk enters
the frontier at its `min_cost` and `least_distance`. When it is popped it goes back at its own
cost, and only if it is popped again is the walk measured.
"""

import math
from collections.abc import Iterable
from heapq import heappop, heappush
from typing import Any

from goap.model import Problem
from goap.planners.astar.compile.domain import Operator
from goap.planners.astar.heuristics.landmarks import LandmarkHeuristic
from goap.planners.astar.pruning.dominance import Dominance
from goap.planners.astar.search import G, Heuristic, Searching, path_to
from goap.planners.astar.state_space import Move, StateSpace
from goap.planners.astar.walks import OTHER_WALK, STRAIGHT_WALK, walks_are_straight
from goap.planners.large_tables import LARGE
from goap.planners.pausing import batches, when_ready

Entry = tuple[float, float, int, float, int, Any, int, Operator | None]
"""The fields of `search.Node`, and None. For a step that is not yet taken, they are its least f and
g, and the state and node that it leaves, and then its operator."""

_UNPRICED, _PRICED = -2, -1  # in place of h, so that a step comes before a node that it ties with


def has_least_walks(problem: Problem) -> bool:
    """Whether walks are slow to measure, and have a quick lower bound."""
    is_slow = problem.doors is None and not walks_are_straight(problem)
    return is_slow and problem.least_distance is not None


def astar_with_lazy_walks(
    space: StateSpace, landmarks: LandmarkHeuristic, estimate: Heuristic, weight: float
) -> Searching:
    """As `astar`. Steps not yet taken have no state, so only `landmarks` can estimate them."""
    goal = space.domain.goal
    dominance = Dominance(space.domain, space.row_of) if space.domain.relief_is_better else None
    if (h := (yield from when_ready(estimate, space.start))) == math.inf:
        return None
    frontier: list[Entry] = [(weight * h, h, 0, 0, space.start, None, -1, None)]
    cheapest: dict[int, float] = {space.start: 0}
    space.held += frontier, cheapest
    stored, shard_at = 1, float(LARGE)
    while frontier:
        node = heappop(frontier)
        f, h, serial, g, state, parent, _, untaken = node
        runs: Iterable[tuple[list[Move], float]]
        if untaken is not None:
            after = space.state_after(state, untaken)
            if after is not None and g >= cheapest.get(after, math.inf):
                yield STRAIGHT_WALK
                continue
            if h == _UNPRICED and (extra := space.extra_cost(state, untaken)):
                priced = f + extra, _PRICED, serial, g + extra, state, parent, -1, untaken
                heappush(frontier, priced)
                yield OTHER_WALK
                continue
            node = parent
            g, runs = node[G], ((space.successors(state, (untaken,)), OTHER_WALK),)
        elif state & goal == goal:
            return path_to(node)
        elif g > cheapest[state] or (dominance and dominance.prunes(state, g)):
            continue
        else:
            yield stored, f
            ready, unmeasured = space.split_by_walks(state)
            for operators, work in batches(unmeasured, STRAIGHT_WALK + space.work_per_move):
                for operator in operators:
                    h = landmarks.estimate(state | operator.may_gain)
                    if h < math.inf:
                        least = g + operator.least_cost + space.least_walk(state, operator)
                        stored += 1
                        f = least + weight * h
                        heappush(frontier, (f, _UNPRICED, stored, least, state, node, -1, operator))
                yield work
            runs = space.in_runs(state, ready)
        for moves, work in runs:
            for action, step_cost, after in moves:
                next_g = g + step_cost
                if next_g < cheapest.get(after, math.inf):
                    cheapest[after] = next_g
                    stored += 1
                    if (h := (yield from when_ready(estimate, after))) < math.inf:
                        f = next_g + weight * h
                        heappush(frontier, (f, h, stored, next_g, after, node, action, None))
            if work:
                yield work
        if stored > shard_at:
            cheapest, shard_at = (yield from space.shard(cheapest)), math.inf
            if dominance:
                dominance.expanded = yield from space.shard(dominance.expanded)
    return None
