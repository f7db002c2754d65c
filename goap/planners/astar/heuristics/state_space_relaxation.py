"""State-space relaxation (Christofides, Mingozzi and Toth, 1981), for "any k of n" errands.

A token is a condition that an action uses up for good, such as a berry being on its bush. Sets of
tokens are what make the states many, so the relaxed problem forgets them, and is solved whole. Two
things keep it from using one token again and again:

- A route remembers a token for as long as it stays near it (the ng-routes of Baldacci, Mingozzi
  and Roberti, 2011).
- Each use pays a Lagrangian penalty, and each token that is left refunds one. A real plan uses a
  token once at most, so it is never charged more than it costs.
"""

import math
from collections import Counter
from heapq import heappop, heappush, nsmallest
from typing import Any, NamedTuple

from goap.errors import GoapError
from goap.planners.astar.compile.bitsets import bit_positions
from goap.planners.astar.compile.memo import Memo
from goap.planners.astar.heuristics.subgradient import best_penalties
from goap.planners.astar.state_space import StateSpace
from goap.planners.large_tables import free
from goap.planners.pausing import Pausable, Tally

# Set by hand: see `benchmarks.frames`, gather.
FEW_TOKENS = 5  # up to here, the search itself can try every set of them
NEIGHBOURS = 8  # the tokens that count as near a state
MAX_MOVES = 150_000  # in the relaxed problem
MAX_MOVES_TRIED = 1_500_000  # for one table, and for all the rounds of tuning
MAX_ROUNDS = 150
MOSTLY_DISTINCT = 0.7  # with this share of its tokens distinct, the best route needs no penalties


class Routes(NamedTuple):
    """Each relaxed state's routes to the goal, cheapest first, with the tokens that they recall."""

    by_state: list[list[tuple[float, int]]]
    others: float  # no route that is not listed costs less
    uses: Counter[int]  # of each token, by the best route from the start

    def least(self, number: int, missing: int) -> float:
        for cost, tokens in self.by_state[number]:
            if not tokens & missing:
                return cost
        return self.others


def state_space_relaxation(space: StateSpace) -> Pausable["StateSpaceRelaxation | None"]:
    """The bound for `space`, if it has many tokens and few states without them."""
    domain = space.domain
    # Levels of needs would tell nearly all states apart, so it must be safe to forget them.
    if domain.needs != domain.relief_is_better or (domain.needs and domain.doors):
        return None
    tokens = domain.boolean_conditions() & space.start
    for operator in domain.operators:
        tokens &= ~operator.may_gain
    # Functions and walks see more of a fact than its conditions, so those facts are kept.
    for kept in (*[fact.mask for fact in domain.slotted], *domain.doors.values()):
        tokens &= ~kept
    yield len(domain.operators) / 4
    token_of = {
        operator.number: used & -used
        for operator in domain.operators
        if (used := tokens & operator.pre & ~(operator.keep | operator.gain))
    }
    yield len(domain.operators) / 2
    if len(set(token_of.values())) <= FEW_TOKENS:
        return None
    relaxation = StateSpaceRelaxation(space, token_of)
    return relaxation if (yield from relaxation.solve()) else None


class StateSpaceRelaxation:
    """A relaxed state is a real one with every condition on tokens' facts and needs made true.

    The tables number the tokens afresh, so that a set of them is a short mask.
    """

    def __init__(self, space: StateSpace, token_of: dict[int, int]) -> None:
        conditions = sorted(set(token_of.values()))
        self._space, self._conditions = space, sum(conditions)
        self._tokens = {condition: 1 << n for n, condition in enumerate(conditions)}
        self._token_of = {action: self._tokens[each] for action, each in token_of.items()}
        masks = (fact.mask for fact in space.domain.facts.values())
        self._forgotten = sum([mask for mask in masks if mask & self._conditions])
        self._forgotten |= sum([need.mask for need in space.domain.needs])
        self._slots = [fact.slot for fact in space.domain.slotted if fact not in space.domain.needs]
        self._bits = (1 << space.domain.width) - 1
        self._numbers: dict[object, int] = {}
        self._ways_in: list[dict[int, list[tuple[int, float]]]] = []  # by the token used, or 0
        self._near: list[int] = []
        self._ends: list[int] = []
        self._plain = self._penalised = Routes([], 0, Counter())
        self._penalties = [0.0] * len(conditions)
        self._missing = Memo(self._missing_and_refund)
        self._most_moves = min(MAX_MOVES, space.max_stored // 8)  # a small share of the memory
        space.held += self._numbers, self._ways_in

    def estimate(self, state: int) -> float:
        number = self._numbers.get(self._key(self._space, state))
        if number is None:  # only beyond a goal
            return 0
        missing, refund = self._missing[~state & self._conditions]
        plain = self._plain.least(number, missing)
        return max(plain, self._penalised.least(number, missing) - refund)

    def _key(self, space: StateSpace, state: int) -> object:
        """What the relaxed problem knows of a state."""
        state |= self._forgotten
        if not space.domain.needs:
            return state
        return state & self._bits, *map(space.row_of(state).__getitem__, self._slots)

    def _missing_and_refund(self, conditions: int) -> tuple[int, float]:
        missing = sum([self._tokens[1 << bit] for bit in bit_positions(conditions)])
        forgone = sum([self._penalties[token] for token in bit_positions(missing)])
        return missing, sum(self._penalties) - forgone

    def solve(self) -> Pausable[bool]:
        """Fill the tables, or return False if the relaxed problem is too large."""
        try:
            moves = yield from self._explore()
        except GoapError:  # a function may fail in a state that no real plan reaches
            return False
        if moves > self._most_moves:
            return False
        self._plain = self._penalised = yield from self._routes(self._penalties, self._near)
        uses = self._plain.uses
        if len(uses) < MOSTLY_DISTINCT * uses.total():
            count, rounds = len(self._tokens), min(MAX_ROUNDS, MAX_MOVES_TRIED // (3 * moves))
            self._penalties = yield from best_penalties(self._from_start, count, rounds, least=0)
            self._penalised = yield from self._routes(self._penalties, self._near)
        return True

    def _explore(self) -> Pausable[int]:
        """Number the relaxed states, and note the moves into each. Returns how many there are."""
        space = self._space.unconstrained() if self._space.domain.needs else self._space
        numbers, ways_in = self._numbers, self._ways_in
        states, goal, count = [space.start | self._forgotten], space.domain.goal, 0
        numbers[self._key(space, space.start)] = 0
        ways_in.append({})
        for number, state in enumerate(states):
            prices = []
            if state & goal == goal:
                self._ends.append(number)
            for moves, _ in () if state & goal == goal else space.expansion(state):
                for action, cost, after in moves:
                    reached = numbers.setdefault(self._key(space, after), len(states))
                    if reached == len(states):
                        states.append(after | self._forgotten)
                        ways_in.append({})
                        self._space.held.append(ways_in[-1])  # each may be large
                    if token := self._token_of.get(action, 0):
                        prices.append((cost, token))
                    ways_in[reached].setdefault(token, []).append((number, cost))
                count += len(moves)
                yield 5 + 5 * len(moves)
            self._near.append(sum({token for _, token in nsmallest(NEIGHBOURS, prices)}))
            if count > self._most_moves:
                break
        return count

    def _from_start(self, penalties: list[float]) -> Pausable[tuple[float, list[float]]]:
        """The bound with no memory, which is quick."""
        routes = yield from self._routes(penalties, [0] * len(self._near))
        excess = [routes.uses[1 << n] - 1.0 for n in range(len(penalties))]
        return routes.least(0, 0) - sum(penalties), excess

    def _routes(self, penalties: list[float], near: list[int]) -> Pausable[Routes]:
        """Dijkstra's method, back from the goal. A dearer route is kept if it recalls less."""
        by_state: list[list[tuple[float, int]]] = [[] for _ in near]
        offered: list[dict[int, float]] = [{} for _ in near]
        to_beat = [math.inf] * len(near)  # the cost of a route that recalls nothing
        frontier: list[tuple[float, int, int, Any]] = [(0, n, 0, None) for n in self._ends]
        uses: Counter[int] = Counter()
        tally, tried = Tally(), 0
        yield len(near) / 4
        while frontier and tried < MAX_MOVES_TRIED:
            cost, number, recalled, rest = heappop(frontier)
            if tally.add(2):
                yield tally.take()
            if any(not tokens & ~recalled for _, tokens in by_state[number]):
                continue
            if number == 0 and not by_state[0]:
                uses = _uses(rest)
            by_state[number].append((cost, recalled))
            for token, ways in self._ways_in[number].items():
                if token & recalled:
                    continue
                paid = cost + penalties[token.bit_length() - 1] if token else cost
                route, tokens = (token, rest), recalled | token
                for before, step in ways:
                    if (total := paid + step) < to_beat[before]:
                        kept = tokens & near[before]
                        if total < offered[before].get(kept, math.inf):
                            offered[before][kept] = total
                            heappush(frontier, (total, before, kept, route))
                            if not kept:
                                to_beat[before] = total
                tried += len(ways)
                tally.add(1 + len(ways) / 3)
        others = frontier[0][0] if frontier else math.inf
        yield tally.take()
        yield from free([frontier, *filter(None, offered)] if any(near) else [])
        return Routes(by_state, others, uses)


def _uses(route: Any) -> Counter[int]:
    """A route is a linked list: the token of its first move, or 0, and then the rest."""
    uses: Counter[int] = Counter()
    while route is not None:
        token, route = route
        if token:
            uses[token] += 1
    return uses
