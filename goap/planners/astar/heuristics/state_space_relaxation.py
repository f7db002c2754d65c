"""State-space relaxation (Christofides, Mingozzi and Toth, 1981), for "any k of n" errands.

A token is a condition that an action uses up for good, such as a berry being on its bush. Sets of
tokens are what make the states many, so the relaxed problem forgets them, and is solved whole. It
may use a token again, though not twice running. Each use pays a penalty, and each token that is
left refunds one: a real plan uses it once at most, so it is never charged more than it costs.
"""

import math
from functools import partial
from heapq import heappop, heappush
from typing import NamedTuple

from goap.errors import GoapError
from goap.planners.astar.compile.bitsets import bit_positions
from goap.planners.astar.compile.memo import Memo
from goap.planners.astar.heuristics.subgradient import best_penalties
from goap.planners.astar.state_space import StateSpace
from goap.planners.pausing import STRIDE, Pausable

# Set by hand: see `benchmarks.slices`, gather and haul.
FEW_TOKENS = 5  # up to here, the search itself can try every set of them
MAX_MOVES = 150_000  # in the relaxed problem
MAX_ROUNDS = 60
MAX_MOVES_TUNED = 2_000_000  # over all rounds

NO_TOKEN = -1


class Route(NamedTuple):
    """A relaxed plan: its cost, the first token that it uses, and the plan after that."""

    cost: float
    token: int
    rest: "Route | None"


_NO_ROUTE = Route(math.inf, NO_TOKEN, None)


def state_space_relaxation(space: StateSpace) -> Pausable["StateSpaceRelaxation | None"]:
    """The bound for `space`, if it has many tokens and few states without them."""
    domain = space.domain
    if domain.needs:  # their levels would tell nearly all relaxed states apart
        return None
    tokens = domain.boolean_conditions() & space.start
    for operator in domain.operators:
        tokens &= ~operator.may_gain
    # Functions and walks see more of a fact than its conditions, so those facts are kept.
    for kept in (*[fact.mask for fact in domain.slotted], *domain.doors.values()):
        tokens &= ~kept
    yield len(domain.operators) / 8
    numbers: dict[int, int] = {}
    token_of: dict[int, int] = {}
    for operator in domain.operators:
        if used := tokens & operator.pre & ~(operator.keep | operator.gain):
            token_of[operator.number] = numbers.setdefault(used & -used, len(numbers))
    yield len(domain.operators) / 2
    if len(numbers) <= FEW_TOKENS:
        return None
    relaxation = StateSpaceRelaxation(space, list(numbers))
    return relaxation if (yield from relaxation.solve(token_of)) else None


class StateSpaceRelaxation:
    """A relaxed state is a real one with every condition on the tokens' facts made true."""

    def __init__(self, space: StateSpace, tokens: list[int]) -> None:
        self._space, self._tokens, self._all_tokens = space, tokens, sum(tokens)
        masks = (fact.mask for fact in space.domain.facts.values())
        self._forgotten = sum([mask for mask in masks if mask & self._all_tokens])
        self._numbers: dict[int, int] = {}
        self._ways_in: list[list[tuple[int, float, int]]] = []
        self._ends: list[int] = []
        self._plain: list[tuple[Route, Route]] = []
        self._penalised: list[tuple[Route, Route]] = []
        self._penalties: dict[int, float] = {}
        self._refunded = 0
        self._refunds = Memo(self._refund)

    def estimate(self, state: int) -> float:
        number = self._numbers.get(state | self._forgotten)
        if number is None:  # only beyond a goal
            return 0
        plain = self._least(self._plain[number], state)
        penalised = self._least(self._penalised[number], state)
        return max(plain, penalised - self._refunds[state & self._refunded])

    def _least(self, routes: tuple[Route, Route], state: int) -> float:
        best, second = routes
        is_open = best.token == NO_TOKEN or state & self._tokens[best.token]
        return best.cost if is_open else second.cost

    def _refund(self, tokens: int) -> float:
        return sum([self._penalties[bit] for bit in bit_positions(tokens)])

    def solve(self, token_of: dict[int, int]) -> Pausable[bool]:
        """Fill the tables, or return False if the relaxed problem is too large."""
        try:
            moves = yield from self._explore(token_of)
        except GoapError:  # a function may fail in a state that no real plan reaches
            return False
        if moves > MAX_MOVES:
            return False
        count = len(self._tokens)
        self._plain = self._penalised = yield from self._routes([0.0] * count)
        if self._plain[0][0].cost < math.inf:
            rounds = min(MAX_ROUNDS, MAX_MOVES_TUNED // (moves + 1))
            penalties = yield from best_penalties(self._from_start, count, rounds, least=0)
            self._penalised = yield from self._routes(penalties)
            for token, penalty in zip(self._tokens, penalties, strict=True):
                self._penalties[token.bit_length() - 1] = penalty
                self._refunded |= token * (penalty > 0)
        return True

    def _explore(self, token_of: dict[int, int]) -> Pausable[int]:
        """Number the relaxed states, and note the moves into each. Returns how many there are."""
        space, numbers, ways_in = self._space, self._numbers, self._ways_in
        states, goal, moves = [space.start | self._forgotten], space.domain.goal, 0
        numbers[states[0]] = 0
        ways_in.append([])
        for number, state in enumerate(states):
            if state & goal == goal:
                self._ends.append(number)
                continue
            for successors, _ in space.expansion(state):
                for action, cost, after in successors:
                    reached = numbers.setdefault(relaxed := after | self._forgotten, len(states))
                    if reached == len(states):
                        states.append(relaxed)
                        ways_in.append([])
                    ways_in[reached].append((number, cost, token_of.get(action, NO_TOKEN)))
                moves += len(successors)
                yield 5 + 4 * len(successors)
            if moves > MAX_MOVES:
                break
        return moves

    def _from_start(self, penalties: list[float]) -> Pausable[tuple[float, list[float]]]:
        route = (yield from self._routes(penalties, until=0))[0][0]
        bound, excess = route.cost - sum(penalties), [-1.0] * len(penalties)
        while route.rest is not None:
            excess[route.token] += 1
            route = route.rest
        return bound, excess

    def _routes(
        self, penalties: list[float], until: int | None = None
    ) -> Pausable[list[tuple[Route, Route]]]:
        """Each state's two cheapest routes with different first tokens, by Dijkstra's method."""
        routes = [(_NO_ROUTE, _NO_ROUTE)] * len(self._ways_in)
        to_beat = [math.inf] * len(routes)
        frontier: list[tuple[float, int, int, Route]] = []
        offer = partial(_offer, routes, to_beat, frontier)
        for number in self._ends:
            offer(number, Route(0, NO_TOKEN, None))
            to_beat[number] = 0
        work = len(self._ends) * 2.0
        while frontier:
            cost, number, first, route = heappop(frontier)
            if route is not routes[number][0] and route is not routes[number][1]:
                continue
            if number == until:
                break
            for before, step, token in self._ways_in[number]:
                if token == NO_TOKEN:
                    if cost + step < to_beat[before]:
                        offer(before, Route(cost + step, first, route.rest))
                elif (total := cost + step + penalties[token]) < to_beat[before] and token != first:
                    offer(before, Route(total, token, route))
            if (work := work + 3 + len(self._ways_in[number]) / 5) > STRIDE:
                yield work
                work = 0
        yield work
        return routes


def _offer(
    routes: list[tuple[Route, Route]],
    to_beat: list[float],
    frontier: list[tuple[float, int, int, Route]],
    number: int,
    route: Route,
) -> None:
    """Keep `route`, which is cheaper than the second of its state, unless the best hides it."""
    best, second = routes[number]
    if route.cost < best.cost:
        routes[number] = route, second if route.token == best.token else best
    elif route.token != best.token:
        routes[number] = best, route
    else:
        return
    to_beat[number] = routes[number][1].cost
    heappush(frontier, (route.cost, number, route.token, route))
