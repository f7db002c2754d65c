"""What an action does to a single fact."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, ClassVar, TypeAlias

import attrs

from goap.errors import ModelError
from goap.model.callbacks import StateFunction, as_reads, of_state_and_target
from goap.model.conditions import SameAs
from goap.model.state import State
from goap.model.values import DECIMALS, Kind, Value, as_code, as_number, as_value, kind_of, tidy


@attrs.frozen(repr=False)
class Assign:
    value: Value
    kind: Kind  # part of equality, as Python takes True for 1

    def __repr__(self) -> str:
        return as_code(self.value)


@attrs.frozen(repr=False)
class Add:
    amount: float
    kind: ClassVar[Kind] = float

    def __repr__(self) -> str:
        return f"subtract({-self.amount})" if self.amount < 0 else f"add({self.amount})"


@attrs.frozen(repr=False)
class Computed:
    function: Callable[[State, Any], Value]
    reads: frozenset[str] | None
    kind: ClassVar[None] = None

    def __repr__(self) -> str:
        if isinstance(self.function, Copy):
            return f"same_as({self.function.fact!r})"
        reads = "" if self.reads is None else f", reads={sorted(self.reads)!r}"
        return f"computed({self.function!r}{reads})"


@attrs.frozen(repr=False)
class Copy:
    """The function of the effect `same_as(fact)`."""

    fact: str

    def __call__(self, state: State, target: object) -> Value:
        return state[self.fact]  # type: ignore[no-any-return]


Effect: TypeAlias = Assign | Add | Computed


def as_effect(raw: object, what: str) -> Effect:
    """An effect as it is, or a plain value as the effect that sets it."""
    if isinstance(raw, Assign | Add | Computed):
        return raw
    if isinstance(raw, SameAs):
        return Computed(Copy(raw.fact), frozenset([raw.fact]))
    if callable(raw):
        raise ModelError(f"{what} is a function; wrap it in computed(...)")
    value = as_value(raw, what)
    return Assign(value, kind_of(value))


def _step(amount: float, name: str) -> float:
    step = tidy(as_number(amount, f"the amount of {name}"))
    if amount and not step:
        raise ModelError(f"{name}({amount}) would do nothing: numbers keep {DECIMALS} decimals")
    return step


def add(amount: float) -> Add:
    """Raise a number by `amount`."""
    return Add(_step(amount, "add"))


def subtract(amount: float) -> Add:
    """Lower a number by `amount`."""
    return Add(-_step(amount, "subtract"))


def computed(function: StateFunction[Value], *, reads: Iterable[str] | None = None) -> Computed:
    """Set a fact to `function(state, target)`, given the state before the action."""
    return Computed(of_state_and_target(function, "a computed effect"), as_reads(reads))
