"""A task before grounding, as plain values."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple, TypeAlias

Argument: TypeAlias = int | str
"""A variable's number, or an object's name."""
Binding: TypeAlias = dict[Argument, str]
"""The object for each variable."""
Variables: TypeAlias = tuple[tuple[int, str], ...]
"""Each variable's number, with its type."""
Objects: TypeAlias = tuple[str, ...]
Expression: TypeAlias = "bool | float | Atom | Same | Operation | Quantified"


class Atom(NamedTuple):
    """A predicate or a function, with its arguments."""

    name: str
    arguments: tuple[Argument, ...]

    def objects(self, binding: Binding) -> Objects:
        return tuple(map(binding.get, self.arguments, self.arguments))  # type: ignore[arg-type]


class Same(NamedTuple):
    left: Argument
    right: Argument


class Operation(NamedTuple):
    """With an operator of `goap.model.formulas`. `not` is only on an atom or a comparison."""

    operator: str
    operands: tuple[Expression, ...]


class Quantified(NamedTuple):
    """`operator` is `and` for forall, and `or` for exists."""

    operator: str
    variables: Variables
    body: Expression


class Effect(NamedTuple):
    """For every binding of `variables` where `condition` holds. `operator` is `=` or `+`."""

    variables: Variables
    condition: Expression
    atom: Atom
    operator: str
    value: Expression


class Schema(NamedTuple):
    name: str
    parameters: Variables
    precondition: Expression
    effects: tuple[Effect, ...]
    cost: Expression


class LiftedTask(NamedTuple):
    name: str
    objects: Mapping[str, Sequence[str]]
    """By type, with those of its subtypes."""
    start: Mapping[str, Mapping[Objects, bool | float]]
    """For every predicate the atoms that are true, and for every function those with a value."""
    schemas: tuple[Schema, ...]
    goal: Expression
    metric: Expression
    """What a step adds to this is added to its cost."""


def plain_number(value: Fraction) -> float:
    return int(value) if value.denominator == 1 else float(value)


def ground_name(name: str, objects: Objects) -> str:
    return f"{name}({', '.join(objects)})" if objects else name


def members(condition: Expression, junction: str = "and") -> Iterator[Expression]:
    """The conjuncts, or with `or` the disjuncts."""
    if isinstance(condition, Operation) and condition.operator == junction:
        for operand in condition.operands:
            yield from members(operand, junction)
    else:
        yield condition


def leaves(expression: Expression) -> Iterator[Atom | Same]:
    if isinstance(expression, Atom | Same):
        yield expression
    elif isinstance(expression, Quantified):
        yield from leaves(expression.body)
    elif isinstance(expression, Operation):
        for operand in expression.operands:
            yield from leaves(operand)


def arguments_in(expression: Expression) -> set[Argument]:
    return {
        argument
        for leaf in leaves(expression)
        for argument in (leaf if isinstance(leaf, Same) else leaf.arguments)
    }
