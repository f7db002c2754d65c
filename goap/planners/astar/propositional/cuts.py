"""The landmark-cut heuristic (Helmert and Domshlak, 2009), on bit masks.

A cut is a set of operators of which every plan uses one. Each cut is paid for out of the costs of
its operators, and no cost is spent twice, so the sum of the payments never overestimates. Cuts are
added until the goal could be had for nothing if no test, once true, ever turned false.

A set of operators is an integer, with a bit for each place in `Domain.operators`.
"""

from __future__ import annotations

from typing import NamedTuple

from goap.planners.astar.domain import Domain
from goap.planners.astar.propositional.relaxation import Relaxation

MAX_PASSES = 1000
"""For one state, so that no node takes long. Its children can find the cuts that it did not."""


class Ledger(NamedTuple):
    """The cuts known for a state. Amounts are whole numbers of units, so nothing is rounded."""

    total: int
    cuts: list[tuple[int, int]]
    """Each cut, with what was paid for it."""
    unspent: dict[int, int]
    """The operators, grouped by how much of their cost is left."""


class Cuts:
    """Finds the cuts of the states that can be reached from `start`."""

    def __init__(self, domain: Domain, relaxation: Relaxation, start: int) -> None:
        self._goal = domain.goal
        self._relaxation = relaxation
        self._all_bits = (1 << domain.width) - 1
        self._usable = relaxation.usable_from(start & self._all_bits)
        self.passes = 0
        """How often the operators were swept, as a measure of the work done."""

    def blank(self) -> Ledger:
        return Ledger(0, [], self._relaxation.by_cost)

    def topped_up(self, ledger: Ledger, state: int) -> Ledger | None:
        """`ledger` with the further cuts that can be paid for, or None at a dead end."""
        total, cuts, unspent = ledger
        for_nothing = [state & self._all_bits]
        stop_at = self.passes + MAX_PASSES
        while self.passes < stop_at:
            free = unspent.get(0, 0)
            self._spread(for_nothing, free)
            if not self._goal & ~for_nothing[-1]:
                break
            layers = for_nothing.copy()
            if not self._reach_goal(layers, free):
                return None
            cut = self._cut(layers, free)
            price = min([left for left, operators in unspent.items() if operators & cut])
            total += price
            cuts = [*cuts, (cut, price)]
            unspent = _moved(unspent, cut, -price)
            self.passes += len(unspent) // 4
        return Ledger(total, cuts, unspent)

    def _spread(self, layers: list[int], free: int) -> None:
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

    def _reach_goal(self, layers: list[int], free: int) -> bool:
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
        return True

    def _cut(self, layers: list[int], free: int) -> int:
        """The ways into a zone of tests that holds the goal's hardest and has no free way in."""
        relaxation = self._relaxation
        entering = inside = 0
        wanted = self._goal
        while True:
            self.passes += 1
            test = relaxation.scarcest[_last_reached(wanted, layers)]  # small cuts leave more
            entering |= relaxation.giving[test]
            inside |= relaxation.needing[test]
            cut = entering & self._usable & ~inside
            if not cut & free:
                return cut
            wanted = relaxation.preconditions[(cut & free).bit_length() - 1]


def handed_on(ledger: Ledger, operator: int) -> Ledger:
    """What is left of `ledger` after a step. A cut without its operator still lies ahead."""
    total, cuts, unspent = ledger
    kept = []
    for entry in cuts:
        cut, price = entry
        if cut & operator:
            total, unspent = total - price, _moved(unspent, cut, price)
        else:
            kept.append(entry)
    return Ledger(total, kept, unspent)


def _moved(unspent: dict[int, int], cut: int, change: int) -> dict[int, int]:
    """`unspent`, with `change` added to what is left of each operator in `cut`."""
    after = unspent.copy()
    for left, operators in unspent.items():
        if hit := operators & cut:
            after[left] ^= hit
            if not after[left]:
                del after[left]
            after[left + change] = after.get(left + change, 0) | hit
    return after


def _last_reached(tests: int, layers: list[int]) -> int:
    """Those of `tests` that turn true in the latest layer, or in none."""
    for reached in reversed(layers):
        if late := tests & ~reached:
            break
    return late
