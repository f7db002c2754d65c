"""How values, conditions and effects are spelled in a file."""

import operator
from collections.abc import Mapping
from functools import reduce
from typing import Annotated

import goap.model as model
from goap.files.converter import ReadBy, Reader, read_keys, reader
from goap.files.validation import ValidationError, number, unexpected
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

_read_values, _read_ends = reader(list[FactValue]), reader(tuple[Number, Number])
_CONDITIONS: Mapping[str, Reader] = {
    "is_not": lambda raw: model.is_not(read_value(raw)),
    "one_of": lambda raw: model.one_of(_read_values(raw)),
    "at_least": lambda raw: model.at_least(number(raw)),
    "at_most": lambda raw: model.at_most(number(raw)),
    "more_than": lambda raw: model.more_than(number(raw)),
    "less_than": lambda raw: model.less_than(number(raw)),
    "between": lambda raw: model.between(*_read_ends(raw)),
}
_EFFECTS: Mapping[str, Reader] = {
    "add": lambda raw: model.add(number(raw)),
    "subtract": lambda raw: model.subtract(number(raw)),
}


def read_condition(raw: object) -> Condition:
    if isinstance(raw, list):
        raise ValidationError("a list is not a condition; put it under one_of or between")
    if not isinstance(raw, dict):
        return as_condition(read_value(raw), "the value")
    _refuse_misplaced(raw, _EFFECTS, "an effect, so it belongs in an action's effects")
    conditions: list[Condition] = list(read_keys(raw, _CONDITIONS).values())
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
    effects: list[Effect] = list(read_keys(raw, _EFFECTS).values())
    if len(effects) != 1:
        raise ValidationError("an effect is a plain value, or exactly one of add and subtract")
    return effects[0]


def _refuse_misplaced(raw: Mapping[str, object], others: Mapping[str, object], what: str) -> None:
    for key in raw:
        if key in others:
            raise ValidationError(f"{key} is {what}", key)
