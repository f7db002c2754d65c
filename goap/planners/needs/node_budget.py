"""Counting the work done for a goal, so that every decision ends quickly."""

from time import perf_counter

from goap.planners.budget import BudgetExceeded

GREEDY_AFTER = 600
"""Nodes for one goal after which the first achiever that works is taken. Not measured."""


class NodeBudget:
    """A node is one step simulated, or one ranking of a condition's achievers."""

    def __init__(self, deadline: float, max_bytes: int) -> None:
        self.used = 0
        self._deadline = deadline
        self._limit = self._greedy_at = 0
        self._max_bytes, self._stored = max_bytes, 0

    def allow(self, nodes: int) -> None:
        """Begin a piece of work that may take this many more nodes."""
        self._limit = self.used + nodes
        self._greedy_at = self.used + min(GREEDY_AFTER, nodes // 2)

    def spend(self) -> None:
        if self.used >= self._limit or perf_counter() > self._deadline:
            raise BudgetExceeded
        self.used += 1

    def store(self, size: int) -> None:
        """Count bytes that may be held for as long as the queue is being built."""
        self._stored += size
        if self._stored > self._max_bytes:
            raise BudgetExceeded

    def reset_stored(self) -> None:
        self._stored = 0

    @property
    def is_greedy(self) -> bool:
        return self.used > self._greedy_at
