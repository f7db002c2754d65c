"""Counting the work done for a goal, so that every decision ends quickly."""

from __future__ import annotations

from time import perf_counter

from goap.planners.budget import Spent

PATIENCE = 600
"""After this many nodes for one goal, the first way that works is taken without comparing."""


class Effort:
    """A node is one step tried out, or one rating of the ways to a condition."""

    def __init__(self, deadline: float, max_bytes: int) -> None:
        self.nodes = 0
        self._deadline = deadline
        self._limit = self._hurry_at = 0
        self._max_bytes, self._stored = max_bytes, 0

    def allow(self, nodes: int) -> None:
        """Begin a piece of work that may take this many more nodes."""
        self._limit = self.nodes + nodes
        self._hurry_at = self.nodes + min(PATIENCE, nodes // 2)

    def spend(self) -> None:
        if self.nodes >= self._limit or perf_counter() > self._deadline:
            raise Spent
        self.nodes += 1

    def store(self, size: int) -> None:
        """Count bytes that may be held for as long as the queue is being built."""
        self._stored += size
        if self._stored > self._max_bytes:
            raise Spent

    def forget_stored(self) -> None:
        self._stored = 0

    @property
    def is_hurried(self) -> bool:
        return self.nodes > self._hurry_at
