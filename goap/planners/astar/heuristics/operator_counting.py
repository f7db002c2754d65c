"""Operator counting (Pommerening and others, 2014), with the counts then put in order.

An integer programme says how often to take each action, so that supplies and needs balance at the
least cost. No plan is cheaper, so any valid order of those actions is a cheapest plan, and the many
other orders are never tried. If there is none, the programme learns a constraint that every plan
meets, and goes on (Davies and others, 2015). It is solved by best-first branch and bound.
"""

import math
from collections.abc import Collection, Mapping
from fractions import Fraction
from functools import reduce
from heapq import heappop, heappush
from operator import or_

from goap.model import Need
from goap.model.values import as_fraction
from goap.planners.astar.compile.bitsets import bit_positions
from goap.planners.astar.compile.domain import NO_LIMITS, Domain, Operator
from goap.planners.astar.compile.need_constraints import is_capped
from goap.planners.astar.compile.resources import Resource
from goap.planners.astar.state_space import StateSpace
from goap.planners.astar.unsolvability.state_equation import Constraint, balances
from goap.planners.dual_simplex import Programme
from goap.planners.pausing import Pausable

# Limits, not measured.
MAX_OPERATORS = 120
MAX_WORK = 5_000_000  # after which it gives up, and leaves the problem to the search
MAX_STATES = 20_000  # in the search for one order
MAX_ENTRIES = 4_000_000  # in the tables of the open branches

NEED_UNITS = 1000  # a need's changes are rounded, to the plan's advantage, to one in this many
_ROUNDING = 1e-7  # in those units, less than a level's last decimal

Counts = Mapping[int, int | Fraction]
Branches = list[list[Constraint]]
"""Every plan meets all the constraints of one of these, and the present counts do not."""


def counted_plan(
    space: StateSpace, resources: list[Resource], landmarks: int
) -> Pausable[list[int] | None]:
    """A cheapest plan. None proves nothing: it is also for costs that depend on the order."""
    operators, actions = space.domain.operators, space.problem.bound_actions
    if space.domain.walks or len(operators) > MAX_OPERATORS:
        return None
    if any(op.number < len(actions) and callable(actions[op.number].cost) for op in operators):
        return None
    steps, done = OperatorCounting(space, resources).plan(landmarks), 0.0
    try:
        while done < MAX_WORK:
            yield (work := next(steps))
            done += work
    except StopIteration as end:
        return end.value  # type: ignore[no-any-return]
    return None


def order_adds_cost(domain: Domain) -> bool:
    """Whether recipes may force trips to and fro, which counts alone do not foresee."""
    booleans, operators = domain.boolean_conditions(), domain.operators
    undoes = any(booleans & ~op.keep & ~op.gain for op in operators)
    return undoes and any(by < 0 for op in operators for f, by in op.adds if f not in domain.needs)


class OperatorCounting:
    """Operators go by their index in the domain."""

    def __init__(self, space: StateSpace, resources: list[Resource]) -> None:
        self._space, self._resources = space, resources
        self._operators = operators = space.domain.operators
        self._achievers = space.domain.achievers()
        costs = [as_fraction(operator.least_cost) for operator in operators]
        scale = math.lcm(*[cost.denominator for cost in costs])
        whole = [int(cost * scale) for cost in costs]
        common = math.gcd(*whole) or 1
        self._costs = [cost // common for cost in whole]
        self._made = [{n: gain for n, gain in r.gains.items() if gain > 0} for r in resources]
        self._index_of = {operator.number: index for index, operator in enumerate(operators)}
        self._turns = [self._turn(operator) for operator in operators]
        self._depths = self._relaxed_depths()
        self._before: dict[int, list[Constraint]] = {}
        """For a condition's position, what a plan has done by the time that it first holds."""

    def plan(self, landmarks: int) -> Pausable[list[int] | None]:
        space = self._space
        yield 20 * len(self._operators)
        first = yield from balances(space.domain, self._resources, landmarks, space.start)
        for need in space.problem.needs if space.mind_needs else ():
            if need.fact in space.domain.facts and (yield from is_capped(need, space.problem)):
                first += self._need_constraint(need)
        frontier: list[tuple[int, int, Programme]] = []
        programme, branches, serial = Programme.unconstrained(self._costs), [first], 0
        space.held.append(frontier)
        while len(frontier) * programme.size < min(MAX_ENTRIES, 4 * space.max_stored):
            for constraints in branches:
                if child := (yield from programme.requiring(constraints)):
                    serial -= 1  # of equal bounds, the deepest goes first
                    heappush(frontier, (math.ceil(child.cost), serial, child))
            if not frontier:
                break
            programme = heappop(frontier)[2]
            counts = programme.values()
            yield 30 + 15 * len(counts)
            branches = self._unsupported(counts) or self._fractional(counts)
            if not branches:
                path, exhausted = yield from self._in_order(counts)
                if path is not None or not exhausted:
                    return path
                yield from self._learn_prefixes(counts)
                branches = self._unsupported(counts) or _one_more_of(exhausted, counts)
        return None

    def _need_constraint(self, need: Need) -> list[Constraint]:
        """Relief must make up for the time that passes, less what the need has in hand."""
        limit = (self._space.domain.facts[need.fact].limits or NO_LIMITS)[need.sign > 0]
        if (beyond := need.sign * (limit - need.critical)) <= 0:  # it can never be critical
            return []
        reliefs = [NEED_UNITS * self._relief(op, need, beyond) for op in self._operators]
        in_hand = need.sign * (need.critical - self._space.problem.state[need.fact])
        gains = {index: math.ceil(relief - _ROUNDING) for index, relief in enumerate(reliefs)}
        return [Constraint(gains, -math.ceil(NEED_UNITS * in_hand))]

    def _relief(self, operator: Operator, need: Need, beyond: float) -> float:
        """The most that a step improves `need`, which is clamped that far `beyond` critical."""
        actions = self._space.problem.bound_actions
        duration = actions[operator.number].duration if operator.number < len(actions) else 0
        drift = 0 if callable(duration) else abs(need.rate) * duration
        for fact, value in operator.assigns:
            if fact.name == need.fact:
                return float(need.sign * (need.critical - value))
        added = need.sign * sum(by for fact, by in operator.adds if fact.name == need.fact)
        return -added - (min(drift, beyond) if added < 0 else drift)

    def _unsupported(self, counts: Counts) -> Branches:
        """If the counted operators cannot meet a precondition: drop its user, or provide for it."""
        operators, reached = self._operators, self._reached(counts)
        for index in sorted(counts, key=self._depths.__getitem__, reverse=True):
            pre = operators[index].pre
            lacking = self._too_little(pre, counts)
            if pre & ~reached:
                lacking.append(self._landmark(pre, reached, counts))
            else:
                lacking += self._partly_met(pre, counts)
            if lacking:
                return [[Constraint({index: -1}, 0)], [Constraint({index: 1}, 1), *lacking]]
        if self._space.domain.goal & ~reached:
            return [[self._landmark(self._space.domain.goal, reached, counts)]]
        return []

    def _too_little(self, pre: int, counts: Counts) -> list[Constraint]:
        """For each resource of which less is made than `pre` asks to have at once."""
        return [
            Constraint(made, int(peak))
            for resource, made in zip(self._resources, self._made, strict=True)
            if pre & resource.fact.mask
            and _total(made, counts) < (peak := resource.needed_for(pre))
        ]

    def _partly_met(self, pre: int, counts: Counts) -> list[Constraint]:
        """Whatever must come before a condition of `pre`, and is counted too seldom."""
        needed = []
        for bit in bit_positions(pre & ~self._space.start):
            needed.append(Constraint(dict.fromkeys(self._achievers[bit], 1), 1))
            needed += self._before.get(bit, ())
        return [each for each in needed if _total(each.gains, counts) < each.least]

    def _learn_prefixes(self, counts: Counts) -> Pausable[None]:
        wanted = reduce(or_, [self._operators[index].pre for index in counts], 0)
        for bit in bit_positions(wanted & ~self._space.start):
            if bit not in self._before:
                self._before[bit] = yield from self._made_before(bit)

    def _made_before(self, bit: int) -> Pausable[list[Constraint]]:
        """The least of each resource that must be made without a tool, in order to get the tool."""
        operators, usable = self._operators, range(len(self._operators))
        reached = self._reached(usable, without=1 << bit)
        locked = {index: -1 for index in usable if operators[index].pre & ~reached}
        prefix = [Constraint(locked, 0), Constraint(dict.fromkeys(self._achievers[bit], 1), 1)]
        for resource in self._resources:
            if (left := max(resource.needed_for(1 << bit), min(resource.floor, 0))) > -math.inf:
                prefix.append(Constraint(resource.gains, int(left)))
        yield 20 + 3 * len(operators)
        found = []
        for made in self._made:
            by_hand = {index: gain for index, gain in made.items() if index not in locked}
            if 0 < len(by_hand) < len(made):
                programme = Programme.unconstrained([by_hand.get(index, 0) for index in usable])
                if least := (yield from programme.requiring(prefix)):
                    found.append(Constraint(by_hand, math.ceil(least.cost)))
        return found

    def _reached(self, usable: Collection[int], without: int = 0) -> int:
        """The conditions that those operators can meet, if nothing is ever used up."""
        reached, before = self._space.start, None
        while reached != before:
            before = reached
            for index in usable:
                if not self._operators[index].pre & ~reached:
                    reached |= self._operators[index].may_gain & ~without
        return reached

    def _landmark(self, wanted: int, reached: int, counts: Counts) -> Constraint:
        """Operators, none of them counted, of which one must come before `wanted` can hold."""
        zone = 1 << (wanted & ~reached).bit_length() - 1
        while True:
            ways_in = [
                index
                for bit in bit_positions(zone)
                for index in self._achievers[bit]
                if not self._operators[index].pre & zone
            ]
            counted = next((index for index in ways_in if index in counts), None)
            if counted is None:
                return Constraint(dict.fromkeys(ways_in, 1), 1)
            zone |= 1 << (self._operators[counted].pre & ~reached).bit_length() - 1

    def _fractional(self, counts: Counts) -> Branches:
        """Round one count each way. Products go first, as they settle their ingredients."""
        split = [index for index, count in counts.items() if count.denominator > 1]
        if not split:
            return []
        index = max(split, key=self._depths.__getitem__)
        below = math.floor(counts[index])
        return [[Constraint({index: -1}, -below)], [Constraint({index: 1}, below + 1)]]

    def _relaxed_depths(self) -> list[int]:
        """For each operator, the steps before it can be taken if nothing is ever used up."""
        depths, reached, before = [0] * len(self._operators), self._space.start, None
        while reached != before:
            before = reached
            for index, operator in enumerate(self._operators):
                if operator.pre & ~before:
                    depths[index] += 1
                else:
                    reached |= operator.may_gain
        return depths

    def _turn(self, operator: Operator) -> tuple[bool, bool, bool]:
        """What is least likely to spoil a later step goes first, and relief goes last."""
        domain = self._space.domain
        return (
            any(fact in domain.needs for fact, _ in (*operator.adds, *operator.assigns)),
            bool(domain.boolean_conditions() & ~operator.keep & ~operator.gain),
            any(amount < 0 for _, amount in operator.adds),
        )

    def _in_order(self, counts: Counts) -> Pausable[tuple[list[int] | None, list[int]]]:
        """Depth-first search for a plan within `counts`. Also gives the operators that ran out.

        It gives neither if it would take more than a small share of the search's memory.
        """
        most_stored = min(MAX_STATES, self._space.max_stored // 8)
        if sum(counts.values()) > most_stored:
            return None, []
        space, goal, exhausted = self._space, self._space.domain.goal, set()
        start = space.start, tuple([int(counts.get(n, 0)) for n in range(len(self._operators))])
        came_from: dict[tuple[int, tuple[int, ...]], tuple[int, tuple[int, tuple[int, ...]]]] = {}
        stack = [start]
        while stack:
            if len(came_from) > most_stored:
                return None, []
            state, left = node = stack.pop()
            if state & goal == goal:
                path = []
                while node != start:
                    action, node = came_from[node]
                    path.append(action)
                return path[::-1], []
            moves = [(self._index_of[n], n, after) for n, _, after in space.successors(state)]
            moves.sort(key=lambda move: (self._turns[move[0]], move[0]), reverse=True)
            for index, action, after in moves:
                if not left[index]:
                    exhausted.add(index)
                    continue
                child = after, (*left[:index], left[index] - 1, *left[index + 1 :])
                if child not in came_from:
                    came_from[child] = action, node
                    stack.append(child)
            yield 10 + len(moves) * (5 + len(left) / 10)
        return None, sorted(exhausted)


def _total(factors: Mapping[int, int], counts: Counts) -> int | Fraction:
    return sum([factor * counts[index] for index, factor in factors.items() if index in counts])


def _one_more_of(exhausted: list[int], counts: Counts) -> Branches:
    """A generalised landmark: every plan takes one of these more often than it was counted."""
    no_more = [Constraint({index: -1}, -int(counts.get(index, 0))) for index in exhausted]
    return [
        [*no_more[:n], Constraint({index: 1}, int(counts.get(index, 0)) + 1)]
        for n, index in enumerate(exhausted)
    ]
