"""Checks on the values in a document, which know where in it they failed."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Callable, Collection, Iterable
from os import PathLike
from typing import Any, TypeVar

from goap.errors import InputError, did_you_mean

T = TypeVar("T")
Key = str | int

_LONGEST_SHOWN = 60


class Misfit(Exception):
    """A value that does not fit. `keys` grows on the way out, until it leads from the top."""

    def __init__(self, cause: str, *keys: Key) -> None:
        super().__init__(cause)
        self.cause = cause
        self.keys = keys

    def in_file(self, file: str | PathLike[str] | None) -> InputError:
        return InputError(self.cause, file=file, place=dotted(self.keys))


def under(key: Key, read: Callable[..., T], *arguments: Any) -> T:
    """Call `read`, placing whatever it refuses under `key`."""
    try:
        return read(*arguments)
    except Misfit as misfit:
        misfit.keys = (key, *misfit.keys)
        raise
    except InputError as error:
        raise Misfit(error.cause, key, *(error.place.split(".") if error.place else ())) from None
    except ValueError as error:
        raise Misfit(message_of(error), key) from None


def message_of(error: Exception) -> str:
    # Some of attrs' validators pass the field and the value as further arguments.
    return str(error.args[0]) if error.args else type(error).__name__


def dotted(keys: Iterable[Key]) -> str:
    """A place such as `shelves[2].name`. Lists count from 0."""
    parts = (
        f"[{key}]"
        if isinstance(key, int)
        else "." + (_shortened(key) if re.fullmatch(r"[\w-]+(\[\d+\])*", key) else shown(key))
        for key in keys
    )
    return "".join(parts).removeprefix(".")


def shown(value: object) -> str:
    """A value as a message names it."""
    if isinstance(value, dict):
        return "a table"
    if isinstance(value, list | tuple):
        return "a list"
    if isinstance(value, str):
        return json.dumps(_shortened(value), ensure_ascii=False)
    if value is None or isinstance(value, bool):
        return json.dumps(value)
    return _shortened(str(value))


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_SHOWN else text[:_LONGEST_SHOWN] + "..."


def unexpected(value: object, expected: str) -> Misfit:
    return Misfit(f"expected {expected}, not {shown(value)}")


def looks_like_number(value: object) -> bool:
    return isinstance(value, str) and bool(re.fullmatch(r"[-+]?\d+(\.\d+)?", value.strip()))


def _in_quotes(value: str, expected: str) -> Misfit:
    bare = _shortened(value.strip().lower())
    return Misfit(f"expected {expected}, but {shown(value)} is text; write {bare} without quotes")


def boolean(value: object) -> bool:
    if isinstance(value, bool):
        return value
    if isinstance(value, str) and value.strip().lower() in ("true", "false"):
        raise _in_quotes(value, "true or false")
    raise unexpected(value, "true or false")


def number(value: object, expected: str = "a number") -> float:
    if looks_like_number(value):
        raise _in_quotes(str(value), expected)
    if isinstance(value, str) and re.fullmatch(r"[-+]?\d+,\d+", value.strip()):
        advice = "write it with a decimal point, and no commas or quotes"
        raise Misfit(f"expected {expected}, but {shown(value)} is text; {advice}")
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise unexpected(value, expected)
    if isinstance(value, float) and not math.isfinite(value):
        raise unexpected(value, "a finite number")
    if abs(value) >= 1e300:
        raise Misfit("the number is too large")
    return value


def whole_number(value: object) -> int:
    checked = number(value, "a whole number")
    if checked != int(checked):
        raise unexpected(value, "a whole number")
    return int(checked)


def text(value: object) -> str:
    if not isinstance(value, str):
        raise unexpected(value, "text in quotes")
    return value


def listed(value: object, length: int | None = None) -> list[Any]:
    if not isinstance(value, list | tuple):
        raise unexpected(value, "a list" if length is None else f"a list of {length} values")
    if length is not None and len(value) != length:
        raise Misfit(f"expected a list of {length} values, not of {len(value)}")
    return list(value)


def table(value: object) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise unexpected(value, "a table")
    return value


def record(value: object, known: Collection[str], required: Iterable[str] = ()) -> dict[str, Any]:
    """A table with only `known` keys, and with every `required` one."""
    given = table(value)
    for key in given:
        if key not in known:
            hint = did_you_mean(_shortened(key).lower(), known)
            raise Misfit(f"unknown key{hint or '; the keys here are ' + ', '.join(known)}", key)
    for key in required:
        if key not in given:
            raise Misfit("this key is required but missing", key)
    return given
