"""The landmark heuristic, with uniform cost partitioning (Karpas and Domshlak, 2009).

A landmark is a condition that every plan must make true: an unmet goal condition or, by
back-chaining, an unmet precondition that all achievers of a landmark share. An operator's cost is
split evenly among the landmarks that it achieves, so their sum is admissible. Unlike the paper's,
this variant depends only on the state, not on the path to it.
"""

import math
from functools import partial

from goap.planners.astar.compile.domain import Domain
from goap.planners.astar.compile.memo import Memo
from goap.planners.budget import Meter
from goap.planners.pausing import BuiltInSteps, Pausable, Tally


class LandmarkHeuristic(BuiltInSteps[Domain, Meter]):
    def _build(self, domain: Domain, meter: Meter) -> Pausable[None]:
        achievers = yield from domain.achievers_in_steps(meter)
        needs_first, tally = {}, Tally()
        self._mask = pending = domain.goal
        while pending:
            bit = pending.bit_length() - 1
            shared = needs_first[bit] = domain.shared_preconditions(achievers[bit])
            pending = (pending ^ 1 << bit) | shared & ~self._mask
            self._mask |= shared
            if tally.add(1 + len(achievers[bit]) / 4):
                yield tally.take()
        self.count = len(needs_first)
        shares = {
            index: operator.least_cost / achieved
            for index, operator in enumerate(domain.operators)
            if (achieved := (operator.may_gain & self._mask).bit_count())
        }
        costs = {}
        for bit in needs_first:
            costs[bit] = min([shares[index] for index in achievers[bit]], default=math.inf)
            if tally.add(1 + len(achievers[bit]) / 8):
                yield tally.take()
        self._back_chain = back_chain = partial(_back_chain, domain.goal, costs, needs_first)
        self._totals: Memo[int, float] = Memo(lambda met: back_chain(met)[0])

    def estimate(self, state: int) -> float:
        return self._totals[state & self._mask]

    def unmet(self, state: int) -> int:
        """The landmarks of `state`, as a mask."""
        return self._back_chain(state)[1] & ~state


def _back_chain(
    goal: int, costs: dict[int, float], needs_first: dict[int, int], met: int
) -> tuple[float, int]:
    """The cost of the landmarks that are not `met`, and `met` with them added."""
    total: float = 0
    pending = goal & ~met
    while pending:
        bit = pending.bit_length() - 1
        total += costs[bit]
        met |= 1 << bit
        pending = (pending | needs_first[bit]) & ~met
    return total, met
