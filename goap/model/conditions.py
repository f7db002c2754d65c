"""Conditions on a single fact, for preconditions and goals."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any

import attrs

from goap.errors import ModelError
from goap.model.values import (
    Kind,
    Value,
    as_code,
    as_name,
    as_number,
    as_value,
    common_kind,
    kind_name,
    kind_of,
    tidy,
)


@attrs.frozen(repr=False, cache_hash=True)
class Condition:
    """The values that a fact may have. Every condition has this shape, so `a & b` has it too."""

    kind: Kind
    allowed: tuple[Value, ...] | None = None
    excluded: tuple[Value, ...] = ()
    low: float = -math.inf
    high: float = math.inf

    def holds(self, value: Any) -> bool:
        if self.allowed is not None and value not in self.allowed:
            return False
        if value in self.excluded:
            return False
        return self.kind is not float or bool(self.low <= value <= self.high)

    def helped_by(self, amount: float) -> bool:
        """Whether adding `amount` to a number can turn this condition from false to true."""
        near, far = (self.low, self.high) if amount > 0 else (self.high, self.low)
        is_open = self.allowed is None and math.isinf(near)
        return amount != 0 and (not is_open or any(value != far for value in self.excluded))

    def __and__(self, other: Condition) -> Condition:
        kind = _shared_kind((self.kind, other.kind), f"{self!r} & {other!r}")
        allowed = self.allowed if other.allowed is None else other.allowed
        if allowed is not None:
            return Condition(kind, tuple(v for v in allowed if self.holds(v) and other.holds(v)))
        excluded = tuple(dict.fromkeys(self.excluded + other.excluded))
        return Condition(kind, None, excluded, max(self.low, other.low), min(self.high, other.high))

    def _calls(self) -> list[tuple[str, tuple[Value, ...]]]:
        """The calls that would build this condition."""
        if self.allowed is not None:
            return [("one_of", self.allowed)]
        calls: list[tuple[str, tuple[Value, ...]]] = []
        if self.low > -math.inf:
            calls.append(("more_than" if self.low in self.excluded else "at_least", (self.low,)))
        if self.high < math.inf:
            calls.append(("less_than" if self.high in self.excluded else "at_most", (self.high,)))
        return calls + [("is_not", (v,)) for v in self.excluded if v not in (self.low, self.high)]

    def __repr__(self) -> str:
        if self.allowed is not None and len(self.allowed) == 1:
            return as_code(self.allowed[0])
        return " & ".join(f"{name}({_listed(values)})" for name, values in self._calls())

    def __str__(self) -> str:
        if self.allowed is not None and len(self.allowed) <= 1:
            return _listed(self.allowed) or "nothing (its tests exclude each other)"
        return " and ".join(
            f"{name.removeprefix('is_').replace('_', ' ')} {_listed(values)}"
            for name, values in self._calls()
        )


@attrs.frozen(repr=False, init=False)
class SameAs(Condition):
    """Equal to another fact. Grounding turns it into plain conditions, or a check."""

    fact: str = ""

    def __init__(self, fact: str) -> None:
        self.__attrs_init__(None, fact=fact)  # type: ignore[arg-type]  # it has no kind yet

    def holds(self, value: Any) -> bool:
        raise ModelError(f"{self!r} compares two facts, so it works only in a Problem or an agent")

    def __and__(self, other: Condition) -> Condition:
        raise ModelError(f"{self!r} cannot be joined with another condition on the same fact")

    __rand__ = __and__

    def __repr__(self) -> str:
        return f"same_as({self.fact!r})"

    def __str__(self) -> str:
        return f"the same as {self.fact}"


def same_as(fact: str) -> SameAs:
    """Equal to another fact. As an effect, it copies that fact."""
    return SameAs(as_name(fact, "the fact of same_as"))


def _listed(values: Iterable[Value]) -> str:
    return ", ".join(map(as_code, values))


def _shared_kind(kinds: Iterable[Kind], what: str) -> Kind:
    shared, *others = kinds
    for kind in others:
        common = common_kind(shared, kind)
        if common is None:
            raise ModelError(f"{what} mixes {kind_name(shared)} with {kind_name(kind)}")
        shared = common
    return shared


_IS_FALSE, _IS_TRUE = Condition(bool, (False,)), Condition(bool, (True,))


def as_condition(raw: object, what: str) -> Condition:
    """A condition as it is, or a plain value as the condition of being equal to it."""
    if isinstance(raw, Condition):
        return raw
    if type(raw) is bool:  # shared, so that a dict finds them without comparing fields
        return _IS_TRUE if raw else _IS_FALSE
    value = as_value(raw, what)
    return Condition(kind_of(value), (value,))


def conjunction(
    entries: Iterable[tuple[str, Condition]], into: dict[str, Condition] | None = None
) -> dict[str, Condition]:
    """One table for these conditions, of which several may be on one fact."""
    merged = {} if into is None else into
    for fact, condition in entries:
        merged[fact] = (
            merged[fact] & condition if merged.get(fact, condition) != condition else condition
        )
    return merged


def is_not(value: Value) -> Condition:
    """Anything but `value`."""
    value = as_value(value, "the value of is_not")
    return Condition(kind_of(value), excluded=(value,))


def one_of(*values: Value | Iterable[Value]) -> Condition:
    """Any of the values, given one by one or as a single collection."""
    given: Iterable[object] = values
    if len(values) == 1 and isinstance(values[0], Iterable) and not _is_value(values[0]):
        # A set has no order of its own that would be the same in every run.
        is_set = isinstance(values[0], set | frozenset)
        given = sorted(values[0], key=repr) if is_set else values[0]
    checked = [as_value(value, "a value of one_of") for value in given]
    if not checked:
        raise ModelError("one_of needs at least one value")
    kind = _shared_kind(map(kind_of, checked), f"one_of({_listed(checked)})")
    return Condition(kind, tuple(dict.fromkeys(checked)))


def _is_value(raw: object) -> bool:
    return isinstance(raw, Value)


def _limit(raw: float, name: str) -> float:
    return tidy(as_number(raw, f"the limit of {name}"))


def at_least(limit: float) -> Condition:
    """`limit` or more."""
    return Condition(float, low=_limit(limit, "at_least"))


def at_most(limit: float) -> Condition:
    """`limit` or less."""
    return Condition(float, high=_limit(limit, "at_most"))


def more_than(limit: float) -> Condition:
    """Above `limit`."""
    limit = _limit(limit, "more_than")
    return Condition(float, excluded=(limit,), low=limit)


def less_than(limit: float) -> Condition:
    """Below `limit`."""
    limit = _limit(limit, "less_than")
    return Condition(float, excluded=(limit,), high=limit)


def between(low: float, high: float) -> Condition:
    """From `low` to `high`, both included."""
    low, high = _limit(low, "between"), _limit(high, "between")
    if low > high:
        raise ModelError(f"between({low}, {high}) is empty: the lower limit comes first")
    return Condition(float, low=low, high=high)
