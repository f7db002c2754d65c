"""The attributes that a game lists in `saved`: reading them off a thing, and putting them back."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from copy import copy
from typing import Any, NamedTuple, TypeAlias

import attrs

from goap.agents.actions.task import Task
from goap.agents.entity import Entity
from goap.agents.knowledge.experience import Experience
from goap.agents.runtime.level import Level, saved_names
from goap.agents.saving.shapes import ByName, Links, Shape, at
from goap.agents.saving.values import EXPERIENCE, LACKING, VALUE, Lenient, is_method

Containers: TypeAlias = Mapping[tuple[int, str], Any]
"""The list, dict or set that an attribute began with, by the `id` of its owner and its name."""


class InPlace(NamedTuple):
    """State for an object that the game has made, and that others may share."""

    kind: str
    state: Any


def containers_in(level: Level) -> Containers:
    lists = (level.containers, *(given.containers for given in level.given.values()))
    return {(id(thing), name): container for each in lists for thing, name, container in each}


def attributes_of(thing: object, first: Containers) -> dict[str, Any]:
    values = {}
    for name in saved_names(thing):
        if not hasattr(thing, name):
            values[name] = InPlace("unset", True)
        elif not is_method(thing, name):
            value = getattr(thing, name)
            is_first = value is not None and first.get((id(thing), name)) is value
            values[name] = InPlace("contents", value) if is_first else value
    return values


def set_attributes(thing: object, values: Mapping[str, Any], first: Containers) -> None:
    """Only those that it lists, in that order."""
    for name in saved_names(thing):
        if name not in values or is_method(thing, name):
            continue
        now = getattr(thing, name, LACKING)
        match value := values[name]:
            case InPlace("unset", _):
                getattr(thing, "__dict__", {}).pop(name, None)
                continue
            case InPlace("part", state):
                set_attributes(now, state, first)
                continue
            case InPlace("experience", state):
                if isinstance(now, Experience):
                    EXPERIENCE.put(now, state)
                continue
            case InPlace(_, contents):
                value = _refilled(first.get((id(thing), name)), contents)
            case dict() if isinstance(now, dict):  # a defaultdict or a Counter stays one
                value = _refilled(copy(now), value)
        if value is not now:
            with suppress(AttributeError):  # a property with no setter is only written
                setattr(thing, name, value)


def _refilled(container: Any, contents: Any) -> Any:
    if container is None or not isinstance(container, type(contents)):
        return contents
    if isinstance(container, dict | set):
        container.clear()
        for key in contents:  # a Counter's `update` would add
            if isinstance(container, dict):
                container[key] = contents[key]
            else:
                container.add(key)
    elif hasattr(container, "extend"):
        while container:
            container.pop()
        container.extend(contents)
    return container


class _Attribute(Shape):
    """A value, or an object with one of the keys in `_IN_PLACE`."""

    def write(self, value: Any, links: Links) -> Any:
        if isinstance(value, InPlace):
            return {value.kind: VALUE.write(value.state, links)}
        is_named = links.kept_name(value) is not None or links.kept_name(type(value)) is not None
        if isinstance(value, Experience) and not is_named:
            return {"experience": EXPERIENCE.write(EXPERIENCE.take(value), links)}
        if not (is_named or isinstance(value, Entity | Task | type)) and saved_names(value):
            return {"part": ATTRIBUTES.write(attributes_of(value, links.containers), links)}
        return VALUE.write(value, links)

    def read(self, data: Any, links: Links) -> Any:
        for kind, shape in _IN_PLACE.items():
            if isinstance(data, dict) and kind in data:
                return InPlace(kind, at(kind, shape.read, data[kind], links))
        return VALUE.read(data, links)


class _WithoutTheLacking(ByName):
    def read(self, data: Any, links: Links) -> Any:
        return {k: v for k, v in super().read(data, links).items() if v is not LACKING}


ATTRIBUTES: Shape = _WithoutTheLacking(Lenient(_Attribute()))
_IN_PLACE = {"contents": VALUE, "part": ATTRIBUTES, "experience": EXPERIENCE, "unset": VALUE}
FIELDS = _WithoutTheLacking(Lenient(VALUE))


def fields_of(thing: object) -> dict[str, Any]:
    """All the state of an instance of a kept class."""
    if saved_names(thing):
        return {k: v for k, v in attributes_of(thing, {}).items() if not isinstance(v, InPlace)}
    return {name: getattr(thing, name) for name in field_names(type(thing)) or vars(thing)}


def defaults_of(cls: type) -> dict[str, Any]:
    """For fields that an attrs class has gained. With slots, the class itself has no default."""
    fields = attrs.fields(cls) if attrs.has(cls) else ()
    given = {field.name: field.default for field in fields if field.default is not attrs.NOTHING}
    return {name: value for name, value in given.items() if not hasattr(value, "factory")}


def field_names(cls: type) -> list[str]:
    if attrs.has(cls):
        return [field.name for field in attrs.fields(cls)]
    return list(getattr(cls, "__dataclass_fields__", None) or getattr(cls, "__slots__", ()))
