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
from goap.planners.budget import Meter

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


class Tariff(NamedTuple):
    """A search's work, in the units of `MAX_WORK`. It all grows with the length of the masks."""

    per_expansion: float
    per_move: float
    per_state: float

    @classmethod
    def of(cls, domain: Domain, landmarks: int) -> Tariff:
        on_tests, on_operators = domain.width / 8_000, len(domain.operators) / 40_000
        row = 0 if domain.plain else 1 + len(domain.slotted) / 20
        return cls(
            domain.width / 8 * (0.05 + on_operators),
            0.3 + on_tests + on_operators + row,
            landmarks * (0.1 + on_tests),
        )

    def work(self, expanded: int, moves: int, stored: int) -> float:
        return expanded * self.per_expansion + moves * self.per_move + stored * self.per_state


class Compiled:
    """One question's tables. None depends on a start state or on what a user's function gave."""

    def __init__(
        self, question: Question, max_bytes: float = math.inf, meter: Meter | None = None
    ) -> None:
        meter = meter or Meter()
        self.domain = Domain(question, max_bytes, meter)
        landmarks = Landmarks(self.domain, meter)
        self.applicable = applicable_in(self.domain)
        self.affords_tables = self.domain.width * len(self.domain.operators) <= MAX_TABLE_BITS
        self.expanded = 0
        self._landmarks = landmarks.estimate
        self.tariff = Tariff.of(self.domain, landmarks.count)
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
