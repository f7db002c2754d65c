"""Choosing the few entities that an agent's lifted tasks and goals are grounded over.

Entities whose facts pass the same conditions are interchangeable, so the nearest few of each such
class stand for all of it. Those that a goal, a task or a fact names are chosen as well.
"""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from heapq import merge
from typing import Any

from goap.agents.runtime.entity_index import Group, Signature, class_of
from goap.agents.services import Runtime
from goap.model import Action, Goal, Point
from goap.model.conditions import Condition, SameAs
from goap.model.effects import Computed, Copy, unnested
from goap.model.parameters import TARGET, entity_fact, parameter_of, placeholders, texts_of

FEW = 12
"""A group of this many or fewer is taken whole. A plain choice, which the manual states."""
_MOST_PASSED_OVER = 64  # in one class: those that are taken, or that there is no way to
Nearby = Iterator[tuple[float, str, Any]]


class Mentions:
    """What some lifted actions and goals say about entities."""

    def __init__(self) -> None:
        self._tests: dict[str, dict[Condition, None] | None] = {}
        self.keys: dict[str, None] = {}
        """The entities' own names for all the facts mentioned."""
        self.facts: dict[str, None] = {}
        """The facts that have no parameter in them."""
        self.names: dict[str, None] = {}
        """Whatever in those facts, and in values, might be the name of an entity."""
        self.whole: set[Group] = set()
        """The groups that cannot be classed, for a fact such as `{a}.near.{b}`."""

    def add_action(self, action: Action, group: Group) -> None:
        groups = {**action.params, TARGET: group}
        for table in (action.pre, action.effects, dict.fromkeys(sorted(action.reads or ()))):
            self._add(table, groups)

    def add_goal(self, goal: Goal) -> None:
        for conditions in goal.alternatives:
            self._add(conditions, {**goal.for_any, **goal.for_all})

    def add_conditions(self, conditions: Mapping[str, Condition]) -> None:
        self._add(conditions, {})

    def _add(self, table: Mapping[str, Any], groups: Mapping[str, Group]) -> None:
        for fact, entry in unnested(table):
            facts, values = texts_of(fact, entry)
            is_copy = isinstance(entry, Computed) and isinstance(entry.function, Copy)
            by_value = is_copy or isinstance(entry, SameAs) or any(map(parameter_of, values))
            self.names.update((value, None) for value in values if isinstance(value, str))
            for each in facts:
                if (parts := entity_fact(each)) is None:
                    self.whole.update(groups[p] for p in placeholders(each) if p in groups)
                    self.facts[each] = self.names[each.rpartition(".")[0]] = None
                    continue
                self.keys[key := parts[1]] = None
                if by_value and (isinstance(entry, Condition) or each != fact):
                    self._tests[key] = None
                elif (
                    isinstance(entry, Condition) and (tests := self._tests.get(key, {})) is not None
                ):
                    self._tests[key] = {**tests, entry: None}

    @property
    def signature(self) -> Signature:
        return tuple((key, t and tuple(t)) for key, t in sorted(self._tests.items()))  # type: ignore[misc]


class Selection:
    """`is_usable` says whether an entity counts towards the few of its class.

    `shut_room_of` gives the room of one that doors cut off. Each such room gives its own few.
    """

    def __init__(
        self,
        runtime: Runtime,
        mentions: Mentions,
        values: Mapping[str, Any],
        here: Point,
        is_usable: Callable[[Any], bool],
        shut_room_of: Callable[[Any], Hashable] | None = None,
    ) -> None:
        self._shut_room_of = shut_room_of
        self._runtime, self.mentions, self._values = runtime, mentions, values
        self.here, self._is_usable = here, is_usable
        self._signature = mentions.signature
        self.chosen: dict[str, Any] = {}
        self.standing_for_more: set[str] = set()
        """The names of those chosen from a class that has others."""
        self.topics: set[Hashable] = set()
        """The events after which another choice might differ in its classes."""
        self.groups: list[Group] = []
        self.named: set[str] = set()
        self.horizons: dict[tuple[Group, Hashable], float] = {}
        """For a group and a class that has more than were chosen, the distance of the next."""
        self.used_a_pool = False

    def choose(self, group: Group, count: float, pool: Sequence[Any] | None = None) -> None:
        """From the whole group, or from `pool` if the agent may use only those."""
        index = self._runtime.entities
        self.groups.append(group)
        self.used_a_pool |= pool is not None
        members = index.members.get(group, ()) if pool is None else pool
        if len(members) <= FEW or count == math.inf or group in self.mentions.whole:
            self.topics.update([("tag", group), ("facts", group), ("classes", group)])
            for entity in members:
                self._take(entity)
            return
        sources: dict[Hashable, list[Nearby]] = {}
        if pool is None:
            partition = index.partition(group, self._signature)
            sources = {
                key: [near.outward_from(self.here)] for key, near in partition.classes.items()
            }
            pool = list(partition.walkers)
        self.topics.update([("tag", group), ("facts", group)] * bool(pool), [("classes", group)])
        for key, entries in self._classed(pool).items():
            sources.setdefault(key, []).append(iter(sorted(entries)))
        for key, nearby in sources.items():
            outward = nearby[0] if len(nearby) == 1 else merge(*nearby)
            self.horizons[group, key] = self._take_nearest(outward, count)

    def class_of(self, entity: Any) -> Hashable:
        return class_of(entity.name, self._signature, self._runtime.facts.by_name)

    def _classed(self, pool: Iterable[Any]) -> dict[Hashable, list[tuple[float, str, Any]]]:
        classes: dict[Hashable, list[tuple[float, str, Any]]] = {}
        for entity in pool:
            self._publish(entity)
            entry = math.dist(self.here, entity.position), entity.name, entity
            classes.setdefault(self.class_of(entity), []).append(entry)
        return classes

    def _take_nearest(self, nearby: Iterable[tuple[float, str, Any]], count: float) -> float:
        taken, usable = list[str](), 0
        in_room = Counter[Hashable]()
        for distance, name, entity in nearby:
            passed = len(taken) - in_room.total()
            if usable >= count or passed >= count + _MOST_PASSED_OVER:
                self.standing_for_more.update(taken)
                return distance
            if self._shut_room_of and (room := self._shut_room_of(entity)) is not None:
                if in_room[room] >= count:
                    self.standing_for_more.update(taken)
                    continue
                in_room[room] += 1
            self._take(entity)
            taken.append(name)
            usable += self._is_usable(entity)
        return math.inf

    def _take(self, entity: Any) -> None:
        self.chosen.setdefault(entity.name, entity)
        self._publish(entity)

    def _publish(self, entity: Any) -> None:
        real = self._runtime.entities.by_name.get(entity.name)
        if real is not None and real.moves_by_itself:
            for key in self.mentions.keys:
                self._runtime.mirror.publish(real, key)

    def choose_the_named(self, is_known: Callable[[Any], bool]) -> None:
        """Those that facts name, such as what is carried, and then those that their facts name."""
        by_name, values, mentions = self._runtime.entities.by_name, self._values, self.mentions
        self.named.update(mentions.names)
        for name in mentions.names:
            if name in by_name and is_known(by_name[name]):
                self._take(by_name[name])
        keys = [key for key, tests in self._signature if tests is None]
        facts = [*mentions.facts, *(f"{name}.{key}" for name in self.chosen for key in keys)]
        for fact in facts:  # which grows
            value = values.get(fact)
            if isinstance(value, str):
                self.named.add(value)
                if value in by_name and value not in self.chosen:
                    self._take(by_name[value])
                    facts += (f"{value}.{key}" for key in keys)

    def of(self, group: Group) -> list[Any]:
        """By name, so that a walk does not change the order of the actions, which are cached."""
        groups_of = self._runtime.entities.groups_of
        return [
            entity
            for _, entity in sorted(self.chosen.items())
            if group in entity.tags or group in groups_of(getattr(entity, "subject", entity))
        ]

    def nearest_first(self, group: Group) -> list[Any]:
        return sorted(self.of(group), key=lambda entity: math.dist(self.here, entity.position))
