"""Rating the ways to meet a condition, each with whatever it needs done first.

A way is an action on one object. It is rated by trying it out with `Problem.successor`, so
every route from here can be carried out. Routes come lazily, best first: a way whose walk and
least cost already rule it out is never tried.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from heapq import heapify, heappop, heappush
from typing import NamedTuple

from goap.model import Action, Problem, State
from goap.model.conditions import Condition
from goap.model.places import AT
from goap.planners.needs.effort import Effort
from goap.planners.needs.gaps import Conditions, gap, helpers, supplies
from goap.planners.needs.route import Route

DEEPEST = 100
"""The longest chain of preconditions for preconditions."""

Filter = Callable[[Action], bool]


class Want(NamedTuple):
    fact: str
    condition: Condition

    def gap_in(self, state: State) -> float:
        return gap(self.condition, state[self.fact])


Chain = tuple[Want, ...]
"""What is being worked towards, outermost first. Nothing in it is taken up a second time."""


class _Option(NamedTuple):
    """A way in the ranking. `rating` is a guess until there is a `route` that meets the want."""

    rating: float
    order: int
    action: Action
    attempts: Iterator[Route]
    route: Route | None = None


class Ways:
    def __init__(self, problem: Problem, effort: Effort, *, mind_needs: bool) -> None:
        self._problem, self._effort, self._mind_needs = problem, effort, mind_needs

    def meeting(
        self, conditions: Conditions, start: Route, only: Filter | None = None, chain: Chain = ()
    ) -> Iterator[Route]:
        """Routes on from `start` that end with all `conditions` true, by the `only` ways."""
        pending = [(iter((start,)), len(conditions) + 1)]
        setbacks: set[State] = set()
        while pending:
            routes, unmet_before = pending[-1]
            route = next(routes, None)
            if route is None:
                pending.pop()
                continue
            state = route.state
            unmet = [Want(f, test) for f, test in conditions.items() if not test.holds(state[f])]
            if not unmet:
                yield route
                continue
            if len(unmet) >= unmet_before:  # meeting one undid another, which may go on for ever
                if state in setbacks:
                    continue
                setbacks.add(state)
            if len(chain) < DEEPEST and not any(want in chain for want in unmet):
                pending.append((self._meeting_one(unmet, route, only, chain), len(unmet)))

    def _meeting_one(
        self, unmet: list[Want], start: Route, only: Filter | None, chain: Chain
    ) -> Iterator[Route]:
        for want in unmet:
            route = None
            for route in self._best_first(want, start, only, (*chain, want)):
                yield route
            if route is None:
                return  # no order of the others is likely to change that

    def _best_first(
        self, want: Want, start: Route, only: Filter | None, chain: Chain, *, rest: bool = False
    ) -> Iterator[Route]:
        """Routes that meet `want`. With `rest`, another way has already done a part of it."""
        self._effort.spend()
        ranking = self._first_guesses(want, start, only, chain)
        whole_gap = want.gap_in(start.state)
        finished: set[str] = set()
        fallbacks: list[Iterator[Route]] = []
        while ranking:
            option = heappop(ranking)
            _, order, action, attempts, route = option
            if route is None:
                route = next(attempts, None)
                if route is not None:
                    share = 1 - want.gap_in(route.state) / whole_gap
                    rating = (route.cost - start.cost) / max(share, 1e-9)
                    self._rank(ranking, _Option(rating, order, action, attempts, route))
            elif not want.gap_in(route.state):
                yield route
                fallbacks.append(self._finishing(want, attempts, only, chain))
            else:
                # What a partial help is worth depends on how the rest gets done. That is worked
                # out for each action's best object only.
                wholes = self._finishing(want, _led_by(route, attempts), only, chain)
                if rest:
                    yield from wholes
                elif action.name in finished:
                    fallbacks.append(wholes)
                elif (whole := next(wholes, None)) is not None:
                    finished.add(action.name)
                    self._rank(
                        ranking, _Option(whole.cost - start.cost, order, action, wholes, whole)
                    )
        for routes in fallbacks:
            yield from routes

    def _rank(self, ranking: list[_Option], option: _Option) -> None:
        heappush(ranking, option._replace(rating=-1) if self._effort.is_hurried else option)

    def _first_guesses(
        self, want: Want, start: Route, only: Filter | None, chain: Chain
    ) -> list[_Option]:
        """Every way, ranked by its walk and by the least that enough uses of it could cost."""
        ranking: list[_Option] = []
        at = start.state[AT]
        for action, uses in helpers(self._problem, *want, start.state):
            if only is not None and not only(action):
                continue
            guess = self._problem.walk_time(at, action) + action.least_cost * uses
            batches = [uses, 1] if uses > 1 and supplies(action, uses) else [1]
            for batch in batches:
                attempts = self._using(action, batch, want, start, chain)
                ranking.append(_Option(guess, len(ranking), action, attempts))
        heapify(ranking)
        return ranking

    def _finishing(
        self, want: Want, routes: Iterator[Route], only: Filter | None, chain: Chain
    ) -> Iterator[Route]:
        for route in routes:
            if not want.gap_in(route.state):
                yield route
            elif len(chain) < DEEPEST:
                yield from self._best_first(want, route, only, (*chain, want), rest=True)

    def _using(
        self, action: Action, batch: int, want: Want, start: Route, chain: Chain
    ) -> Iterator[Route]:
        """Routes that get nearer to `want` by `action`, with supplies for `batch` uses at once."""
        before = want.gap_in(start.state)
        for ready in self._preparing(action, batch, start, chain):
            route = self._take(action, ready)
            if route is not None:
                route = self._repeat(action, want, route, chain if batch == 1 else None)
                if want.gap_in(route.state) < before:
                    yield route

    def _preparing(self, action: Action, batch: int, start: Route, chain: Chain) -> Iterator[Route]:
        if batch == 1:
            yield from self.meeting(action.pre, start, None, chain)
        while batch > 1:
            ready = next(self.meeting(supplies(action, batch) or {}, start, None, chain), None)
            if ready is not None:
                yield ready
                return
            batch = batch // 2 if batch > 8 else batch - 1  # more than can be had at once

    def _repeat(self, action: Action, want: Want, route: Route, restock: Chain | None) -> Route:
        """Use `action` again for as long as that helps, preparing afresh if given a chain."""
        while left := want.gap_in(route.state):
            ready: Route | None = route
            if restock is not None:
                ready = next(self.meeting(action.pre, route, None, restock), None)
            again = None if ready is None else self._take(action, ready)
            if again is None or want.gap_in(again.state) >= left:
                break
            route = again
        return route

    def _take(self, action: Action, route: Route) -> Route | None:
        self._effort.spend()
        outcome = self._problem.successor(route.state, action, mind_needs=self._mind_needs)
        return None if outcome is None else route.then(*outcome)


def _led_by(first: Route, others: Iterator[Route]) -> Iterator[Route]:
    yield first
    yield from others
