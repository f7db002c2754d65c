"""A heuristic from searching back from the goal, which serves every later start."""

from __future__ import annotations

import math
from heapq import heappop, heappush
from itertools import combinations

from goap.planners.astar.domain import Domain
from goap.planners.astar.search import Searching
from goap.planners.astar.subsets import Subsets, bit_positions

MAX_ENTRIES = 400
GLANCE_ENTRIES = 80
MAX_TRIES = 40_000
"""Of an operator against an entry. With the above, it keeps building to some milliseconds."""


class Perimeter:
    """A pattern database whose entries are sets of tests, each with a least cost to the goal.

    It holds no plans. Counted and computed facts are left out of the pattern, checks are taken
    to pass and costs are at their least, so no entry overestimates. A state that matches none
    is further off than the search got, or is a dead end if the search ran dry.
    """

    def __init__(self, domain: Domain, *, until: int | None = None) -> None:
        """With `until`, make only a short search, and stop at the first entry that matches it."""
        varying = set() if domain.plain else set(domain.needs)  # plain steps take no time
        for operator in domain.operators:
            varying.update(fact for fact, _ in (*operator.adds, *operator.computes))
        self._pattern = sum(fact.mask for fact in domain.facts.values() if fact not in varying)
        self._moves = [(o.number, o.pre, o.keep, o.gain, o.least_cost) for o in domain.operators]
        self._is_exact = domain.plain
        entries, costs, beyond = _search_back(domain, self._pattern, until)
        self.is_whole = beyond == math.inf and not varying
        """Whether it covers every fact and every state, so that no other heuristic need help."""
        # Dearest first, so that a set's highest bit is its cheapest entry, and 0 is none.
        self._costs = [beyond, *reversed(costs)]
        self.size = len(entries)
        self._entries = [0, *reversed(entries)]
        self._matching = Subsets(entries[::-1], domain.width).within

    def estimate(self, state: int) -> float:
        return self._costs[self._matching(state & self._pattern).bit_length()]

    def is_exact_at(self, state: int) -> bool:
        return self._is_exact and bool(self._matching(state))

    def descend(self, state: int) -> Searching:
        """A* needs no frontier where the estimate is exact: some step lowers it by its cost."""
        path: list[int] = []
        rank, at_goal = self._matching(state).bit_length(), len(self._costs) - 1
        while rank < at_goal:
            yield len(path), self._costs[rank]
            number, state, rank = self._step_down(state, rank)
            path.append(number)
        return path

    def _step_down(self, state: int, rank: int) -> tuple[int, int, int]:
        """Ranks must rise as well, or steps that cost nothing could go round in a circle."""
        costs, beside_the_point, lacking = self._costs, ~self._entries[rank], ~state
        for number, pre, keep, gain, cost in self._moves:
            if not pre & beside_the_point and gain & lacking:
                after = state & keep | gain
                nearer = self._matching(after).bit_length()
                if nearer > rank and costs[nearer] + cost <= costs[rank]:
                    return number, after, nearer
        raise AssertionError("every entry was reached by an operator, which leads back down")


def _search_back(
    domain: Domain, pattern: int, until: int | None
) -> tuple[list[int], list[float], float]:
    """The entries and their costs, cheapest first, and a lower bound for all other states."""
    rivals = _rivals(domain)
    ways = []
    for operator in domain.operators:
        pre = operator.pre & pattern
        spoils = ~operator.keep & ~operator.gain & pattern
        for bit in bit_positions(pre):  # a test that the precondition rules out stays false
            spoils |= rivals[bit] & operator.keep
        ways.append((operator.gain & pattern, spoils, operator.keep, pre, operator.least_cost))
    entries: list[int] = []
    costs: list[float] = []
    frontier: list[tuple[float, int, int]] = [(0, 0, domain.goal & pattern)]
    cheapest: dict[int, float] = {}
    room = min(MAX_ENTRIES if until is None else GLANCE_ENTRIES, 1 + MAX_TRIES // max(1, len(ways)))
    while frontier:
        cost, _, wanted = heappop(frontier)
        unwanted = ~wanted
        for entry in entries:
            if not entry & unwanted:
                break  # an entry that asks for less costs no more
        else:
            if len(entries) == room:
                return entries, costs, cost
            entries.append(wanted)
            costs.append(cost)
            if until is not None and not wanted & ~until:
                return entries, costs, cost
            for gain, spoils, keep, pre, step_cost in ways:
                if wanted & gain and not wanted & spoils:
                    before = wanted & keep | pre
                    total = cost + step_cost
                    if before & wanted != wanted and total < cheapest.get(before, math.inf):
                        cheapest[before] = total
                        heappush(frontier, (total, before.bit_count(), before))
    return entries, costs, math.inf


def _rivals(domain: Domain) -> list[int]:
    """For each test's bit, the bits of the tests that cannot hold beside it."""
    rivals = [0] * domain.width
    for fact in domain.facts.values():
        if len(fact.tests) * len(fact.tests) > MAX_TRIES:
            continue
        for (test, bit), (other, other_bit) in combinations(fact.tests.items(), 2):
            if test.allowed is None:
                test, other = other, test
            if test.allowed is not None and not any(map(other.holds, test.allowed)):
                rivals[bit.bit_length() - 1] |= other_bit
                rivals[other_bit.bit_length() - 1] |= bit
    return rivals
