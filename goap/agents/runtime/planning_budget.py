"""One planning budget for all of a world's agents, counted in nodes so that runs repeat."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, MutableMapping
from typing import Protocol
from weakref import WeakKeyDictionary

from goap.agents.runtime.clock import TICK, Clock
from goap.errors import ModelError
from goap.model import NoPlan, Plan, Problem
from goap.planners import Planner, Search

SLICE = 32
"""The nodes that a search may take before the next has its turn. A plain choice."""
IMPROVING_SHARE = 0.5
"""Of a tick's nodes, the most for improving plans that agents already have. A plain choice."""


class Request(Protocol):
    """Whatever waits for the budget. `work` goes on for about `nodes`, and returns those spent."""

    @property
    def is_open(self) -> bool: ...
    @property
    def on_answer(self) -> Callable[[], object]: ...
    def work(self, nodes: int, caches: MutableMapping[object, object], /) -> int: ...
    def offer_best(self) -> bool: ...


class PlanRequest:
    """One agent's wait for a plan. An anytime search may answer several times while it is open."""

    def __init__(self, planner: Planner, problem: Problem, on_answer: Callable[[], None]) -> None:
        self.is_open = True
        self.has_answer = False
        self.on_answer = on_answer
        self._planner, self._problem = planner, problem
        self._search: Search | None = None
        self._answer: Plan | NoPlan | Exception | None = None
        self._offered = math.inf  # the cost of the last early answer

    def work(self, nodes: int, caches: MutableMapping[object, object]) -> int:
        """Plan for about `nodes`, or other work to their worth, and return how many were spent.

        A planner that cannot be paused runs to its end, however many that takes.
        """
        spent = 0
        try:
            if self._search is None and hasattr(self._planner, "start"):
                self._search = self._planner.start(self._problem)
                if isinstance(self._search, Search):
                    self._search.use_caches(caches)
            if self._search is None:
                self._answer = self._planner.plan(self._problem)
                spent = self._answer.expanded
            elif getattr(type(self._search), "run", None) is Search.run:
                spent = self._search.spend(nodes)
                self._answer = self._search.result
            else:  # a user's own kind of search
                before = self._search.expanded
                self._answer = self._search.run(nodes)
                spent = self._search.expanded - before
        except Exception as error:  # it is the asking agent's, and not that of the tick
            self._answer = error
        self.is_open = self._answer is None
        self.has_answer |= not self.is_open
        return max(1, spent)

    def offer_best(self) -> bool:
        """Answer early, if the search has a plan that is cheaper than the last."""
        best = self._search.best if isinstance(self._search, Search) else None
        if not self.is_open or best is None or best.cost >= self._offered:
            return False
        self._offered, self.has_answer = best.cost, True
        self.on_answer()
        return True

    def answer(self) -> Plan | NoPlan:
        if isinstance(self._answer, Exception):
            raise self._answer
        self.has_answer = False
        if self._answer is not None:
            return self._answer
        assert self._search is not None and self._search.best is not None
        return self._search.best

    def cancel(self) -> None:
        self.is_open = False
        if self._search is not None:
            self._search.cancel()


class PlanningBudget:
    """Runs searches round-robin, a slice each, until the tick's nodes are spent."""

    def __init__(self, clock: Clock, nodes_per_tick: int) -> None:
        if type(nodes_per_tick) is not int or nodes_per_tick < 1:
            raise ModelError(
                f"nodes_per_tick must be a whole number, 1 or more, not {nodes_per_tick!r}"
            )
        self._clock, self._per_tick = clock, nodes_per_tick
        self._left, self._as_of = nodes_per_tick, clock.tick
        self._queue: deque[Request] = deque()
        self._improving: deque[Request] = deque()
        self._is_due = False
        self._caches: MutableMapping[object, object] = WeakKeyDictionary()

    def submit(self, request: Request) -> None:
        """Join the queue. If there are nodes to spare, the request is answered on return."""
        self._queue.append(request)
        self._serve()

    def _serve(self) -> None:
        # Nodes are not saved up, but those overspent are taken from later ticks.
        ticks, self._as_of = self._clock.tick - self._as_of, self._clock.tick
        self._left = min(self._per_tick, self._left + ticks * self._per_tick)
        for request in self._take_turns(self._queue, 0):
            if request.offer_best():  # so its agent need not wait for another tick
                self._queue.remove(request)
                self._improving.append(request)
        if ticks and self._improving:
            spare = int(self._per_tick * (1 - IMPROVING_SHARE))
            for request in self._take_turns(self._improving, spare):
                request.offer_best()
        if (self._queue or self._improving) and not self._is_due:
            self._is_due = True
            self._clock.after(TICK, self._serve_again)

    def _take_turns(self, queue: deque[Request], spare: int) -> list[Request]:
        """Work until only `spare` nodes are left. Gives those that had a turn and are not done."""
        served: dict[Request, None] = {}
        while queue and self._left > spare:
            request = queue.popleft()
            if request.is_open:
                self._left -= request.work(min(SLICE, self._left - spare), self._caches)
                if request.is_open:
                    queue.append(request)
                    served[request] = None
                else:
                    request.on_answer()
        return [request for request in served if request.is_open]

    def _serve_again(self) -> None:
        self._is_due = False
        self._serve()
