"""The seconds between targets, for choosing what to try. They never price a plan."""

import math
from functools import partial

from goap.model import Action, Point, Problem
from goap.model.places import AT
from goap.model.values import Value
from goap.planners.astar.compile.memo import Memo
from goap.planners.astar.state_space import WALKS_KEPT, StateSpace
from goap.planners.astar.walks import measured, walks_are_straight
from goap.planners.pausing import Pausable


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
        self._origins_kept = 2 + WALKS_KEPT // (len(self.places) or 1)
        self.seconds: Memo[Value, Memo[int, float]] = Memo(
            partial(_lines_from, problem, self._actions), self._origins_kept
        )
        """By the place where the walk starts, and then by the operator."""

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
            self.seconds[at].update(zip(self._actions, walks, strict=True))


def _lines_from(problem: Problem, actions: dict[int, Action], at: Value) -> Memo[int, float]:
    return Memo(partial(_line, problem.position_of(at), problem.speed or 1, actions), WALKS_KEPT)


def _line(start: Point | None, speed: float, actions: dict[int, Action], index: int) -> float:
    action = actions.get(index)
    if start is None or action is None or action.place is None:
        return 0
    return max(0, math.dist(start, action.place.position) - action.reach) / speed
