"""Building one queue: the leading goal first, and then every other that can follow it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from goap.model import Action, Goal, Need, Problem
from goap.planners.budget import Spent
from goap.planners.needs.differences import helpers
from goap.planners.needs.lookahead import early_reliefs, reliefs_due, threatened_needs
from goap.planners.needs.means_ends import Filter, Ways
from goap.planners.needs.node_budget import Effort
from goap.planners.partial_plan import Route

SIDE_NODES = 200
"""The work allowed for each thing that a queue can do without: a later goal, or a rival way."""
RIVALS = 4
"""How many other ways to the leading goal are compared by what they mean for the later goals."""
TRIES = 4
"""How many routes to a later goal are looked at for one that leaves the leading goal met."""
LOSS = 3
"""Leaving a goal out counts as this many times the cost of the leading goal, beyond its own."""


class _Queue(NamedTuple):
    route: Route
    lead_cost: float
    later_costs: dict[int, float]  # by the goal's place in line; none for a goal left out


class QueueBuilder:
    def __init__(self, problem: Problem, effort: Effort, max_nodes: int) -> None:
        self._problem, self._effort, self._max_nodes = problem, effort, max_nodes
        self._start = Route(problem.state)
        self._rash = Ways(problem, effort)
        self._careful = Ways(problem, effort, mind_needs=True)

    def build(self, lead: Goal, later: list[Goal]) -> Route | None:
        """The queue, or None if no way to `lead` was found. Raises `Spent` if cut short."""
        route = self._first_route(lead)
        if route is None:
            return None
        needs = threatened_needs(route, self._problem)
        if needs and (rebuilt := self._rebuilt(lead, route, needs)) is not None:
            later = reliefs_due(needs, rebuilt, later)
            return self._followed(rebuilt, lead, later).route
        return self._suiting(route, lead, later) if later else route

    def _first_route(self, lead: Goal) -> Route | None:
        self._effort.allow(self._max_nodes)
        route = next(self._rash.meeting(lead.conditions, self._start, _ways_of(lead)), None)
        if route is None:
            self._allow_side_work()
            nudging = Ways(self._problem, self._effort, nudge=True)
            with suppress(Spent):
                route = next(nudging.meeting(lead.conditions, self._start, _ways_of(lead)), None)
        return route

    def _rebuilt(self, lead: Goal, rash: Route, needs: list[Need]) -> Route | None:
        """The cheaper of a way that is quick enough, and one that sees to the need first."""
        self._effort.allow(self._max_nodes)
        best, only = None, _ways_of(lead)
        with suppress(Spent):
            best = next(self._careful.meeting(lead.conditions, self._start, only), None)
            for relieved in early_reliefs(needs, rash, self._start, self._careful):
                if best is None or relieved.cost < best.cost:
                    route = next(self._careful.meeting(lead.conditions, relieved, only), None)
                    if route is not None and (best is None or route.cost < best.cost):
                        best = route
        return best

    def _suiting(self, cheapest: Route, lead: Goal, later: list[Goal]) -> Route:
        """The queue whose way to `lead` is best once the later goals are counted too."""
        state = self._problem.state
        weights = [_weight(goal.priority_in(state), lead.priority_in(state)) for goal in later]
        queues = [self._followed(cheapest, lead, later)]
        if not any(weights):
            return queues[0].route

        def rating(queue: _Queue) -> float:
            total = queue.lead_cost
            for place, weight in enumerate(weights):
                dearest = max(other.later_costs.get(place, 0) for other in queues)
                total += weight * queue.later_costs.get(place, dearest + LOSS * cheapest.cost)
            return total

        for only in islice(self._rival_ways(cheapest, lead, later), RIVALS):
            self._allow_side_work()
            with suppress(Spent):
                route = next(self._careful.meeting(lead.conditions, self._start, only), None)
                if route is not None and route.cost < min(map(rating, queues)):
                    queues.append(self._followed(route, lead, later))
        return min(queues, key=rating).route

    def _rival_ways(self, chosen: Route, lead: Goal, later: list[Goal]) -> Iterator[Filter]:
        """The ways to `lead` that differ from the chosen one in what later goals depend on."""
        problem, allowed = self._problem, _ways_of(lead)
        ways = [
            action
            for fact, condition in lead.conditions.items()
            if not condition.holds(problem.state[fact])
            for action, _ in helpers(problem, fact, condition, problem.state)
            if allowed is None or allowed(action)
        ]
        if len(ways) < 2:
            return
        wanted = {fact for goal in later for fact in goal.conditions}

        def kind(action: Action) -> object:
            return action.name, tuple(item for item in action.effects.items() if item[0] in wanted)

        taken = [kind(step.action) for step in chosen.steps()]
        for rival in dict.fromkeys(map(kind, ways)):
            if rival not in taken:
                yield self._insisting_on([way for way in ways if kind(way) == rival], lead)

    @staticmethod
    def _insisting_on(rivals: list[Action], lead: Goal) -> Filter:
        """Allow only `rivals` for what they can do, and any way for the rest of the goal."""
        theirs = rivals[0].effects.keys() & lead.conditions.keys()
        allowed = _ways_of(lead)
        return lambda action: (
            any(action is rival for rival in rivals)
            or (theirs.isdisjoint(action.effects) and (allowed is None or allowed(action)))
        )

    def _followed(self, route: Route, lead: Goal, later: Sequence[Goal]) -> _Queue:
        """Add each later goal, rated in the state that the steps before it leave."""
        lead_cost, costs = route.cost, {}
        for place, goal in enumerate(later):
            if not goal.is_wanted(route.state):
                costs[place] = 0.0
                continue
            self._allow_side_work()
            with suppress(Spent):
                routes = self._careful.meeting(goal.conditions, route, _ways_of(goal))
                for longer in islice(routes, TRIES):
                    if lead.is_met(longer.state):
                        costs[place], route = longer.cost - route.cost, longer
                        break
        return _Queue(route, lead_cost, costs)

    def _allow_side_work(self) -> None:
        self._effort.allow(min(SIDE_NODES, self._max_nodes))


def _ways_of(goal: Goal) -> Filter | None:
    ways = goal.ways
    return None if ways is None else lambda action: action.name in ways


def _weight(priority: float, leading: float) -> float:
    """How much a later goal's cost counts beside that of the leading goal."""
    if priority >= leading:
        return 1
    return priority / leading if priority >= 0 else 0
