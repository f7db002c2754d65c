"""The world: shared facts, the things in it, and the clock that drives them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from random import Random
from typing import Any, SupportsIndex, TypeVar

from goap.agents.entity import Entity, call_hook
from goap.agents.movement.navigation import Navigator, StraightNavigator
from goap.agents.runtime.clock import Clock, Timer
from goap.agents.runtime.closures import with_closures_copied
from goap.agents.runtime.copying import contents, may_be_a_shell
from goap.agents.runtime.spatial_hash import SpatialHash
from goap.agents.runtime.trace import Trace
from goap.agents.services import Runtime
from goap.errors import ModelError, did_you_mean
from goap.model import Point
from goap.model.bounds import BoundsGiven, as_bounds
from goap.model.callbacks import require_plain
from goap.model.places import as_point
from goap.model.values import as_name
from goap.planners import AStarPlanner, Planner

E = TypeVar("E", bound=Entity)
T = TypeVar("T")


class World:
    """Holds agents and their targets. A game loop needs only `update(dt)`.

    With `nodes_per_tick`, the agents share that much planning, and wait for their turn.
    With `wakes_per_tick`, only so many a tick start, or plan again because the ground changed.
    """

    def __init__(
        self,
        seed: int = 0,
        *,
        facts: Mapping[str, Any] | None = None,
        bounds: BoundsGiven | None = None,
        planner: Planner | None = None,
        navigator: Navigator | None = None,
        trace: Trace | None = None,
        nodes_per_tick: int | None = None,
        wakes_per_tick: int | None = None,
    ) -> None:
        self.seed = seed
        self.random = Random(seed)
        self.bounds = as_bounds(bounds)
        self.planner = AStarPlanner() if planner is None else planner
        self.navigator = StraightNavigator() if navigator is None else navigator
        self.trace = Trace() if trace is None else trace
        self._runtime = Runtime(nodes_per_tick, wakes_per_tick, self._draw_a_number)
        self._clock = self._runtime.clock
        self._entities = self._runtime.entities.by_name
        self.reservations = self._runtime.reservations
        self.facts = self._runtime.facts
        self.facts.update(facts or {})
        self.trace.write_header(seed, self.planner)

    # Time

    @property
    def time(self) -> float:
        """Simulated seconds since the start."""
        return self._clock.time

    @property
    def time_asked_for(self) -> float:
        """The sum of all updates, in whole ticks. Only a fault leaves `time` behind it."""
        return self._clock.goal_time

    @property
    def clock_for_replays(self) -> Clock:
        """Not a promised name: the harness repeats meddling at its place within a tick."""
        return self._clock

    def update(self, dt: float) -> None:
        """Advance by `dt` seconds. How time is cut into calls does not change the outcome."""
        if self._runtime.level is None:
            self._runtime.close_level()
        self._clock.advance(dt)

    def after(self, seconds: float, callback: Callable[[], object]) -> Timer:
        """Call once, later. Zero seconds from outside an update means the next tick."""
        return self._clock.after_exactly(seconds, _as_call(callback))

    def every(
        self,
        seconds: float,
        callback: Callable[[], object],
        *,
        phase: float = 1,
        saved: bool = True,
    ) -> Timer:
        """Call once a period until cancelled, starting after the fraction `phase` of one.

        One that is not `saved`, as for a chart or an autosave, is left running by `restore`.
        """
        return self._clock.every_for_game(seconds, _as_call(callback), phase=phase, saved=saved)

    def stream(self, name: str) -> Random:
        """A new random stream that depends only on the seed and `name`."""
        return self._runtime.streams.new(self.seed, name)

    def _draw_a_number(self) -> float:
        return self.random.random()

    def record(self, event: str, *, agent: str | None = None, **details: Any) -> None:
        """Add an event to the trace."""
        time = round(self._clock.time * 1000) / 1000  # as `round(time, 3)`, which is far slower
        self.trace.append({"t": time, "agent": agent, "event": event, **details}, self._clock)

    # Entities

    def add(self, entity: E) -> E:
        if not isinstance(entity, Entity):
            raise ModelError(f"only an Entity or an Agent can be added, not {entity!r}")
        if entity.in_world or entity.name in self._entities:
            raise ModelError(f"there is already something named {entity.name!r} in the world")
        entity.check_before_joining(self, self._runtime)
        entity.attach_to_runtime(self, self._runtime)
        self._runtime.admit(entity)
        entity.touch()
        call_hook(entity, "on_added")
        if (level := self._runtime.level) is not None and entity.in_world:
            level.given.setdefault(entity, self._runtime.given_to(entity))
        return entity

    def remove(self, entity: Entity) -> None:
        """Take something out. Steps by it or aimed at it abort, and reservations are released."""
        if not isinstance(entity, Entity):
            raise ModelError(f"only an Entity or an Agent can be removed, not {entity!r}")
        if entity not in self:
            raise ModelError(f"{entity.name!r} is not in this world")
        entity.removed = True
        self._runtime.forget(entity)
        entity.detach_from_runtime()

    @property
    def agents(self) -> tuple[Any, ...]:
        return tuple(self._runtime.agents)

    @property
    def entities(self) -> tuple[Entity, ...]:
        """Everything in the world, agents included, in the order added."""
        return tuple(self._entities.values())

    def tagged(self, tag: str) -> tuple[Any, ...]:
        """The entities with this tag, in the order added."""
        return tuple(self._runtime.entities.members.get(tag, ()))

    def near(
        self,
        point: Point,
        radius: float,
        *,
        where: Callable[[Any], object] | None = None,
        ignoring: tuple[str, ...] = (),
    ) -> list[Any]:
        """The entities within `radius` of `point` in a straight line, in the order added.

        Only those that pass `where` are given, which spares working out where the rest are.
        Those with a tag in `ignoring` cost nothing at all, but each value of it keeps an index.
        """
        if type(point) is not tuple or len(point) != self._runtime.dimensions.count:
            point = as_point(point)
            self._runtime.dimensions.require("the point given to near", point)
        return self._runtime.spatial.ignoring(ignoring).near(point, radius, where)

    def hash_behind_near(self, ignoring: tuple[str, ...]) -> SpatialHash | None:
        """Not a promised name: a short cut for `Sight`. None if the game has its own `near`."""
        is_own = getattr(self.near, "__func__", None) is _NEAR
        return self._runtime.spatial.ignoring(ignoring) if is_own else None

    def __getitem__(self, name: str) -> Any:
        if name not in self._entities:
            raise ModelError(f"nothing is named {name!r}{did_you_mean(name, self._entities)}")
        return self._entities[name]

    def __contains__(self, entity: object) -> bool:
        if isinstance(entity, Entity):
            return self._entities.get(entity.name) is entity
        return entity in self._entities

    def ground_changed(self, at: Point | None = None) -> None:
        """Have every agent find its way and its plan again, as after a wall is added.

        With `wakes_per_tick`, those too far from `at` to get there meanwhile wait their turn.
        """
        for on_ground_change in tuple(self._runtime.agents.values()):
            on_ground_change(at)

    def acting_as(self, agent: Entity) -> AbstractContextManager[None]:
        """Changes made in this block are the agent's own doing, so do not disturb its plan."""
        return self._runtime.events.acting_as(agent)

    # Saving

    def keep(self, name: str, thing: T) -> T:
        """Name an object, a class or a function of the game's, so that saves can refer to it.

        The attributes that an object lists in `saved` are saved with the world.
        """
        if self._runtime.kept.setdefault(as_name(name, "a name to keep"), thing) is not thing:
            raise ModelError(f"the world already keeps something else as {name!r}")
        return thing

    def save(self) -> dict[str, Any]:
        """The world's state as plain JSON data, which holds no code."""
        from goap.agents.saving.save import save  # a game that never saves never loads it

        return save(self)

    def restore(
        self, data: object, *, spawn: Callable[[str, tuple[str, ...]], Entity | None] | None = None
    ) -> list[str]:
        """Load a save, and return a sentence for each thing in it that did not fit this world.

        `spawn(name, tags)` makes an entity that the level lacks, or gives None to leave it out.
        Data that is damaged or too new raises `InputError`, and changes nothing.
        """
        from goap.agents.saving.restore import restore

        return restore(self, data, spawn)

    # Copying

    def __reduce_ex__(self, protocol: SupportsIndex) -> str | tuple[Any, ...]:
        """Not `__getstate__`, which a game's subclass may replace."""
        reduced = super().__reduce_ex__(protocol)
        if len(reduced) < 3 or not isinstance(state := reduced[2], dict):
            return reduced
        shells = [each for each in self._entities.values() if may_be_a_shell(type(each))]
        state = _without_copying_aids(state) | {"_filled_shells": list(map(contents, shells))}
        return *reduced[:2], with_closures_copied(state), *reduced[3:]

    def __getstate__(self) -> dict[str, Any]:
        return dict(vars(self))

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(_without_copying_aids(state))


_NEAR = World.near  # as a game may also replace it on the class


def _without_copying_aids(state: dict[str, Any]) -> dict[str, Any]:
    aids = "_before_copy", "_filled_shells", "_after_copy"
    return {name: value for name, value in state.items() if name not in aids}


def _as_call(callback: Callable[[], object]) -> Callable[[], object]:
    if not callable(callback):
        raise ModelError(f"a timer needs a function to call, not {callback!r}")
    require_plain(callback, "the function of a timer")
    return callback
