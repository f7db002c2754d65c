"""The straight-line heuristic, for plans among doors: the way to the furthest landmark.

No action names a door in its preconditions, so other heuristics take every door to be open. Alone,
they would have a search try each set of doors that costs less to open than the whole plan.
"""

import math
from functools import partial

from goap.model import Point
from goap.model.doors import STANDS_AT
from goap.model.places import AT
from goap.model.values import Value
from goap.planners.astar.compile.bitsets import bit_positions
from goap.planners.astar.compile.memo import Memo
from goap.planners.astar.heuristics.landmarks import LandmarkHeuristic
from goap.planners.astar.search import Heuristic
from goap.planners.astar.state_space import StateSpace
from goap.planners.astar.walks import OTHER_WALK
from goap.planners.budget import Meter
from goap.planners.pausing import BuiltInSteps, Pausable

Spots = list[tuple[Point, float]]
"""The targets of a condition's achievers, each with how far from it a walk may end."""


def with_straight_line(
    space: StateSpace, landmarks: LandmarkHeuristic, estimate: Heuristic
) -> Pausable[Heuristic]:
    """`estimate`, which must count no walks, raised by them if any door matters."""
    if not space.domain.doors or space.problem.bound_actions.lookup.moves_without_walking:
        return estimate
    return (yield from StraightLine.in_steps(space, landmarks, estimate)).estimate


class StraightLine(BuiltInSteps[StateSpace, LandmarkHeuristic, Heuristic]):
    def _build(
        self, space: StateSpace, landmarks: LandmarkHeuristic, of_actions: Heuristic
    ) -> Pausable[None]:
        problem, domain, doors = space.problem, space.domain, space.problem.doors
        assert doors is not None
        self._space, self._landmarks, self._of_actions = space, landmarks, of_actions
        self._slots = domain.facts[AT].slot, domain.facts[STANDS_AT].slot
        self._pace = doors.least_pace
        spots: dict[int, tuple[Point, float]] = {}
        # Ground that a step gains without walking must be paid for out of the action's own cost.
        share = 0.0
        for index, operator in enumerate(domain.operators):
            if operator.number >= len(problem.bound_actions):  # see `Domain`
                continue
            action = problem.bound_actions[operator.number]
            if action.place is not None:
                short_by, gained = doors.leeway(action)
                spots[index] = problem.locate(action.place), short_by
                if free := gained * self._pace:
                    share = max(share, free / action.least_cost if action.least_cost else math.inf)
                yield OTHER_WALK
        self._walk_weight, self._action_weight = 1 / max(1, share), max(0, 1 - share)
        by_condition = yield from domain.achievers_in_steps(Meter())
        by_bit = {
            bit: [spots[index] for index in achievers]
            for bit, achievers in enumerate(by_condition)
            if achievers and all(index in spots for index in achievers)
        }
        self._lengths = Memo(partial(self._length, by_bit))

    def estimate(self, state: int) -> float:
        actions = self._of_actions(state)
        if actions == math.inf:
            return actions
        row, (at, stands_at) = self._space.row_of(state), self._slots
        walk = self._pace * self._lengths[row[at], row[stands_at], self._landmarks.unmet(state)]
        return max(actions, self._walk_weight * walk + self._action_weight * actions)

    def _length(self, by_bit: dict[int, Spots], asked: tuple[Value, Value, int]) -> float:
        at, stands_at, unmet = asked
        if (start := self._space.problem.start_of_walk(at, stands_at)) is None:
            return 0
        lengths = (
            min(math.dist(start, point) - short_by for point, short_by in by_bit[bit])
            for bit in bit_positions(unmet)
            if bit in by_bit
        )
        return max([0, *lengths])
