"""How values, conditions and effects are spelled in a file."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping
from functools import reduce
from typing import Annotated, Any

from goap.files.converter import ReadBy, convert, convert_keys
from goap.files.validation import ValidationError, number, unexpected
from goap.model import (
    add,
    at_least,
    at_most,
    between,
    is_not,
    less_than,
    more_than,
    one_of,
    subtract,
)
from goap.model.conditions import Condition, as_condition
from goap.model.effects import Effect, as_effect
from goap.model.values import Value


def read_value(raw: object) -> Value:
    if raw is None or isinstance(raw, bool | int | float | str):
        return raw
    raise unexpected(raw, "true, false, a number or text in quotes")


Number = Annotated[float, ReadBy(number)]
"""Unlike a `float` field, it keeps a whole number as an `int`."""
FactValue = Annotated[Value, ReadBy(read_value)]


def _operator(operand: object, make: Callable[[Any], object]) -> object:
    """The annotation of a key whose value, of the type `operand`, is given to `make`."""
    return Annotated[operand, ReadBy(lambda raw: make(convert(raw, operand)))]


_CONDITIONS = {
    "is_not": _operator(FactValue, is_not),
    "one_of": _operator(list[FactValue], one_of),
    "at_least": _operator(Number, at_least),
    "at_most": _operator(Number, at_most),
    "more_than": _operator(Number, more_than),
    "less_than": _operator(Number, less_than),
    "between": _operator(tuple[Number, Number], lambda ends: between(*ends)),
}
_EFFECTS = {"add": _operator(Number, add), "subtract": _operator(Number, subtract)}


def read_condition(raw: object) -> Condition:
    if isinstance(raw, list):
        raise ValidationError("a list is not a condition; put it under one_of or between")
    if not isinstance(raw, dict):
        return as_condition(read_value(raw), "the value")
    _refuse_misplaced(raw, _EFFECTS, "an effect, so it belongs in an action's effects")
    conditions: list[Condition] = list(convert_keys(raw, _CONDITIONS).values())
    if not conditions:
        raise ValidationError(
            f"the table is empty; give a value, or any of {', '.join(_CONDITIONS)}"
        )
    return reduce(operator.and_, conditions)


def read_effect(raw: object) -> Effect:
    if not isinstance(raw, dict):
        return as_effect(read_value(raw), "the value")
    _refuse_misplaced(raw, _CONDITIONS, "a condition, so it belongs in pre or in a goal")
    if "computed" in raw:
        raise ValidationError("a computed effect can only be written in Python", "computed")
    if "set" in raw:
        raise ValidationError("to set a fact, give the plain value with no table around it", "set")
    effects: list[Effect] = list(convert_keys(raw, _EFFECTS).values())
    if len(effects) != 1:
        raise ValidationError("an effect is a plain value, or exactly one of add and subtract")
    return effects[0]


def _refuse_misplaced(raw: Mapping[str, object], others: Mapping[str, object], what: str) -> None:
    for key in raw:
        if key in others:
            raise ValidationError(f"{key} is {what}", key)
