"""One planning budget for all of a world's agents, counted in nodes so that runs repeat."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, MutableMapping
from weakref import WeakKeyDictionary

from goap.agents.runtime.clock import TICK, Clock
from goap.errors import ModelError
from goap.model import NoPlan, Plan, Problem
from goap.planners import Planner, Search

SLICE = 32
"""The nodes that a search may take before the next has its turn. A plain choice."""


class PlanRequest:
    """One agent's wait for a plan."""

    def __init__(self, planner: Planner, problem: Problem, on_answer: Callable[[], None]) -> None:
        self.is_open = True
        self.on_answer = on_answer
        self._planner, self._problem = planner, problem
        self._search: Search | None = None
        self._answer: Plan | NoPlan | Exception | None = None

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
        return max(1, spent)

    def answer(self) -> Plan | NoPlan:
        if isinstance(self._answer, Exception):
            raise self._answer
        assert self._answer is not None
        return self._answer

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
        self._queue: deque[PlanRequest] = deque()
        self._is_due = False
        self._caches: MutableMapping[object, object] = WeakKeyDictionary()

    def submit(self, request: PlanRequest) -> None:
        """Join the queue. If there are nodes to spare, the request is answered on return."""
        self._queue.append(request)
        self._serve()

    def _serve(self) -> None:
        # Nodes are not saved up, but those overspent are taken from later ticks.
        ticks, self._as_of = self._clock.tick - self._as_of, self._clock.tick
        self._left = min(self._per_tick, self._left + ticks * self._per_tick)
        while self._queue and self._left > 0:
            request = self._queue.popleft()
            if request.is_open:
                self._left -= request.work(min(SLICE, self._left), self._caches)
                if request.is_open:
                    self._queue.append(request)
                else:
                    request.on_answer()
        if self._queue and not self._is_due:
            self._is_due = True
            self._clock.after(TICK, self._serve_again)

    def _serve_again(self) -> None:
        self._is_due = False
        self._serve()
