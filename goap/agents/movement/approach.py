"""One step's walk: coming within reach of its destination, and whether it still is."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from goap.agents.actions.task import ActionFailed
from goap.agents.movement.body import NUDGE, Body
from goap.agents.movement.navigation import GridNavigator
from goap.agents.movement.reach import Walk, gap, is_within_reach, walk_for
from goap.agents.runtime.clock import TICK
from goap.errors import ModelError
from goap.model import Action
from goap.model.places import Point, as_point, carried, mixed_points

# These three are plain choices, which the manual states.
CHASE_PERIOD = 0.25
"""Seconds between looks at a target that moves. That much walking still counts as within reach."""
PROGRESS_PERIOD = 5.0
"""Seconds in which a chase should close the gap by the share `LEAST_PROGRESS` of its walking."""
LEAST_PROGRESS = 0.02


class NoWay(ActionFailed):
    """A failure that a change of ground, place or speed may put right."""


class Approach:
    """`set_off` and `look` give the seconds until the next look, or None on arrival."""

    def __init__(
        self,
        action: Action,
        body: Body,
        walk_to: Callable[..., bool],
        destination: Callable[[], object],
    ) -> None:
        self._action, self._body = action, body
        self._walk_to, self._destination = walk_to, destination
        self._target: Any = action.place
        self.is_chasing = bool(getattr(self._target, "moves_by_itself", False))
        self.has_walked = False
        self.needs_route = True
        """Whether the next look must find the way afresh."""
        self._goal: Point | None = None
        self._target_was: Point | None = None
        self._walk: Walk | None = None
        self._arrival: tuple[Point, Point] | None = None  # where it stood, and its goal then
        self._progress: tuple[float, float] | None = None  # when the gap was measured, and the gap
        self._setbacks = 0

    def set_off(self) -> float | None:
        body, raw, self.needs_route = self._body, self._destination(), False
        self._target_was = None if self._target is None else self._target.position
        self._goal = goal = None if raw is None else _as_destination(raw)
        if goal is None:
            return self._arrive()
        navigator, here = body.navigator(), body.position
        if len(goal) != len(here):
            raise mixed_points(("the destination", goal), ("the agent's position", here))
        if not body.speed():
            if is_within_reach(navigator, here, goal, self._action):
                body.stop()
                return self._arrive()
            if not self.has_walked:
                raise NoWay("it cannot move")
        walk = walk_for(body.estimator(navigator), here, goal, self._action)
        if walk is None or not self._walk_to(walk.goal, reach=walk.reach):
            raise NoWay((walk and body.blocked_by) or "there is no way there")
        self._walk = body.walk
        if not body.is_under_way:
            return self._arrive()
        self.has_walked = True
        return self._until_next_look()

    def look(self) -> float | None:
        body = self._body
        if self.needs_route:
            return self.set_off()
        if body.is_under_way:
            if body.walk is self._walk and self.has_target_moved and not self._holds_course():
                return self.set_off()
            return self._until_next_look()  # if the game has sent it elsewhere, that comes first
        if body.walk is self._walk and body.blocked_by is not None:
            raise NoWay(body.blocked_by)
        if body.walk is not self._walk or body.was_cut_short:
            return self.set_off()
        if not self.has_target_moved or (body.is_moved_by_engine and self._holds_course()):
            return self._arrive()
        if self._gap() <= self._action.reach + self._slack():
            return self._arrive()
        return self.set_off()

    def _holds_course(self) -> bool:
        assert self._goal is not None
        return self._body.holds_course(math.dist(self._goal, self._goal_now()))

    @property
    def has_target_moved(self) -> bool:
        return self._target is not None and self._target.position != self._target_was

    def _until_next_look(self) -> float:
        wait = self._body.seconds_left
        if self.is_chasing or (wait == math.inf and self._body.is_walking):
            wait = min(wait, CHASE_PERIOD)
        return max(wait, TICK)

    def _arrive(self) -> float | None:
        self._arrival = None if self._goal is None else (self._body.position, self._goal_now())
        return None

    def _goal_now(self) -> Point:
        """The destination, carried along with the target."""
        assert self._goal is not None
        if self._target_was is None or not self.has_target_moved:
            return self._goal
        return carried(self._goal, self._target_was, self._target.position)

    def _gap(self) -> float:
        body, goal, action = self._body, self._goal_now(), self._action
        navigator, here = body.navigator(), body.position
        if action.reach_by == "walk" and body.waits_for_routes:  # spare a search where it can
            from goap.grid import line_of_sight

            assert isinstance(navigator, GridNavigator)
            straight = math.dist(here, goal)
            if straight > action.reach + self._slack() or line_of_sight(navigator.grid, here, goal):
                return straight
        return gap(navigator, here, goal, action.reach_by)

    def _slack(self) -> float:
        return self._body.speed() * (CHASE_PERIOD if self.has_target_moved else NUDGE)

    def is_in_reach(self) -> bool:
        """After arrival, whether the agent is still where the step can be done."""
        if self._arrival is None:
            return True
        reach_by = self._action.reach_by
        if self._arrival == (self._body.position, self._goal_now()):
            return reach_by != "sight" or self._gap() < math.inf  # a wall may have risen
        allowed = self._action.reach + self._slack()
        # A game's own navigator may take the agent to have arrived some way off. That is measured
        # in a straight line, as the ground may since have changed.
        arrived_at = math.dist(*self._arrival)
        if self._body.is_moved_by_engine:  # whose bodies never stand quite still
            allowed = max(self._action.reach, arrived_at) + self._slack()
            is_as_near = math.dist(self._body.position, self._goal_now()) <= allowed
            return is_as_near and (reach_by != "sight" or self._gap() < math.inf)
        if allowed < arrived_at:
            is_as_near = math.dist(self._body.position, self._goal_now()) <= arrived_at
            return is_as_near and self._gap() < math.inf
        return self._gap() <= allowed

    def release(self) -> None:
        """The step has moved the agent on purpose, so its place no longer matters."""
        self._arrival = None

    def is_losing(self, now: float) -> bool:
        """Ask at each look. True each second time that a `PROGRESS_PERIOD` has gained nothing."""
        if self._goal is None or (self._progress and now - self._progress[0] < PROGRESS_PERIOD):
            return False
        body, before = self._body, self._progress
        if body.is_finding_way:
            return False
        if body.waits_for_routes and body.walk:  # only the walk that it is on has been measured
            left = body.distance_to(body.walk.goal) + math.dist(body.walk.goal, self._goal_now())
        else:
            left = body.distance_to(self._goal_now())
        self._progress = now, left
        due = LEAST_PROGRESS * PROGRESS_PERIOD * self._body.speed()
        if before is None or not due or left < before[1] - due:
            return False
        self._setbacks += 1
        return self._setbacks % 2 == 0


def _as_destination(raw: Any) -> Point:
    try:
        return as_point(raw)
    except ModelError:
        cause = f"destination must return (x, y), (x, y, z) or None, not {raw!r}"
        raise ModelError(cause) from None
