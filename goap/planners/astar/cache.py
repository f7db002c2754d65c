"""What is kept between searches. None of it depends on a start state or a user's function."""

import math
from collections.abc import Callable
from typing import Any, TypeVar

from goap.planners.astar.compile.domain import Domain
from goap.planners.astar.compile.relevance import Query
from goap.planners.astar.compile.successor_generator import applicable_in
from goap.planners.astar.heuristics.landmarks import LandmarkHeuristic
from goap.planners.astar.heuristics.perimeter import Perimeter
from goap.planners.budget import Meter

T = TypeVar("T")

DOMAINS_KEPT = 256  # a limit on memory, not measured


class Compiled:
    """One query's domain and tables, and the nodes that all its searches have `expanded`."""

    def __init__(
        self, query: Query, max_bytes: float = math.inf, meter: Meter | None = None
    ) -> None:
        meter = meter or Meter()
        self.domain = Domain(query, max_bytes, meter)
        self.landmarks = LandmarkHeuristic(self.domain, meter)
        self.applicable = applicable_in(self.domain)
        self.expanded = 0
        self.tables: dict[Callable[[Domain], Any], Any] = {}

    def table(self, build: Callable[[Domain], T]) -> T:
        """`build(domain)`, computed on first use."""
        if build not in self.tables:
            self.tables[build] = build(self.domain)
        return self.tables[build]  # type: ignore[no-any-return]

    def estimate(self, state: int) -> float:
        """The higher of the landmark heuristic and, if it has been built, the perimeter."""
        perimeter = self.tables.get(Perimeter)
        landmarks = self.landmarks.estimate(state)
        return landmarks if perimeter is None else max(landmarks, perimeter.estimate(state))
