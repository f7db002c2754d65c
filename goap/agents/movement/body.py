"""Where an agent is. A walk costs nothing until someone asks."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from goap.agents.movement.engine import EngineNavigator, MoveOrder
from goap.agents.movement.navigation import Journey, Navigator, Route, bearing
from goap.agents.movement.reach import Walk
from goap.agents.movement.wayfinder import Wayfinder, is_large_grid
from goap.agents.runtime.clock import TICKS_PER_SECOND, Clock
from goap.errors import ModelError
from goap.model.places import Place, Point, as_point
from goap.model.values import as_amount, as_number

NUDGE = 0.1
"""The seconds of walking by which an agent may be pushed without stopping work: a plain choice."""
_WORTH_A_CHANGE = 0.1  # of what is left of a walk: the least saving, or shift of its goal, to heed


class Body:
    """`actor` is only passed to the navigator. The game may change that, or the speed."""

    def __init__(
        self,
        position: Point,
        actor: object,
        navigator: Callable[[], Navigator],
        speed: Callable[[], float],
        locate: Callable[[], Point],
    ) -> None:
        self._actor, self.navigator, self.speed = actor, navigator, speed
        self._locate = locate
        self._position = self._rested_at = position
        self._facing = 0.0
        self._journey: Journey | None = None
        self._clock = Clock()
        self._departure = 0
        self._arrival = math.inf
        self._placed_until: float = -1  # the last tick for which `_position` holds during a walk
        self._gaze: Place | Point | None = None
        self._spin: tuple[float, int] | None = None  # degrees a second, since a tick
        self._is_waiting = False
        self.walk: Walk | None = None
        """Where it was last sent."""
        self.was_cut_short = False
        """Whether that walk ended before it arrived."""
        self.blocked_by: str | None = None
        """Why, if the game's engine ended it."""
        self._orders_issued = 0
        self.is_paused = False
        self.wayfinder: Wayfinder | None = None
        """In a world with a planning budget."""

    def attach(
        self,
        clock: Clock,
        wayfinder: Wayfinder | None,
        *,
        on_depart: Callable[[], None],
        on_leave: Callable[[], None],
        on_route: Callable[[], None],
    ) -> None:
        """`on_depart` is called for each journey, and `on_leave` if it is no longer at a target.

        `on_route` is called when the game's engine, or a search that took time, has changed
        its walk.
        """
        self._count_spin_from(clock.tick)
        self.wayfinder, self._on_route = wayfinder, on_route
        self._clock, self._on_depart, self._on_leave = clock, on_depart, on_leave

    @contextmanager
    def imagined_at(self, position: Point) -> Iterator[None]:
        """Have it seem to stand elsewhere, for asking the game a question."""
        real = self._journey, self._position
        self._journey, self._position = None, position
        try:
            yield
        finally:
            self._journey, self._position = real

    @property
    def waits_for_routes(self) -> bool:
        return self.wayfinder is not None and is_large_grid(self.navigator())

    @property
    def is_finding_way(self) -> bool:
        return self.wayfinder is not None and self.wayfinder.is_searching

    def estimator(self, navigator: Navigator | None = None) -> Navigator:
        """The navigator or, if it `waits_for_routes`, one that guesses rather than search."""
        navigator = self.navigator() if navigator is None else navigator
        if self.wayfinder is None or not is_large_grid(navigator):
            return navigator
        return self.wayfinder.estimating(navigator, self.position, self.path)

    def distance_to(self, point: Point) -> float:
        """By the `estimator`."""
        return self.estimator().distance(self.position, point)

    def walk_to(self, point: Point, reach: float) -> bool:
        if self.is_finding_way and self.walk == (point, reach):
            return True
        path = () if self.wayfinder is None else self.path
        replaced = self._journey
        if type(replaced) is MoveOrder:  # the engine keeps its momentum, if a new order follows
            self._journey = None
        try:
            self.stop()
            self.walk = Walk(point, reach)
            return self._depart(self.walk, path)
        finally:
            if type(replaced) is MoveOrder:
                replaced.stop()

    def _depart(self, walk: Walk, path: Sequence[Point] = ()) -> bool:
        self.blocked_by, self.was_cut_short = None, True  # until it is known to be under way
        if self.is_paused or not self.speed():
            distance = self.distance_to(walk.goal)
            if distance <= walk.reach and self.waits_for_routes:  # a guess may be too low
                distance = self.navigator().distance(self.position, walk.goal)
            self._is_waiting = walk.reach < distance < math.inf
            self.was_cut_short = distance == math.inf
            return not self.was_cut_short
        navigator, journey = self.navigator(), None
        if self.wayfinder is None or not is_large_grid(navigator):
            journey = navigator.depart(self._actor, *walk)
        else:
            journey = self.wayfinder.depart(
                navigator,
                self.position,
                walk,
                self.speed(),
                path,
                try_again=self._depart_again,
                on_short_cut=self._weigh_short_cut,
            )
            if self.is_finding_way:
                self._is_waiting, self.was_cut_short = True, False
                return True
        if type(journey) is MoveOrder:
            return self._issue(journey)
        if journey is not None:
            self._follow(journey)
            self._on_depart()
        self.was_cut_short = journey is None
        if journey is None or self.is_walking:  # cut off, it is no longer `at` its target
            self._on_leave()
        return journey is not None

    def _issue(self, order: MoveOrder) -> bool:
        """The engine may move the agent, and report, before this returns."""
        self._follow(order)
        self._placed_until, self.was_cut_short = math.inf, False
        self._orders_issued += 1
        self._on_leave()
        order.issue(self._order_ended)
        return self.blocked_by is None

    def _order_ended(self, why: str | None) -> None:
        self._journey, self._rested_at = None, self._position
        self.blocked_by, self.was_cut_short = why, why is not None
        self._on_route()

    def report_arrival(self) -> None:
        if type(order := self._journey) is MoveOrder:
            if self._orders_issued > 1 and order.could_be_late(self.position):
                self._clock.after(0, order.repeat)
            else:
                order.arrived()

    def report_block(self, why: str) -> None:
        if type(order := self._journey) is MoveOrder:
            order.blocked(why)

    @property
    def is_moved_by_engine(self) -> bool:
        return isinstance(self.navigator(), EngineNavigator)

    def follow_engine(self, position: Point) -> bool:
        """Take a position that is only progress on an order, or jitter at rest, and say if so."""
        if type(self._journey) is MoveOrder:
            self._facing = bearing(self._position, position, self._facing)
        elif self.is_moved_by_engine and not self.is_walking:
            if math.dist(self._rested_at, position) > self.speed() * NUDGE:
                return False
        else:
            return False
        self._position, self._placed_until = position, math.inf
        return True

    def _depart_again(self) -> None:
        assert self.walk is not None
        self.stop()
        self._depart(self.walk)
        self._on_route()

    def _weigh_short_cut(self, start: Point, goal: Point, cost: float) -> None:
        """It has walked on since it was at `start`, so may have to come back."""
        if self.is_walking and self.walk is not None and self.walk.goal == goal:
            cost += math.dist(start, self.position)
            if cost < self.seconds_left * self.speed() * (1 - _WORTH_A_CHANGE):
                self._depart_again()

    def holds_course(self, shift: float) -> bool:
        """Whether its goal has moved too little to be worth the wait for another route."""
        if not self.waits_for_routes:
            return self.is_moved_by_engine and shift <= self.speed() * NUDGE
        is_new = self.is_finding_way or self._departure == self._clock.tick
        return is_new or shift < self.seconds_left * self.speed() * _WORTH_A_CHANGE

    def pace_changed(self) -> None:
        """Go on with any walk at the present speed, or wait while that is zero or it is paused."""
        journey, walk = self._journey, self.walk
        if walk is None or not self.is_under_way:
            return
        can_walk = self.speed() and not self.is_paused
        if type(journey) is MoveOrder and can_walk:  # the engine reads the speed for itself
            return
        if type(journey) is Route and can_walk:
            self._position, self._facing = self.tracked_position, self._heading
            self._follow(
                journey.rest(self._elapsed, self.speed(), walk.reach)
            )  # spares finding the way
            self._on_depart()
        else:
            self.stop()
            self._depart(walk)

    def _follow(self, journey: Journey) -> None:
        if not hasattr(journey, "has_arrived"):
            cause = f"must return a Journey or None, not {journey!r}"
            raise ModelError(f"the navigator's depart {cause}")
        clock = self._clock
        seconds = journey.seconds
        if seconds is not None:
            as_amount(seconds, "the seconds of the navigator's journey")
        self._end_spin()
        self._journey, self._departure = journey, clock.tick
        self._placed_until = -1
        self._arrival = (
            math.inf if seconds is None else clock.tick + round(seconds * TICKS_PER_SECOND)
        )

    def stop(self) -> None:
        journey = self._journey
        if self.wayfinder is not None:
            self.wayfinder.cancel_departure()
        if self._is_waiting:
            self._is_waiting, self.was_cut_short = False, True
        if journey is not None:
            try:
                self.was_cut_short = self.is_walking
                self._position, self._facing = self.tracked_position, self._heading
            finally:
                self._journey, self._rested_at = None, self._position
                journey.stop()

    def halt(self) -> None:
        """Stand still, with the walk waiting until it is sent off again."""
        self.stop()
        self._is_waiting = True

    def place(self, position: Point) -> None:
        """Put it somewhere else, from where any walk goes on."""
        walk = self.walk if self.is_under_way else None
        self.stop()
        self._position = self._rested_at = position
        self.was_cut_short = True
        if walk is not None:
            self._depart(walk)

    def turn(self, facing: float) -> None:
        if not self.is_under_way:
            self.stop()
        self._facing, self._gaze, self._spin = as_number(facing, "the facing") % 360, None, None

    def spin(self, rate: float) -> None:
        self.turn(self.facing)
        if rate and not self.is_under_way:
            self._spin = rate, self._clock.tick

    def _end_spin(self) -> None:
        if self._spin is not None:
            self._facing, self._spin = self._heading, None

    def _count_spin_from(self, tick: int) -> None:
        if self._spin is not None:
            self._facing, self._spin = self._heading, (self._spin[0], tick)

    def set_paused(self, is_paused: bool) -> None:
        self._count_spin_from(self._clock.tick)
        self.is_paused = is_paused

    def look_at(self, gaze: Place | Point | None) -> None:
        self.turn(self.facing)
        self._gaze = gaze

    @property
    def _elapsed(self) -> float:
        assert self._journey is not None
        # The arrival is rounded to a tick, which may fall just before the journey's true end.
        if self._clock.tick >= self._arrival:
            return self._journey.seconds or 0
        return (self._clock.tick - self._departure) / TICKS_PER_SECOND

    @property
    def seconds_left(self) -> float:
        """Infinite while it waits, or when only the user's engine knows."""
        if self._journey is None:
            return math.inf if self._is_waiting else 0
        return max(0, self._arrival - self._clock.tick) / TICKS_PER_SECOND

    @property
    def top_speed(self) -> float:
        """On this journey, which a road makes more than `speed`."""
        return self._journey.top_speed if type(self._journey) is Route else self.speed()

    @property
    def is_walking(self) -> bool:
        journey = self._journey
        if type(journey) is Route:
            return self._clock.tick < self._arrival
        return journey is not None and not journey.has_arrived(self._elapsed)

    @property
    def position(self) -> Point:
        """The `tracked_position`, unless a subclass of the agent takes it from somewhere else."""
        return self._locate()

    @property
    def tracked_position(self) -> Point:
        journey, tick = self._journey, self._clock.tick
        if journey is not None and self._placed_until < tick:
            if type(journey) is Route:
                self._position = journey.position(self._elapsed)
                self._placed_until = tick if tick < self._arrival else math.inf
            else:  # a user's engine may move the agent between ticks
                self._position = as_point(journey.position(self._elapsed))
        return self._position

    @property
    def is_under_way(self) -> bool:
        """Whether it has a walk to finish, even one that waits."""
        return self._is_waiting or self.is_walking

    @property
    def facing(self) -> float:
        if self._gaze is not None:
            gaze = self._gaze if isinstance(self._gaze, tuple) else self._gaze.position
            return bearing(self.tracked_position, gaze, self._heading)
        return self._heading

    @property
    def _heading(self) -> float:
        if self._spin is not None and not self.is_paused:
            rate, since = self._spin
            return (self._facing + rate * (self._clock.tick - since) / TICKS_PER_SECOND) % 360
        heading = self._journey.heading(self._elapsed) if isinstance(self._journey, Route) else None
        return self._facing if heading is None else heading

    @property
    def path(self) -> tuple[Point, ...]:
        if isinstance(self._journey, Route) and self.is_walking:
            return (self.tracked_position, *self._journey.ahead(self._elapsed))
        if type(self._journey) is MoveOrder:  # only the engine knows the corners
            return self._position, self._journey.goal
        return ()
