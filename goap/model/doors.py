"""Doors as planners see them: conditions on which the walks depend.

A set of doors is an integer, with one bit for each door by its number.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Protocol, TypeAlias

from goap.model.action import Action
from goap.model.conditions import Condition
from goap.model.places import Point
from goap.model.table import Table
from goap.model.values import Value

STANDS_AT = "stands at"
"""Among doors, the fact that holds the agent's point, or None if that of `at` will do.

The name in `at` does not say on which side of a door a step has left the agent.
"""

DoorConditions: TypeAlias = tuple[Table[Condition], ...]


class Doors(Protocol):
    @property
    def conditions(self) -> DoorConditions:
        """For each door, what must hold for it to be open."""

    @property
    def least_pace(self) -> float:
        """Seconds that no walk beats, for each unit of straight line. Zero is always safe."""

    def leeway(self, action: Action) -> tuple[float, float]:
        """How far from its target a walk may end, and how much more ground it may gain unpaid."""

    def walk(self, start: Point, action: Action, opened: int) -> tuple[float, Point | None]:
        """The seconds to the action's target, and where the walk ends if that matters."""

    def on_the_way(self, start: Point, action: Action) -> int:
        """At least those doors that can make a difference to that walk."""


def doors_where(conditions: DoorConditions, holds: Callable[[str, Condition], bool]) -> int:
    """The set of those whose conditions all hold."""
    return sum(
        1 << door
        for door, table in enumerate(conditions)
        if all(holds(fact, condition) for fact, condition in table.items())
    )


def numbers_in(doors: int) -> Iterator[int]:
    return (door for door in range(doors.bit_length()) if doors >> door & 1)


def facts_of_doors(conditions: Sequence[Mapping[str, Condition]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(fact for table in conditions for fact in table))


def doors_to_open(
    doors: Doors, start: Point, action: Action, opened: int, without: int = 0
) -> list[int]:
    """Shut doors that together give a way, with none to spare. Empty if none do or are needed."""
    needed = doors.on_the_way(start, action) & ~opened & ~without

    def has_way(more: int) -> bool:
        return doors.walk(start, action, opened | more)[0] < float("inf")

    if not needed or has_way(0) or not has_way(needed):
        return []
    for door in numbers_in(needed):
        if has_way(fewer := needed & ~(1 << door)):
            needed = fewer
    return list(numbers_in(needed))


def point_as_value(point: Point | None) -> Value:
    """A fact cannot hold a pair, so it is kept as text, which loses no digits."""
    return None if point is None else f"{point[0]}, {point[1]}"


def value_as_point(value: str) -> Point:
    x, y = value.split(",")
    return float(x), float(y)
