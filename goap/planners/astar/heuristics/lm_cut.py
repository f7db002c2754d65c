"""LM-cut (Helmert and Domshlak, 2009), incrementally (Pommerening and Helmert, 2013).

A cut is a disjunctive action landmark: a set of operators of which every plan uses one. Each cut's
cost is subtracted from its operators, so the sum is admissible. Cuts are added until the relaxed
goal costs nothing. This variant picks supporters by relaxed layer, where the paper uses h-max. A
set of operators is an integer, with a bit for each index in `Domain.operators`.
"""

from typing import NamedTuple

from goap.planners.astar.compile.domain import Domain
from goap.planners.astar.heuristics.delete_relaxation import DeleteRelaxation
from goap.planners.pausing import STRIDE, BuiltInSteps, Pausable

MAX_PASSES = 1000
"""A limit for one state, not measured. Its successors can find the cuts that it did not."""


class CostPartition(NamedTuple):
    """The cuts known for a state. Costs are whole numbers of units, so nothing is rounded."""

    total: int
    cuts: list[tuple[int, int]]  # each cut, with its cost
    unspent: dict[int, int]  # the operators, grouped by how much of their cost is left


class LandmarkCut(BuiltInSteps[Domain, DeleteRelaxation, int]):
    """Finds the cuts of the states that can be reached from `start`."""

    def _build(self, domain: Domain, relaxation: DeleteRelaxation, start: int) -> Pausable[None]:
        self._goal = domain.goal
        self._relaxation = relaxation
        self._all_bits = (1 << domain.width) - 1
        self._usable: int = yield from relaxation.usable_in_steps(start & self._all_bits)
        self.passes = 0  # how often the operators were swept, as a measure of the work done
        self._stride = self._pause_at = STRIDE / relaxation.work_per_pass

    def _pause(self) -> float:
        self._pause_at = self.passes + self._stride
        return STRIDE

    def empty(self) -> CostPartition:
        return CostPartition(0, [], self._relaxation.by_cost)

    def extended(self, partition: CostPartition, state: int) -> Pausable[CostPartition | None]:
        """`partition` with the further cuts that the unspent costs allow, or None at a dead end."""
        total, cuts, unspent = partition
        free_layers = [state & self._all_bits]
        stop_at = self.passes + MAX_PASSES
        while self.passes < stop_at:
            free = unspent.get(0, 0)
            yield from self._add_free_layers(free_layers, free)
            if not self._goal & ~free_layers[-1]:
                break
            layers = free_layers.copy()
            if not (yield from self._reach_goal(layers, free)):
                return None
            cut = self._cut(layers, free)
            cost = min([left for left, operators in unspent.items() if operators & cut])
            total += cost
            cuts = [*cuts, (cut, cost)]
            unspent = _adjusted(unspent, cut, -cost)
            self.passes += len(unspent) // 4
        return CostPartition(total, cuts, unspent)

    def _add_free_layers(self, layers: list[int], free: int) -> Pausable[None]:
        """Add layers of what the free operators can make true."""
        allowed, gains = self._relaxation.allowed, self._relaxation.gains
        reached = layers[-1]
        while free and (ready := allowed(reached) & free):
            self.passes += 1
            free ^= ready
            more = reached | gains(ready)
            if more == reached:
                return
            layers.append(reached := more)
            if self.passes > self._pause_at:
                yield self._pause()

    def _reach_goal(self, layers: list[int], free: int) -> Pausable[bool]:
        """Add layers until they hold the goal, with as few paid steps as possible."""
        allowed, gains = self._relaxation.allowed, self._relaxation.gains
        goal, reached, taken = self._goal, layers[-1], 0
        while goal & ~reached:
            self.passes += 1
            fresh = allowed(reached) & ~taken
            if not fresh:
                return False
            fresh = fresh & free or fresh
            taken |= fresh
            layers.append(reached := reached | gains(fresh))
            if self.passes > self._pause_at:
                yield self._pause()
        return True

    def _cut(self, layers: list[int], free: int) -> int:
        """The operators that enter the goal zone, which grows until none of them is free."""
        relaxation = self._relaxation
        entering = inside = 0
        wanted = self._goal
        while True:
            self.passes += 1
            bit = relaxation.scarcest[_last_reached(wanted, layers)]  # keeps cuts small
            entering |= relaxation.achievers[bit]
            inside |= relaxation.needing[bit]
            cut = entering & self._usable & ~inside
            if not cut & free:
                return cut
            wanted = relaxation.preconditions[(cut & free).bit_length() - 1]


def inherited(partition: CostPartition, operator: int) -> CostPartition:
    """`partition` after a step. A cut that lacks the step's operator is still a landmark."""
    total, cuts, unspent = partition
    kept = []
    for entry in cuts:
        cut, cost = entry
        if cut & operator:
            total, unspent = total - cost, _adjusted(unspent, cut, cost)
        else:
            kept.append(entry)
    return CostPartition(total, kept, unspent)


def _adjusted(unspent: dict[int, int], cut: int, change: int) -> dict[int, int]:
    """`unspent`, with `change` added to what is left of each operator in `cut`."""
    after = unspent.copy()
    for left, operators in unspent.items():
        if hit := operators & cut:
            after[left] ^= hit
            if not after[left]:
                del after[left]
            after[left + change] = after.get(left + change, 0) | hit
    return after


def _last_reached(conditions: int, layers: list[int]) -> int:
    """Those of `conditions` that turn true in the latest layer, or in none."""
    for reached in reversed(layers):
        if late := conditions & ~reached:
            break
    return late
