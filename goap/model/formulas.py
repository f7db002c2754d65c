"""Arithmetic and logic over facts. A formula is a value, and also a function of the state."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any, TypeAlias

import attrs

from goap.model.values import as_fraction, tidy

Linear: TypeAlias = dict[str | None, Fraction]
"""The coefficient of each fact, and under None the constant."""

COMPARISONS: Mapping[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}
_OPPOSITES = {"<": ">=", "<=": ">", "==": "!=", "!=": "==", ">=": "<", ">": "<="}
_ARITHMETIC: Mapping[str, Callable[..., Any]] = {
    "+": lambda *numbers: sum(numbers),
    "*": lambda *numbers: math.prod(numbers),
    "/": operator.truediv,
}


@attrs.frozen(repr=False, cache_hash=True)
class Formula:
    """Made by `formula`, so there is no subtraction, and `not` is only on a fact or a quotient."""

    operator: str
    operands: tuple[Term, ...]

    def __call__(self, state: Mapping[str, Any], target: object = None) -> Any:
        name, operands = self.operator, self.operands
        if name == "and":
            return all(value_of(each, state) for each in operands)
        if name == "or":
            return any(value_of(each, state) for each in operands)
        if name == "not":
            return not value_of(operands[0], state)
        if name == "if":
            return value_of(operands[1 if value_of(operands[0], state) else 2], state)
        if name in _ARITHMETIC:
            return _ARITHMETIC[name](*[value_of(each, state) for each in operands])
        try:
            left, right = [value_of(each, state) for each in operands]
        except ZeroDivisionError:
            return False
        return COMPARISONS[name](tidy(left - right), 0)

    def __repr__(self) -> str:
        parts = [f"({each})" if isinstance(each, Formula) else str(each) for each in self.operands]
        if self.operator == "if":
            return "{1} if {0} else {2}".format(*parts)
        return f"not {parts[0]}" if self.operator == "not" else f" {self.operator} ".join(parts)


Term: TypeAlias = bool | float | str | Formula
"""A string is the name of a fact."""


def value_of(term: Term, state: Mapping[str, Any]) -> Any:
    if isinstance(term, str):
        return state[term]
    return term(state) if isinstance(term, Formula) else term


def formula(name: str, *operands: Term) -> Term:
    """`+ - * /`, a comparison, `and`, `or`, `not` or `if`, with whatever is constant worked out."""
    if name in ("and", "or"):
        return _junction(name, operands)
    if name == "not":
        return _negation(*operands)
    if name == "-":
        return formula("+", *operands[:-1], formula("*", -1, operands[-1]))
    if name == "if" and isinstance(operands[0], bool):
        return operands[1 if operands[0] else 2]
    made = Formula(name, operands)
    if any(isinstance(each, str | Formula) for each in operands):
        return operands[0] if len(operands) == 1 else made
    if name == "/" and not operands[1]:
        return made  # so that a comparison with it is false
    return made({})  # type: ignore[no-any-return]


def _junction(name: str, operands: tuple[Term, ...]) -> Term:
    decisive = name == "or"
    kept: dict[Term, None] = {}
    for each in operands:
        if each is decisive:
            return decisive
        if not isinstance(each, bool):
            kept.update(dict.fromkeys(parts_of(each, name)))
    return Formula(name, tuple(kept)) if len(kept) > 1 else next(iter(kept), not decisive)


def _negation(term: Term) -> Term:
    if not isinstance(term, Formula):
        return Formula("not", (term,)) if isinstance(term, str) else not term
    name, operands = term.operator, term.operands
    if name in ("and", "or"):
        return formula("or" if name == "and" else "and", *map(_negation, operands))
    if name in _OPPOSITES and not _divides(term):
        return Formula(_OPPOSITES[name], operands)
    return operands[0] if name == "not" else Formula("not", (term,))


def _divides(term: Term) -> bool:
    return isinstance(term, Formula) and (term.operator == "/" or any(map(_divides, term.operands)))


def parts_of(term: Term, name: str) -> tuple[Term, ...]:
    """The operands if the operator is `name`, and otherwise the term alone."""
    return term.operands if isinstance(term, Formula) and term.operator == name else (term,)


def facts_in(term: Term) -> frozenset[str]:
    if isinstance(term, Formula):
        return frozenset[str]().union(*map(facts_in, term.operands))
    return frozenset([term] if isinstance(term, str) else [])


def substituted(term: Term, terms: Mapping[str, Term]) -> Term:
    if isinstance(term, Formula):
        return formula(term.operator, *[substituted(each, terms) for each in term.operands])
    return terms.get(term, term) if isinstance(term, str) else term


def as_linear(term: Term) -> Linear | None:
    """None if it is not linear. No coefficient is zero."""
    if not isinstance(term, Formula):
        single: Linear = {term: Fraction(1)} if isinstance(term, str) else {None: as_fraction(term)}
        return _scaled(single, Fraction(1))
    parts = [part for each in term.operands if (part := as_linear(each)) is not None]
    if len(parts) < len(term.operands):
        return None
    if term.operator == "+":
        keys = dict.fromkeys(key for part in parts for key in part)
        total = {key: Fraction(sum(part.get(key, 0) for part in parts)) for key in keys}
        return _scaled(total, Fraction(1))
    if term.operator == "/" and list(parts[1]) == [None]:
        return _scaled(parts[0], 1 / parts[1][None])
    varying, *others = sorted(parts, key=is_constant)
    if term.operator == "*" and all(map(is_constant, others)):
        return _scaled(varying, Fraction(math.prod(each.get(None, 0) for each in others)))
    return None


def is_constant(linear: Linear) -> bool:
    return linear.keys() <= {None}


def _scaled(linear: Linear, factor: Fraction) -> Linear:
    return {key: product for key, each in linear.items() if (product := each * factor)}
