"""Gathering the routes that a large map has found, and the searches that are under way."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

from goap.agents.agent import Agent
from goap.agents.movement.wayfinder import Leg, RouteRequest, Wayfinder
from goap.agents.saving import route_format as keys
from goap.agents.saving.parts import checksum_of, estimator_of, ground_of, parts_of
from goap.agents.saving.shapes import Values
from goap.agents.saving.writer import Writer

if TYPE_CHECKING:
    from goap.grid.search_tree import SearchTree
    from goap.grid.sliced_routes import FoundRoute, RouteSearch, SlicedRoutes


def route_values(writer: Writer) -> Values | None:
    runtime = writer.world._runtime
    if runtime.budget is None or not runtime._routes:
        return None
    queue: list[object] = [*runtime.budget._searches]
    return {**_Gatherer(writer, queue).values(), "queue_length": len(queue)}


class _Gatherer:
    def __init__(self, writer: Writer, queue: list[object]) -> None:
        self._world, self._shared = writer.world, writer.world._runtime._routes
        self._places = {request: place for place, request in enumerate(queue)}
        self._trees: dict[SlicedRoutes, list[SearchTree]] = {}
        for routes in self._shared.values():
            self._number_of(routes)
        calls = ((timer.callback, timer) for timer in writer.turns)
        self._answer_timers = {
            id(call.args[0]): timer  # its request, or what that has found
            for call, timer in calls
            if isinstance(call, partial)
            and isinstance(getattr(call.func, "__self__", 0), Wayfinder)
        }

    def values(self) -> Values:
        wayfinders = {agent: self._wayfinder(agent) for agent in self._world.agents}
        left = [each for each in self._places if isinstance(each, RouteRequest) and each.is_open]
        abandoned = [*map(self._request, left)]
        maps = [*map(self._map, self._trees)]
        return {"maps": maps, "wayfinders": wayfinders, "abandoned": abandoned}

    def _number_of(self, routes: SlicedRoutes) -> int:
        self._trees.setdefault(routes, [*routes._trees.values()])
        return [*self._trees].index(routes)

    def _leg(self, leg: Leg) -> tuple[object, ...]:
        return self._number_of(leg.routes), leg.start, leg.goal

    def _by_leg(self, found: dict[Leg, FoundRoute]) -> dict[object, FoundRoute]:
        return {self._leg(leg): route for leg, route in found.items()}

    # Maps

    def _map(self, routes: SlicedRoutes) -> Values:
        key: Any = routes.key
        ground, opened, clearance, moves = key
        now, seen, labelling = routes._ground_now(), routes.ground, routes._regions._labelling
        users = (agent for agent in self._world.agents if ground_of(agent.navigator) is ground)
        is_old = checksum_of(seen) != checksum_of(now)  # among doors, each change makes a new grid
        return keys.MAP.take(
            routes,
            navigator_of=None if ground_of(self._world.navigator) is ground else next(users, None),
            opened=opened,
            clearance=clearance,
            moves=moves,
            is_shared=self._shared.get(key) is routes,
            checksum=checksum_of(now),
            changes_behind=seen.revision - routes._revision,
            old_ground=(seen.wall_flags, seen.factors) if is_old else None,
            walls=routes._space.wall_flags,
            revision=routes._space.revision,
            changed=routes._changed,
            regions=keys.REGIONS.take(
                routes._regions, labelling=labelling and keys.LABELLING.take(labelling)
            ),
            found=routes._routes,
            trees=[
                keys.TREE.take(t, old_factors=None if t._factors == seen.factors else t._factors)
                for t in self._trees[routes]
            ],
            roots={root: number for number, root in enumerate(routes._trees)},
        )

    # Agents

    def _wayfinder(self, agent: Agent) -> Values:
        wayfinder, requests = agent._body.wayfinder, parts_of(agent).controller.requests
        assert wayfinder is not None
        walked, pending, measuring = wayfinder._walked, requests.pending, None
        if isinstance(pending, RouteRequest):
            measuring = keys.MEASURING.take(requests, request=self._request(pending))
        return keys.WAYFINDER.take(
            wayfinder,
            walked=walked and (self._leg(walked[0]), walked[1]),
            measured=self._by_leg(wayfinder._measured),
            guesses=self._guesses(estimator_of(requests)),
            measuring=measuring,
            departure=wayfinder._departure and self._request(wayfinder._departure),
            short_cut=wayfinder._short_cut and self._request(wayfinder._short_cut),
        )

    def _guesses(self, estimator: Any) -> Values | None:
        if estimator is None:
            return None
        by_doors = estimator._stand_in
        _, recall = by_doors._function.args  # see `Wayfinder.estimating`
        answers = {self._number_of(each._routes): each._answers for each in by_doors.values()}
        here, path = recall.args
        return {"here": here, "path": path, "opened": estimator._opened, "answers": answers}

    def _request(self, request: RouteRequest) -> Values:
        timers = self._answer_timers
        return keys.ROUTE_REQUEST.take(
            request,
            searches=[self._search(*each) for each in request._searches],
            found=self._by_leg(request._found),
            place_in_queue=self._places.pop(request, None),
            answer_timer=timers.get(id(request)) or timers.get(id(request._found)),
        )

    def _search(self, leg: Leg, search: RouteSearch) -> Values:
        call: Any = search.stage
        stage = getattr(call, "func", call).__name__
        given: Any = getattr(call, "args", ())
        saved_leg, waiting_at, smoothing = self._leg(leg), None, None
        if search.waiting_at is not None:
            (tree, cell), trees = search.waiting_at, self._trees[leg.routes]
            if tree not in trees:  # the map has dropped it since
                trees.append(tree)
            waiting_at = trees.index(tree), cell
        if stage == "_smooth":
            smoothing = keys.SMOOTHING.take(given[0], is_priced=given[0]._price is not None)
        return keys.ROUTE_SEARCH.take(
            search,
            leg=saved_leg,
            stage=stage,
            waiting_at=waiting_at,
            growing=given if stage == "_grow" else None,
            smoothing=smoothing,
            points=given[0] if stage == "_end" else None,
        )
