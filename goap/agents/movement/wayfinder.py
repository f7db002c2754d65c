"""Finding one agent's routes on a large map, inside the world's planning budget.

Nothing that an agent asks here starts a search. A walk that is not known is guessed to be straight,
and only the guesses that a plan or a departure rests on are then searched for. This is Lazy
Shortest Path (Dellin and Srinivasa, 2016).

A walker is drawn off its route by an opened cell, but not by cheaper ground. The spot to act from
at a distance is the nearest in a straight line.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, TypeGuard

from goap.agents.movement.estimates import Estimates
from goap.agents.movement.navigation import GridNavigator, Navigator, Route
from goap.agents.movement.reach import Walk
from goap.agents.runtime.clock import Clock
from goap.agents.runtime.copying import FirstAnswers
from goap.agents.runtime.planning_budget import PlanningBudget
from goap.model.places import Point

if TYPE_CHECKING:
    from goap.grid.sliced_routes import FoundRoute, RouteSearch, SlicedRoutes

SMALL_MAP = 64 * 64
"""The cells up to which a search is short enough to run at once. The manual states it."""
_MAPS_KEPT = 16  # for each size of body and set of open doors; a plain choice, to bound memory


class Leg(NamedTuple):
    routes: SlicedRoutes
    start: Point
    goal: Point


class RouteRequest:
    """One agent's wait for some routes. Each is put in `found`, unless it is cut off."""

    def __init__(
        self, legs: Iterable[Leg], found: dict[Leg, FoundRoute], on_answer: Callable[[], object]
    ) -> None:
        self.is_open = True
        self.on_answer = on_answer
        self._found = found
        self._searches: deque[tuple[Leg, RouteSearch]] = deque(
            (leg, leg.routes.find(leg.start, leg.goal)) for leg in legs
        )

    def work(self, nodes: int) -> int:
        spent = 0
        while self._searches:
            leg, search = self._searches[0]
            for piece in search:
                spent += piece
                if spent >= nodes:
                    return spent
            self._searches.popleft()
            if search.route:
                self._found[leg] = search.route
        self.is_open = False
        return max(1, spent)

    @property
    def has_answer(self) -> bool:
        return not self.is_open

    def offer_best(self) -> bool:
        """It has no early answer."""
        return False

    def cancel(self) -> None:
        self.is_open = False
        while self._searches:
            self._searches.pop()[1].close()


def is_large_grid(navigator: Navigator) -> TypeGuard[GridNavigator]:
    """A subclass may measure and walk as it likes, so it is always asked directly."""
    if type(navigator) is not GridNavigator:
        return False
    return navigator.grid.width * navigator.grid.height > SMALL_MAP


class Wayfinder:
    """`shared` holds the routes of the whole world. `path` is always what is left of the walk."""

    def __init__(
        self, clock: Clock, budget: PlanningBudget, shared: dict[Hashable, SlicedRoutes]
    ) -> None:
        self._clock, self._budget, self._shared = clock, budget, shared
        self._used: dict[Leg, FoundRoute | None] | None = None
        self._walked: tuple[Leg, FoundRoute] | None = None
        self._measured: dict[Leg, FoundRoute] = {}  # for the decision under way
        self._origin: Point | None = None  # where it was when that began to measure
        self._departure: RouteRequest | None = None
        self._short_cut: RouteRequest | None = None

    def estimating(self, navigator: GridNavigator, here: Point, path: Sequence[Point]) -> Navigator:
        """A navigator for making plans."""
        return self._view(navigator, partial(self._recall_for_plans, here, path))

    def _view(
        self, navigator: GridNavigator, recall: Callable[..., FoundRoute | None]
    ) -> GridNavigator:
        return navigator.answered_by(FirstAnswers(partial(self._estimates, navigator, recall)))

    def _estimates(
        self, navigator: GridNavigator, recall: Callable[..., FoundRoute | None], opened: int | None
    ) -> Estimates:
        key = navigator.key_of_routes(opened)
        routes = self._shared.pop(key) if key in self._shared else navigator.sliced_routes(opened)
        self._shared[key] = routes
        if len(self._shared) > _MAPS_KEPT:
            del self._shared[next(iter(self._shared))]
        routes.catch_up()
        return Estimates(routes, partial(recall, routes), partial(self._note, routes))

    def _note(
        self, routes: SlicedRoutes, start: Point, goal: Point, route: FoundRoute | None
    ) -> None:
        if self._used is not None:
            self._used[Leg(routes, start, goal)] = route

    def _recall_walk(
        self, path: Sequence[Point], routes: SlicedRoutes, start: Point, goal: Point
    ) -> FoundRoute | None:
        if not path or self._walked is None or start != path[0]:
            return None
        leg, route = self._walked
        return routes.rest_of(route, path) if (leg.routes, leg.goal) == (routes, goal) else None

    def _recall_for_plans(
        self, here: Point, path: Sequence[Point], routes: SlicedRoutes, start: Point, goal: Point
    ) -> FoundRoute | None:
        # An agent that walks on as it decides is never again where its routes were measured from.
        origin = self._origin if start == here and self._origin else start
        rest = self._recall_walk(path, routes, start, goal)
        return rest or self._measured.get(Leg(routes, origin, goal))

    def _legs_used_by(self, ask: Callable[[], object]) -> dict[Leg, FoundRoute | None]:
        used = self._used = {}
        try:
            ask()
        finally:
            self._used = None
        return used

    # Deciding

    def measure(
        self, price_plan: Callable[[], object], here: Point, on_answer: Callable[[], None]
    ) -> RouteRequest | None:
        """Search for the walks that `price_plan` has to guess. None if there are none."""
        guesses = [leg for leg, route in self._legs_used_by(price_plan).items() if route is None]
        if not guesses:
            return None
        origin = self._origin = self._origin or here
        legs = [leg._replace(start=origin) if leg.start == here else leg for leg in guesses]
        request = RouteRequest(legs, self._measured, on_answer)
        self._budget.submit(request)
        return request

    def end_decision(self) -> None:
        self._measured, self._origin = {}, None

    # Walking

    @property
    def is_searching(self) -> bool:
        """Whether a departure is waiting for its route."""
        return self._departure is not None

    def depart(
        self,
        navigator: GridNavigator,
        here: Point,
        walk: Walk,
        speed: float,
        path: Sequence[Point],
        *,
        try_again: Callable[[], None],
        on_short_cut: Callable[[Point, Point, float], None],
    ) -> Route | None:
        """The journey, or None if there is no way or it `is_searching` until `try_again`.

        A walk goes on by its `path` while that is open. If a short cut may have opened, that is
        searched for meanwhile, and `on_short_cut` is given its start, its goal and its cost.
        """
        view, journeys = self._view(navigator, partial(self._recall_walk, path)), []

        def time_the_walk() -> None:
            journeys.append(view.timed_route(here, walk.goal, speed, walk.reach))

        used, before, self._walked = self._legs_used_by(time_the_walk), self._walked, None
        if guesses := [leg for leg, route in used.items() if route is None]:
            self._departure = request = RouteRequest(guesses, {}, try_again)
            request.on_answer = partial(
                self._clock.after, 0, partial(self._retry, request, try_again)
            )
            self._budget.submit(request)
            return None
        if (journey := journeys[0]) is not None:
            taken = (
                (leg, r) for leg, r in used.items() if r and r.points[-1] == journey.points[-1]
            )
            self._walked = next(taken, None)
        if path and before and self._walked and before[0].routes is self._walked[0].routes:
            leg, rest = self._walked
            if self._short_cut is None and leg.routes.may_be_beaten(before[1], rest):
                found: dict[Leg, FoundRoute] = {}
                report = partial(self._report, found, on_short_cut)
                self._short_cut = RouteRequest([leg], found, partial(self._clock.after, 0, report))
                self._budget.submit(self._short_cut)
        return journey

    def _retry(self, request: RouteRequest, try_again: Callable[[], None]) -> None:
        if request is self._departure:
            self._departure = None
            try_again()

    def _report(self, found: dict[Leg, FoundRoute], on_short_cut: Callable[..., None]) -> None:
        self._short_cut = None
        for leg, route in found.items():
            on_short_cut(leg.start, leg.goal, route.cost)

    def cancel_departure(self) -> None:
        if self._departure is not None:
            self._departure.cancel()
            self._departure = None
