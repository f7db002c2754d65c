"""A critical-path heuristic (after Haslum and Geffner, 2000) that also counts the walks.

Among many things most of a plan is walking, from one thing to the next.
Some step must achieve an unmet goal condition, an earlier one an unmet precondition of that step,
and so on back to a step that can be taken now. The cheapest such chain, with straight lines between
its targets, is a lower bound.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import partial
from heapq import heappop, heappush

from goap.model import Point, Problem
from goap.model.doors import numbers_in
from goap.planners.astar.compile.bitsets import bit_positions
from goap.planners.astar.compile.domain import Domain
from goap.planners.astar.compile.memo import Memo
from goap.planners.astar.state_space import StateSpace
from goap.planners.astar.walks import OTHER_WALK, STRAIGHT_WALK
from goap.planners.budget import Meter
from goap.planners.pausing import BuiltInSteps, Pausable, Tally

_TO_CELL_CENTRE = math.sqrt(0.5)  # how far from its end a walk among doors may be taken to end
_NOWHERE = -1
_STARTS_KEPT = 256  # a limit on memory, not measured


def applies_to(problem: Problem) -> bool:
    """Whether actions have parameters, and no extra step can pay for itself by its `reach`."""
    pace, lookup = _least_pace(problem), problem.bound_actions.lookup
    if not pace or not lookup.places or not any(each.params for each in lookup.actions):
        return False
    return not lookup.moves_without_walking and all(
        action.reach_by == "walk"
        and action.least_cost >= action.reach * pace
        and problem.locate(action.place) == problem.locate(lookup.places[action.place.name])
        for action in lookup.actions
        if action.place is not None
    )


def _least_pace(problem: Problem) -> float:
    """Seconds that no walk beats, for each unit of straight line. Zero if that is not known."""
    if problem.doors is not None:
        return problem.doors.least_pace
    is_straight = problem.distance is math.dist and problem.walk_seconds is None
    speed = problem.speed if is_straight else problem.top_speed
    return 1 / speed if speed else 0


class CriticalPath(BuiltInSteps[StateSpace]):
    def _build(self, space: StateSpace) -> Pausable[None]:
        problem, self._space = space.problem, space
        self._operators, self._goal = space.domain.operators, space.domain.goal
        self._achievers = yield from space.domain.achievers_in_steps(Meter())
        space.work_per_move += len(self._operators)  # an estimate may look at each of them
        self._scarcest: Memo[int, list[int]] = Memo(self._fewest_achievers)
        self._pace = _least_pace(problem)
        self._has_doors = problem.doors is not None
        self._spots = yield from _spots(space.domain, problem)
        self._needs = yield from _needs_with_doors(space, self._spots)
        self._legs: Memo[tuple[int, int], float] = Memo(self._leg)
        self._walks_from: Memo[Point | None, Memo[int, float]] = Memo(
            self._walks_table, _STARTS_KEPT
        )

    def _walks_table(self, start: Point | None) -> Memo[int, float]:
        return Memo(partial(self._walk, start))

    def estimate(self, state: int) -> float:
        """A backward A* over chains. Each entry is a step, and the next step that has a target."""
        if not (unmet := self._goal & ~state):
            return 0
        operators, spots, legs = self._operators, self._spots, self._legs
        needs, walks = self._needs, self._walks_from[self._space.position_in(state)]
        frontier: list[tuple[float, float, int, int]] = [(0, 0, unmet, _NOWHERE)]
        cheapest: dict[tuple[int, int], float] = {}
        while frontier:
            bound, cost, unmet, following = heappop(frontier)
            if not unmet:
                return bound
            for index in self._scarcest[unmet]:
                operator = operators[index]
                total, first = cost + operator.least_cost, following
                if index in spots:
                    total, first = total + legs[index, following], index
                key = needs[index] & ~state, first
                if total < cheapest.get(key, math.inf):
                    cheapest[key] = total
                    heappush(frontier, (total + walks[first], total, *key))
        return math.inf

    def _fewest_achievers(self, conditions: int) -> list[int]:
        return min((self._achievers[bit] for bit in bit_positions(conditions)), key=len)

    def _leg(self, steps: tuple[int, int]) -> float:
        position, short_by = self._spots[steps[0]]
        # With no doors, a walk starts from the last target itself.
        return self._walk(position, steps[1], short_by + _TO_CELL_CENTRE if self._has_doors else 0)

    def _walk(self, start: Point | None, index: int, slack: float = 0) -> float:
        if start is None or index == _NOWHERE:
            return 0
        position, short_by = self._spots[index]
        return max(0, math.dist(start, position) - short_by - slack) * self._pace


def _needs_with_doors(space: StateSpace, aimed: Iterable[int]) -> Pausable[list[int]]:
    """Each operator's preconditions, with those of the doors that it cannot be reached without.

    A door counts only if nothing shuts it. While it is shut, the plan has then not been through.
    """
    domain, problem, doors = space.domain, space.problem, space.problem.doors
    needs, start = [operator.pre for operator in domain.operators], space.position_in(space.start)
    shut = {door: mask for door, mask in domain.doors.items() if mask & ~space.start}
    if doors is None or start is None or not shut:
        return needs
    lasting = domain.boolean_conditions()
    for operator in domain.operators:
        lasting &= operator.keep | operator.gain
    every_door = (1 << len(doors.conditions)) - 1
    for index in aimed:
        action = problem.bound_actions[domain.operators[index].number]
        for door in filter(shut.__contains__, numbers_in(doors.on_the_way(start, action))):
            if doors.walk(start, action, every_door & ~(1 << door))[0] == math.inf:
                needs[index] |= shut[door] & lasting
            yield OTHER_WALK
        yield STRAIGHT_WALK
    return needs


def _spots(domain: Domain, problem: Problem) -> Pausable[dict[int, tuple[Point, float]]]:
    """For each operator with a target, where that is and how far from it the walk may end."""
    doors, actions, spots = problem.doors, problem.bound_actions, {}
    tally = Tally()
    for index, operator in enumerate(domain.operators):
        if operator.number < len(actions) and (action := actions[operator.number]).place:
            short_by = action.reach if doors is None else doors.leeway(action)[0]
            spots[index] = problem.locate(action.place), short_by
        if tally.add(1 if doors is None else OTHER_WALK):
            yield tally.take()
    return spots
