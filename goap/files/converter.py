"""Building attrs classes from plain data, by their annotations. All settings are validated here.

Nothing is coerced, and the first value that does not fit stops the conversion.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from enum import Enum
from os import PathLike
from types import NoneType, UnionType
from typing import Any, Literal, NamedTuple, TypeVar, Union, get_args, get_origin

import attrs

from goap.errors import InputError, did_you_mean
from goap.files.checks import MOST_ENTRIES, require_count
from goap.files.validation import (
    ValidationError,
    boolean,
    looks_like_number,
    message_of,
    number,
    shortened,
    shown,
    text,
    under,
    unexpected,
    whole_number,
)

T = TypeVar("T")

_SCALARS: Mapping[object, Callable[[object], object]] = {
    bool: boolean,
    int: whole_number,
    float: lambda value: float(number(value)),
    str: text,
    Any: lambda value: value,
}


class ReadBy(NamedTuple):
    """In `Annotated[T, ReadBy(read)]`, the function that makes a `T` of the plain value."""

    read: Callable[[Any], object]


def structure(data: object, cls: type[T], *, file: str | PathLike[str] | None = None) -> T:
    """Build `cls` from plain data, or raise an `InputError` that names `file` and the place.

    Types are strict. A `ValueError` from a validator or from `__attrs_post_init__` is reported
    at its field or table; raise `InputError(cause, place="key")` to point further in.
    """
    try:
        built: T = convert(data, cls)
    except ValidationError as error:
        raise error.in_file(file) from None
    return built


def convert(value: object, kind: Any) -> Any:
    """`value` as the annotation `kind`, or a `ValidationError`."""
    if notes := getattr(kind, "__metadata__", None):  # `Annotated`, found faster than by its origin
        last = notes[-1]
        return last.read(value) if isinstance(last, ReadBy) else convert(value, kind.__origin__)
    origin = get_origin(kind) or kind
    if origin in _SCALARS:
        return _SCALARS[origin](value)
    parts = get_args(kind)
    if origin in (dict, Mapping):
        return _mapping(value, *(parts or (str, Any)))
    if origin is tuple and parts and parts[-1] is not ...:
        return tuple(_items(value, parts))
    if origin in (list, tuple, set, frozenset, Sequence):
        if not isinstance(value, list | tuple):
            raise unexpected(value, "a list")
        items = _items(value, (parts[:1] or (Any,)) * len(value))
        return tuple(items) if origin is Sequence else origin(items)
    if origin in (Union, UnionType):
        return _union(value, parts)
    if origin is Literal:
        return _choice(value, {option: option for option in parts})
    if attrs.has(origin):
        return _instance(value, origin)
    if isinstance(kind, type) and issubclass(kind, Enum):
        return _member(value, kind)
    raise TypeError(f"a field of type {kind!r} cannot be read from a file")


def convert_keys(value: object, kinds: Mapping[str, Any]) -> dict[str, Any]:
    """A table whose keys are among those of `kinds`, with each value converted to its kind."""
    given = _table(value, kinds)
    return {key: under(key, convert, item, kinds[key]) for key, item in given.items()}


def _table(value: object, known: Collection[str] | None = None) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise unexpected(value, "a table")
    for key in value:
        if known is not None and key not in known:
            hint = did_you_mean(shortened(key).lower(), known)
            raise ValidationError(
                f"unknown key{hint or '; the keys here are ' + ', '.join(known)}", key
            )
    return value


def _mapping(value: object, key_kind: Any, item_kind: Any) -> dict[Any, Any]:
    made, numeric = {}, key_kind in (int, float)
    for key, item in _table(value).items():
        # A key in a file is always text, even where it stands for a number.
        read = under(
            key, convert, float(key) if numeric and looks_like_number(key) else key, key_kind
        )
        made[read] = under(key, convert, item, item_kind)
    return made


def _items(value: object, kinds: Sequence[Any]) -> list[Any]:
    if not isinstance(value, list | tuple):
        raise unexpected(value, f"a list of {len(kinds)} values")
    if len(value) != len(kinds):
        raise ValidationError(f"expected a list of {len(kinds)} values, not of {len(value)}")
    return [under(index, convert, item, kinds[index]) for index, item in enumerate(value)]


def _union(value: object, options: Sequence[Any]) -> object:
    if value is None and NoneType in options:
        return None
    errors = []
    for option in options:
        if option is not NoneType:
            try:
                return convert(value, option)
            except ValidationError as error:
                errors.append(error)
    # The option that failed deepest is most likely the one that the writer meant.
    raise max(errors, key=lambda error: len(error.keys))


def _member(value: object, kind: type[Enum]) -> object:
    if isinstance(value, kind):
        return value
    if all(isinstance(member.value, str) for member in kind):
        return _choice(value, {member.value: member for member in kind})
    return _choice(value, {member.name.lower(): member for member in kind})


def _choice(value: object, options: Mapping[Any, object]) -> object:
    for option, meaning in options.items():
        if option == value and isinstance(option, bool) == isinstance(value, bool):
            return meaning
    words = [option for option in options if isinstance(option, str)]
    hint = did_you_mean(value.lower(), words) if isinstance(value, str) else ""
    expected = "one of " + ", ".join(map(shown, options))
    raise ValidationError(unexpected(value, expected).cause + hint)


def _instance(value: object, cls: Any) -> object:
    if isinstance(value, cls):
        return value
    fields = {field.alias: field for field in attrs.fields(attrs.resolve_types(cls)) if field.init}
    table = _table(value, fields)
    for key, field in fields.items():
        if field.default is attrs.NOTHING and key not in table:
            raise ValidationError("this key is required but missing", key)
    given = {key: under(key, _field, item, fields[key]) for key, item in table.items()}
    try:
        return cls(**given)
    except InputError as error:
        keys = error.place.split(".") if error.place else _refused_key(cls, given, error)
        raise ValidationError(error.cause, *keys) from None
    except ValueError as error:
        keys = _refused_key(cls, given, error)
        cause = message_of(error)
        raise ValidationError(
            cause.removeprefix(f"{keys[0]!r} ") if keys else cause, *keys
        ) from None


def _field(value: object, field: attrs.Attribute[Any]) -> object:
    if MOST_ENTRIES in field.metadata and isinstance(value, list | dict):
        require_count(value, field.metadata[MOST_ENTRIES], "")
    return convert(value, field.type or Any)


def _refused_key(cls: Any, given: Mapping[str, object], error: ValueError) -> list[str]:
    """The key whose validator raised `error`, which attrs does not tell. Empty if none did."""
    draft = object.__new__(cls)
    for field in attrs.fields(cls):
        object.__setattr__(draft, field.name, given.get(field.alias, field.default))
    for field in attrs.fields(cls):
        if field.validator is not None and field.alias in given:
            # The draft lacks what factories and converters add, which a validator may trip on.
            with suppress(TypeError, AttributeError):
                try:
                    field.validator(draft, field, given[field.alias])
                except ValueError as again:
                    if message_of(again) == message_of(error):
                        return [field.alias]
    return []
