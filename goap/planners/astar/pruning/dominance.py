"""Dominance pruning: skip a state if an expanded one cost no more and has no worse need.

Needs move with every step, so duplicate detection alone would never match two states. This is
one fixed dominance relation; Torralba and Hoffmann (2015) derive such relations in general.
"""

from collections.abc import Callable
from operator import le

from goap.planners.astar.compile.domain import Domain, Row

STATES_COMPARED = 32  # a limit on the work for one node, not measured


class Dominance:
    def __init__(self, domain: Domain, row_of: Callable[[int], Row]) -> None:
        self._needs, self._row_of = domain.relief_is_better, row_of
        self._other_bits = (1 << domain.width) - 1 - sum(need.mask for need in self._needs)
        self.expanded: dict[tuple[int, Row], list[tuple[float, Row]]] = {}

    def prunes(self, state: int, cost: float) -> bool:
        """Whether `state` is dominated. If it is not, it is recorded as expanded."""
        rest = list(self._row_of(state))
        levels = tuple([need.sign * rest[need.slot] for need in self._needs])
        for need in self._needs:
            rest[need.slot] = None
        others = self.expanded.setdefault((state & self._other_bits, tuple(rest)), [])
        if any(paid <= cost and all(map(le, theirs, levels)) for paid, theirs in others):
            return True
        others[:] = [other for other in others if not all(map(le, levels, other[1]))]
        others.append((cost, levels))
        del others[:-STATES_COMPARED]
        return False
