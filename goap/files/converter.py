"""A cattrs converter that coerces nothing and stops at the first value that does not fit."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from enum import Enum
from functools import partial
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

import attrs
from cattrs import Converter

from goap.errors import InputError, did_you_mean
from goap.files import shapes
from goap.files.checks import MOST_ENTRIES, require_count
from goap.files.shapes import Misfit, under


def strict_converter() -> Converter:
    converter = Converter(detailed_validation=False)
    converter.register_structure_hook(bool, lambda value, _: shapes.boolean(value))
    converter.register_structure_hook(float, lambda value, _: float(shapes.number(value)))
    for matches, hook in (
        (attrs.has, _instance),
        (_made_from(list, set, frozenset, Sequence), _collection),
        (_made_from(tuple), _tuple),
        (_made_from(dict, Mapping), _mapping),
        (_made_from(Union, UnionType), _union),
    ):
        converter.register_structure_hook_func(matches, partial(hook, converter))
    converter.register_structure_hook_func(_made_from(Literal), _literal)
    # Hooks for classes come before hooks for predicates, and a StrEnum is also a str.
    converter.register_structure_hook(str, _or_member(shapes.text))
    converter.register_structure_hook(int, _or_member(shapes.whole_number))
    converter.register_structure_hook(Enum, _member)
    return converter


def _made_from(*origins: object) -> Callable[[Any], bool]:
    return lambda kind: (get_origin(kind) or kind) in origins


def _or_member(read: Callable[[object], object]) -> Callable[[object, Any], object]:
    return lambda value, kind: _member(value, kind) if issubclass(kind, Enum) else read(value)


def _member(value: object, kind: type[Enum]) -> object:
    if isinstance(value, kind):
        return value
    if all(isinstance(member.value, str) for member in kind):
        return _choice(value, {member.value: member for member in kind})
    return _choice(value, {member.name.lower(): member for member in kind})


def _literal(value: object, kind: Any) -> object:
    return _choice(value, {option: option for option in get_args(kind)})


def _choice(value: object, options: Mapping[Any, object]) -> object:
    for option, meaning in options.items():
        if option == value and isinstance(option, bool) == isinstance(value, bool):
            return meaning
    words = [option for option in options if isinstance(option, str)]
    hint = did_you_mean(value.lower(), words) if isinstance(value, str) else ""
    expected = "one of " + ", ".join(map(shapes.shown, options))
    raise Misfit(shapes.unexpected(value, expected).cause + hint)


def _collection(converter: Converter, value: object, kind: Any) -> object:
    (item_kind,) = get_args(kind) or (Any,)
    origin = get_origin(kind) or kind
    build = tuple if origin is Sequence else origin
    items = enumerate(shapes.listed(value))
    return build(under(index, converter.structure, item, item_kind) for index, item in items)


def _tuple(converter: Converter, value: object, kind: Any) -> object:
    kinds = get_args(kind) or (Any, ...)
    if kinds[-1] is ...:
        kinds = kinds[:1] * len(shapes.listed(value))
    items = enumerate(shapes.listed(value, len(kinds)))
    return tuple(under(index, converter.structure, item, kinds[index]) for index, item in items)


def _mapping(converter: Converter, value: object, kind: Any) -> object:
    key_kind, item_kind = get_args(kind) or (str, Any)
    return {
        under(key, converter.structure, _as_key(key, key_kind), key_kind): under(
            key, converter.structure, item, item_kind
        )
        for key, item in shapes.table(value).items()
    }


def _as_key(key: str, kind: Any) -> object:
    """A key in a file is always text, even where it stands for a number."""
    return float(key) if kind in (int, float) and shapes.looks_like_number(key) else key


def _union(converter: Converter, value: object, kind: Any) -> object:
    if value is None and NoneType in get_args(kind):
        return None
    misfits = []
    for option in get_args(kind):
        if option is not NoneType:
            try:
                return converter.structure(value, option)
            except Misfit as misfit:
                misfits.append(misfit)
    # The option that got furthest in is the one that the writer meant.
    raise max(misfits, key=lambda misfit: len(misfit.keys))


def _instance(converter: Converter, value: object, cls: Any) -> object:
    if isinstance(value, cls):
        return value
    fields = {field.alias: field for field in attrs.fields(attrs.resolve_types(cls)) if field.init}
    required = [key for key, field in fields.items() if field.default is attrs.NOTHING]
    given = {
        key: under(key, _field, converter, item, fields[key])
        for key, item in shapes.record(value, fields, required).items()
    }
    try:
        return cls(**given)
    except InputError as error:
        keys = error.place.split(".") if error.place else _refused_key(cls, given, error)
        raise Misfit(error.cause, *keys) from None
    except ValueError as error:
        keys = _refused_key(cls, given, error)
        cause = shapes.message_of(error)
        raise Misfit(cause.removeprefix(f"{keys[0]!r} ") if keys else cause, *keys) from None


def _field(converter: Converter, value: object, field: attrs.Attribute[Any]) -> object:
    if MOST_ENTRIES in field.metadata and isinstance(value, list | dict):
        require_count(value, field.metadata[MOST_ENTRIES], "")
    return converter.structure(value, field.type or Any)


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
                    if shapes.message_of(again) == shapes.message_of(error):
                        return [field.alias]
    return []
