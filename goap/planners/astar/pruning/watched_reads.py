"""Relevance for functions that declare no `reads`, by watching what they read. Ours; no paper.

The search assumes that they read only the facts seen so far, and so drops the actions that change
others. Functions are pure, so one that keeps to those facts gives the same answer whatever the rest
are, and a search in which all do is exact. When one reads more, the search begins again. The loop
is that of abstraction refinement (Clarke and others, 2000).
"""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from goap.model import State
from goap.model.doors import STANDS_AT
from goap.model.values import Value
from goap.planners.astar.compile.domain import Operator, Row
from goap.planners.astar.state_space import Move, StateSpace

MAX_RESTARTS = 12  # after which functions are taken to read everything; a limit, not measured


class ReadsChanged(Exception):  # a signal within the toolkit, not an error
    """The search must begin again, taking functions to read these `facts`, or any if None."""

    def __init__(self, facts: frozenset[str] | None) -> None:
        self.facts = facts


class WatchedState(State):
    """A view that notes in `read` each fact asked for, and None for any use of them all."""

    __slots__ = ("_state", "read")

    def __init__(self, state: State, read: set[str | None]) -> None:
        self._state, self.kinds, self.read = state, state.kinds, read

    @property
    def stored(self) -> Mapping[str, Value]:  # type: ignore[override]
        self.read.add(None)
        return self._state.stored

    def limited_to(self, reads: frozenset[str], reader: str) -> State:
        self.read.update(reads)
        return self._state.limited_to(reads, reader)

    def __getitem__(self, fact: str) -> Any:
        self.read.add(fact)
        return self._state[fact]

    def values_of(self, facts: Collection[str]) -> list[Any]:
        self.read.update(facts)
        return self._state.values_of(facts)

    def __contains__(self, fact: object) -> bool:
        if isinstance(fact, str):
            self.read.add(fact)
        return fact in self._state


class WatchingSpace(StateSpace):
    """Raises `ReadsChanged` when a function reads a changing fact that was not `assumed`."""

    def __init__(self, assumed: frozenset[str], *args: Any) -> None:
        super().__init__(*args)
        self._assumed = assumed
        self._read: set[str | None] = set()

    def unconstrained(self) -> StateSpace:
        parts = self.domain, self.applicable, self.problem, False, self._max_bytes
        return WatchingSpace(self._assumed, *parts)

    def _view(self, row: Row) -> State:
        return WatchedState(super()._view(row), self._read)

    def _successors(self, state: int, operators: Sequence[Operator] | None = None) -> list[Move]:
        try:
            return super()._successors(state, operators)
        finally:  # even after an error, which a stale value may have caused
            if self._read:
                self._require_assumed()

    def _require_assumed(self) -> None:
        read, problem = self._read - self._assumed, self.problem
        self._read.clear()
        if None in read or STANDS_AT in read:
            raise ReadsChanged(None)
        writers, needs = problem.bound_actions.lookup.writers, [n.fact for n in problem.needs]
        new = {fact for fact in read if fact is not None and (fact in writers or fact in needs)}
        if new:
            raise ReadsChanged(self._assumed | new)
