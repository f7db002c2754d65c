"""The bounds that count walks, for plans that must choose an order of many targets."""

import math
from typing import NamedTuple

from goap.planners.astar.heuristics.landmarks import LandmarkHeuristic
from goap.planners.astar.heuristics.spanning_tree import SpanningTree, spanning_tree
from goap.planners.astar.heuristics.state_space_relaxation import (
    StateSpaceRelaxation,
    state_space_relaxation,
)
from goap.planners.astar.search import Heuristic
from goap.planners.astar.state_space import StateSpace
from goap.planners.pausing import Pausable


class ErrandBounds(NamedTuple):
    """Each is None where it does not apply."""

    tree: SpanningTree | None = None
    relaxation: StateSpaceRelaxation | None = None

    def raising(self, of_actions: Heuristic) -> Heuristic:
        """`of_actions`, raised by these bounds. Unless there are doors, it must count no walks."""
        tree, relaxation = self
        if not any(self):
            return of_actions

        def estimate(state: int) -> float:
            bound = of_actions(state)
            if tree and bound < math.inf:
                bound += tree.estimate(state)
            return max(bound, relaxation.estimate(state)) if relaxation else bound

        return estimate


NO_ERRANDS = ErrandBounds()


def errand_bounds(space: StateSpace, landmarks: LandmarkHeuristic) -> Pausable[ErrandBounds]:
    if not space.domain.walks:
        return NO_ERRANDS
    tree = yield from spanning_tree(space, landmarks)
    return ErrandBounds(tree, (yield from state_space_relaxation(space)))
