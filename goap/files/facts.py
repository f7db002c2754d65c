"""How values, conditions and effects are spelled in a file."""

import operator
from collections.abc import Mapping
from functools import reduce
from typing import Annotated

import goap.model as model
from goap.files.converter import ReadBy, Reader, read_keys, reader
from goap.files.validation import ValidationError, number, text, unexpected
from goap.model.conditions import Condition, as_condition
from goap.model.effects import Effect, as_effect
from goap.model.values import Value

NO_VALUE = "{ none = true }"
"""TOML has no null."""


def _is_no_value(raw: object) -> bool:
    if not isinstance(raw, dict) or "none" not in raw:
        return False
    if len(raw) > 1 or raw["none"] is not True:
        cause = f"write {NO_VALUE} alone for no value, or {{ is_not = {NO_VALUE} }} for any"
        raise ValidationError(cause, "none")
    return True


def _is_plain(raw: object) -> bool:
    return not isinstance(raw, dict | list) or _is_no_value(raw)


def read_value(raw: object) -> Value:
    if _is_no_value(raw):
        return None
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
    "same_as": lambda raw: model.same_as(text(raw)),
}
_EFFECTS: Mapping[str, Reader] = {
    "add": lambda raw: model.add(number(raw)),
    "subtract": lambda raw: model.subtract(number(raw)),
    "same_as": lambda raw: as_effect(model.same_as(text(raw)), "the value"),
}
CONDITIONAL = "if", "then", "else"
OPERATORS = (*{**_CONDITIONS, **_EFFECTS},)
RESERVED = (*OPERATORS, "none", "computed", "set")
"""The keys that mean something in a fact's table, if only a mistake with a message of its own."""


def read_condition(raw: object) -> Condition:
    if isinstance(raw, list):
        raise ValidationError("a list is not a condition; put it under one_of or between")
    if not isinstance(raw, dict) or _is_no_value(raw):
        return as_condition(read_value(raw), "the value")
    _refuse_misplaced(raw, _EFFECTS, "an effect, so it belongs in an action's effects")
    conditions: list[Condition] = list(read_keys(raw, _CONDITIONS).values())
    if not conditions:
        raise ValidationError(
            f"the table is empty; give a value, or any of {', '.join(_CONDITIONS)}"
        )
    return reduce(operator.and_, conditions)


def read_awaited(raw: object) -> Condition | Value:
    """A plain value stays one, as a task hopes for those."""
    if isinstance(raw, dict) and "same_as" in raw:
        raise ValidationError("a step can only wait for a fixed value or range", "same_as")
    return read_value(raw) if _is_plain(raw) else read_condition(raw)


def read_effect(raw: object) -> Effect:
    if not isinstance(raw, dict) or _is_no_value(raw):
        return as_effect(read_value(raw), "the value")
    _refuse_misplaced(raw, _CONDITIONS, "a condition, so it belongs in pre or in a goal")
    if not raw.keys().isdisjoint(CONDITIONAL):
        return _read_conditional(raw)
    if "computed" in raw:
        raise ValidationError("a computed effect can only be written in Python", "computed")
    if "set" in raw:
        raise ValidationError("to set a fact, give the plain value with no table around it", "set")
    effects: list[Effect] = list(read_keys(raw, _EFFECTS).values())
    if len(effects) != 1:
        raise ValidationError(
            "an effect is a plain value, or exactly one of add, subtract and same_as"
        )
    return effects[0]


def _read_conditional(raw: dict[str, object]) -> Effect:
    parts = read_keys(raw, {"if": _read_tests, "then": _read_outcome, "else": read_effect})
    for key in ("if", "then"):
        if key not in parts:
            raise ValidationError("this key is required but missing", key)
    return model.only_if(*[parts[key] for key in CONDITIONAL if key in parts])


def _read_test(raw: object) -> Condition:
    if isinstance(raw, dict) and "same_as" in raw:
        raise ValidationError("an effect can only depend on a fixed value or range", "same_as")
    return read_condition(raw)


def _read_outcome(raw: object) -> Effect:
    if isinstance(raw, dict) and "if" in raw:
        raise ValidationError("only else may have another if; join the two conditions", "if")
    return read_effect(raw)


_read_tests = reader(dict[str, Annotated[Condition, ReadBy(_read_test)]])


def _refuse_misplaced(raw: Mapping[str, object], others: Mapping[str, object], what: str) -> None:
    for key in raw:
        if key in others and key != "same_as":
            raise ValidationError(f"{key} is {what}", key)
