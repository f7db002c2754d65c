"""Walks that a game engine carries out, on its own navigation mesh or with its own physics."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from goap.agents.movement.navigation import Journey, Route
from goap.errors import ModelError
from goap.model.callbacks import require_plain
from goap.model.places import Point
from goap.model.values import as_extent


class EngineNavigator:
    """The engine writes `agent.position`, and calls `agent.arrived()` or `agent.blocked(why)`.

    `move(agent, goal, reach)` starts a walk, in place of any under way. `stop(agent)` ends one
    that the engine has not reported on. `distance(start, goal)` prices walks, with None or
    infinity for no route, and is the straight line by default.

    Report at any time, even inside `move`. An arrival somewhat out of reach is accepted, and jitter
    at rest disturbs nothing. The agent faces the way that it moves, until `facing` is set.
    """

    def __init__(
        self,
        *,
        move: Callable[[Any, Point, float], object],
        stop: Callable[[Any], object],
        distance: Callable[[Point, Point], float | None] = math.dist,
    ) -> None:
        for name, function in {"move": move, "stop": stop, "distance": distance}.items():
            if not callable(function):
                raise ModelError(f"the navigator's {name} must be a function, not {function!r}")
            require_plain(function, f"the navigator's {name}")
        self._move, self._stop, self._distance = move, stop, distance
        self._orders: dict[Any, MoveOrder] = {}

    @property
    def is_straight(self) -> bool:
        return self._distance is math.dist

    def distance(self, start: Point, goal: Point) -> float:
        if start == goal:  # some engines find no path from a point to itself
            return 0
        length = self._distance(start, goal)
        return math.inf if length is None else as_extent(length, "the navigator's distance")

    def depart(self, agent: Any, goal: Point, reach: float) -> Journey | None:
        start = agent.position
        distance = self.distance(start, goal)
        if distance == math.inf:
            return None
        if distance <= reach:
            return Route((start,), agent.speed)
        return MoveOrder(agent, goal, reach, self._orders, self._move, self._stop)

    def order_of(self, agent: Any) -> MoveOrder | None:
        """The walk that the engine has been given for this agent, and has not reported on."""
        return self._orders.get(agent)


class MoveOrder:
    """One walk given to an engine. A report on it does nothing once it is over or replaced."""

    seconds = None

    def __init__(
        self,
        agent: Any,
        goal: Point,
        reach: float,
        standing: dict[Any, MoveOrder],
        move: Callable[[Any, Point, float], object],
        stop: Callable[[Any], object],
    ) -> None:
        self.goal, self.reach = goal, reach
        self._agent, self._standing, self._move, self._stop = agent, standing, move, stop
        self._start: Point = agent.position
        self._doubted_at: Point | None = None
        self._is_being_sent = False

    @property
    def _stands(self) -> bool:
        return self._standing.get(self._agent) is self

    def arrived(self) -> None:
        self._end(None)

    def blocked(self, why: str = "the way is blocked") -> None:
        self._end(str(why or "the way is blocked"))

    def _end(self, why: str | None) -> None:
        if self._stands:
            del self._standing[self._agent]
            self._on_end(why)

    def issue(self, on_end: Callable[[str | None], None]) -> None:
        """For the body. `on_end` is given why the walk was blocked, or None on arrival."""
        self._on_end, self._standing[self._agent] = on_end, self
        self._send()

    def _send(self) -> None:
        self._is_being_sent = True
        try:
            self._move(self._agent, self.goal, self.reach)
        finally:
            self._is_being_sent = False

    def could_be_late(self, here: Point) -> bool:
        """Whether an arrival reported from less than half way may be that of an earlier walk."""
        if self._is_being_sent or here == self._doubted_at:
            return False
        return math.dist(here, self.goal) - self.reach > math.dist(here, self._start)

    def repeat(self) -> None:
        """Send it again. If the engine truly gets no nearer, it reports from the same spot."""
        if self._stands:
            self._doubted_at = self._agent.position
            self._send()

    def position(self, elapsed: float) -> Point:
        """Where it began. The body is told of each move."""
        return self._start

    def has_arrived(self, elapsed: float) -> bool:
        return not self._stands

    def stop(self) -> None:
        if self._stands:
            del self._standing[self._agent]
            self._stop(self._agent)
