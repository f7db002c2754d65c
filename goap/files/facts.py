"""How values, conditions and effects are spelled in a file."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any

from goap.files.shapes import Misfit, listed, number, record, under, unexpected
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

_TESTS: Mapping[str, Callable[[Any], Condition]] = {
    "is_not": lambda raw: is_not(read_value(raw)),
    "one_of": lambda raw: one_of(_each(read_value, listed(raw))),
    "at_least": lambda raw: at_least(number(raw)),
    "at_most": lambda raw: at_most(number(raw)),
    "more_than": lambda raw: more_than(number(raw)),
    "less_than": lambda raw: less_than(number(raw)),
    "between": lambda raw: between(*_each(number, listed(raw, 2))),
}
_CHANGES: Mapping[str, Callable[[Any], Effect]] = {
    "add": lambda raw: add(number(raw)),
    "subtract": lambda raw: subtract(number(raw)),
}


def read_value(raw: object) -> Value:
    if raw is None or isinstance(raw, bool | int | float | str):
        return raw
    raise unexpected(raw, "true, false, a number or text in quotes")


def read_condition(raw: object) -> Condition:
    if isinstance(raw, list):
        raise Misfit("a list is not a condition; put it under one_of or between")
    if not isinstance(raw, dict):
        return as_condition(read_value(raw), "the value")
    _refuse_strays(raw, _CHANGES, "an effect, so it belongs in an action's effects")
    if not record(raw, _TESTS):
        raise Misfit(f"the table is empty; give a value, or any of {', '.join(_TESTS)}")
    return reduce(operator.and_, (under(test, _TESTS[test], given) for test, given in raw.items()))


def read_effect(raw: object) -> Effect:
    if not isinstance(raw, dict):
        return as_effect(read_value(raw), "the value")
    _refuse_strays(raw, _TESTS, "a condition, so it belongs in pre or in a goal")
    if "computed" in raw:
        raise Misfit("a computed effect can only be written in Python", "computed")
    if "set" in raw:
        raise Misfit("to set a fact, give the plain value with no table around it", "set")
    if len(record(raw, _CHANGES)) != 1:
        raise Misfit("an effect is a plain value, or exactly one of add and subtract")
    ((change, amount),) = raw.items()
    return under(change, _CHANGES[change], amount)


def _refuse_strays(raw: Mapping[str, object], strays: Mapping[str, object], what: str) -> None:
    for key in raw:
        if key in strays:
            raise Misfit(f"{key} is {what}", key)


def _each(read: Callable[[object], Any], items: list[object]) -> list[Any]:
    return [under(index, read, item) for index, item in enumerate(items)]
