"""The seconds between targets, for choosing what to try. They never price a plan."""

import math
from functools import partial

from goap.model import Point, Problem
from goap.model.places import AT
from goap.model.values import Value
from goap.planners.astar.compile.memo import Memo
from goap.planners.astar.state_space import StateSpace
from goap.planners.astar.walks import measured, walks_are_straight
from goap.planners.pausing import Pausable

WALKS_KEPT = 1_000_000  # about 32 MB


class Walks:
    """Straight lines until `measure` is called, as a true walk may have to search a map."""

    def __init__(self, space: StateSpace) -> None:
        domain, problem = space.domain, space.problem
        actions = problem.bound_actions.lookup.actions
        self._space = space
        self._slot = domain.facts[AT].slot if domain.walks else None
        self._actions = {
            index: actions[operator.number]
            for index, operator in enumerate(domain.operators if domain.walks else ())
            if operator.number < len(actions) and actions[operator.number].place is not None
        }
        self.places = {
            i: each.place.name for i, each in self._actions.items() if each.place is not None
        }
        """Where each operator that has a target leaves the agent, by its index."""
        self.are_slow = domain.walks and not walks_are_straight(problem)
        self._is_exact = not self.are_slow
        size = len(domain.operators) + 1
        self._origins_kept = 2 + WALKS_KEPT // size
        self.seconds: Memo[Value, list[float]] = Memo(lambda _: [0] * size)
        """By the place where the walk starts, and then by the operator. That to -1 takes none."""
        spots = {
            index: (problem.locate(action.place), action.reach)
            for index, action in self._actions.items()
            if action.place is not None
        }
        if spots:
            no_walk = next(iter(spots.values()))[0], math.inf
            lines = partial(_lines_from, problem, [spots.get(i, no_walk) for i in range(size)])
            self.seconds = Memo(lines, self._origins_kept)

    def place_in(self, state: int) -> Value:
        return None if self._slot is None else self._space.row_of(state)[self._slot]

    def measure(self) -> Pausable[None]:
        """Put in the true walks, with every door open, if there is room for them all."""
        problem = self._space.problem
        origins = dict.fromkeys([self.place_in(self._space.start), *self.places.values()])
        if self._is_exact or len(origins) >= self._origins_kept:
            return
        self._is_exact = True
        for at in origins:
            walk = partial(problem.walk_time, at)
            walks = yield from measured(walk, [*self._actions.values()], problem)
            for index, seconds in zip(self._actions, walks, strict=True):
                self.seconds[at][index] = seconds


def _lines_from(problem: Problem, spots: list[tuple[Point, float]], at: Value) -> list[float]:
    start, speed, dist = problem.position_of(at), problem.speed or 1, math.dist
    if start is None:
        return [0] * len(spots)
    return [
        (length - reach) / speed if reach < (length := dist(start, point)) else 0
        for point, reach in spots
    ]
