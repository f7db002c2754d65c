"""Telling the settings `params` and `chance` from attributes that a game keeps under those names.

A subclass may have had them before they meant anything to the toolkit, and must work as it did.
"""

import dis
from collections.abc import Iterator, Mapping
from inspect import unwrap
from itertools import pairwise
from numbers import Real
from types import CodeType, FunctionType
from typing import Any

from goap.agents.actions.definitions import definitions_of
from goap.agents.actions.task import Task


def params_of(task: Task) -> Mapping[str, str]:
    params: Any = task.params
    if not isinstance(params, (dict, Mapping)) or not params:
        return {}
    if not all(isinstance(text, str) for entry in params.items() for text in entry):
        return {}
    tables = task.pre, task.effects, task.hopes, task.until, task.on_failure, task.reads
    if type(task) is Task or any(f"{{{name}}}" in repr(tables) for name in params):
        return params
    are_tags = all(name.isidentifier() and tag for name, tag in params.items())
    return params if are_tags and not _reads_its_own(task, "params") else {}


def chance_of(task: Task) -> Any:
    chance: Any = task.chance
    if type(chance) is int and chance == 1:
        return 1
    if type(task) is Task:
        return chance
    on_failure: Any = task.on_failure
    if not isinstance(on_failure, Mapping) and not callable(on_failure):
        return 1
    if on_failure and not _reads_its_own(task, "on_failure"):
        return chance
    is_number = isinstance(chance, Real) and not isinstance(chance, bool)
    is_fit = callable(chance) or (is_number and 0 <= chance <= 1)
    return chance if is_fit and not _reads_its_own(task, "chance") else 1


def _reads_its_own(task: Task, name: str) -> bool:
    """Whether a method of the subclass has `self.NAME` in it. A domain's tasks never did."""
    if definitions_of(task) is not None:
        return False
    return any(
        _reads(code, code.co_varnames[0], name)
        for code in _methods_of(type(task))
        if code.co_argcount
    )


def _methods_of(subclass: type) -> Iterator[CodeType]:
    for cls in subclass.__mro__:
        for member in () if cls in Task.__mro__ else vars(cls).values():
            if isinstance(member, property | FunctionType | classmethod):
                function: Any = member.fget if isinstance(member, property) else member
                if code := getattr(unwrap(function), "__code__", None):
                    yield code


def _reads(code: CodeType, variable: str, name: str) -> bool:
    """Whether it, or a function nested in it, reads `variable.name`."""
    for first, second in pairwise(dis.get_instructions(code)) if name in code.co_names else ():
        loaded = first.argval if isinstance(first.argval, tuple) else (first.argval,)
        if loaded[-1:] == (variable,) and second.argval == name and "LOAD" in second.opname:
            return True
    nested = (each for each in code.co_consts if isinstance(each, CodeType))
    return any(variable in each.co_freevars and _reads(each, variable, name) for each in nested)
