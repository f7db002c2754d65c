"""What is kept between searches, and when more effort goes into it."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from goap.planners.astar.applicable import FEW_OPERATORS, applicable_in
from goap.planners.astar.domain import Domain
from goap.planners.astar.heuristic import Landmarks
from goap.planners.astar.perimeter import Perimeter
from goap.planners.astar.relevance import Question
from goap.planners.astar.search import Searching, astar
from goap.planners.astar.space import Space

T = TypeVar("T")

MAX_TABLE_BITS = 200_000_000
"""Tests times operators. Past this, a heuristic's tables would crowd out the search."""


class Thresholds(NamedTuple):
    """The nodes after which each speed-up starts. Most searches end before they pay for any."""

    proof: float = 24
    """Of one search: try to prove the goal out of reach."""
    pressing_on: float = 200
    """Of one search: bring in the heuristics for hard problems."""
    perimeter: float = 150
    """Of all earlier searches of the same question: search back from the goal."""
    glance: float = 10
    """Of one search in a small, plain domain: search back a short way, in case that meets it."""


class Compiled:
    """One question's tables. None depends on a start state or on what a user's function gave."""

    def __init__(self, question: Question, max_bytes: float = math.inf) -> None:
        self.domain = Domain(question, max_bytes)
        self.applicable = applicable_in(self.domain)
        self.affords_tables = self.domain.width * len(self.domain.operators) <= MAX_TABLE_BITS
        self.expanded = 0
        self._landmarks = Landmarks(self.domain).estimate
        self._tables: dict[Callable[[Domain], Any], Any] = {}

    def table(self, build: Callable[[Domain], T]) -> T:
        """`build(domain)`, worked out the first time that it is asked for."""
        if build not in self._tables:
            self._tables[build] = build(self.domain)
        return self._tables[build]  # type: ignore[no-any-return]

    def estimate(self, state: int) -> float:
        """The best of the cheap heuristics that are at hand."""
        perimeter = self._tables.get(Perimeter)
        landmarks = self._landmarks(state)
        return landmarks if perimeter is None else max(landmarks, perimeter.estimate(state))

    def search(self, space: Space, weight: float, thresholds: Thresholds) -> Searching:
        if self.expanded < thresholds.perimeter or not self.affords_tables:
            return astar(space, self._landmarks, weight)
        perimeter = self.table(Perimeter)
        if perimeter.is_exact_at(space.start):
            return perimeter.descend(space.start)
        return astar(space, perimeter.estimate if perimeter.is_whole else self.estimate, weight)

    def glance_back(self, start: int) -> Searching | None:
        """A quicker end to the search, if a short search back from the goal gets to `start`."""
        domain = self.domain
        if not domain.plain or len(domain.operators) > FEW_OPERATORS or Perimeter in self._tables:
            return None
        perimeter = Perimeter(domain, until=start)
        self.expanded += perimeter.size
        return perimeter.descend(start) if perimeter.is_exact_at(start) else None
