"""Targets: the things in the world that an action is aimed at."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from typing import Any, Protocol, TypeAlias

import attrs

from goap.errors import ModelError
from goap.model.table import Table, as_table
from goap.model.values import Value, as_name, as_number, as_value

Point: TypeAlias = tuple[Any, ...]  # unlike `tuple[float, ...]`, it may be passed as a pair
"""`(x, y)` or, where there is no grid, `(x, y, z)`."""


class Unplaced(tuple[float, ...]):
    """The default position: an origin that takes a z if the points round it have one."""


ORIGIN = Unplaced((0, 0))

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
        point = tuple(raw)
    except TypeError:
        point = ()
    if len(point) == 2:
        x, y = point
        if type(x) is type(y) is float and -1e299 < x < 1e299 and -1e299 < y < 1e299:
            return point  # the usual case
        return as_number(x, "a position's x"), as_number(y, "a position's y")
    if len(point) != 3:
        raise ModelError(f"a position must be (x, y) or (x, y, z), not {raw!r}")
    return (*as_point(point[:2]), as_number(point[2], "a position's z"))


def carried(point: Point, was: Point, now: Point) -> Point:
    """`point`, moved as far as something that has gone from `was` to `now`."""
    if point == was:
        return now
    return tuple(p + n - w for p, w, n in zip(point, was, now, strict=True))


def mixed_points(one: tuple[str, Point], other: tuple[str, Point]) -> ModelError:
    """For two points of different lengths, each with words for whose it is."""
    first, second = (f"{what} is {len(point)}D, {tuple(point)}" for what, point in (one, other))
    return ModelError(f"{first}, but {second}: use (x, y) throughout, or (x, y, z)")


def not_on_a_grid(what: str, point: Point) -> ModelError:
    return ModelError(f"{what} is {tuple(point)}, but on a grid a point must be (x, y)")


def as_tags(raw: Iterable[str]) -> tuple[str, ...]:
    if isinstance(raw, str):
        return (as_name(raw, "a tag"),)
    return tuple(sorted({as_name(tag, "a tag") for tag in raw}))


def _as_target_name(raw: str) -> str:
    return as_name(raw, "a target's name")


def _as_facts(raw: Mapping[str, Any] | None) -> Table[Value]:
    return as_table(raw or {}, as_value, "a target's facts")


@attrs.frozen(repr=False)
class Target:
    """A named spot to plan with when there is no `World`."""

    name: str = attrs.field(converter=_as_target_name)
    position: Point = attrs.field(converter=as_point)
    tags: tuple[str, ...] = attrs.field(default=(), converter=as_tags)
    facts: Table[Value] = attrs.field(default=None, converter=_as_facts, kw_only=True, repr=False)
    """Its `count` is the fact `NAME.count` in a problem's start state."""

    def __repr__(self) -> str:
        facts = f", facts={self.facts!r}" if self.facts else ""
        return f"Target(name={self.name!r}, position={self.position!r}, tags={self.tags!r}{facts})"
