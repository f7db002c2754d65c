"""The world: shared facts, the things in it, and the clock that drives them."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from random import Random
from typing import Any, TypeVar

from goap.agents.actions.grounding import Catalogue
from goap.agents.agent import Agent
from goap.agents.entity import Entity
from goap.agents.movement.navigation import Navigator, StraightNavigator
from goap.agents.runtime.blackboard import Facts
from goap.agents.runtime.clock import Clock, Timer
from goap.agents.runtime.events import Signals
from goap.agents.runtime.planning_budget import Rationing
from goap.agents.runtime.reservations import Reservations
from goap.agents.runtime.spatial_hash import Districts
from goap.agents.runtime.throttle import Turnstile
from goap.agents.runtime.trace import Trace
from goap.errors import ModelError, did_you_mean
from goap.model import Point
from goap.model.bounds import BoundsGiven, as_bounds
from goap.model.places import as_tags
from goap.planners import AStarPlanner, Planner

E = TypeVar("E", bound=Entity)

_GOLDEN_RATIO = 0.6180339887498949  # its multiples spread evenly, however many there are
_LEEWAY = 2  # for the size of what has changed, and of the agent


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
        self._clock = Clock()
        self._rationing = None if nodes_per_tick is None else Rationing(self._clock, nodes_per_tick)
        self._turnstile = None if wakes_per_tick is None else Turnstile(self._clock, wakes_per_tick)
        self._signals = Signals()
        self.reservations = Reservations(self._signals)
        self._catalogue = Catalogue()
        self._actor: Agent | None = None
        """The agent whose step is making the current changes."""
        self._entities: dict[str, Entity] = {}
        self._agents: dict[Agent, None] = {}
        self._by_tag: dict[str, dict[Entity, None]] = {}
        self._agent_facts: Counter[str] = Counter()
        self._districts: dict[tuple[str, ...], Districts] = {}  # by the tags that `near` ignored
        self._phase = 0.0
        self.facts = Facts(
            on_new=self._require_not_private,
            on_gone=lambda _: None,
            on_change=self._signals.send_fact,
        )
        self.facts.update(facts or {})
        self.trace._begin(seed, self.planner)

    # Time

    @property
    def time(self) -> float:
        """Simulated seconds since the start."""
        return self._clock.time

    def update(self, dt: float) -> None:
        """Advance by `dt` seconds. How time is cut into calls does not change the outcome."""
        self._clock.advance(dt)

    def after(self, seconds: float, callback: Callable[[], object]) -> Timer:
        """Call once, later. Zero seconds from outside an update means the next tick."""
        return self._clock.after(seconds, _as_call(callback))

    def every(self, seconds: float, callback: Callable[[], object], *, phase: float = 1) -> Timer:
        """Call once a period until cancelled, starting after the fraction `phase` of one."""
        return self._clock.every(seconds, _as_call(callback), phase=phase)

    def stream(self, name: str) -> Random:
        """A new random stream that depends only on the seed and `name`."""
        return Random(f"{self.seed}/{name}")

    def record(self, event: str, *, agent: str | None = None, **details: Any) -> None:
        """Add an event to the trace."""
        entry = {"t": round(self.time, 3), "agent": agent, "event": event, **details}
        self.trace._record(entry, self._clock)

    # Entities

    def add(self, entity: E) -> E:
        if not isinstance(entity, Entity):
            raise ModelError(f"only an Entity or an Agent can be added, not {entity!r}")
        if entity.in_world or entity.name in self._entities:
            raise ModelError(f"there is already something named {entity.name!r} in the world")
        entity._enter(self)
        self._entities[entity.name] = entity
        if isinstance(entity, Agent):
            self._agents[entity] = None
            self._catalogue.make_room_for(len(self._agents))
        for tag in entity.tags:
            self._by_tag.setdefault(tag, {})[entity] = None
        self._moved(entity)
        entity.touch()
        entity._hook("on_added")
        return entity

    def remove(self, entity: Entity) -> None:
        """Take something out. Steps by it or aimed at it abort, and reservations are released."""
        if not isinstance(entity, Entity):
            raise ModelError(f"only an Entity or an Agent can be removed, not {entity!r}")
        if entity not in self:
            raise ModelError(f"{entity.name!r} is not in this world")
        entity.removed = True
        del self._entities[entity.name]
        if isinstance(entity, Agent):
            del self._agents[entity]
            if self._turnstile is not None:
                self._turnstile.leave(entity)
        for tag in entity.tags:
            del self._by_tag[tag][entity]
        for districts in self._districts.values():
            districts.drop(entity)
        for holder in self.reservations.holders(entity):
            self._free(entity, holder)
        self._catalogue.forget(entity)
        self._signals.send(entity)
        entity._leave()

    def _free(self, entity: Entity, holder: Agent) -> None:
        holder.inventory._take_out(entity)
        if holder in self.reservations.holders(entity):
            self.reservations._release_wholly(entity, holder)

    @property
    def agents(self) -> tuple[Agent, ...]:
        return tuple(self._agents)

    @property
    def entities(self) -> tuple[Entity, ...]:
        """Everything in the world, agents included, in the order added."""
        return tuple(self._entities.values())

    def tagged(self, tag: str) -> tuple[Any, ...]:
        """The entities with this tag, in the order added."""
        return tuple(self._by_tag.get(tag, ()))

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
        districts = self._districts.get(ignoring)
        if districts is None:
            districts = self._districts[ignoring] = Districts(self._clock, as_tags(ignoring))
            for entity in self._entities.values():
                districts.file(entity)
        return districts.near(point, radius, where)

    def _moved(self, entity: Entity) -> None:
        if self._districts and entity in self:
            for districts in self._districts.values():
                districts.file(entity)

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
        turnstile = self._turnstile
        for agent in self._agents:
            if turnstile is not None and at is not None:
                stride = agent.speed * turnstile.seconds_for(len(self._agents))
                if math.dist(agent.position, at) > stride + _LEEWAY:
                    turnstile.join(agent, agent._ground_changed)
                    continue
            agent._ground_changed()

    def acting_as(self, agent: Agent) -> AbstractContextManager[None]:
        """Changes made in this block are the agent's own doing, so do not disturb its plan."""
        return _Acting(self, agent)

    # For the agents

    def _wake_in_turn(self, agent: Agent, wake: Callable[[], None]) -> None:
        if self._turnstile is None:
            wake()
        else:
            self._turnstile.join(agent, wake)

    def _next_phase(self) -> float:
        self._phase = (self._phase + _GOLDEN_RATIO) % 1
        return self._phase

    def _require_not_private(self, fact: str) -> None:
        if self._agent_facts[fact]:
            owner = next(agent for agent in self._agents if fact in agent.facts)
            raise ModelError(_both_hold(fact, owner))

    def _require_not_shared(self, fact: str, agent: Agent) -> None:
        if fact in self.facts:
            raise ModelError(_both_hold(fact, agent))

    def _claim_for_agent(self, fact: str, agent: Agent) -> None:
        self._require_not_shared(fact, agent)
        self._agent_facts[fact] += 1

    def _disclaim_for_agent(self, fact: str) -> None:
        self._agent_facts[fact] -= 1
        if not self._agent_facts[fact]:
            del self._agent_facts[fact]


def _as_call(callback: Callable[[], object]) -> Callable[[], object]:
    if not callable(callback):
        raise ModelError(f"a timer needs a function to call, not {callback!r}")
    return callback


def _both_hold(fact: str, agent: Agent) -> str:
    return f"the fact {fact!r} cannot belong to both the world and agent {agent.name!r}"


class _Acting:
    """Marks changes as an agent's own doing. A class, as `contextmanager` is slow for this."""

    __slots__ = ("_agent", "_outer", "_world")

    def __init__(self, world: World, agent: Agent) -> None:
        self._world, self._agent = world, agent

    def __enter__(self) -> None:
        self._outer, self._world._actor = self._world._actor, self._agent

    def __exit__(self, *_: object) -> None:
        self._world._actor = self._outer
