"""Finding an enum's member by name, among the classes that are loaded. Nothing is imported."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from enum import Enum, Flag
from functools import cached_property, reduce
from operator import or_

from goap.agents.saving.shapes import Unfit
from goap.model.conditions import Condition
from goap.model.effects import Assign

_DEEPEST = 4  # of the containers that are looked into; a limit on the work


class Enums:
    """`in_use()` gives the level's values, which settle a name that two classes have."""

    def __init__(self, in_use: Callable[[], Iterable[object]]) -> None:
        self._in_use = in_use

    def member(self, name: str, member: str) -> Enum:
        named = self._loaded.get(name, [])
        if len(named) > 1:
            named = [cls for cls in named if cls in self._used] or named
        found = [each for cls in named if (each := _member_of(cls, member)) is not None]
        if not found:
            raise Unfit(f"the game has no enum {name!r} with a member {member!r}")
        if len(found) > 1:
            raise Unfit(f"several enums are named {name!r}; give the right one to world.keep")
        return found[0]

    @cached_property
    def _loaded(self) -> dict[str, list[type[Enum]]]:
        classes, by_name = [Enum], dict[str, list[type[Enum]]]()
        for cls in classes:  # which grows
            classes += cls.__subclasses__()
        for cls in dict.fromkeys(classes):
            by_name.setdefault(cls.__name__, []).append(cls)
        return by_name

    @cached_property
    def _used(self) -> set[type]:
        return {cls for value in self._in_use() for cls in _classes_in(value, _DEEPEST)}


def _member_of(cls: type[Enum], name: str) -> Enum | None:
    if not issubclass(cls, Flag):
        return cls.__members__.get(name)
    parts = [part for part in name.split("|") if part]
    if not cls.__members__ or not set(parts) <= cls.__members__.keys():
        return None
    return reduce(or_, [cls[part] for part in parts], cls(0))


def _classes_in(value: object, depth: int) -> Iterator[type]:
    if isinstance(value, Condition | Assign):
        yield value.kind
    elif isinstance(value, Mapping | list | tuple | set | frozenset) and depth:
        for each in (*value, *value.values()) if isinstance(value, Mapping) else value:
            yield from _classes_in(each, depth - 1)
    else:
        yield value if isinstance(value, type) else type(value)
