"""A world with an end and a report, to which plugins can add things. Both demos are one."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Mapping
from os import PathLike
from typing import Any, TypeVar

from goap.agents.entity import Entity
from goap.agents.harness.pictures import Painted, PictureFiles
from goap.agents.runtime.clock import TICKS_PER_SECOND
from goap.agents.runtime.trace import Event
from goap.agents.world import World
from goap.errors import ModelError
from goap.grid import Cell, centre
from goap.model import Goal, Point

_STRIDE = 3600.0
_OF_ANY_ENTITY = frozenset(vars(Entity("any")))
E = TypeVar("E", bound=Entity)


class Simulation(ABC):
    """Call `update(dt)` until `is_over`, or `run()`."""

    saved: tuple[str, ...] = ("is_over", "object_counts", "_objects", "_object_attributes")

    def __init__(self, world: World) -> None:
        self.world = world
        self.is_over = False
        self.object_counts: Counter[str] = Counter()
        """How many objects `add_object` has added, by tag."""
        self.picture_files = PictureFiles()
        self.object_pictures: dict[Entity, object] = {}
        """For `goap.view.AddedObjects` to draw."""
        self._objects: list[Entity] = []
        world.trace.listen(self._follow)
        world.keep("simulation", self)

    def update(self, dt: float) -> None:
        """Advance by `dt` seconds, but not past the end, which falls alike however time is cut."""
        world = self.world
        while dt and not self.is_over:
            checkpoint = max(self.earliest_end(), world.time)
            stride = min(dt, max(0, checkpoint - world.time_asked_for))
            world.update(stride)
            dt -= stride
            self.is_over = world.time == checkpoint and self.may_end()

    def run(self) -> dict[str, Any]:
        """Run to the end, and return the report."""
        while not self.is_over:
            self.update(_STRIDE)
        return self.report()

    @abstractmethod
    def report(self) -> dict[str, Any]:
        """The run so far, as plain data."""

    def add_object(
        self,
        tag: str,
        cell: Cell,
        *,
        name: str | None = None,
        picture: str | PathLike[str] | Painted | None = None,
        **attributes: Any,
    ) -> Entity:
        """Put something at (column, row). By default its name is like "plant 1".

        `picture` is a `goap.view.Picture`, or the name of an image file.
        """
        self.require_free_tag(tag)
        image = None if picture is None else self.picture_files.resolve(picture)
        thing = self.place_entity(
            tag, cell, name, lambda name, at: Entity(name, at, tag, **attributes)
        )
        self._objects.append(thing)
        self.object_pictures[thing] = image
        return thing

    @property
    def objects(self) -> tuple[Entity, ...]:
        """Those from `add_object` that are still there."""
        return tuple(thing for thing in self._objects if thing.in_world)

    # Saving

    def save(self) -> dict[str, Any]:
        """As `World.save`. Of an added object's attributes, it holds the numbers and the text."""
        notes = {entity.name: self.spawn_note(entity) for entity in self.world.entities}
        return {
            **self.world.save(),
            "added_objects": [thing.name for thing in self._objects],
            "spawn_notes": {name: note for name, note in notes.items() if note},
        }

    def restore(self, data: Mapping[str, Any]) -> list[str]:
        """As `World.restore`, onto one that was built alike and has yet to run."""
        if self.world.time:
            raise ModelError("a save can be restored only onto a simulation that has yet to run")

        def spawn(name: str, tags: tuple[str, ...]) -> Entity | None:
            if name in data.get("added_objects", ()):
                return Entity(name, tags=tags)
            return self.spawn_saved(name, tags, data.get("spawn_notes", {}).get(name, 0))

        misfits = self.world.restore(data, spawn=spawn)
        by_tag = {thing.tags: picture for thing, picture in self.object_pictures.items()}
        for thing in self._objects:
            self.object_pictures.setdefault(thing, by_tag.get(thing.tags))
        return misfits

    def spawn_note(self, entity: Entity) -> int:
        """A number for `spawn_saved`, where the name and tags do not say how to make an entity."""
        return 0

    def spawn_saved(self, name: str, tags: tuple[str, ...], note: int) -> Entity | None:
        """Make a saved entity that came after the start. Its state is then written over it."""
        return None

    @property
    def _object_attributes(self) -> dict[Entity, dict[str, object]]:
        return {thing: _plain_attributes(thing) for thing in self.objects}

    @_object_attributes.setter
    def _object_attributes(self, saved: dict[Entity, dict[str, object]]) -> None:
        for thing, attributes in saved.items():
            vars(thing).update((k, v) for k, v in attributes.items() if k not in _OF_ANY_ENTITY)

    # What each simulation says for itself

    @abstractmethod
    def earliest_end(self) -> float:
        """The next time at which the run might end, which must be a whole number of ticks."""

    def may_end(self) -> bool:
        """Whether the run ends, now that `earliest_end` has come."""
        return True

    @abstractmethod
    def require_free_tag(self, tag: str) -> None:
        """For `add_object`: raise `ModelError` if the tag is taken."""

    @abstractmethod
    def objection_to(self, cell: Cell) -> str | None:
        """Why nothing can be put in this cell, if nothing can."""

    @abstractmethod
    def count_plan(self, agent: str, goal: str) -> None:
        """Told of each plan that is taken up."""

    @abstractmethod
    def count_action(self, agent: str, action: str) -> None:
        """Told of each action that is finished."""

    # What they share

    def _follow(self, event: Event) -> None:
        if event["event"] == "finish":
            self.count_action(event["agent"], event["action"])
        elif event["event"] == "plan":
            self.count_plan(event["agent"], event["goal"])

    def place_entity(
        self, tag: str, cell: object, name: str | None, make: Callable[[str, Point], E]
    ) -> E:
        """Add `make(name, point)`, checked, named and counted as by `add_object`."""
        refusal = f"cannot put {name or tag!r} there"
        match cell:
            case (int(x), int(y)):
                if objection := self.objection_to((x, y)):
                    raise ModelError(f"{refusal}: {objection}")
            case _:
                expected = "a cell is two whole numbers, (column, row)"
                raise ModelError(f"{refusal}: {expected}, not {cell!r}")
        number = self.object_counts[tag] + 1
        while f"{tag} {number}" in self.world:
            number += 1
        thing = self.world.add(make(name or f"{tag} {number}", centre((x, y))))
        self.object_counts[tag] += 1
        return thing

    @staticmethod
    def nearest_tick(seconds: float) -> float:
        return round(seconds * TICKS_PER_SECOND) / TICKS_PER_SECOND

    @staticmethod
    def require_goal(goal: object) -> None:
        if not isinstance(goal, Goal):
            raise ModelError(f"expected a Goal, not {goal!r}")


def keep_all(world: World, *things: object) -> None:
    """`world.keep` each class under its name, and each other thing under that of its class."""
    for thing in things:
        world.keep(thing.__name__ if isinstance(thing, type) else type(thing).__name__, thing)


def _plain_attributes(thing: Entity) -> dict[str, object]:
    own = ((name, value) for name, value in vars(thing).items() if name not in _OF_ANY_ENTITY)
    return {name: value for name, value in own if isinstance(value, int | float | str | None)}
