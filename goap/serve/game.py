"""One world that a client's frames drive."""

import json
import warnings
from collections.abc import Iterator
from typing import Any

import attrs

from goap.agents import Agent, Entity, MemoryList, World
from goap.agents.actions.definitions import Definitions
from goap.errors import GoapError
from goap.files.domain import GivenDomain
from goap.model.places import ORIGIN
from goap.planners import Planner
from goap.serve.frame_check import FrameCheck, names_of, own_facts_of, require_among
from goap.serve.messages import Addition, Frame, Load, Update
from goap.serve.orders import Orders
from goap.serve.rpc import Json

MAX_FAULTS = 100
"""In one frame. The next takes up the time that is then left over."""


class Game:
    """It starts with no entities. `added` has each as given, with its latest actions and goals."""

    def __init__(self, settings: Load, planner: Planner, ids: Iterator[int]) -> None:
        self.settings = settings
        with warnings.catch_warnings(record=True, action="always") as doubts:
            self.domain = domain = GivenDomain(settings.domain, "domain")
        self.warnings = [str(doubt.message) for doubt in doubts]
        require_among(settings.timed, names_of(domain.actions), "action", "timed")
        self.orders = Orders(ids, settings.timed)
        for task in domain.actions:
            self.orders.hand_over(task)
        own = own_facts_of(domain)
        self._own_start = {fact: value for fact, value in domain.start.items() if fact in own}
        self.world = World(
            settings.seed,
            facts={fact: value for fact, value in domain.start.items() if fact not in own},
            bounds=domain.bounds,
            planner=planner,
            navigator=self.orders.navigator,
            nodes_per_tick=settings.nodes_per_tick,
        )
        self.world.keep("orders", self.orders)
        self.added: dict[str, Addition] = {}
        self._dimensions: int | None = None
        self._events: list[Json] = []
        self._faults: list[str] = []
        if settings.trace:
            self.world.trace.listen(self._note)

    def add_domain_entities(self) -> None:
        additions = [
            Addition(name, None if e.position is ORIGIN else e.position, e.tags, e.facts)
            for name, e in self.domain.entity_tables.items()
        ]
        self.apply(Frame(add=additions))

    def apply(self, frame: Frame) -> None:
        """Make the frame's changes, or refuse them all. No time passes."""
        world = self.world
        if self._dimensions is None and self.added and world.time:
            self._dimensions = 2  # as the world decides for those that have no position
        self._dimensions = FrameCheck(self.domain, world, self.added).run(frame, self._dimensions)
        for name in frame.remove:
            world.remove(world[name])
            del self.added[name]
        for addition in frame.add:
            world.add(self._entity(addition))
            self.added[addition.name] = attrs.evolve(addition, facts={})
        for name, point in frame.positions.items():
            if (entity := world[name]).position != point:
                entity.position = point
        for fact, value in frame.facts.items():
            name, _, key = fact.rpartition(".")
            if name in self.added and key:
                world[name].facts[key] = value
            else:
                world.facts[fact] = value
        for name, update in frame.update.items():
            entity = world[name]
            for key, value in update.facts.items():
                entity.facts[key] = value
            if self.added[name].agent:
                self._update(entity, update)
        for report in frame.reports:
            self.orders.report(report)

    def advance(self, seconds: float) -> None:
        """One agent's fault must not hold up the rest, nor lose the orders given so far."""
        for _ in range(MAX_FAULTS):
            try:
                self.world.update(seconds)
                return
            except GoapError as error:
                self._faults.append(str(error))
                seconds = 0

    def take_news(self) -> Json:
        """All that the client has not yet been told."""
        news = {"time": self.world.time, "orders": self.orders.take()}
        if self._events:
            news["events"], self._events = self._events, []
        if self._faults:
            news["faults"], self._faults = self._faults, []
        return news

    def _note(self, event: Json) -> None:
        """An infinity becomes null, as one would spoil the reply and so lose its orders."""
        self._events.append(json.loads(json.dumps(event), parse_constant=lambda _: None))

    def _entity(self, given: Addition) -> Entity:
        origin = ORIGIN if self._dimensions is None else (0,) * self._dimensions
        domain, position = self.domain, given.position or origin
        if not given.agent:
            facts = dict(given.facts)
            return Entity(given.name, position, given.tags, capacity=given.capacity, facts=facts)
        return Agent(
            given.name,
            position,
            given.tags,
            capacity=given.capacity,
            actions=_chosen(domain.actions, given.actions),
            goals=_chosen(domain.goals, given.goals),
            memory=[MemoryList(tag, size=size) for tag, size in (given.memory or {}).items()],
            facts=self._own_start | given.facts,
            needs=domain.needs,
            speed=domain.speed if given.speed is None else given.speed,
        )

    def _update(self, agent: Agent, update: Update) -> None:
        if update.speed is not None:
            agent.speed = update.speed
            self.orders.explain_stop(agent, "its speed is 0")
        if update.actions is not None:
            _replace(agent.actions, _chosen(self.domain.actions, update.actions))
            self.added[agent.name] = attrs.evolve(self.added[agent.name], actions=update.actions)
        if update.goals is not None:
            _replace(agent.goals, _chosen(self.domain.goals, update.goals))
            self.added[agent.name] = attrs.evolve(self.added[agent.name], goals=update.goals)
        for name in update.sees or ():
            agent.memory.notice(self.world[name])
        for recollections in agent.memory.values() if update.forgets else ():
            for recollection in recollections:
                if recollection.name in (update.forgets or ()):
                    agent.memory.forget(recollection)
        if update.paused:
            agent.pause()
            self.orders.explain_stop(agent, "it is paused")
        elif update.paused is not None:
            agent.resume()
        if update.interrupt is not None:
            agent.interrupt(update.interrupt)


def _chosen(definitions: Definitions[Any], names: list[str] | None) -> list[Any]:
    return [*definitions] if names is None else [definitions[name] for name in dict.fromkeys(names)]


def _replace(held: Any, wanted: list[Any]) -> None:
    """Make an agent's actions, or its goals, those `wanted`. Any that it has are not disturbed."""
    names = names_of(wanted)
    for name in names_of(held):
        if name not in names:
            held.remove(name)
    for each in wanted:
        if each.name not in held:
            held.add(each)
