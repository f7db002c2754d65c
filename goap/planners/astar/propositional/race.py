"""Two searches take turns, and the one that promises more gets most of the work."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Callable

from goap.planners.astar.search import Searching

TURN = 500
"""The work in one turn. A unit is roughly a microsecond, but it is counted, never timed."""
FAVOUR = 8
"""How many times as much work the favourite gets."""
LOOK_AHEAD = 16
"""Runners are judged by where they would be after this many times all the work so far."""
LOOK_BACK = 4
"""A runner's pace is taken over the time in which its work grew this many times."""


class Runner:
    """A search, and the record of how its bound on the plan's cost rose as it worked."""

    def __init__(self, search: Searching, work_of: Callable[[int, int], float]) -> None:
        """`work_of` gives the work done so far from the nodes expanded and stored."""
        self.search = search
        self.work_of = work_of
        self.expanded = self.stored = 0
        self.work: float = 0
        self._works: list[float] = []
        self._bounds: list[float] = []

    def record(self, bound: float) -> None:
        self._works.append(self.work)
        self._bounds.append(max([bound, *self._bounds[-1:]]))

    def forecast(self, work: float) -> float:
        """The bound after `work`, if each rise takes a fixed multiple of the work before."""
        if not self._works:
            return math.inf
        earlier = bisect_left(self._works, self.work / LOOK_BACK)
        rise = self._bounds[-1] - self._bounds[earlier]
        return self._bounds[-1] + rise * math.log(work / self.work, LOOK_BACK)


def race(first: Runner, second: Runner) -> Searching:
    """The result of whichever search ends first."""
    while True:
        horizon = LOOK_AHEAD * (first.work + second.work)
        favourite, other = first, second
        if second.forecast(horizon) > first.forecast(horizon):
            favourite, other = second, first
        runner = other if other.work * FAVOUR < favourite.work else favourite
        until = runner.work + max(TURN, runner.work / 32)
        while runner.work < until:
            try:
                runner.stored, bound = next(runner.search)
            except StopIteration as end:
                plan: list[int] | None = end.value
                return plan
            runner.expanded += 1
            runner.work = runner.work_of(runner.expanded, runner.stored)
            yield first.stored + second.stored, bound
        runner.record(bound)
