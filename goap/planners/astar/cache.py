"""What is kept between searches. None of it depends on a start state or a user's function.

Threads and sliced searches share all this. So a table holds only pure functions of its domain, and
is stored once it is whole: a race can repeat work, but not change an answer.

Earlier searches do change how long a search takes, and which of two equally cheap plans it finds.
One for a `repeatable` problem therefore goes through a `ColdView`, which hides them.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial
from threading import Lock
from typing import Any, TypeAlias, TypeVar

from goap.model import ActionSet
from goap.planners.astar.compile.domain import Domain, Operator
from goap.planners.astar.compile.relevance import Query
from goap.planners.astar.compile.splitting import SplitActions
from goap.planners.astar.compile.successor_generator import applicable_in
from goap.planners.astar.heuristics.landmarks import LandmarkHeuristic
from goap.planners.astar.heuristics.perimeter import Perimeter
from goap.planners.budget import Meter
from goap.planners.pausing import BuiltInSteps, Pausable, SharedWork

T = TypeVar("T")
Table = TypeVar("Table", bound=BuiltInSteps[...])

DOMAINS_KEPT = 256  # a limit on memory, not measured


class Compiled(BuiltInSteps[...]):
    """One query's domain and tables, and the nodes that all its searches have `expanded`."""

    is_cold_view = False

    def _build(
        self, query: Query, max_bytes: float = math.inf, max_work: float = math.inf
    ) -> Pausable[None]:
        meter = Meter(max_work)
        self.domain: Domain = yield from Domain.in_steps(query, max_bytes, meter)
        self.landmarks: LandmarkHeuristic = yield from LandmarkHeuristic.in_steps(
            self.domain, meter
        )
        self.applicable: Callable[[int], Sequence[Operator]] = yield from applicable_in(self.domain)
        self.expanded = 0
        self.tables: dict[Callable[[Domain], Any], Any] = {}
        self._begun: dict[object, SharedWork[Any]] = {}
        self._built_at_once: dict[Callable[[Domain], Any], Any] = {}
        self.pauses: Sequence[float] = ()
        """Those of compiling it."""

    def cold_view(self) -> "Compiled":
        """As it was when just compiled. Its tables are still built only once."""
        view = Compiled.__new__(Compiled)
        vars(view).update(vars(self), expanded=0, tables={}, is_cold_view=True)
        return view

    def table(self, build: Callable[[Domain], T]) -> T:
        """`build(domain)`, computed on first use."""
        if build not in self.tables:
            if build not in self._built_at_once:
                self._built_at_once.setdefault(build, build(self.domain))
            self.tables.setdefault(build, self._built_at_once[build])
        return self.tables[build]  # type: ignore[no-any-return]

    def table_in_steps(self, kind: type[Table]) -> Pausable[Table]:
        """`table(kind)`, with pauses."""
        if kind not in self.tables:
            work = self._begun.setdefault(kind, SharedWork(partial(kind.in_steps, self.domain)))
            self.tables.setdefault(kind, (yield from work.result(in_full=self.is_cold_view)))
        return self.tables[kind]  # type: ignore[no-any-return]

    def estimate(self, state: int) -> float:
        """The higher of the landmark heuristic and, if it has been built, the perimeter."""
        perimeter = self.tables.get(Perimeter)
        landmarks = self.landmarks.estimate(state)
        return landmarks if perimeter is None else max(landmarks, perimeter.estimate(state))


class CompiledCache:
    """The queries that were used last, and those that are half compiled."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._by_query: dict[Query, Compiled] = {}  # least recently used first
        self._latest: tuple[Query, Compiled] | None = None
        self._begun: dict[tuple[Query, float, float], SharedWork[Compiled]] = {}
        self._split: SplitActions | None = None

    def split(self, actions: ActionSet) -> Pausable[SplitActions]:
        """Only the last is kept."""
        split = self._split
        if split is None or split.given != actions:
            split = self._split = yield from SplitActions.in_steps(actions)
        return split

    def compiled(
        self, query: Query, max_bytes: float, max_work: float, *, in_full: bool = False
    ) -> Pausable[Compiled]:
        """Find it, or compile it from where the last search left off. See `SharedWork.result`."""
        if (compiled := self.get(query)) is not None:
            if in_full:
                yield from compiled.pauses
            return compiled
        key = query, max_bytes, max_work
        with self._lock:
            work = self._begun.setdefault(key, SharedWork(partial(Compiled.in_steps, *key)))
            if len(self._begun) > DOMAINS_KEPT:
                del self._begun[next(iter(self._begun))]
        compiled = yield from work.result(in_full=in_full)
        compiled.pauses = work.pauses
        self.put(query, compiled)
        with self._lock:
            self._begun.pop(key, None)
        return compiled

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


class ColdView:
    """One call's view of a cache, in which all is as if the cache had been empty."""

    def __init__(self, cache: CompiledCache) -> None:
        self._cache = cache
        self._latest: tuple[Query, Compiled] | None = None

    def get(self, query: Query) -> Compiled | None:
        latest = self._latest
        return latest[1] if latest is not None and latest[0] == query else None

    def compiled(self, query: Query, max_bytes: float, max_work: float) -> Pausable[Compiled]:
        if (view := self.get(query)) is None:
            shared = yield from self._cache.compiled(query, max_bytes, max_work, in_full=True)
            view = shared.cold_view()
            self._latest = query, view
        return view


Cache: TypeAlias = CompiledCache | ColdView
