"""An agent's walks among doors, as its plans price them."""

from __future__ import annotations

import math
from functools import cached_property

from goap.agents.movement.navigation import GridNavigator, Navigator
from goap.agents.movement.reach import walk_for, walk_seconds
from goap.model import Action, Point


def doors_for(navigator: Navigator, speed: float) -> DoorWalks | None:
    """What a `Problem` takes as its `doors`."""
    if isinstance(navigator, GridNavigator) and navigator.door_map is not None:
        return DoorWalks(navigator, speed)
    return None


class DoorWalks:
    """See `goap.model.doors.Doors`."""

    def __init__(self, navigator: GridNavigator, speed: float) -> None:
        door_map = navigator.door_map
        assert door_map is not None
        self._navigator, self._map, self._speed = navigator, door_map, speed
        self.conditions = door_map.conditions

    @cached_property
    def least_pace(self) -> float:
        from goap.grid.terrain import least_factor

        # A wide body may stop well short, and a subclass may measure as it likes.
        is_own = type(self._navigator).distance is not GridNavigator.distance
        if is_own or self._map.is_wide or not self._speed:
            return 0
        return self._navigator.grid.table(least_factor) / self._speed

    def leeway(self, action: Action) -> tuple[float, float]:
        assert action.place is not None
        extent = self._map.extent_from(action.place.position)
        return action.reach + extent, 0 if extent else action.reach

    def on_the_way(self, start: Point, action: Action) -> int:
        assert action.place is not None
        if action.reach_by != "walk":  # it may be done from any room
            return self._map.every_door
        return self._map.between(start, action.place.position)

    def walk(self, start: Point, action: Action, opened: int) -> tuple[float, Point | None]:
        navigator = self._navigator.with_doors_open(opened)
        seconds = walk_seconds(navigator, start, self._speed, start, action)
        if seconds == math.inf or not self._speed:
            return seconds, start
        if (end := self._end(navigator, start, action)) is None:
            return seconds, None
        return max(seconds, math.dist(start, end) * self.least_pace), end

    def _end(self, navigator: GridNavigator, start: Point, action: Action) -> Point | None:
        """None if nothing can come between it and the target, and else the middle of its cell.

        An exact point would depend on all the walks before, so that states would never repeat.
        """
        from goap.grid import centre, line_of_sight

        assert action.place is not None
        goal = action.place.position
        if action.reach_by == "walk" and not self._map.is_near(goal, action.reach):
            return None
        walk = walk_for(navigator, start, goal, action)
        assert walk is not None
        route = navigator.timed_route(start, walk.goal, 1, walk.reach) if walk.reach else None
        end = route.position(math.inf) if route else navigator.end_of_walk(start, walk.goal)
        shut = self._map.layout(0).grid
        if end == goal or (line_of_sight(shut, end, goal) and not self._map.extent_from(goal)):
            return None
        cells = shut.open_cells_at(end) or navigator.grid.open_cells_at(end)
        return centre(cells[0]) if cells and end != start else end
