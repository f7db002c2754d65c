"""Putting back the routes that a large map had found, and the searches that were under way."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from goap.agents.movement.estimates import Estimates
from goap.agents.movement.navigation import GridNavigator
from goap.agents.movement.wayfinder import Leg, RouteRequest, Wayfinder
from goap.agents.saving import route_format as keys
from goap.agents.saving.parts import checksum_of, estimator_of
from goap.agents.saving.restore_agent import RestoredAgent
from goap.agents.saving.restore_decisions import set_call
from goap.agents.saving.shapes import Values
from goap.agents.world import World
from goap.grid import Grid
from goap.grid.labelling import Labelling
from goap.grid.search_tree import SearchTree
from goap.grid.sliced_routes import FoundRoute, RouteSearch, SlicedRoutes
from goap.grid.sliced_smoothing import SlicedSmoothing


def restore_routes(world: World, saved: Values, agents: dict[Any, RestoredAgent]) -> None:
    """Nothing is put back onto other ground, where the routes are searched for again."""
    budget = world._runtime.budget
    if budget is None or len(budget._searches) != saved["queue_length"]:
        return
    maps = [_new_map(world, each) for each in saved["maps"]]
    if None in maps or not saved["wayfinders"].keys() <= agents.keys():
        return
    restorer = _Restorer(world, [*filter(None, maps)], saved["maps"])
    for agent, wayfinder in saved["wayfinders"].items():
        restorer.restore_wayfinder(agents[agent], wayfinder)
    for request in saved["abandoned"]:
        restorer.request(request, {})


def _new_map(world: World, saved: Values) -> SlicedRoutes | None:
    owner, opened = saved["navigator_of"] or world, saved["opened"]
    navigator = getattr(owner, "navigator", None)
    if not isinstance(navigator, GridNavigator):
        return None
    doors = navigator.door_map
    if (doors is None) != (opened is None) or (doors and opened > doors.every_door):
        return None
    alike = GridNavigator(navigator.grid, clearance=saved["clearance"], moves=saved["moves"])
    alike.door_map = doors
    routes = alike.sliced_routes(opened)
    return routes if checksum_of(routes.ground) == saved["checksum"] else None


def _fill_map(routes: SlicedRoutes, saved: Values) -> list[SearchTree]:
    keys.MAP.put(routes, saved)
    if saved["old_ground"] is not None:
        routes.ground = old = Grid(routes.ground.width, routes.ground.height)
        old.wall_flags[:], old.factors = saved["old_ground"]
        if routes._eroded is not None:
            routes._eroded._ground = old
    routes._revision = routes.ground.revision - saved["changes_behind"]
    routes._space.wall_flags[:], routes._space.revision = saved["walls"], saved["revision"]
    routes._changed.extend(saved["changed"])
    keys.REGIONS.put(regions := routes._regions, saved["regions"])
    if (labelling := saved["regions"]["labelling"]) is not None:
        regions._labelling = Labelling(routes._space)
        keys.LABELLING.put(regions._labelling, labelling)
    routes._routes = {ends: FoundRoute(*found) for ends, found in saved["found"].items()}
    trees = []
    for each in saved["trees"]:
        keys.TREE.put(tree := routes._new_tree((0, 0)), each)
        if each["old_factors"] is not None:
            tree._factors = each["old_factors"]
        trees.append(tree)
    routes._trees = {root: trees[number] for root, number in saved["roots"].items()}
    return trees


class _Restorer:
    def __init__(self, world: World, maps: list[SlicedRoutes], saved: list[Values]) -> None:
        runtime, self._maps = world._runtime, maps
        assert runtime.budget is not None
        self._queue, self._after = runtime.budget._searches, runtime.clock.after
        self._trees = [*map(_fill_map, maps, saved)]
        self._shared = runtime._routes
        self._shared.clear()
        self._shared.update((m.key, m) for m, s in zip(maps, saved, strict=True) if s["is_shared"])

    def _leg(self, number: int, *ends: Any) -> Leg:
        return Leg(self._maps[number], *ends)

    def _by_leg(self, saved: dict[Any, Any]) -> dict[Leg, FoundRoute]:
        return {self._leg(*leg): FoundRoute(*found) for leg, found in saved.items()}

    def restore_wayfinder(self, restored: RestoredAgent, saved: Values) -> None:
        body, requests = restored.agent._body, restored.controller.requests
        wayfinder = body.wayfinder
        assert wayfinder is not None
        keys.WAYFINDER.put(wayfinder, saved)
        if saved["walked"] is not None:
            wayfinder._walked = self._leg(*saved["walked"][0]), FoundRoute(*saved["walked"][1])
        wayfinder._measured = self._by_leg(saved["measured"])
        if saved["guesses"] is not None and (estimator := estimator_of(requests)) is not None:
            self._restore_guesses(wayfinder, estimator, saved["guesses"])
        if (each := saved["measuring"]) is not None:
            keys.MEASURING.put(requests, each)
            request = self.request(each["request"], wayfinder._measured)
            request.on_answer = requests._on_answer
            restored.decisions.await_answer(request)
        if (each := saved["departure"]) is not None:
            request = wayfinder._departure = self.request(each, {})
            self._answer(request, each, partial(wayfinder._retry, request, body._depart_again))
        if (each := saved["short_cut"]) is not None:
            request = wayfinder._short_cut = self.request(each, {})
            report = partial(wayfinder._report, request._found, body._weigh_short_cut)
            self._answer(request, each, report)

    def _answer(self, request: RouteRequest, saved: Values, call: Callable[[], None]) -> None:
        request.on_answer = partial(self._after, 0, call)
        set_call(saved["answer_timer"], call)

    def _restore_guesses(self, wayfinder: Wayfinder, estimator: Any, saved: Values) -> None:
        by_doors = estimator._stand_in
        navigator, _ = by_doors._function.args
        recall = partial(wayfinder._recall_for_plans, saved["here"], saved["path"])
        by_doors._function = partial(wayfinder._estimates, navigator, recall)
        by_doors.clear()
        for number, answers in saved["answers"].items():
            routes = self._maps[number]
            estimates = Estimates(routes, partial(recall, routes), partial(wayfinder._note, routes))
            for ends, (points, cost, found) in answers.items():
                estimates._answers[ends] = points, cost, found and FoundRoute(*found)
            key: Any = routes.key
            _, opened, _, _ = key
            by_doors[opened] = estimates
        estimator._opened = saved["opened"]
        if None in by_doors:
            estimator._walkways = by_doors[None]

    def request(self, saved: Values, found: dict[Leg, FoundRoute]) -> RouteRequest:
        """In its place in the budget's queue. Its answer is not yet for anybody."""
        found.update(self._by_leg(saved["found"]))
        request = RouteRequest((), found, int)
        keys.ROUTE_REQUEST.put(request, saved)
        request._searches.extend(map(self._search, saved["searches"]))
        if saved["place_in_queue"] is not None:
            self._queue[saved["place_in_queue"]] = request
        return request

    def _search(self, saved: Values) -> tuple[Leg, RouteSearch]:
        routes, start, goal = leg = self._leg(*saved["leg"])
        given = saved["growing"] or ()
        if saved["points"] is not None:
            given = (saved["points"],)
        if (state := saved["smoothing"]) is not None:
            price = routes._price_in_space if state["is_priced"] else None
            given = (SlicedSmoothing(state["kept"], routes._has_room, price),)
            keys.SMOOTHING.put(given[0], state)
        search = RouteSearch(start, goal, partial(getattr(routes, saved["stage"]), *given))
        keys.ROUTE_SEARCH.put(search, saved)
        if saved["waiting_at"] is not None:
            number, cell = saved["waiting_at"]
            search.waiting_at = self._trees[saved["leg"][0]][number], cell
        return leg, search
