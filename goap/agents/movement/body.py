"""Where an agent is. A walk costs nothing until someone asks."""

from __future__ import annotations

import math
from collections.abc import Callable

from goap.agents.movement.navigation import Journey, Navigator, Route
from goap.agents.runtime.clock import TICKS_PER_SECOND, Clock
from goap.errors import ModelError
from goap.model.places import Point, as_point
from goap.model.values import as_amount, as_number


class Body:
    """`actor` is only passed to the navigator. The game may change that, or the speed."""

    def __init__(
        self,
        position: Point,
        actor: object,
        navigator: Callable[[], Navigator],
        speed: Callable[[], float],
    ) -> None:
        self._actor, self.navigator, self.speed = actor, navigator, speed
        self._position = position
        self._facing = 0.0
        self._journey: Journey | None = None
        self._clock = Clock()
        self._departure = 0
        self._arrival = math.inf
        self._placed_at = -1  # the tick for which `_position` holds during a walk

    def attach(
        self, clock: Clock, *, on_depart: Callable[[], None], on_leave: Callable[[], None]
    ) -> None:
        """`on_depart` is called for each journey, and `on_leave` if it is no longer at a target."""
        self._clock, self._on_depart, self._on_leave = clock, on_depart, on_leave

    def distance_to(self, point: Point) -> float:
        return self.navigator().distance(self.position, point)

    def walk_to(self, point: Point, reach: float) -> bool:
        self.stop()
        self.last_walk = point, reach
        journey = self.navigator().depart(self._actor, point, reach)
        if journey is not None:
            self._follow(journey)
            self._on_depart()
        if journey is None or self.is_walking:  # cut off, it is no longer `at` its target
            self._on_leave()
        return journey is not None

    def _follow(self, journey: Journey) -> None:
        if not hasattr(journey, "has_arrived"):
            cause = f"must return a Journey or None, not {journey!r}"
            raise ModelError(f"the navigator's depart {cause}")
        clock = self._clock
        seconds = journey.seconds
        if seconds is not None:
            as_amount(seconds, "the seconds of the navigator's journey")
        self._journey, self._departure = journey, clock.tick
        self._placed_at = -1
        self._arrival = (
            math.inf if seconds is None else clock.tick + round(seconds * TICKS_PER_SECOND)
        )

    def stop(self) -> None:
        journey = self._journey
        if journey is not None:
            try:
                self._position, self._facing = self.position, self.facing
            finally:
                self._journey = None
                journey.stop()

    def place(self, position: Point) -> None:
        self.stop()
        self._position = position

    def turn(self, facing: float) -> None:
        if not self.is_walking:
            self.stop()
        self._facing = as_number(facing, "the facing") % 360

    @property
    def _elapsed(self) -> float:
        assert self._journey is not None
        # The arrival is rounded to a tick, which may fall just before the journey's true end.
        if self._clock.tick >= self._arrival:
            return self._journey.seconds or 0
        return (self._clock.tick - self._departure) / TICKS_PER_SECOND

    @property
    def seconds_left(self) -> float:
        """Infinite when only the user's engine knows."""
        if self._journey is None:
            return 0
        return max(0, self._arrival - self._clock.tick) / TICKS_PER_SECOND

    @property
    def is_walking(self) -> bool:
        return self._journey is not None and not self._journey.has_arrived(self._elapsed)

    @property
    def position(self) -> Point:
        journey = self._journey
        if journey is not None and self._placed_at != self._clock.tick:
            if type(journey) is Route:
                self._position, self._placed_at = journey.position(self._elapsed), self._clock.tick
            else:  # a user's engine may move the agent between ticks
                self._position = as_point(journey.position(self._elapsed))
        return self._position

    @property
    def facing(self) -> float:
        heading = self._journey.heading(self._elapsed) if isinstance(self._journey, Route) else None
        return self._facing if heading is None else heading

    @property
    def path(self) -> tuple[Point, ...]:
        if isinstance(self._journey, Route) and self.is_walking:
            return (self.position, *self._journey.ahead(self._elapsed))
        return ()
