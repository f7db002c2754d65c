"""Making the lambdas and nested functions in a world's deep copy act on that copy.

`deepcopy` takes a function to be constant, unless its memo has an entry for it. So each is entered
there before the world is copied, with empty cells that are filled afterwards.
From Python 3.14 on, it no longer looks in the memo for a function, and this has no effect.
"""

from __future__ import annotations

import gc
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from enum import Enum
from functools import partial
from random import Random
from types import CellType, FrameType, FunctionType, GeneratorType, MethodType, ModuleType
from typing import Any, TypeAlias

_Memo: TypeAlias = dict[int, Any]

_CODE = type, ModuleType, FrameType, GeneratorType
_SELF_CONTAINED = type(None), int, float, str, bytes, Enum, type, FunctionType
_CONTAINERS = list, tuple, dict, set, frozenset, deque, partial, MethodType, Random


def with_closures_copied(state: dict[str, Any]) -> dict[str, Any]:
    """The state, between two entries that only `deepcopy` heeds. `__setstate__` drops them."""
    twins: list[tuple[FunctionType, FunctionType]] = []
    first, last = partial(_enter_twins, state, twins), partial(_fill_twins, twins)
    return {"_before_copy": _OnDeepCopy(first), **state, "_after_copy": _OnDeepCopy(last)}


class _OnDeepCopy:
    def __init__(self, call: partial[None]) -> None:
        self._call = call

    def __deepcopy__(self, memo: _Memo) -> None:
        self._call(memo)

    def __reduce__(self) -> tuple[Any, ...]:
        return tuple, ()


def _enter_twins(root: object, twins: list[tuple[FunctionType, FunctionType]], memo: _Memo) -> None:
    for function in _local_functions(root):
        if id(function) not in memo:
            cells = [memo.setdefault(id(cell), CellType()) for cell in function.__closure__ or ()]
            twin = FunctionType(function.__code__, function.__globals__, closure=tuple(cells))
            twin.__name__, twin.__qualname__ = function.__name__, function.__qualname__
            vars(twin).update(vars(function))
            memo[id(function)] = twin
            twins.append((function, twin))


def _fill_twins(twins: list[tuple[FunctionType, FunctionType]], memo: _Memo) -> None:
    def copied(value: object) -> Any:
        return deepcopy(value, memo) if _holds_only_copied(value, memo, set()) else value

    for function, twin in twins:
        for old, new in zip(function.__closure__ or (), twin.__closure__ or (), strict=True):
            with suppress(ValueError):  # the variable has no value yet
                new.cell_contents = copied(old.cell_contents)
        twin.__defaults__ = tuple(map(copied, function.__defaults__ or ()))
        twin.__kwdefaults__ = {k: copied(v) for k, v in (function.__kwdefaults__ or {}).items()}


def _local_functions(root: object) -> Iterator[FunctionType]:
    """Those within reach that have variables of their own."""
    seen, level = set(), [root]
    while level:
        holders: list[object] = []
        for thing in filter(gc.is_tracked, level):
            if id(thing) in seen or isinstance(thing, _CODE):
                continue
            seen.add(id(thing))
            if not isinstance(thing, FunctionType):
                holders.append(thing)
            elif "<" in thing.__qualname__:  # as in "<lambda>" and "<locals>"
                variables = thing.__closure__, thing.__defaults__, thing.__kwdefaults__
                if any(variables):
                    holders += variables
                    yield thing
        level = gc.get_referents(*holders)


def _holds_only_copied(value: object, memo: _Memo, seen: set[int]) -> bool:
    """Any other object, such as a window or a file, is no part of the world and stays shared."""
    if id(value) in memo or id(value) in seen or isinstance(value, _SELF_CONTAINED):
        return True
    seen.add(id(value))
    return isinstance(value, _CONTAINERS) and all(
        _holds_only_copied(each, memo, seen) for each in gc.get_referents(value)
    )
