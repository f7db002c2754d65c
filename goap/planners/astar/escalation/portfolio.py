"""An algorithm portfolio (Gomes and Selman, 2001): two searches take turns.

The one whose lower bound is forecast to be higher gets most of the work. That rule is ours.
"""

import math
from bisect import bisect_left
from collections.abc import Callable

from goap.planners.astar.search import Searching

# Set by hand: see `benchmarks.speed`, competition.
TURN = 500  # the least work in one turn, in the units of `MAX_WORK`
FAVOUR = 8  # how many times as much work the more promising search gets
LOOK_AHEAD = 16  # bounds are forecast for this many times all the work so far
LOOK_BACK = 4  # the forecast uses the period in which a search's work grew this many times


class Member:
    """A search, and the record of how its bound on the plan's cost rose as it worked."""

    def __init__(self, search: Searching, work_of: Callable[[int, int], float]) -> None:
        """`work_of` gives the work done so far from the nodes expanded and stored."""
        self.search, self.work_of = search, work_of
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


def interleave(first: Member, second: Member) -> Searching:
    """The result of whichever search ends first."""
    while True:
        horizon = LOOK_AHEAD * (first.work + second.work)
        favourite, other = first, second
        if second.forecast(horizon) > first.forecast(horizon):
            favourite, other = second, first
        member = other if other.work * FAVOUR < favourite.work else favourite
        until = member.work + max(TURN, member.work / 32)
        while member.work < until:
            try:
                while not isinstance(progress := next(member.search), tuple):
                    yield progress
            except StopIteration as end:
                return end.value  # type: ignore[no-any-return]
            member.stored, bound = progress
            member.expanded += 1
            member.work = member.work_of(member.expanded, member.stored)
            yield first.stored + second.stored, bound
        member.record(bound)
