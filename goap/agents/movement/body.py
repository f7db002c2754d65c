"""Where an agent is. A walk costs nothing until someone asks."""

from __future__ import annotations

import math

from goap.agents.movement.navigation import Journey, Route
from goap.agents.runtime.clock import TICKS_PER_SECOND, Clock
from goap.model.places import Point, as_point
from goap.model.values import as_amount, as_number


class Body:
    def __init__(self, position: Point) -> None:
        self._position = position
        self._facing = 0.0
        self._journey: Journey | None = None
        self._clock = Clock()
        self._departure = 0
        self._arrival = math.inf
        self._placed_at = -1  # the tick for which `_position` holds during a walk

    def follow(self, journey: Journey, clock: Clock) -> None:
        seconds = journey.seconds
        if seconds is not None:
            as_amount(seconds, "the seconds of the navigator's journey")
        self._journey, self._clock, self._departure = journey, clock, clock.tick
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
