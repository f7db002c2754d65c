"""What is kept between searches. None of it depends on a start state or a user's function.

Threads and sliced searches share all this. So a table holds only pure functions of its domain, and
is stored once it is whole: a race can repeat work, but not change an answer.
"""

import math
from collections.abc import Callable
from threading import Lock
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
            self.tables.setdefault(build, build(self.domain))
        return self.tables[build]  # type: ignore[no-any-return]

    def estimate(self, state: int) -> float:
        """The higher of the landmark heuristic and, if it has been built, the perimeter."""
        perimeter = self.tables.get(Perimeter)
        landmarks = self.landmarks.estimate(state)
        return landmarks if perimeter is None else max(landmarks, perimeter.estimate(state))


class CompiledCache:
    """The queries that were used last. Compiling is left to the caller, outside the lock."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._by_query: dict[Query, Compiled] = {}  # least recently used first
        self._latest: tuple[Query, Compiled] | None = None

    def get(self, query: Query) -> Compiled | None:
        latest = self._latest  # read once, as another thread may replace it
        if latest is not None and latest[0] == query:  # spares hashing the query
            return latest[1]
        with self._lock:
            compiled = self._by_query.pop(query, None)
            if compiled is not None:
                # The caller's query becomes the key, which its next call matches by identity.
                self._by_query[query] = compiled
                self._latest = query, compiled
        return compiled

    def put(self, query: Query, compiled: Compiled) -> None:
        with self._lock:
            self._by_query[query] = compiled
            self._latest = query, compiled
            if len(self._by_query) > DOMAINS_KEPT:
                del self._by_query[next(iter(self._by_query))]

    def __len__(self) -> int:
        return len(self._by_query)

    def __reduce__(self) -> tuple[type["CompiledCache"], tuple[()]]:
        return CompiledCache, ()  # a copy compiles for itself
