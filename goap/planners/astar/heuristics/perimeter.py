"""Perimeter search (Dillenburg and Nelson, 1994): search back from the goal, and keep the costs.

This variant regresses sets of conditions, as Orkin's GOAP planner does, and keeps them as a partial
pattern database (Anderson, Holte and Schaeffer, 2007) that serves every later start.
"""

import math
from functools import partial
from heapq import heappop, heappush
from itertools import combinations

from goap.planners.astar.compile.bitsets import MaskList, Subsets
from goap.planners.astar.compile.domain import Domain
from goap.planners.astar.compile.memo import Memo
from goap.planners.astar.search import Searching
from goap.planners.pausing import STRIDE, BuiltInSteps, Pausable, Tally

# Set by hand, to keep building to some milliseconds: see `benchmarks.speed`, combat, first-plan.
MAX_ENTRIES, SHORT_ENTRIES = 400, 80
MAX_TRIES = 40_000  # operators × entries

_Move = tuple[int, int, int, int, float]  # of an operator: number, pre, keep, gain and least_cost


class Perimeter(BuiltInSteps[...]):
    """Each entry is a set of conditions, with its least cost to the goal. It holds no plans.

    It ignores numeric and computed facts, checks and any cost above the least, so it is admissible.
    A state that matches no entry lies beyond the perimeter, or is a dead end if nothing does.
    """

    _most_entries = MAX_ENTRIES

    def _build(self, domain: Domain, *, until: int | None = None) -> Pausable[None]:
        """With `until`, make only a short search, and stop at the first entry that matches it."""
        all_bits = (1 << domain.width) - 1  # plain steps take no time, so even needs are fixed
        self._pattern = all_bits if domain.plain else domain.boolean_conditions()
        moves = [
            (o.number, o.pre, o.keep & all_bits, o.gain, o.least_cost) for o in domain.operators
        ]
        self._is_exact = domain.plain
        most = self._most_entries if until is None else SHORT_ENTRIES
        entries, costs, beyond = yield from _search_back(domain, self._pattern, until, most)
        self.is_whole = beyond == math.inf and (domain.plain or not domain.varying_facts())
        """Whether it covers every fact and every state, so that no other heuristic is needed."""
        # Costliest first, so that a set's highest bit is its cheapest entry, and 0 is none.
        self._costs = [beyond, *reversed(costs)]
        self.size = len(entries)
        self._entries = [0, *reversed(entries)]
        self._moves_from = Memo(partial(_allowed_by, moves, self._entries))
        subsets: Subsets = yield from Subsets.in_steps(entries[::-1], domain.width)
        self._matching = subsets.within

    def estimate(self, state: int) -> float:
        return self._costs[self._matching(state & self._pattern).bit_length()]

    def exact_descent(self, state: int) -> Searching | None:
        """A search from `state`, if the estimate is exact there."""
        rank = self._matching(state).bit_length() if self._is_exact else 0
        return self._descend(state, rank) if rank else None

    def _descend(self, state: int, rank: int) -> Searching:
        """A* needs no frontier where the estimate is exact: some step lowers it by its cost.

        The rank must rise too, or steps that cost nothing could form a cycle.
        """
        path: list[int] = []
        costs, matching, at_goal = self._costs, self._matching, self.size
        while rank < at_goal:
            yield len(path), (to_go := costs[rank])
            for number, _, keep, gain, cost in self._moves_from[rank]:
                if gain & state != gain and cost <= to_go:
                    after = state & keep | gain
                    nearer = matching(after).bit_length()
                    if nearer > rank and costs[nearer] + cost <= to_go:
                        path.append(number)
                        break
            else:
                raise AssertionError("every entry was reached by an operator, which leads back")
            state, rank = after, nearer
        return path


class ShortPerimeter(Perimeter):
    """Reaches each start that a search with `until` does, and gives it the same plan."""

    _most_entries = SHORT_ENTRIES


def _allowed_by(moves: list[_Move], entries: list[int], rank: int) -> list[_Move]:
    entry = entries[rank]
    return [move for move in moves if move[1] & entry == move[1]]


def _search_back(
    domain: Domain, pattern: int, until: int | None, max_entries: int
) -> Pausable[tuple[list[int], list[float], float]]:
    """The entries and their costs, cheapest first, and a lower bound for all other states."""
    mutexes = yield from _mutexes(domain)
    operators, tally = [], Tally()
    for operator in domain.operators:
        pre = rest_of_pre = operator.pre & pattern
        deletes = ~operator.keep & ~operator.gain & pattern
        while rest_of_pre:  # a condition that the precondition rules out stays false
            bit = rest_of_pre.bit_length() - 1
            deletes |= mutexes[bit] & operator.keep
            rest_of_pre ^= 1 << bit
        gain = operator.gain & pattern
        operators.append((gain, (deletes, operator.keep & pattern, pre, operator.least_cost)))
        if tally.add(1 + pre.bit_count() / 2):
            yield tally.take()
    found = MaskList(domain.width)
    entries, is_subsumed, infinity = found.masks, found.any_within, math.inf
    costs: list[float] = []
    frontier: list[tuple[float, int, int]] = [(0, 0, domain.goal & pattern)]
    cheapest: dict[int, float] = {}
    room = min(max_entries, 1 + MAX_TRIES // max(1, len(operators)))
    work: float = 0  # not a `Tally`, whose call would slow a first plan
    per_pop = 1.0
    while frontier:
        if (work := work + per_pop) > STRIDE:
            yield work
            work = 0
        cost, _, subgoal = heappop(frontier)
        if is_subsumed(subgoal):
            continue  # an entry with fewer conditions costs no more
        if len(entries) == room:
            return entries, costs, cost
        found.add(subgoal)
        costs.append(cost)
        if until is not None and subgoal & until == subgoal:
            return entries, costs, cost
        work, per_pop = work + len(operators) / 4, 1 + len(entries) / 30
        for gain, rest in operators:
            if subgoal & gain and not subgoal & rest[0]:
                _, keep, pre, step_cost = rest
                before = subgoal & keep | pre
                total = cost + step_cost
                if before & subgoal != subgoal and total < cheapest.get(before, infinity):
                    cheapest[before] = total
                    heappush(frontier, (total, before.bit_count(), before))
    return entries, costs, math.inf


def _mutexes(domain: Domain) -> Pausable[list[int]]:
    """For each condition's bit, the conditions on the same fact that cannot hold with it."""
    mutexes, tally = [0] * domain.width, Tally()
    for fact in domain.facts.values():
        if not 1 < len(fact.conditions) ** 2 <= MAX_TRIES:
            continue
        for (one, bit), (other, other_bit) in combinations(fact.conditions.items(), 2):
            if one.allowed is None:
                one, other = other, one
            if one.allowed is not None and not any(map(other.holds, one.allowed)):
                mutexes[bit.bit_length() - 1] |= other_bit
                mutexes[other_bit.bit_length() - 1] |= bit
            if tally.add(1):
                yield tally.take()
    return mutexes
