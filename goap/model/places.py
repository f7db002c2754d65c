"""Targets: the things in the world that an action is aimed at."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import Protocol, TypeAlias

import attrs

from goap.errors import ModelError
from goap.model.values import as_name, as_number

Point: TypeAlias = tuple[float, float]

AT = "at"
"""The fact that holds the name of the target where the last targeted step ended."""


class Place(Protocol):
    """What planning needs of a target. Any object with these three will do."""

    @property
    def name(self) -> str: ...
    @property
    def position(self) -> Point: ...
    @property
    def tags(self) -> Collection[str]: ...


def as_point(raw: Iterable[float]) -> Point:
    try:
        x, y = raw
    except (TypeError, ValueError):
        raise ModelError(f"a position must be (x, y), not {raw!r}") from None
    return as_number(x, "a position's x"), as_number(y, "a position's y")


def as_tags(raw: Iterable[str]) -> tuple[str, ...]:
    tags = [raw] if isinstance(raw, str) else raw
    return tuple(sorted({as_name(tag, "a tag") for tag in tags}))


def _as_target_name(raw: str) -> str:
    return as_name(raw, "a target's name")


@attrs.frozen
class Target:
    """A named spot to plan with when there is no `World`."""

    name: str = attrs.field(converter=_as_target_name)
    position: Point = attrs.field(converter=as_point)
    tags: tuple[str, ...] = attrs.field(default=(), converter=as_tags)
