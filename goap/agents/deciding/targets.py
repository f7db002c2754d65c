"""The entities that one agent may aim a task at: those it knows of, less those that are taken."""

import math
from collections.abc import Callable, Container, Hashable, Iterable, Mapping, Sequence
from functools import partial
from heapq import merge
from operator import attrgetter
from typing import Any, NamedTuple

from goap.agents.actions.task import Task, overrides
from goap.agents.deciding.cooldowns import Cooldowns
from goap.agents.deciding.selection import Mentions, Selection
from goap.agents.entity import Entity
from goap.agents.movement.body import Body
from goap.agents.movement.navigation import door_map_of
from goap.agents.movement.reach import top_speed
from goap.agents.runtime.copying import FirstAnswers
from goap.agents.runtime.entity_index import Group
from goap.agents.runtime.events import Topic
from goap.agents.services import Runtime
from goap.errors import ModelError
from goap.model import Goal, Point
from goap.model.grounding import Grounder, Part
from goap.model.parameters import texts_of
from goap.model.places import Place
from goap.model.static_facts import StaticFacts

_name_of = attrgetter("name")
_REPEATS = 5  # of `targets`; a fair choice between two passes for fixed once in 32 times
CROWD = 64
"""Of more alike targets than this, only about this many of the nearest are looked at."""


class _Witness(NamedTuple):
    """Ground conditions that keep a lifted goal unmet, whatever becomes of other entities."""

    goal: Goal
    entities: tuple[Entity, ...]
    unmet: Part
    topics: set[Topic]

    def stands(self, values: Mapping[str, Any]) -> bool:
        is_gone = any(entity.removed for entity in self.entities)
        return not is_gone and not StaticFacts((), values).all_hold_now(self.unmet)


def _facts_in(conditions: Part) -> list[str]:
    return [each for fact, condition in conditions for each in texts_of(fact, condition)[0]]


class Targets:
    """`known(tag)` gives what the agent knows of, and `knows_all(tag)` whether that is all."""

    def __init__(
        self,
        actor: Entity,
        body: Body,
        runtime: Runtime,
        cooldowns: Cooldowns,
        *,
        own_tasks: Container[Task],
        known: Callable[[str], Iterable[Entity]],
        knows_all: Callable[[str], bool],
        distance_to: Callable[[Point], float],
    ) -> None:
        self.actor, self.cooldowns = actor, cooldowns
        self._body, self._runtime, self._own_tasks = body, runtime, own_tasks
        self._known, self._knows_all, self._distance_to = known, knows_all, distance_to
        self._witnesses: dict[str, _Witness] = {}  # by the name of the goal

    def group_of(self, task: Task) -> Group:
        """Its tag, or the task itself if entities offer it. None if it has no target."""
        is_offered = task in self._runtime.offers.tags_of and task not in self._own_tasks
        return task if is_offered else task.target

    def known_of(self, group: Group) -> list[Entity] | None:
        """None stands for the whole group."""
        if isinstance(group, str):
            return None if self._knows_all(group) else list(self._known(group))
        assert isinstance(group, Task)
        members = self._runtime.entities.members.get(group, {})
        tags = [tag for tag in self._runtime.offers.tags_of[group] if not self._knows_all(tag)]
        if not tags:
            return None
        seen = {entity.name: entity for tag in tags for entity in self._known(tag)}
        return [
            seen.get(member.name, member)
            for member in members
            if member.name in seen or not any(tag in tags for tag in member.tags)
        ]

    def members(self, group: Group) -> Sequence[Entity]:
        """The whole group, whether or not the agent knows of it."""
        return tuple(self._runtime.entities.members.get(group, ()))

    def is_in(self, group: Group, entity: Entity) -> bool:
        subject = getattr(entity, "subject", entity)
        return group in entity.tags or group in self._runtime.entities.groups_of(subject)

    def is_known(self, entity: Entity) -> bool:
        return all(map(self._knows_all, entity.tags))

    def pool(self, task: Task) -> list[Entity] | None:
        """The task's targets. None stands for its whole group."""
        return self._pool(task, self.group_of(task))

    def _pool(self, task: Task, group: Group) -> list[Entity] | None:
        if not overrides(task, "targets"):
            return self.known_of(group)
        given = self._given(task)
        if group is not task:
            return given
        members = self._runtime.entities.members.get(task, {})
        return [target for target in given if getattr(target, "subject", target) in members]

    def _given(self, task: Task) -> list[Entity]:
        targets = task.targets(self.actor)
        if not hasattr(targets, "__iter__"):
            raise ModelError(f"targets must return a list of entities, not {targets!r}")
        for target in (given := list(targets)):
            if not isinstance(target, Entity):
                raise ModelError(f"targets must return only entities, not {target!r}")
        return given

    def worth_binding(self, task: Task, group: Group, crowd: int) -> Sequence[Entity]:
        """Of its group, for a task that is not lifted."""
        if (pool := self._pool(task, group)) is not None:
            return pool
        members = self._runtime.entities.members.get(group, {})
        settings = task.pre, task.effects, task.hopes, task.until, task.cost, task.when, task.chance
        if len(members) <= crowd or task.nearest is None or any(map(callable, settings)):
            return tuple(members)
        return self._nearest(task, group, task.nearest, crowd // 4)

    def _nearest(self, task: Task, group: Group, count: int, fewest: int) -> list[Entity]:
        """Outwards, until no straight line is as short as the walks that have been found."""
        here, partition = self._body.position, self._runtime.entities.partition(group, ())
        walkers = sorted((math.dist(here, e.position), e.name, e) for e in partition.walkers)
        found, walks, limit = list[Entity](), list[float](), math.inf
        has_doors, speed = bool(self.door_facts), self._body.speed() or 1
        quickest = max(speed, top_speed(self._body.navigator(), speed) or 0)  # as on a road
        for straight, _, entity in merge(
            walkers, *(n.outward_from(here) for n in partition.classes.values())
        ):
            is_settled = straight / quickest >= limit
            if is_settled and len(found) >= fewest:
                break
            found.append(entity)
            is_free = self.is_open(task, entity) and not self.cooldowns.bars(task, (entity,))
            if is_free and not is_settled and entity is not self.actor:
                if has_doors and not self._has_way_to(entity):
                    continue  # it is kept, but its door may never open
                walks = sorted([*walks, self.seconds_to(task, entity)])[:count]
                limit = walks[-1] if len(walks) == count else math.inf
        return found

    def seconds_to(self, task: Task, place: Place) -> float:
        if task.reach_by in ("line", "sight"):  # it may be in range, though there is no way to it
            distance = math.dist(self._body.position, place.position)
        else:
            distance = self._distance_to(place.position)
        return distance / (self._body.speed() or 1)

    def least_seconds_to(self, place: Place) -> float:
        """A quick figure that `seconds_to` never goes below."""
        speed = self._body.speed() or 1
        top = top_speed(self._body.navigator(), speed) or math.inf
        return math.dist(self._body.position, place.position) / max(top, speed)

    def is_open(self, task: Task, entity: Entity) -> bool:
        """Whether it is still there and, if the task reserves it, the agent's to take."""
        if entity.removed:
            return False
        claims = task.reserves or task.keeps is not None
        return not claims or self._runtime.reservations.is_turn_of(entity, self.actor)

    def _is_usable(self, has_way_to: Callable[[Entity], bool], entity: Entity) -> bool:
        """Whether it may stand for its class: it is free, not barred, and there is a way."""
        return (
            entity is not self.actor
            and self._runtime.reservations.is_turn_of(entity, self.actor)
            and not self.cooldowns.mentions(entity)
            and has_way_to(entity)
        )

    def _has_way_to(self, entity: Entity) -> bool:
        """By the doors as they now are."""
        connects = getattr(self._body.estimator(), "connects", None)
        return connects is None or bool(connects(self._body.position, entity.position))

    @property
    def door_facts(self) -> tuple[str, ...]:
        door_map = door_map_of(self._body.navigator())
        return () if door_map is None else door_map.facts

    def by_room(self) -> Callable[[Point], Hashable] | None:
        """Among doors, what tells rooms apart. Targets in one cannot stand for those in another."""
        door_map = door_map_of(self._body.navigator())
        return None if door_map is None else door_map.rooms.at

    def selection(self, mentions: Mentions, values: Mapping[str, Any]) -> Selection:
        door_map, here = door_map_of(self._body.navigator()), self._body.position
        for conditions in () if door_map is None else door_map.conditions:
            mentions.add_conditions(conditions)
        has_way_to = FirstAnswers(self._has_way_to)
        is_usable = partial(self._is_usable, has_way_to)
        shut_room_of = None if door_map is None else partial(self._shut_room_of, has_way_to)
        return Selection(self._runtime, mentions, values, here, is_usable, shut_room_of)

    def _shut_room_of(self, has_way_to: Callable[[Entity], bool], entity: Entity) -> Hashable:
        """None if there is a way to it, or if it is in no room."""
        room_of = None if has_way_to(entity) else self.by_room()
        return (room_of and room_of(entity.position)) or None

    def is_met(self, goal: Goal, values: Mapping[str, Any]) -> tuple[bool, set[Topic]]:
        """Whether a lifted goal leaves nothing to do, and the events that could change that.

        One entity of each class answers for all of it.
        """
        witness = self._witnesses.pop(goal.name, None)
        if witness is not None and witness.goal is goal and witness.stands(values):
            self._witnesses[goal.name] = witness
            return False, witness.topics
        mentions = Mentions()
        mentions.add_goal(goal)
        selection = Selection(self._runtime, mentions, values, self._body.position, bool)
        for tag in (goal.for_any | goal.for_all).values():
            selection.choose(tag, 1, self.known_of(tag))
        selection.choose_the_named(self.is_known)
        grounder = Grounder(StaticFacts((), values), selection.of)
        topics, outcomes = set[Topic](selection.topics), []
        entities = tuple(selection.chosen.values())
        needs_every_part = goal.repeat if goal.for_any else not goal.or_else
        stay_put = not selection.used_a_pool and not any(e.moves_by_itself for e in entities)
        for parts in grounder.goal_parts(goal, prune=False):
            unmet = next((part for part in parts if not grounder.static.all_hold_now(part)), None)
            if unmet is not None and needs_every_part and stay_put:
                topics = {*entities, *_facts_in(unmet)}
                self._witnesses[goal.name] = _Witness(goal, entities, unmet, topics)
                return False, topics
            outcomes.append(unmet is None)
            topics.update(fact for part in parts for fact in _facts_in(part))
        return (all if goal.repeat and goal.for_any else any)(outcomes), topics

    def offers(self, task: Task, target: Entity | None, walked_from: Point | None = None) -> bool:
        """Whether `target` still offers the task, and the task's own `targets` still gives it."""
        if target is None:
            return True
        if self._runtime.offers.tags_of and self.group_of(task) is task:
            subject = getattr(target, "subject", target)
            if task not in self._runtime.entities.groups_of(subject):
                return False
        if not overrides(task, "targets"):
            return True
        answer = self._names_given(task)
        if target.name in answer:
            return True
        if walked_from is not None:  # walking to a target does not withdraw it
            with self._body.imagined_at(walked_from):
                if target.name in self._names_given(task):
                    return True
        # Targets that are drawn at random cannot be held to their last answer.
        return any(self._names_given(task) != answer for _ in range(_REPEATS))

    def _names_given(self, task: Task) -> list[str]:
        return list(map(_name_of, self._given(task)))
