"""Calling the functions that users put in a model."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from inspect import (
    CO_ASYNC_GENERATOR,
    CO_COROUTINE,
    CO_GENERATOR,
    isasyncgenfunction,
    iscoroutine,
    iscoroutinefunction,
    isgeneratorfunction,
    signature,
)
from types import FunctionType
from typing import Any, TypeAlias, TypeVar

import attrs

from goap.errors import CallbackError, GoapError, ModelError
from goap.model.state import State
from goap.model.values import as_name

T = TypeVar("T")
StateFunction: TypeAlias = Callable[[State, Any], T] | Callable[[State], T]
"""A pure function of `(state, target)`, or of the state alone."""
_SUSPENDS = CO_GENERATOR | CO_COROUTINE | CO_ASYNC_GENERATOR


@attrs.frozen(repr=False)
class _IgnoringTarget:
    function: Callable[[State], Any]

    def __call__(self, state: State, target: object) -> Any:
        return self.function(state)

    def __repr__(self) -> str:
        return repr(self.function)


def of_state_and_target(function: Any, what: str) -> Callable[[State, Any], Any]:
    """Let `function` be called with `(state, target)`, whether or not it wants the target."""
    if not callable(function):
        raise ModelError(f"{what} must be a function of (state, target), not {function!r}")
    require_plain(function, what)
    if _takes(function, 2):
        return function  # type: ignore[no-any-return]
    if _takes(function, 1):
        return _IgnoringTarget(function)
    raise ModelError(f"{what} must take (state, target) or (state), not {signature(function)}")


def _takes(function: Callable[..., Any], count: int) -> bool:
    code = getattr(getattr(function, "__func__", function), "__code__", None)
    if code is not None and code.co_argcount - hasattr(function, "__self__") == count:
        return True  # the usual case, and far quicker than `signature`
    try:
        signature(function).bind(*range(count))
    except TypeError:
        return False
    except ValueError:  # a built-in that publishes no signature
        return True
    return True


def is_plain_function(function: object) -> bool:
    """The usual case for `require_plain`, and far quicker to tell than by `inspect`."""
    plain = getattr(function, "__func__", function)
    return type(plain) is FunctionType and not plain.__code__.co_flags & _SUSPENDS


def require_plain(function: object, what: str, *, may_yield: bool = False) -> None:
    """Refuse a function whose body a call would not run."""
    if is_plain_function(function):
        return
    for each in (function, getattr(type(function), "__call__", None)):  # noqa: B004
        if iscoroutinefunction(each) or isasyncgenfunction(each):
            raise ModelError(f"{what} is async, so its body would never run; make it a plain def")
        if not may_yield and isgeneratorfunction(each):
            raise ModelError(f"{what} has a yield, so its body would never run; take the yield out")


def require_run(result: object, function: object, what: str) -> None:
    """Check a hook after its call. Only one that returned something can have been left unrun."""
    if result is not None:
        if iscoroutine(result) and iscoroutinefunction(function):
            result.close()  # or Python would warn of it as well
        require_plain(function, what)


def as_reads(reads: Iterable[str] | None) -> frozenset[str] | None:
    if reads is None:
        return None
    names = [reads] if isinstance(reads, str) else reads
    return frozenset(as_name(fact, "a fact in reads") for fact in names)


def name_of(function: object) -> str:
    """What to call a user's function in a message."""
    function = getattr(function, "func", function)  # inside a partial
    return str(getattr(function, "__name__", type(function).__name__))


def blame(error: Exception, culprit: str) -> GoapError:
    """The error to raise when a user's function, named by `culprit`, has raised `error`."""
    if isinstance(error, ModelError):
        return ModelError(f"{culprit}: {error}")
    cause = str(error) if isinstance(error, GoapError) else f"{type(error).__name__}: {error}"
    return CallbackError(f"{culprit}: {cause.removesuffix(': ')}")
