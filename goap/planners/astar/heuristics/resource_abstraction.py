"""An abstraction heuristic for the steps between productions: walks, tools and other booleans.

Ours, with no paper. A resource is reduced to one bit, and producing it once gives enough for good.
Exact abstract costs are found on demand, as in hierarchical A* (Holte and others, 1996).
"""

import math
from heapq import heapify, heappop, heappush

from goap.planners.astar.compile.domain import Domain
from goap.planners.astar.compile.resources import Resource
from goap.planners.pausing import NotReady, Pausable, Tally

MAX_WORK = 400_000
"""Tries of an operator, after which new abstract states cost 0. A limit, not measured."""
WORK_PER_STATE = 16  # in tries; it keeps the tables small enough to grow and be freed in one slice


class ResourceAbstraction:
    """An abstract state has the domain's bits, then one for each resource that is not lacking."""

    def __init__(self, domain: Domain, resources: list[Resource], costs: list[float]) -> None:
        booleans = domain.boolean_conditions()
        everything = (1 << domain.width + len(resources)) - 1
        self._booleans, self._resource_bits = booleans, everything & ~booleans
        self._goal = domain.goal | everything >> domain.width << domain.width
        gains = [operator.gain & booleans for operator in domain.operators]
        for place, resource in enumerate(resources):
            for index, gain in resource.gains.items():
                if gain > 0:
                    gains[index] |= 1 << domain.width + place | resource.fact.mask
        self._free: list[tuple[int, int]] = []
        self._moves: list[tuple[int, int, int, float]] = []
        for operator, gain, cost in zip(domain.operators, gains, costs, strict=True):
            keep = operator.keep | ~booleans
            if keep != -1 or (gain and cost):
                self._moves.append((operator.pre, keep, gain, cost))
            elif gain:
                self._free.append((operator.pre, gain))
        self._costs: dict[int, float] = {}
        self._work = 0

    def cost(self, bits: int, lacking: int) -> float:
        """`lacking` has the resources to be made, and the conditions that fail until they are.

        Raises `NotReady` at an abstract state that has yet to be solved.
        """
        state = bits & self._booleans | self._resource_bits & ~lacking
        cost = self._costs.get(state)
        if cost is None:
            if self._work > MAX_WORK:
                return 0
            closed = self._closure(state)
            if closed not in self._costs:
                raise NotReady(self._solve(state, closed))
            cost = self._costs[state] = self._costs[closed]
        return cost

    def _closure(self, state: int) -> int:
        """Take every step that costs nothing and undoes nothing."""
        before = None
        while state != before:
            before = state
            self._work += len(self._free)
            for pre, gain in self._free:
                if state & pre == pre:
                    state |= gain
        return state

    def _solve(self, asked: int, start: int) -> Pausable[None]:
        """Find the states that `start` leads to, then search back from those of known cost."""
        costs, found = self._costs, [start]
        predecessors: dict[int, list[tuple[int, float]]] = {start: []}
        ends: list[tuple[float, int]] = []
        tally = Tally()
        for state in found:
            if state in costs or state & self._goal == self._goal or self._work > MAX_WORK:
                ends.append((costs.get(state, 0), state))
                continue
            self._work += len(self._moves)
            if tally.add(len(self._moves) / 8):
                yield tally.take()
            for pre, keep, gain, cost in self._moves:
                if state & pre == pre and (after := state & keep | gain) != state:
                    after = self._closure(after)
                    if tally.add(1 + len(self._free) / 4):
                        yield tally.take()
                    if after not in predecessors:
                        predecessors[after] = []
                        found.append(after)
                        self._work += WORK_PER_STATE
                    predecessors[after].append((state, cost))
        heapify(ends)
        while ends:
            left, state = heappop(ends)
            if tally.add(2):
                yield tally.take()
            if state in predecessors:
                costs[state] = left
                for before, cost in predecessors.pop(state):
                    heappush(ends, (left + cost, before))
        costs.update(dict.fromkeys(predecessors, math.inf))
        costs[asked] = costs[start]
        yield tally.take()
