"""A thing in the world that actions can be aimed at."""

from __future__ import annotations

from collections.abc import Iterable
from copy import copy
from typing import TYPE_CHECKING, Any, Self, SupportsIndex

from goap.agents.actions.near_misses import warn_of_near_misses
from goap.agents.movement.navigation import GridNavigator
from goap.agents.runtime.copying import Reduced, may_be_a_shell, shell
from goap.agents.runtime.entity_facts import EntityFacts
from goap.agents.services import Runtime
from goap.errors import ModelError
from goap.model.callbacks import blame, require_run
from goap.model.places import ORIGIN, Point, Unplaced, as_point, as_tags, not_on_a_grid
from goap.model.values import as_name

if TYPE_CHECKING:
    from goap.agents.world import World

_HOOKS = ("on_added", "on_removed", "on_plan", "on_goal_met")


class Entity:
    """A named thing with a position, found by its tags.

    `capacity` agents can reserve it at once. `facts={"count": 0}` gives it facts, which the world
    shares as `NAME.count`, and `offers=[task]` has it offer tasks to any agent that knows of it.
    Other keywords become attributes.
    """

    # Games put attributes of their own on entities, so the toolkit's unpromised names are long.

    moves_by_itself = False
    """Whether it moves without its `position` being set, so that a pursuer must keep looking."""

    facts: Any
    offers: Any = ()
    _is_unplaced = False

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        hooks = [hook for hook in _HOOKS if hasattr(cls, hook)]
        warn_of_near_misses(vars(cls), hooks, f"class {cls.__name__}")

    def __init__(
        self,
        name: str,
        position: Point = ORIGIN,
        tags: str | Iterable[str] = (),
        *,
        capacity: int = 1,
        **attributes: Any,
    ) -> None:
        self.name = as_name(name, "the name of an entity")
        self.capacity = capacity
        self.removed = False
        self._position = as_point(position)
        if isinstance(position, Unplaced):
            self._is_unplaced = True
        self._tags = as_tags(tags)
        self._world: World | None = None
        self._world_runtime: Runtime
        for attribute, value in attributes.items():
            setattr(self, attribute, value)
        if not hasattr(type(self), "facts") and "facts" not in vars(self):
            self.facts = EntityFacts()

    if not TYPE_CHECKING:  # or a type checker would let any attribute be set

        def __setattr__(self, name, value):
            super().__setattr__(name, value)
            if name == "facts" and vars(self).get("_world") is not None and self in self._world:
                self._world_runtime.mirror.add(self)

    @property
    def world(self) -> World:
        """The world that this was added to, even after its removal."""
        if self._world is None:
            raise ModelError(f"{self.name!r} has not been added to a world")
        return self._world

    @property
    def in_world(self) -> bool:
        return self._world is not None and not self.removed

    @property
    def tags(self) -> tuple[str, ...]:
        return self._tags

    @property
    def position(self) -> Point:
        return self._position

    @position.setter
    def position(self, position: Point) -> None:
        self._position = self._as_own_position(position)
        if self._world is not None:
            self._world_runtime.spatial.moved(self)
            self._world_runtime.entities.moved(self)
            self._world_runtime.events.send(("moved", self))
            for tag in self._tags:  # it may now be nearer, or no longer cut off
                self._world_runtime.events.send(("tag", tag))

    @property
    def reports_every_change(self) -> bool:
        """Of its position and tags. A subclass may work either out afresh each time."""
        cls = type(self)
        is_plain = cls.position is Entity.position and cls.tags is Entity.tags
        return is_plain and not self.moves_by_itself

    def _as_own_position(self, position: Point) -> Point:
        point = as_point(position)
        if self._world is not None and len(point) != self._world_runtime.dimensions.count:
            self._require_fit(point, self._world, self._world_runtime)
        if self._is_unplaced:
            self._is_unplaced = False
        return point

    def _require_fit(self, point: Point, world: World, runtime: Runtime) -> None:
        what = f"the position of {self.name!r}"
        if len(point) != 2 and isinstance(self._navigator_in(world), GridNavigator):
            raise not_on_a_grid(what, point)
        runtime.dimensions.require(what, point)

    def _navigator_in(self, world: World) -> object:
        return world.navigator

    def _add_z_to_origin(self) -> None:
        self._position, self._is_unplaced = (0, 0, 0), False
        if self.in_world:
            self._world_runtime.spatial.moved(self)
            self._world_runtime.entities.moved(self)

    def check_before_joining(self, world: World, runtime: Runtime) -> None:
        """For `World.add`."""
        if self._is_unplaced:
            runtime.dimensions.admit_unplaced(self.name, self._add_z_to_origin)
        else:
            self._require_fit(self._position, world, runtime)

    def touch(self) -> None:
        """Tell the agents that care that one of this entity's attributes has changed."""
        if self._world is not None:
            if self in self._world:
                self._world_runtime.regroup(self)
            self._world_runtime.events.send(self)
            for tag in self._tags:
                self._world_runtime.events.send(("tag", tag))

    def on_added(self) -> None:
        """Called once this is in the world."""

    def on_removed(self) -> None:
        """Called once this has left the world, before an agent's inventory lets go."""

    def attach_to_runtime(self, world: World, runtime: Runtime) -> None:
        """For `World.add`."""
        self._world, self._world_runtime, self.removed = world, runtime, False

    def detach_from_runtime(self) -> None:
        """For `World.remove`."""
        call_hook(self, "on_removed")

    @property
    def label_in_errors(self) -> str:
        return f"entity {self.name!r}"

    def __reduce_ex__(self, protocol: SupportsIndex) -> str | tuple[Any, ...]:
        """One in a world is a shell, which the copy of that world fills in. See `copying`."""
        world = getattr(self, "_world", None)
        if world is None or self not in world or not may_be_a_shell(type(self)):
            return super().__reduce_ex__(protocol)
        return shell, (type(self), self.name), {"_world": world}

    def __copy__(self) -> Self:
        return copy(Reduced(*super().__reduce_ex__(4)))  # type: ignore[return-value]

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.name!r})"


def call_hook(entity: Entity, hook: str) -> None:
    try:
        function = getattr(entity, hook)
        require_run(function(), function, "it")
    except Exception as error:
        raise blame(error, f"{entity.label_in_errors}, {hook}") from error
