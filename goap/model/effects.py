"""What an action does to a single fact."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, ClassVar, TypeAlias

import attrs

from goap.errors import ModelError
from goap.model.callbacks import StateFunction, as_reads, of_state_and_target
from goap.model.conditions import Condition, SameAs, as_condition, conjunction
from goap.model.state import State
from goap.model.table import Table, as_table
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


Outcome: TypeAlias = Assign | Add | Computed
Case: TypeAlias = tuple[Table[Condition], Outcome]


@attrs.frozen(repr=False, cache_hash=True)
class Conditional:
    """The first case whose conditions hold before the step. With none, the fact is left alone."""

    cases: tuple[Case, ...]
    kind: ClassVar[None] = None

    @property
    def reads(self) -> frozenset[str]:
        computing = (each.reads or () for _, each in self.cases if isinstance(each, Computed))
        return frozenset[str]().union(*(conditions for conditions, _ in self.cases), *computing)

    def outcome_in(self, state: State) -> Outcome | None:
        for conditions, outcome in self.cases:
            if all(condition.holds(state[fact]) for fact, condition in conditions.items()):
                return outcome
        return None

    def __repr__(self) -> str:
        calls = [f"only_if({c!r}, {each!r}" if c else repr(each) for c, each in self.cases]
        return ", otherwise=".join(calls) + ")" * sum(bool(c) for c, _ in self.cases)


Effect: TypeAlias = Outcome | Conditional

_ALWAYS: Table[Condition] = Table()
_UNCHANGED: Any = object()  # None is a value that a fact can be set to


def as_effect(raw: object, what: str) -> Effect:
    """An effect as it is, or a plain value as the effect that sets it."""
    if isinstance(raw, Assign | Add | Computed | Conditional):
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


def only_if(conditions: Mapping[str, Any], effect: Any, otherwise: Any = _UNCHANGED) -> Effect:
    """`effect` if the conditions hold before the step. Else `otherwise`, or no change.

    `otherwise` may be another `only_if`.
    """
    tests = as_table(conditions, as_condition, "the conditions of only_if")
    if any(isinstance(test, SameAs) for test in tests.values()):
        raise ModelError("the conditions of only_if cannot use same_as")
    outcome = as_effect(effect, "the effect of only_if")
    if isinstance(outcome, Conditional):
        raise ModelError("the effect of only_if cannot be another; join their conditions")
    cases = [(tests, outcome)]
    if otherwise is not _UNCHANGED:
        cases += cases_of(as_effect(otherwise, "the otherwise of only_if"))
    if any(isinstance(each, Computed) and each.reads is None for _, each in cases):
        raise ModelError("a computed effect within only_if must name its reads")
    return first_of(cases)


def cases_of(effect: Effect) -> tuple[Case, ...]:
    return effect.cases if isinstance(effect, Conditional) else ((_ALWAYS, effect),)


def first_of(cases: Iterable[Case]) -> Effect:
    """The effect with these cases, of which there is at least one."""
    reachable = []
    for conditions, outcome in cases:
        reachable.append((conditions, outcome))
        if not conditions:
            break
    return Conditional(tuple(reachable)) if reachable[0][0] else reachable[0][1]


def combined(first: Effect, second: Effect) -> Effect:
    """Two effects of one step on one fact. If both apply, amounts add up; else `second` wins."""
    cases: list[Case] = []
    for conditions, outcome in cases_of(second):
        if isinstance(outcome, Add):
            for others, before in cases_of(first):
                both = Table(conjunction([*others.items(), *conditions.items()]))
                amount = outcome.amount + (before.amount if isinstance(before, Add) else 0)
                cases.append((both, Add(tidy(amount))))
        cases.append((conditions, outcome))
    return first_of([*cases, *cases_of(first)])


def unnested(table: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """A table's entries, with each conditional effect as its conditions and its outcomes."""
    for fact, entry in table.items():
        if type(entry) is Conditional:
            for conditions, outcome in entry.cases:
                yield from conditions.items()
                yield fact, outcome
        else:
            yield fact, entry
