"""An immutable set of facts."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from enum import Enum
from typing import Any

from goap.errors import ModelError
from goap.model.values import NEEDS_NO_CHECK, Kinds, Value, as_name, as_value, tidy


class State(Mapping[str, Any]):
    """Facts by name. One that is absent reads as False, 0 or None, by its kind."""

    __slots__ = ("kinds", "stored")
    stored: Mapping[str, Value]
    kinds: Kinds

    def __init__(self, facts: Mapping[str, Value] | None = None, /, **more: Value) -> None:
        self.stored = checked_facts({**(facts or {}), **more})
        self.kinds = Kinds()

    @staticmethod
    def trusting(values: Mapping[str, Value], kinds: Kinds) -> State:
        """Wrap values that are already checked, without copying them. For planners."""
        state = State.__new__(State)
        state.stored = values
        state.kinds = kinds
        return state

    def updated(self, changes: Mapping[str, Value]) -> State:
        """A new state with these facts changed."""
        return self.overlaid(checked_facts(changes))

    def overlaid(self, changes: Mapping[str, Value]) -> State:
        """Like `updated`, for values that are already checked. For planners."""
        return State.trusting({**self.stored, **changes}, self.kinds)

    def limited_to(self, reads: frozenset[str], reader: str) -> State:
        """A view in which reading a fact outside `reads` is an error."""
        return _LimitedState(self, reads, reader)

    def __getitem__(self, fact: str) -> Any:
        stored = self.stored  # absent facts are too common for `except KeyError`, which is slow
        return stored[fact] if fact in stored else self.kinds.default(fact)

    def values_of(self, facts: Collection[str]) -> list[Any]:
        """`[state[fact] for fact in facts]`, but quicker. For planners."""
        try:
            return list(map(self.stored.__getitem__, facts))
        except KeyError:
            return [self[fact] for fact in facts]

    def get(self, fact: str, default: Any = None) -> Any:
        return self[fact] if default is None or fact in self else default

    def __contains__(self, fact: object) -> bool:
        return fact in self.stored

    def __iter__(self) -> Iterator[str]:
        return iter(self.stored)

    def __len__(self) -> int:
        return len(self.stored)

    def _significant(self) -> frozenset[tuple[str, Value]]:
        """The facts that differ from being absent."""
        return frozenset(
            (fact, value)
            for fact, value in self.stored.items()
            if value or isinstance(value, str | Enum)
        )

    def __eq__(self, other: object) -> bool:
        if isinstance(other, State):
            return self._significant() == other._significant()
        return dict(self.stored) == other if isinstance(other, Mapping) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._significant())

    def __repr__(self) -> str:
        return f"State({dict(self.stored)!r})"


class _LimitedState(State):
    __slots__ = ("_reader", "_reads")

    def __init__(self, state: State, reads: frozenset[str], reader: str) -> None:
        self.stored, self.kinds = state.stored, state.kinds
        self._reads, self._reader = reads, reader

    def _require_declared(self, fact: object) -> None:
        if fact not in self._reads:
            raise ModelError(
                f"action {self._reader!r} read the fact {fact!r},"
                f" which is not in its reads={sorted(self._reads)}"
            )

    def __getitem__(self, fact: str) -> Any:
        if fact not in self._reads:
            self._require_declared(fact)
        stored = self.stored
        return stored[fact] if fact in stored else self.kinds.default(fact)

    def values_of(self, facts: Collection[str]) -> list[Any]:
        return [self[fact] for fact in facts]

    def __contains__(self, fact: object) -> bool:
        self._require_declared(fact)
        return fact in self.stored

    def __iter__(self) -> Iterator[str]:
        return (fact for fact in sorted(self._reads) if fact in self.stored)

    def __len__(self) -> int:
        return sum(fact in self.stored for fact in self._reads)


def checked_facts(facts: Mapping[str, Any]) -> dict[str, Value]:
    """Copy `facts`, with every name checked and every value checked and tidied."""
    is_state = type(facts) is not dict and isinstance(facts, State)  # the second test is slow
    checked = dict(facts.stored if is_state else facts)  # type: ignore[attr-defined]
    for fact, value in checked.items():
        if type(value) in NEEDS_NO_CHECK and type(fact) is str:
            continue
        if type(value) is float and type(fact) is str and -1e300 < value < 1e300:
            checked[fact] = tidy(value)  # which spares wording an error
        else:
            checked[fact] = as_value(value, f"the fact {as_name(fact, 'the name of a fact')!r}")
    return checked
