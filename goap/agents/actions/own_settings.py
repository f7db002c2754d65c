"""Telling the settings `params` and `chance` from attributes that a game keeps under those names.

A subclass may have had them before they meant anything to the toolkit, and must work as it did.
"""

import dis
from collections.abc import Mapping
from itertools import pairwise
from numbers import Real
from typing import Any

from goap.agents.actions.definitions import definitions_of
from goap.agents.actions.task import Task


def params_of(task: Task) -> Mapping[str, str]:
    params: Any = task.params
    if not params or not isinstance(params, Mapping):
        return {}
    if not all(isinstance(text, str) for entry in params.items() for text in entry):
        return {}
    tables = task.pre, task.effects, task.hopes, task.until
    is_used = any(f"{{{name}}}" in repr(tables) for name in params)
    return params if is_used or not _reads_its_own(task, "params") else {}


def chance_of(task: Task) -> Any:
    chance: Any = task.chance
    if type(chance) is int and chance == 1:
        return 1
    if type(task) is Task or (task.on_failure and isinstance(task.on_failure, Mapping)):
        return chance
    is_fit = callable(chance) or (isinstance(chance, Real) and 0 <= float(chance) <= 1)
    return chance if is_fit and not _reads_its_own(task, "chance") else 1


def _reads_its_own(task: Task, name: str) -> bool:
    """Whether a method of the subclass has `self.NAME` in it. A domain's tasks never did."""
    if definitions_of(task) is not None:
        return False
    for cls in type(task).__mro__:
        for method in () if cls in Task.__mro__ else vars(cls).values():
            code = getattr(getattr(method, "fget", method), "__code__", None)
            if code is not None and name in code.co_names:
                for first, second in pairwise(dis.get_instructions(code)):
                    on_self = first.argval == "self" or (
                        isinstance(first.argval, tuple) and first.argval[-1:] == ("self",)
                    )
                    if on_self and second.argval == name and second.opname.startswith("LOAD"):
                        return True
    return False
