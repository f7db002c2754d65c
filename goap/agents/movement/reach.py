"""What it is to be within reach, and where to stand for that."""

from __future__ import annotations

import math
from typing import NamedTuple, TypeGuard

from goap.agents.movement.engine import EngineNavigator
from goap.agents.movement.navigation import GridNavigator, Navigator, StraightNavigator
from goap.model import Action, Point

_ROUNDING = 1e-9


class Walk(NamedTuple):
    """To `goal`, ending `reach` short of it along the way."""

    goal: Point
    reach: float


def is_weighted(navigator: Navigator) -> TypeGuard[GridNavigator]:
    """Whether its distances are costs. A reach is always a length."""
    return isinstance(navigator, GridNavigator) and navigator.is_weighted


def top_speed(navigator: Navigator, speed: float) -> float | None:
    """See `Problem.top_speed`. A game's own navigator may know of teleports, so it has none."""
    if type(navigator) is GridNavigator:
        return navigator.top_speed(speed)
    if type(navigator) is EngineNavigator:
        return speed if navigator.is_straight else None
    return speed if type(navigator) is StraightNavigator else None


def gap(navigator: Navigator, start: Point, goal: Point, reach_by: str) -> float:
    """The distance that a task's `reach` is compared with. Infinite if the way is barred."""
    if reach_by == "walk":
        if is_weighted(navigator):
            route = navigator.timed_route(start, goal, 1, 0)
            return math.inf if route is None else route.length
        return navigator.distance(start, goal)
    sees = getattr(navigator, "sees", None)
    if reach_by == "sight" and sees is not None and not sees(start, goal):
        return math.inf
    return math.dist(start, goal)


def is_within_reach(navigator: Navigator, start: Point, goal: Point, action: Action) -> bool:
    return gap(navigator, start, goal, action.reach_by) <= action.reach + _ROUNDING


def walk_for(navigator: Navigator, start: Point, goal: Point, action: Action) -> Walk | None:
    """The walk that brings `goal` within the action's reach, or None if none can."""
    if action.reach_by == "walk":
        if action.reach and isinstance(navigator, GridNavigator) and navigator.door_map:
            short_by = math.dist(navigator.end_of_walk(start, goal), goal)
            return Walk(goal, max(0, action.reach - short_by))
        return Walk(goal, action.reach)
    if is_within_reach(navigator, start, goal, action):
        return Walk(start, 0)
    needs_sight = action.reach_by == "sight"
    if hasattr(navigator, "vantage"):
        spot = navigator.vantage(start, goal, action.reach, needs_sight)
        return None if spot is None else Walk(spot, 0)
    return Walk(goal, 0 if needs_sight and hasattr(navigator, "sees") else action.reach)


def walk_seconds(
    navigator: Navigator, here: Point, speed: float, start: Point, action: Action
) -> float:
    """A plan's walk for an agent `here` that cannot move, acts from afar or crosses terrain."""
    assert action.place is not None
    goal = action.place.position
    if not speed:
        return 0 if is_within_reach(navigator, here, goal, action) else math.inf
    if start != here and navigator.distance(here, start) == math.inf:
        start = here  # the step before was done across a gap, so the agent never got there
    walk = walk_for(navigator, start, goal, action)
    if walk is None:
        return math.inf
    if walk.reach and is_weighted(navigator):
        route = navigator.timed_route(start, walk.goal, speed, walk.reach)
        return math.inf if route is None else route.seconds
    return max(0, navigator.distance(start, walk.goal) - walk.reach) / speed
