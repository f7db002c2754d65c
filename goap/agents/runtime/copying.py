"""What `copy.deepcopy` and `pickle` need to copy a world.

Both follow references depth first, and one entity leads to the next through targets and memories,
so a crowd would overflow the stack. An entity in a world is therefore first copied as a shell, and
its world then fills in one shell after another.
"""

import sys
from collections.abc import Callable
from functools import partial
from types import BuiltinMethodType, FunctionType, ModuleType
from typing import Any, TypeVar

K = TypeVar("K")
T = TypeVar("T")


class Reduced:
    """Its copy is whatever the value of a `__reduce__` describes."""

    def __init__(self, *reduced: Any) -> None:
        self._reduced = reduced

    def __reduce__(self) -> tuple[Any, ...]:
        return self._reduced


def may_be_a_shell(cls: type) -> bool:
    """A game's class that has its own way of being copied is left to that."""
    has_own = hasattr(cls, "__setstate__") or hasattr(cls, "__deepcopy__")
    return not has_own and cls.__reduce__ is vars(object)["__reduce__"]


def shell(cls: type[T], name: str) -> T:
    """It has its name already, as an action that is aimed at it is hashed by that."""
    entity = cls.__new__(cls)
    vars(entity)["name"] = name
    return entity


def contents(entity: object) -> Reduced:
    """Copying this fills in the entity's shell."""
    return Reduced(_itself, (entity,), entity.__getstate__())


def _itself(entity: T) -> T:
    return entity


class FirstAnswers(dict[K, T]):
    """Like `functools.cache` for a function of one argument, but a copy keeps the answers."""

    def __init__(self, function: Callable[[K], T]) -> None:
        self._function = function

    def __missing__(self, key: K) -> T:
        answer = self[key] = self._function(key)
        return answer

    __call__ = dict.__getitem__


def copyable(function: Callable[..., T]) -> Callable[..., T]:
    """`deepcopy` leaves a built-in method, such as `events.append`, bound to the original."""
    if isinstance(function, BuiltinMethodType):
        owner = function.__self__
        if not (owner is None or isinstance(owner, ModuleType | type)):
            return partial(getattr(type(owner), function.__name__), owner)
    return function


def note_decorated(function: object, attribute: str) -> None:
    """Pickle finds a function by its name, which a decorator is about to give to another object.

    The function will be that object's `attribute`.
    """
    if isinstance(function, FunctionType) and function.__qualname__ == function.__name__:
        module = sys.modules.get(function.__module__)
        if getattr(module, function.__name__, None) is not function:
            function.__qualname__ += f".{attribute}"
