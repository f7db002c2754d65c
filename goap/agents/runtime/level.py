"""What a game built before its world first ran.

A save is read against this. It tells what play has changed from what a new version of the game
has, and it holds the code that a save cannot: entities since removed, and timers since run.
"""

from __future__ import annotations

from array import array
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from enum import Enum
from functools import partial
from typing import Any, NamedTuple

from goap.agents.runtime.clock import Clock, Timer


class Given(NamedTuple):
    """What one entity began with."""

    facts: Mapping[Any, Any]
    containers: tuple[Any, ...] = ()
    offers: tuple[Any, ...] = ()
    tasks: tuple[Any, ...] = ()
    goals: tuple[Any, ...] = ()
    sensors: tuple[Any, ...] = ()
    """As they were given, so some may be bare functions."""


class LevelTimer(NamedTuple):
    timer: Timer
    callback: Callable[[], object] | None
    due: float


class Level:
    def __init__(
        self,
        facts: Mapping[str, Any],
        given: dict[Any, Given],
        kept: Iterable[object],
        clock: Clock,
    ) -> None:
        self.containers = [each for thing in kept for each in containers_of(thing)]
        self.facts, self._clock = facts, clock
        self.entities = {entity.name: entity for entity in given}
        self.names, self.has_saves = tuple(self.entities), False
        self.given = given
        """For its entities, and for later ones while they are in the world."""
        self.timers: dict[str, list[LevelTimer]] = {}
        for timer in clock.game_timers():
            entry = LevelTimer(timer, timer.callback, timer.due)
            self.timers.setdefault(name_of_call(timer.callback), []).append(entry)

    def forget(self, entity: Any, *, follows_a_file: bool) -> None:
        """Reloading a file updates all who follow it, so those are kept only for a game's saves."""
        name = entity.name
        if self.entities.get(name) is not entity:
            self.given.pop(entity, None)
        elif follows_a_file and not self.has_saves:
            del self.entities[name], self.given[entity]

    def __getstate__(self) -> dict[str, Any]:
        """A local function that has had its day must not keep the world from being pickled."""
        waiting = set(self._clock.game_timers())
        timers = {
            name: [
                LevelTimer(Timer(None), None, each.due)
                if "<" in name and each.timer not in waiting
                else each
                for each in entries
            ]
            for name, entries in self.timers.items()
        }
        return {**vars(self), "timers": timers}


def saved_names(thing: object) -> list[str]:
    """Those in its `saved` and its classes'. Any other value of that name is the game's own."""
    if not hasattr(thing, "saved"):
        return []
    names: dict[str, None] = {}
    for holder in (*reversed(type(thing).__mro__), thing):
        if (listed := getattr(holder, "__dict__", {}).get("saved")) is None:
            continue
        listed = [listed] if isinstance(listed, str) else listed
        listed = sorted(listed, key=str) if isinstance(listed, set | frozenset) else listed
        if isinstance(listed, tuple | list):
            names.update((name, None) for name in listed if isinstance(name, str) and name)
    return [*names]


def containers_of(thing: object) -> tuple[tuple[object, str, Any], ...]:
    """Each saved list, dict or set, with its owner and its name. Others may share it."""
    if isinstance(thing, type):
        return ()
    found, owners = [], [thing]
    for owner in owners:  # which grows
        for name in saved_names(owner):
            value = getattr(owner, "__dict__", {}).get(name)
            if isinstance(value, (list, dict, set, deque, array)):
                found.append((owner, name, value))
            elif (
                not _is_entity(value) and saved_names(value) and all(value is not o for o in owners)
            ):
                owners.append(value)
    return tuple(found)


def name_of_call(call: Any) -> str:
    """Such as "drift(boat, 2)". It is only ever compared, to find the like call in another run."""
    arguments: list[object] = []
    while isinstance(call, partial):
        arguments[:0] = *call.args, *call.keywords.values()
        call = call.func
    if hasattr(call, "__self__") and _is_entity(call.__self__):
        arguments.insert(0, call.__self__)
    name = getattr(call, "__qualname__", type(call).__qualname__)
    is_lambda = name.endswith("<lambda>")
    if is_lambda:
        arguments += *call.__code__.co_names, *(call.__defaults__ or ())
    for cell in getattr(call, "__closure__", None) or ():
        with suppress(ValueError):  # it is not yet filled
            if is_lambda or _is_entity(cell.cell_contents):
                arguments.append(cell.cell_contents)
    return f"{name}({', '.join(map(_word_for, arguments))})"


def _is_entity(value: object) -> bool:
    return hasattr(type(value), "moves_by_itself")


def _word_for(value: Any) -> str:
    if _is_entity(value) or isinstance(value, Enum):
        return str(value.name)
    if type(value) is tuple:
        return f"({', '.join(map(_word_for, value))})"
    is_plain = value is None or isinstance(value, str | int | float)
    return str(value) if is_plain else type(value).__name__
