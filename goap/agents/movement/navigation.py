"""How agents get from one point to another."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections import ChainMap
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from copy import copy
from functools import partial
from itertools import accumulate, pairwise
from operator import mul
from typing import TYPE_CHECKING, Any, Protocol, Self, TypeVar

from goap.errors import ModelError
from goap.model.places import Point, not_on_a_grid

if TYPE_CHECKING:
    from goap.agents.movement.door_map import DoorMap
    from goap.agents.movement.layout import Layout
    from goap.grid import Cell, Grid
    from goap.grid.sliced_routes import SlicedRoutes
    from goap.grid.walkways import Ways

T = TypeVar("T")


class Journey(Protocol):
    """One walk in progress. `elapsed` is the seconds since it began."""

    @property
    def seconds(self) -> float | None:
        """How long it takes. With None, `has_arrived` is asked a few times a second."""

    def position(self, elapsed: float) -> Point: ...
    def has_arrived(self, elapsed: float) -> bool: ...
    def stop(self) -> None: ...


class Navigator(Protocol):
    """Replace this to have your own engine move the agents.

    It may also have `least_distance(start, goal)`, which the agents' `Problem`s are then given,
    and `sees` and `vantage`, as `GridNavigator` has, for tasks that reach by line or by sight.
    """

    def distance(self, start: Point, goal: Point) -> float:
        """The walking distance that plans are priced with. Infinite if cut off."""

    def depart(self, agent: Any, goal: Point, reach: float) -> Journey | None:
        """Set off for within `reach` of `goal`, or return None if there is no way."""


class Route:
    """A journey through `points`, ending `reach` short of the last.

    `factors`, if given, has for each leg how many times longer it takes than at `speed`.
    """

    def __init__(
        self, points: Sequence[Point], speed: float, reach: float = 0, factors: Sequence[float] = ()
    ) -> None:
        self.points = tuple(points)
        self._speed, self._factors = speed, tuple(factors)
        self._marks = marks = [0.0]
        for a, b in pairwise(self.points):
            marks.append(marks[-1] + math.dist(a, b))
        self.length = max(0.0, self._marks[-1] - reach)
        self.seconds, self.top_speed = self.length / speed, speed
        if factors:
            legs = map(math.dist, self.points, self.points[1:])
            self._costs = list(accumulate(map(mul, legs, factors), initial=0.0))
            self.seconds = _interpolate(self.length, self._marks, self._costs) / speed
            self.top_speed = speed / min(factors)

    def _progress(self, elapsed: float) -> tuple[int, float]:
        """The index of the next point, and the distance walked."""
        walked = elapsed * self._speed
        if self._factors:
            walked = _interpolate(walked, self._costs, self._marks)
        if walked > self.length:
            walked = self.length
        return bisect_left(self._marks, walked), walked

    def _next_index(self, elapsed: float) -> int:
        """That of the point which it is heading for."""
        return 1 if len(self.points) == 2 else self._progress(elapsed)[0] or 1

    def rest(self, elapsed: float, speed: float, reach: float) -> Route:
        """What is left of it, at another speed."""
        ahead = self.ahead(elapsed)
        return Route((self.position(elapsed), *ahead), speed, reach, self._factors[-len(ahead) :])

    def position(self, elapsed: float) -> Point:
        points, marks = self.points, self._marks
        if elapsed >= self.seconds:
            if self.length == marks[-1]:
                return points[-1]
            elapsed = math.inf
        index, walked = self._progress(elapsed)
        if walked == marks[index]:
            return points[index]
        a, b, passed = points[index - 1], points[index], marks[index - 1]
        share = (walked - passed) / (marks[index] - passed)
        x, y = a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share
        return (x, y) if len(a) == 2 else (x, y, a[2] + (b[2] - a[2]) * share)

    def ahead(self, elapsed: float) -> tuple[Point, ...]:
        """The points still to pass."""
        return self.points[self._next_index(elapsed) :]

    def heading(self, elapsed: float) -> float | None:
        """Degrees from +x towards +y, or None where it goes nowhere, or only along z."""
        if not self._marks[-1]:
            return None
        index = self._next_index(elapsed)
        return bearing(self.points[index - 1], self.points[index], None)

    def has_arrived(self, elapsed: float) -> bool:
        return elapsed >= self.seconds

    def stop(self) -> None:
        """Nothing outside the route needs telling."""


def bearing(start: Point, goal: Point, otherwise: T) -> float | T:
    """Degrees from +x towards +y, or `otherwise` if the points differ in neither."""
    dx, dy = goal[0] - start[0], goal[1] - start[1]
    return math.degrees(math.atan2(dy, dx)) % 360 if dx or dy else otherwise


def _interpolate(x: float, xs: Sequence[float], ys: Sequence[float]) -> float:
    """The piecewise linear function through `xs` and `ys`, which is level beyond its ends."""
    index = bisect_left(xs, x)
    if index in (0, len(xs)):
        return ys[-1 if index else 0]
    share = (xs[index] - x) / (xs[index] - xs[index - 1])
    return ys[index] - (ys[index] - ys[index - 1]) * share


class StraightNavigator:
    """Open ground: every walk is a straight line."""

    def distance(self, start: Point, goal: Point) -> float:
        return math.dist(start, goal)

    def depart(self, agent: Any, goal: Point, reach: float) -> Journey | None:
        return Route((agent.position, goal), agent.speed, reach)


class GridNavigator:
    """Walks round the blocked cells of a grid, `clearance` off the walls where there is room.

    `sight` is the grid whose blocked cells stop a line of sight, if that is not `grid`.
    Its own answers take every door to be open, and `with_doors_open` gives those for other cases.
    """

    door_map: DoorMap | None = None
    _opened: int | None = None  # set on the copies that `with_doors_open` makes
    _stand_in: Callable[[int | None], Ways] | None = None  # and on those of `answered_by`

    def __init__(
        self, grid: Grid, *, clearance: float = 0.3, sight: Grid | None = None, moves: int = 8
    ) -> None:
        from goap.grid import Walkways  # a game with no grid never loads it

        self.grid = grid
        self._sight_grid = grid if sight is None else sight
        self._clearance, self._moves = clearance, moves
        self._walkways: Ways = Walkways(grid, clearance=clearance, moves=moves)

    def door(self, cells: Iterable[Cell], open_when: Mapping[str, Any]) -> None:
        """Make `cells` passable exactly while the conditions hold for the agent that walks."""
        from goap.agents.movement.door_map import DoorMap
        from goap.grid import Walkways

        walkways = partial(Walkways, clearance=self._clearance, moves=self._moves)
        is_wide = self._clearance >= 0.5
        door_map = self.door_map or DoorMap(self.grid, self._sight_grid, walkways, is_wide=is_wide)
        door_map.add(cells, open_when)
        self.door_map = door_map

    def with_doors_open(self, opened: int) -> Self:
        """A shallow copy, for use at once, whose `grid` has only these doors open."""
        assert self.door_map is not None
        view = copy(self)
        view.grid = self.door_map.layout(opened).grid
        view._opened = opened  # noqa: SLF001
        return view

    def answered_by(self, stand_in: Callable[[int | None], Ways]) -> Self:
        """A shallow copy that never searches, but asks the `stand_in` for a set of open doors."""
        view = copy(self)
        view._stand_in = stand_in  # noqa: SLF001
        if self.door_map is None:
            view._walkways = stand_in(None)  # noqa: SLF001
        return view

    def key_of_routes(self, opened: int | None) -> Hashable:
        """Equal for navigators that may share their `sliced_routes`."""
        return self.door_map or self.grid, opened, self._clearance, self._moves

    def sliced_routes(self, opened: int | None) -> SlicedRoutes:
        from goap.grid.sliced_routes import SlicedRoutes

        ground: Callable[[], Grid] = partial(getattr, self._walkways, "grid")
        if self.door_map is not None and opened is not None:
            ground = partial(self.door_map.grid_with, opened)
        return SlicedRoutes(ground, self._clearance, self._moves, self.key_of_routes(opened))

    def _layout(self, door_map: DoorMap) -> Layout:
        layout = door_map.layout(door_map.every_door if self._opened is None else self._opened)
        if self._stand_in is None:
            return layout
        return layout.answered_by(self._stand_in(layout.opened))

    @property
    def _ways(self) -> Ways:
        return self._walkways if self.door_map is None else self._layout(self.door_map)

    def end_of_walk(self, start: Point, goal: Point) -> Point:
        """`goal` or, if that is in a shut door, the place beside it where a walk ends."""
        if self.door_map is None:
            return goal
        return self._layout(self.door_map).end_of_walk(start, goal)

    @property
    def is_weighted(self) -> bool:
        """Whether a `distance` is a cost, so that lengths must come from `timed_route`."""
        return bool(self.grid.factors)

    def distance(self, start: Point, goal: Point) -> float:
        if len(start) + len(goal) != 4:
            raise _off_the_grid(start, goal)
        ways = self._walkways if self.door_map is None else self._ways  # spares a call
        return ways.distance(start, goal)

    def top_speed(self, speed: float) -> float | None:
        """On the best ground. None for a wide body, whose walk may stop well short of its goal."""
        if self._clearance >= 0.5:
            return None
        if not self.is_weighted:
            return speed
        from goap.grid.terrain import least_factor

        return speed / self.grid.table(least_factor)

    def connects(self, start: Point, goal: Point) -> bool:
        """Whether the distance is finite, which is far cheaper to tell."""
        return self._ways.connects(start, goal)

    def sees(self, start: Point, goal: Point) -> bool:
        from goap.grid import line_of_sight

        if self.door_map is not None:
            return self.door_map.sees(start, goal, self._layout(self.door_map).opened)
        return line_of_sight(self._sight_grid, start, goal)

    def vantage(self, start: Point, goal: Point, reach: float, needs_sight: bool) -> Point | None:
        """The nearest place to walk to that is within `reach` of `goal` in a straight line."""
        from goap.grid.vantage import nearest_vantage

        sees = self.sees if needs_sight else None
        if self.door_map is None:
            return nearest_vantage(self._walkways, start, goal, reach, sees)
        layout = self._layout(self.door_map)
        firsts = (out[-1] for out in layout.ways_out(start))
        spots = [nearest_vantage(layout.walkways, first, goal, reach, sees) for first in firsts]
        if not any(spots) and layout.shut_door_at(goal) is not None:
            return goal  # a reach too short for a shut door is taken to do from its doorstep
        return min(filter(None, spots), key=partial(layout.distance, start), default=None)

    def depart(self, agent: Any, goal: Point, reach: float) -> Journey | None:
        view = self
        if self.door_map is not None and self._opened is None:
            facts = ChainMap(agent.facts.by_name, agent.world.facts.by_name)
            view = self.with_doors_open(self.door_map.opened(facts))
        return view.timed_route(agent.position, goal, agent.speed, reach)

    def timed_route(self, start: Point, goal: Point, speed: float, reach: float) -> Route | None:
        """The walk, slower or faster wherever the ground has a cost."""
        if len(start) + len(goal) != 4:
            raise _off_the_grid(start, goal)
        points = self._ways.route(start, goal)
        if points is None or not self.is_weighted:
            return None if points is None else Route(points, speed, reach)
        from goap.grid.terrain import split_by_factor

        cut, factors = split_by_factor(self.grid, points)
        return Route(cut, speed, reach, factors)


def _off_the_grid(start: Point, goal: Point) -> ModelError:
    return not_on_a_grid("an end of the walk", start if len(start) != 2 else goal)


def door_map_of(navigator: Navigator) -> DoorMap | None:
    return navigator.door_map if isinstance(navigator, GridNavigator) else None
