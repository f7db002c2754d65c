"""What a world hands to each entity as it joins."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable
from typing import TYPE_CHECKING, Any

from goap.agents.actions.definitions import definitions_of
from goap.agents.actions.grounding import GroundingCache
from goap.agents.actions.offers import Offers
from goap.agents.actions.task_writers import WritersCache
from goap.agents.movement.wayfinder import Wayfinder
from goap.agents.runtime.blackboard import SharedBlackboard
from goap.agents.runtime.claims import Claims
from goap.agents.runtime.clock import Clock
from goap.agents.runtime.dimensions import Dimensions
from goap.agents.runtime.entity_facts import FactMirror
from goap.agents.runtime.entity_index import EntityIndex
from goap.agents.runtime.events import OFFERS, Events
from goap.agents.runtime.level import Given, Level, containers_of
from goap.agents.runtime.planning_budget import PlanningBudget
from goap.agents.runtime.reservations import Reservations
from goap.agents.runtime.spatial_hash import SpatialIndex
from goap.agents.runtime.streams import Streams
from goap.agents.runtime.throttle import Throttle
from goap.model import Point

if TYPE_CHECKING:
    from goap.grid.sliced_routes import SlicedRoutes

_GOLDEN_RATIO = 0.6180339887498949  # its multiples spread evenly, however many there are


class Runtime:
    """The services that all the agents of one world share."""

    def __init__(
        self, nodes_per_tick: int | None, wakes_per_tick: int | None, draw: Callable[[], float]
    ) -> None:
        self.draw = draw
        """Gives the world's next random number, from 0 to 1."""
        clock = self.clock = Clock()
        self.events = Events()
        self.facts = SharedBlackboard(self._fact_changed)
        self.entities = EntityIndex(self.events, self.facts.by_name)
        self.mirror = FactMirror(self.facts, self.entities.facts_changed)
        self.offers = Offers()
        self.claims = Claims(self.events)
        self.reservations = Reservations(self.events, clock)
        self.dimensions = Dimensions(clock)
        self.spatial = SpatialIndex(clock)
        self.grounding, self.writers = GroundingCache(), WritersCache()
        self.budget = None if nodes_per_tick is None else PlanningBudget(clock, nodes_per_tick)
        self.throttle = None if wakes_per_tick is None else Throttle(clock, wakes_per_tick)
        self.agents: dict[object, Callable[[Point | None], None]] = {}
        """Each agent, with what to call when the ground changes."""
        self.streams = Streams()
        self.kept: dict[str, Any] = {}
        """What the game has named, for saves to refer to."""
        self.level: Level | None = None
        """None until the world first runs, or is saved or restored."""
        self._phase = 0.0
        self._routes: dict[Hashable, SlicedRoutes] = {}

    def new_wayfinder(self) -> Wayfinder | None:
        return None if self.budget is None else Wayfinder(self.clock, self.budget, self._routes)

    def _fact_changed(self, fact: str) -> None:
        if "." in fact:
            self.mirror.shared_changed(fact)
        self.events.send_fact(fact)

    def admit(self, entity: Any) -> None:
        self.mirror.add(entity)
        self.regroup(entity)
        self.spatial.add(entity)

    def regroup(self, entity: Any) -> None:
        """File an entity under its tags and the tasks that it now offers."""
        count, before = len(self.offers.tags_of), self.entities.groups_of(entity)
        self.entities.put(entity, (*entity.tags, *self.offers.read(entity)))
        if len(self.offers.tags_of) > count:
            self.events.send(OFFERS)
        self._drop_unoffered(before)

    def _drop_unoffered(self, groups: tuple[Any, ...]) -> None:
        for group in groups:
            if group not in self.entities.members:
                self.offers.tags_of.pop(group, None)

    def enrol(self, agent: object, on_ground_change: Callable[[Point | None], None]) -> None:
        self.agents[agent] = on_ground_change
        self.grounding.make_room_for(len(self.agents))
        self.writers.make_room_for(len(self.agents))
        if self.budget is not None:
            self.budget.charge_for_joining()

    def forget(self, entity: Any) -> None:
        """Drop all that is kept about an entity that has left, and tell those who listen."""
        self.agents.pop(entity, None)
        if self.throttle is not None:
            self.throttle.leave(entity)
        self.spatial.remove(entity)
        self.dimensions.forget(entity.name)
        groups = self.entities.groups_of(entity)
        self.entities.remove(entity)
        self._drop_unoffered(groups)
        self.mirror.remove(entity)
        self.reservations.close_queue(entity)
        for holder in self.reservations.holders(entity):
            self.reservations.revoke(entity, holder)
        self.grounding.forget(entity)
        if self.level is not None and (given := self.level.given.get(entity)):
            sources = map(definitions_of, (*given.offers, *given.tasks, *given.goals))
            self.level.forget(entity, follows_a_file=any(each is not None for each in sources))
        self.events.send(entity)

    def close_level(self) -> Level:
        self.level = self.level or self.level_so_far()
        return self.level

    def level_so_far(self) -> Level:
        given = {entity: self.given_to(entity) for entity in self.entities.by_name.values()}
        return Level(self.own_facts(), given, self.kept.values(), self.clock)

    def given_to(self, entity: Any) -> Given:
        """What it has now."""
        facts, offers = vars(entity).get("facts"), self.offers_of(entity)
        facts = getattr(facts, "by_name", facts)
        facts = dict(facts) if isinstance(facts, dict) else {}
        containers = containers_of(entity)
        if entity not in self.agents:
            return Given(facts, containers, offers)
        sensors = tuple(entity.sensors) if isinstance(entity.sensors, Collection) else ()
        return Given(facts, containers, offers, tuple(entity.actions), tuple(entity.goals), sensors)

    def offers_of(self, entity: Any) -> tuple[Any, ...]:
        return tuple([g for g in self.entities.groups_of(entity) if not isinstance(g, str)])

    def own_facts(self) -> dict[str, Any]:
        """The shared facts that belong to no entity."""
        owner_of = self.mirror.owner_of
        return {fact: value for fact, value in self.facts.by_name.items() if not owner_of(fact)}

    def next_phase(self) -> float:
        """A share of a period, from 0 to 1, that keeps one agent's timers apart from the rest."""
        self._phase = (self._phase + _GOLDEN_RATIO) % 1
        return self._phase
