"""Rating the ways to meet a condition, each with whatever it needs done first.

A way is an action on one object. It is rated by trying it out with `Problem.successor`, so
every route from here can be carried out. Routes come lazily, best first: a way whose walk and
least cost already rule it out is never tried.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from heapq import heapify, heappop, heappush
from itertools import islice
from typing import NamedTuple

from goap.model import Action, Problem, State, at_most
from goap.model.conditions import Condition
from goap.model.places import AT
from goap.planners.budget import bytes_of_step
from goap.planners.needs.differences import Conditions, gap, helpers, supplies
from goap.planners.needs.node_budget import Effort
from goap.planners.partial_plan import Route

DEEPEST = 100
"""The longest chain of preconditions for preconditions."""
RELIEFS = 3
"""How many ways to relieve a need are tried for one step that the need stands in the way of."""
NUDGES = 8
"""How often one action is repeated in the hope of satisfying a function in code."""
BYTES_PER_WAY, BYTES_PER_WANT = 500, 80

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
    least_cost: float | None = None  # of enough uses, kept while the walk is only a bound


class Ways:
    """With `mind_needs`, no step turns a need critical: relief comes first, like a precondition.

    With `nudge`, an action that a function in code holds back is tried again after other actions
    that change what the function reads.
    """

    def __init__(
        self, problem: Problem, effort: Effort, *, mind_needs: bool = False, nudge: bool = False
    ) -> None:
        self._problem, self._effort = problem, effort
        self._mind_needs, self._nudge = mind_needs, nudge

    def meeting(
        self, conditions: Conditions, start: Route, only: Filter | None = None, chain: Chain = ()
    ) -> Iterator[Route]:
        """Routes on from `start` that end with all `conditions` true, by the `only` ways."""
        state = start.state
        for fact, test in conditions.items():
            if not test.holds(state[fact]):
                return self._meeting_all(conditions, start, only, chain)
        return iter((start,))

    def _meeting_all(
        self, conditions: Conditions, start: Route, only: Filter | None, chain: Chain
    ) -> Iterator[Route]:
        pending: list[tuple[Iterator[Route], int]] = [(iter((start,)), len(conditions) + 1)]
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
            self._effort.store(BYTES_PER_WANT * len(unmet))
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
        ways = [
            (action, uses, self._using(action, batch, want, start, chain))
            for action, uses in helpers(self._problem, *want, start.state)
            if only is None or only(action)
            for batch in ((uses, 1) if uses > 1 and supplies(action, uses) else (1,))
        ]
        self._effort.store(BYTES_PER_WAY * len(ways))
        if len(ways) == 1:
            return self._finishing(want, ways[0][2], only, chain)
        # At first a way is ranked by its walk and the least that enough uses of it could cost.
        at, walk_time = start.state[AT], self._problem.walk_time
        is_rough = self._problem.least_distance is not None
        ranking = []
        for order, (action, uses, attempts) in enumerate(ways):
            cost = action.least_cost * uses
            rating = walk_time(at, action, at_least=True) + cost
            ranking.append(
                _Option(rating, order, action, attempts, None, cost if is_rough else None)
            )
        return self._in_order(ranking, want, start, only, chain, rest)

    def _in_order(
        self,
        ranking: list[_Option],
        want: Want,
        start: Route,
        only: Filter | None,
        chain: Chain,
        rest: bool,
    ) -> Iterator[Route]:
        heapify(ranking)
        whole_gap = want.gap_in(start.state)
        finished: set[str] = set()
        fallbacks: list[Iterator[Route]] = []
        while ranking:
            option = heappop(ranking)
            _, order, action, attempts, route, least_cost = option
            if least_cost is not None:
                walk = self._problem.walk_time(start.state[AT], action)
                heappush(ranking, _Option(walk + least_cost, order, action, attempts))
            elif route is None:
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
            for route in self._taking(action, ready, chain):
                repeated = self._repeat(action, want, route, chain, restock=batch == 1)
                if want.gap_in(repeated.state) < before:
                    yield repeated

    def _preparing(self, action: Action, batch: int, start: Route, chain: Chain) -> Iterator[Route]:
        if batch == 1:
            return self.meeting(action.pre, start, None, chain)
        while batch > 1:
            ready = next(self.meeting(supplies(action, batch) or {}, start, None, chain), None)
            if ready is not None:
                return iter((ready,))
            batch = batch // 2 if batch > 8 else batch - 1  # more than can be had at once
        return iter(())

    def _repeat(
        self, action: Action, want: Want, route: Route, chain: Chain, *, restock: bool
    ) -> Route:
        """Use `action` again for as long as that helps."""
        while left := want.gap_in(route.state):
            ready = next(self.meeting(action.pre, route, None, chain), None) if restock else route
            again = None if ready is None else next(self._taking(action, ready, chain), None)
            if again is None or want.gap_in(again.state) >= left:
                break
            route = again
        return route

    def _taking(self, action: Action, ready: Route, chain: Chain) -> Iterator[Route]:
        """Routes that end with one use of `action`."""
        route = self._take(action, ready)
        if route is not None:
            yield route
        elif self._mind_needs:
            yield from self._taking_after_relief(action, ready, chain)
        if self._nudge:
            yield from self._taking_after_nudge(action, ready, chain)

    def _taking_after_relief(self, action: Action, ready: Route, chain: Chain) -> Iterator[Route]:
        rash = self._problem.successor(ready.state, action)
        if rash is None:
            return
        step, after = rash
        relief = {
            need.fact: at_most(need.critical - need.rate * (step.walk + step.duration))
            for need in self._problem.needs
            if need.turns_critical(ready.state[need.fact], after[need.fact])
        }
        if any(want.fact in relief for want in chain[1:]):
            return  # this step is itself a part of that need's relief
        conditions = {**action.pre, **relief}
        for relieved in islice(self.meeting(conditions, ready, None, chain), RELIEFS):
            if relieved is not ready:  # the relief took time too, which may threaten another need
                yield from self._taking(
                    action, relieved, (*chain, *map(Want._make, relief.items()))
                )

    def _taking_after_nudge(self, action: Action, ready: Route, chain: Chain) -> Iterator[Route]:
        reads = action.function_reads
        for other in self._problem.bound_actions if reads != frozenset() else ():
            if reads is not None and reads.isdisjoint(other.effects):
                continue
            nudged = ready
            for _ in range(NUDGES):
                further = self._take_prepared(other, nudged, chain)
                if further is None or further.state == nudged.state:
                    break
                nudged = further
                route = self._take_prepared(action, nudged, chain)
                if route is not None:
                    yield route

    def _take_prepared(self, action: Action, route: Route, chain: Chain) -> Route | None:
        ready = next(self.meeting(action.pre, route, None, chain), None)
        return None if ready is None else self._take(action, ready)

    def _take(self, action: Action, route: Route) -> Route | None:
        self._effort.spend()
        outcome = self._problem.successor(route.state, action, mind_needs=self._mind_needs)
        if outcome is None:
            return None
        self._effort.store(bytes_of_step(*outcome))
        return route.then(*outcome)


def _led_by(first: Route, others: Iterator[Route]) -> Iterator[Route]:
    yield first
    yield from others
