"""Building attrs classes from plain data, by their annotations. All settings are validated here.

Nothing is coerced, and the first value that does not fit stops the conversion.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from enum import Enum
from functools import cache, partial
from os import PathLike
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, TypeVar, Union, get_args, get_origin

import attrs

from goap.errors import InputError, did_you_mean
from goap.files.checks import MOST_ENTRIES, OTHER_NUMBERS, require_count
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
Reader = Callable[[Any], Any]
"""Makes a value of one type from plain data, or raises a `ValidationError`."""

_SCALARS: Mapping[type, Reader] = {
    bool: boolean,
    int: whole_number,
    float: lambda value: float(number(value)),
    str: text,
}


class ReadBy(NamedTuple):
    """In `Annotated[T, ReadBy(read)]`, the function that makes a `T` of the plain value."""

    read: Reader


def structure(data: object, cls: type[T], *, file: str | PathLike[str] | None = None) -> T:
    """Build `cls` from plain data, or raise an `InputError` that names `file` and the place.

    Types are strict. A `ValueError` from a validator or from `__attrs_post_init__` is reported
    at its field or table; raise `InputError(cause, place="key")` to point further in.

    A field may be a `bool`, `int`, `float`, `str`, `Literal`, enum or attrs class, or a list,
    tuple, set, dict or union of those. Any other type is read as cattrs reads it. An enum is
    written as its value if that is a string, and otherwise as its name in lower case.
    """
    try:
        built: T = reader(cls)(data)
    except ValidationError as error:
        raise error.in_file(file) from None
    return built


def reader(kind: Any) -> Reader:
    """Works through the annotation once, since a table may have 100,000 values of that type."""
    return _strict_reader(kind) or partial(_by_cattrs, kind)


def _strict_reader(kind: Any) -> Reader | None:
    origin, parts = get_origin(kind) or kind, get_args(kind)
    if origin is Annotated:
        return parts[-1].read if isinstance(parts[-1], ReadBy) else reader(parts[0])
    if origin is Any:
        return lambda value: value
    if origin in (dict, Mapping):
        key, item = parts or (str, Any)
        return partial(_mapping, reader(key), reader(item), key in (int, float))
    if origin is tuple and parts and parts[-1] is not ...:
        return partial(_tuple, [reader(part) for part in parts])
    if origin in (list, tuple, set, frozenset, Sequence):
        build = tuple if origin is Sequence else origin
        return partial(_collection, build, reader(parts[0] if parts else Any))
    if origin in (Union, UnionType):
        return partial(_union, [reader(p) for p in parts if p is not NoneType], NoneType in parts)
    if origin is Literal:
        return partial(_choice, {option: option for option in parts})
    if not isinstance(origin, type):
        return None
    if attrs.has(origin):
        return partial(_instance, origin)
    if issubclass(origin, Enum):
        return partial(_member, origin)
    return next((read for base, read in _SCALARS.items() if issubclass(origin, base)), None)


def _by_cattrs(kind: Any, value: object) -> object:
    """Any other type, such as a path or a dataclass. What it holds is still read strictly."""
    from cattrs import Converter  # slow to import, and none of our own formats needs it

    def convert(item: object, part: Any) -> object:
        return reader(part)(item)

    converter = Converter(detailed_validation=False)
    converter.register_structure_hook_func(lambda part: bool(_strict_reader(part)), convert)
    for scalar in _SCALARS:  # cattrs' own hooks for these come before any predicate
        converter.register_structure_hook(scalar, convert)
    return converter.structure(value, kind)


def read_keys(value: object, readers: Mapping[str, Reader]) -> dict[str, Any]:
    """A table whose keys are among those of `readers`, with each value read by its own."""
    return {key: under(key, readers[key], item) for key, item in _table(value, readers).items()}


def _table(value: object, known: Collection[str] | None = None) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise unexpected(value, "a table")
    for key in value:
        if known is not None and key not in known:
            hint = did_you_mean(shortened(key).lower(), known)
            hint = hint or f"; the keys here are {', '.join(known)}"
            raise ValidationError(f"unknown key{hint}", key)
    return value


def _mapping(read_key: Reader, read_item: Reader, is_numeric: bool, value: object) -> object:
    made = {}
    for key, item in _table(value).items():
        # A key in a file is always text, even where it stands for a number.
        read = under(key, read_key, float(key) if is_numeric and looks_like_number(key) else key)
        made[read] = under(key, read_item, item)
    return made


def _collection(build: Reader, read: Reader, value: object) -> object:
    if not isinstance(value, list | tuple):
        raise unexpected(value, "a list")
    return build(under(index, read, item) for index, item in enumerate(value))


def _tuple(readers: Sequence[Reader], value: object) -> object:
    if not isinstance(value, list | tuple):
        raise unexpected(value, f"a list of {len(readers)} values")
    if len(value) != len(readers):
        raise ValidationError(f"expected a list of {len(readers)} values, not of {len(value)}")
    return tuple(under(index, readers[index], item) for index, item in enumerate(value))


def _union(options: Sequence[Reader], is_optional: bool, value: object) -> object:
    if value is None and is_optional:
        return None
    errors = []
    for read in options:
        try:
            return read(value)
        except ValidationError as error:
            errors.append(error)
    # The option that failed deepest is most likely the one that the writer meant.
    raise max(errors, key=lambda error: len(error.keys))


def _member(kind: type[Enum], value: object) -> object:
    if isinstance(value, kind):
        return value
    if all(isinstance(member.value, str) for member in kind):
        return _choice({member.value: member for member in kind}, value)
    return _choice({member.name.lower(): member for member in kind}, value)


def _choice(options: Mapping[Any, object], value: object) -> object:
    for option, meaning in options.items():
        if option == value and isinstance(option, bool) == isinstance(value, bool):
            return meaning
    words = [option for option in options if isinstance(option, str)]
    hint = did_you_mean(value.lower(), words) if isinstance(value, str) else ""
    expected = "one of " + ", ".join(map(shown, options))
    raise ValidationError(unexpected(value, expected).cause + hint)


def _instance(cls: Any, value: object) -> object:
    if isinstance(value, cls):
        return value
    readers, required, rest = _keys_of(cls)
    others = {}
    if rest is not None and isinstance(value, dict):
        others = {k: v for k, v in value.items() if k not in readers and _is_numeric(v)}
        value = {k: v for k, v in value.items() if k not in others}
    table = _table(value, readers)
    for key in required:
        if key not in table:
            raise ValidationError("this key is required but missing", key)
    given = {key: under(key, readers[key], item) for key, item in table.items()}
    if rest is not None and others:
        given[rest] = {**given.get(rest, {}), **readers[rest](others)}
    try:
        return cls(**given)
    except InputError as error:
        keys = error.place.split(".") if error.place else _refused_key(cls, given, error)
        raise ValidationError(error.cause, *keys) from None
    except ValueError as error:
        keys = _refused_key(cls, given, error)
        named = f"{keys[0]!r} " if keys else ""
        raise ValidationError(message_of(error).removeprefix(named), *keys) from None


@cache
def _keys_of(cls: Any) -> tuple[Mapping[str, Reader], list[str], str | None]:
    """A reader for each key of an attrs class, those required, and the one for `other_numbers`."""
    fields = [field for field in attrs.fields(attrs.resolve_types(cls)) if field.init]
    readers = {field.alias: _field_reader(field) for field in fields}
    rest = next((field.alias for field in fields if OTHER_NUMBERS in field.metadata), None)
    return readers, [field.alias for field in fields if field.default is attrs.NOTHING], rest


def _is_numeric(value: object) -> bool:
    return type(value) in (int, float) or looks_like_number(value)


def _field_reader(field: attrs.Attribute[Any]) -> Reader:
    read, most = reader(field.type or Any), field.metadata.get(MOST_ENTRIES)
    return read if most is None else partial(_counted_first, most, read)


def _counted_first(most: int, read: Reader, value: object) -> object:
    if isinstance(value, list | dict):
        require_count(value, most, "")
    return read(value)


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
