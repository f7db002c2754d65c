"""Strict checks of single values, and the error that names a value's place in its document."""

import json
import math
import re
from collections.abc import Callable, Iterable
from os import PathLike
from typing import Any, TypeVar

from goap.errors import InputError

T = TypeVar("T")
Key = str | int

_LONGEST_SHOWN = 60


class ValidationError(Exception):
    """A refused value. Each enclosing table or list puts its own key in front of `keys`."""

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
    except ValidationError as error:
        error.keys = (key, *error.keys)
        raise
    except InputError as error:
        keys = error.place.split(".") if error.place else ()
        raise ValidationError(error.cause, key, *keys) from None
    except ValueError as error:
        raise ValidationError(message_of(error), key) from None


def message_of(error: Exception) -> str:
    # Some of attrs' validators pass the field and the value as further arguments.
    return str(error.args[0]) if error.args else type(error).__name__


def dotted(keys: Iterable[Key]) -> str:
    """A place such as `shelves[2].name`. Lists count from 0."""
    parts = (
        f"[{key}]"
        if isinstance(key, int)
        else "." + (shortened(key) if re.fullmatch(r"[\w-]+(\[\d+\])*", key) else shown(key))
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
        return json.dumps(shortened(value), ensure_ascii=False)
    if value is None or isinstance(value, bool):
        return json.dumps(value)
    return shortened(str(value))


def shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_SHOWN else text[:_LONGEST_SHOWN] + "..."


def unexpected(value: object, expected: str) -> ValidationError:
    return ValidationError(f"expected {expected}, not {shown(value)}")


def looks_like_number(value: object) -> bool:
    return isinstance(value, str) and bool(re.fullmatch(r"[-+]?\d+(\.\d+)?", value.strip()))


def _in_quotes(value: str, expected: str) -> ValidationError:
    bare = shortened(value.strip().lower())
    return ValidationError(
        f"expected {expected}, but {shown(value)} is text; write {bare} without quotes"
    )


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
        raise ValidationError(f"expected {expected}, but {shown(value)} is text; {advice}")
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise unexpected(value, expected)
    if isinstance(value, float) and not math.isfinite(value):
        raise unexpected(value, "a finite number")
    if abs(value) >= 1e300:
        raise ValidationError("the number is too large")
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
