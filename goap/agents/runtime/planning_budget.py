"""One planning budget for all of a world's agents, counted in nodes so that runs repeat."""

from __future__ import annotations

import math
from collections import OrderedDict, deque
from collections.abc import Callable, Hashable
from typing import Protocol

from goap.agents.runtime.clock import TICK, Clock, Timer
from goap.agents.runtime.frozen_problem import frozen
from goap.errors import ModelError
from goap.model import NoPlan, Plan, Problem
from goap.model.recording import Recording
from goap.planners import Planner, Search

SLICE = 32
"""The nodes that a search may take before the next has its turn. A plain choice."""
_SLICES_PER_TURN = 4  # so that searches end about as fast as they begin, and few go stale
_POLLS_SHARE = 0.25  # of the budget, the most that idle agents' polls take; a plain choice
IMPROVING_SHARE = 0.5
"""Of a tick's nodes, the most for improving plans that agents already have. A plain choice."""


class Request(Protocol):
    """Whatever waits for the budget. `work` goes on for about `nodes`, and returns those spent."""

    @property
    def is_open(self) -> bool: ...
    @property
    def on_answer(self) -> Callable[[], object]: ...
    def work(self, nodes: int, /) -> int: ...
    def offer_best(self) -> bool: ...


class PlanRequest:
    """One agent's wait for a plan. An anytime search may answer several times while it is open."""

    def __init__(self, planner: Planner, problem: Problem, on_answer: Callable[[], None]) -> None:
        self.is_open = True
        self.has_answer = False
        self.on_answer = on_answer
        self._planner = planner
        self.problem = frozen(problem) if hasattr(planner, "start") else problem
        self._search: Search | None = None
        self._answer: Plan | NoPlan | Exception | None = None
        self._offered = math.inf  # the cost of the last early answer

    def work(self, nodes: int) -> int:
        """Plan for about `nodes`, or other work to their worth, and return how many were spent.

        A planner that cannot be paused runs to its end, however many that takes.
        """
        spent = 0
        try:
            if self._search is None and hasattr(self._planner, "start"):
                self._search = self._planner.start(self.problem)
                if isinstance(self._search, Search):
                    self.problem.state.kinds.recording = Recording()
            if self._search is None:
                self._answer = self._planner.plan(self.problem)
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
    """Shares a tick's nodes between searches, agents' turns to decide, and idle agents' polls.

    Searches run round-robin, a slice each. Turns and polls are calls, which `charge` for their
    work. Nodes are not saved up, but those that a search overspends are taken from later ticks.

    Once a tick's nodes are spent, agents wait in line to decide, so each sees what those before it
    reserved. One whose turn at a reserved thing has come goes first.
    """

    def __init__(self, clock: Clock, nodes_per_tick: int) -> None:
        if type(nodes_per_tick) is not int or nodes_per_tick < 1:
            raise ModelError(
                f"nodes_per_tick must be a whole number, 1 or more, not {nodes_per_tick!r}"
            )
        self._clock, self._per_tick = clock, nodes_per_tick
        self._left, self._left_for_polls, self._as_of = nodes_per_tick, 0.0, clock.tick
        self._searches: deque[Request] = deque()
        self._improving: deque[Request] = deque()
        self._turns: OrderedDict[Hashable, Callable[[], None]] = OrderedDict()
        self._polls: OrderedDict[Hashable, Callable[[], None]] = OrderedDict()
        self._slices_owed, self._improved_at = 0, clock.tick
        self.timer: Timer | None = None
        """That of `serve`, while it is due or running."""

    def has_room(self) -> bool:
        """Whether an agent may decide now: nodes are left, and nobody is ahead of it."""
        self._refill()
        return self._left > 0 and not self._turns

    def charge(self, nodes: int) -> None:
        """Count work that cannot be paused. It leaves no debt, which would shorten no frame."""
        self._refill()
        self._left -= min(nodes, max(0, self._left))

    def charge_for_joining(self) -> None:
        """Starting a crowd fills a tick by itself, so it may take up to the next tick's nodes."""
        self._refill()
        if self._left > -self._per_tick:
            self._left -= 1

    def await_turn(self, key: Hashable, decide: Callable[[], None], *, is_first: bool) -> None:
        self._turns.setdefault(key, decide)
        if is_first:
            self._turns.move_to_end(key, last=False)
        self._serve_later()

    def await_poll(self, key: Hashable, poll: Callable[[], None]) -> None:
        self._polls.setdefault(key, poll)
        self._serve_later()

    def withdraw(self, key: Hashable) -> None:
        self._turns.pop(key, None)
        self._polls.pop(key, None)

    def submit(self, request: Request) -> None:
        """Join the queue. If there are nodes to spare, the request is answered on return."""
        self.start(request)
        if not request.is_open:
            request.on_answer()

    def start(self, request: Request) -> None:
        """As `submit`, but a request that ends at once is left for the caller to read."""
        self._refill()
        while request.is_open and self._left > 0:
            self._work_on(request)
            if self._searches or self._turns:
                break
        if request.is_open:
            (self._improving if request.offer_best() else self._searches).append(request)
            self._serve_later()

    def _work_on(self, request: Request, spare: int = 0) -> None:
        self._left -= request.work(min(SLICE, self._left - spare))

    def _refill(self) -> None:
        ticks, self._as_of = self._clock.tick - self._as_of, self._clock.tick
        if ticks:
            self._left = min(self._per_tick, self._left + ticks * self._per_tick)
            share = self._per_tick * _POLLS_SHARE
            self._left_for_polls = min(share, self._left_for_polls + ticks * share)

    def _serve_later(self) -> None:
        if self.timer is None:
            delay = 0 if self._left > 0 and self._has_work() else TICK
            self.timer = self._clock.after(delay, self.serve)

    def _has_work(self) -> bool:
        return bool(self._searches or self._turns or (self._polls and self._left_for_polls > 0))

    def serve(self) -> None:
        self._refill()
        served: dict[Request, None] = {}
        try:
            while self._left > 0 and self._has_work():
                if self._polls and self._left_for_polls > 0:
                    self._give_poll()
                elif self._searches and (self._slices_owed > 0 or not self._turns):
                    self._slices_owed -= 1
                    served[self._give_slice(self._searches)] = None
                else:
                    self._slices_owed = min(_SLICES_PER_TURN, len(self._searches) + 1)
                    self._turns.popitem(last=False)[1]()
        finally:  # one agent's fault must not strand the rest
            for request in served:
                if request.offer_best():  # so its agent need not wait for another tick
                    self._searches.remove(request)
                    self._improving.append(request)
            self._improve()
            self.timer = None
            if self._searches or self._improving or self._turns or self._polls:
                self._serve_later()

    def _give_poll(self) -> None:
        before = self._left
        self._polls.popitem(last=False)[1]()
        self._left_for_polls -= before - self._left

    def _give_slice(self, queue: deque[Request], spare: int = 0) -> Request:
        request = queue.popleft()
        if request.is_open:
            self._work_on(request, spare)
            if request.is_open:
                queue.append(request)
            else:
                request.on_answer()
        return request

    def _improve(self) -> None:
        if self._improved_at == self._clock.tick:
            return
        self._improved_at, spare = self._clock.tick, int(self._per_tick * (1 - IMPROVING_SHARE))
        served: dict[Request, None] = {}
        while self._improving and self._left > spare:
            served[self._give_slice(self._improving, spare)] = None
        for request in served:
            request.offer_best()
