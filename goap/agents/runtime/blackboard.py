"""The changing facts of a world or an agent."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, MutableMapping
from typing import Any

from goap.model.bounds import Bounds
from goap.model.values import Value, as_name, as_value, tidy

_ABSENT: Any = object()
_HUGE = 1e300


class Facts(MutableMapping[str, Any]):
    """A dict of facts that reports changes. An absent fact reads as False, which equals 0."""

    def __init__(
        self,
        *,
        on_new: Callable[[str], None],
        on_gone: Callable[[str], None],
        on_change: Callable[[str], None],
    ) -> None:
        self._values_by_name: dict[str, Value] = {}
        self._on_new, self._on_gone, self._on_change = on_new, on_gone, on_change

    def __getitem__(self, fact: str) -> Any:
        return self._values_by_name.get(fact, False)

    def __setitem__(self, fact: str, value: Any) -> None:
        if type(value) is float and -_HUGE < value < _HUGE:
            value = tidy(value)
        elif type(value) not in (bool, int, str):
            value = as_value(value, f"the fact {fact!r}")
        before = self._values_by_name.get(fact, _ABSENT)
        if before is _ABSENT:
            self._on_new(as_name(fact, "the name of a fact"))
        self._values_by_name[fact] = value
        if before != value:
            self._on_change(fact)

    def __delitem__(self, fact: str) -> None:
        del self._values_by_name[fact]
        self._on_gone(fact)
        self._on_change(fact)

    def __contains__(self, fact: object) -> bool:
        return fact in self._values_by_name

    def get(self, fact: str, default: Any = None) -> Any:
        return self._values_by_name.get(fact, default)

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
        return iter(self._values_by_name)

    def __len__(self) -> int:
        return len(self._values_by_name)

    def __repr__(self) -> str:
        return f"Facts({self._values_by_name!r})"


class JoinedFacts(Mapping[str, Value]):
    """An agent's facts and its world's as one live mapping. The facts asked for go into `read`.

    Numbers read within their `bounds`, as they do for the planner.
    """

    def __init__(
        self, own: Facts, shared: Facts, bounds: Bounds, read: set[str] | None = None
    ) -> None:
        self._bounds, self._read = bounds, read
        self._own, self._shared = own._values_by_name, shared._values_by_name

    def __getitem__(self, fact: str) -> Value:
        if self._read is not None:
            self._read.add(fact)
        if fact in self._bounds:
            value = self._own.get(fact, self._shared.get(fact, 0))
            return self._bounds.clamp(fact, value) if isinstance(value, (int, float)) else value
        return self._own[fact] if fact in self._own else self._shared[fact]

    def __iter__(self) -> Iterator[str]:
        yield from self._own
        yield from self._shared

    def __len__(self) -> int:
        return len(self._own) + len(self._shared)
