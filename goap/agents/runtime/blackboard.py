"""Blackboards: the changing facts of a world or an agent. No fact belongs to both."""

from __future__ import annotations

from abc import abstractmethod
from collections import ChainMap
from collections.abc import Callable, Collection, Iterator, Mapping, MutableMapping
from typing import Any

from goap.errors import ModelError
from goap.model.bounds import Bounds
from goap.model.state import State
from goap.model.values import NEEDS_NO_CHECK, Kinds, Value, as_name, as_value, tidy

_ABSENT: Any = object()
_HUGE = 1e300


class Blackboard(MutableMapping[str, Any]):
    """A dict of facts that reports changes. An absent fact reads as False, which equals 0."""

    def __init__(self, on_change: Callable[[str], None]) -> None:
        self.by_name: dict[str, Value] = {}
        """For quick reading only."""
        self._on_change = on_change

    @abstractmethod
    def _on_new(self, fact: str) -> None: ...

    def _on_gone(self, fact: str) -> None:
        """Only an agent's facts need any bookkeeping."""

    def __getitem__(self, fact: str) -> Any:
        return self.by_name.get(fact, False)

    def __setitem__(self, fact: str, value: Any) -> None:
        if type(value) is float and -_HUGE < value < _HUGE:
            value = tidy(value)
        elif type(value) not in NEEDS_NO_CHECK:
            value = as_value(value, f"the fact {fact!r}")
        before = self.by_name.get(fact, _ABSENT)
        if before is _ABSENT:
            self._on_new(as_name(fact, "the name of a fact"))
        self.by_name[fact] = value
        if before != value:
            self._on_change(fact)

    def __delitem__(self, fact: str) -> None:
        del self.by_name[fact]
        self._on_gone(fact)
        self._on_change(fact)

    def __contains__(self, fact: object) -> bool:
        return fact in self.by_name

    def get(self, fact: str, default: Any = None) -> Any:
        return self.by_name.get(fact, default)

    def setdefault(self, fact: str, default: Any = None) -> Any:
        if fact not in self:
            self[fact] = default
        return self[fact]

    def pop(self, fact: str, default: Any = None) -> Any:
        value = self.get(fact, default)
        if fact in self:
            del self[fact]
        return value

    def __iter__(self) -> Iterator[str]:
        return iter(self.by_name)

    def __len__(self) -> int:
        return len(self.by_name)

    def __repr__(self) -> str:
        return f"Facts({self.by_name!r})"


class SharedBlackboard(Blackboard):
    """`world.facts`, which also knows the names that agents have taken for facts of their own."""

    def __init__(self, on_change: Callable[[str], None]) -> None:
        super().__init__(on_change)
        self._owners: dict[str, dict[str, None]] = {}

    def _on_new(self, fact: str) -> None:
        if fact in self._owners:
            raise _owned_twice(fact, next(iter(self._owners[fact])))

    def claim(self, facts: Collection[str], owner: str) -> None:
        """Claim all of these names for an agent, or none."""
        for fact in facts:
            if fact in self.by_name:
                raise _owned_twice(fact, owner)
        for fact in facts:
            self._owners.setdefault(fact, {})[owner] = None

    def disclaim(self, facts: Collection[str], owner: str) -> None:
        for fact in facts:
            del self._owners[fact][owner]
            if not self._owners[fact]:
                del self._owners[fact]


class OwnBlackboard(Blackboard):
    """`agent.facts`, whose names are claimed for as long as the agent is in a world."""

    _shared: SharedBlackboard | None = None

    def join(self, shared: SharedBlackboard, owner: str) -> None:
        shared.claim(self, owner)
        self._shared, self._owner = shared, owner

    def leave(self) -> None:
        if self._shared is not None:
            self._shared.disclaim(self, self._owner)
            self._shared = None

    def _on_new(self, fact: str) -> None:
        if self._shared is not None:
            self._shared.claim([fact], self._owner)

    def _on_gone(self, fact: str) -> None:
        if self._shared is not None:
            self._shared.disclaim([fact], self._owner)


def _owned_twice(fact: str, owner: str) -> ModelError:
    return ModelError(f"the fact {fact!r} cannot belong to both the world and agent {owner!r}")


class JoinedFacts(Mapping[str, Value]):
    """An agent's facts and its world's as one live mapping. The facts asked for go into `read`.

    Numbers read within their `bounds`, as they do for the planner.
    """

    def __init__(
        self, own: Blackboard, shared: Blackboard, bounds: Bounds, read: set[str] | None = None
    ) -> None:
        self.bounds, self.read = bounds, read
        self.own, self.shared = own.by_name, shared.by_name

    def __getitem__(self, fact: str) -> Value:
        if self.read is not None:
            self.read.add(fact)
        if fact in self.bounds:
            value = self.own.get(fact, self.shared.get(fact, 0))
            return self.bounds.clamp(fact, value) if isinstance(value, (int, float)) else value
        return self.own[fact] if fact in self.own else self.shared[fact]

    def __contains__(self, fact: object) -> bool:
        if self.read is not None and isinstance(fact, str):
            self.read.add(fact)
        return fact in self.own or fact in self.shared or fact in self.bounds

    def __iter__(self) -> Iterator[str]:
        yield from self.own
        yield from self.shared

    def __len__(self) -> int:
        return len(self.own) + len(self.shared)


class LiveState(State):
    """A `State` over `JoinedFacts`. Agents read it so often that it takes a short cut to them."""

    __slots__ = ()
    stored: JoinedFacts

    def __init__(self, facts: JoinedFacts, kinds: Kinds) -> None:
        self.stored, self.kinds = facts, kinds

    def __getitem__(self, fact: str) -> Any:
        facts = self.stored
        if fact in facts.bounds:
            return facts[fact]
        if facts.read is not None:
            facts.read.add(fact)
        if fact in facts.own:
            return facts.own[fact]
        return facts.shared[fact] if fact in facts.shared else self.kinds.default(fact)


class OverlaidState(State):
    """A live view of another state but for some `changes`."""

    __slots__ = ("_changes", "_under")

    def __init__(self, changes: dict[str, Value], under: State) -> None:
        self._changes, self._under = changes, under
        self.stored, self.kinds = ChainMap(changes, under.stored), under.kinds  # type: ignore[arg-type]

    def __getitem__(self, fact: str) -> Any:
        return self._changes[fact] if fact in self._changes else self._under[fact]
