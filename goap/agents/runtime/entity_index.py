"""A world's entities by name, by group, and by the classes that their facts put them in."""

from collections.abc import Callable, Collection, Hashable, Mapping
from typing import Any

from goap.agents.runtime.events import Events
from goap.agents.runtime.nearest import NearestIndex
from goap.model.conditions import Condition

Group = Hashable
"""A tag, or a task for the entities that offer it."""
Signature = tuple[tuple[str, tuple[Condition, ...] | None], ...]
"""The facts that tell entities apart, each by these conditions or, with None, by its value."""

_MOST_PARTITIONS = 16  # of a group: one for each sort of agent and of goal; the oldest is dropped


def class_of(name: str, signature: Signature, facts: Mapping[str, Any]) -> Hashable:
    """Entities of one class are interchangeable to a plan, but for where they are."""
    values = ((facts.get(f"{name}.{key}"), conditions) for key, conditions in signature)
    return tuple(
        value if conditions is None else tuple(_holds(each, value) for each in conditions)
        for value, conditions in values
    )


def _holds(condition: Condition, value: Any) -> bool:
    if value is None and condition.kind in (bool, float):
        value = False
    return (condition.kind is not float or isinstance(value, int | float)) and condition.holds(
        value
    )


class Partition:
    """One group's entities by class. Those that walk are kept apart, to be looked at each time."""

    def __init__(self, signature: Signature, facts: Mapping[str, Any]) -> None:
        self._signature, self._facts = signature, facts
        self._class_of: dict[Any, Hashable] = {}
        self.classes: dict[Hashable, NearestIndex] = {}
        self.walkers: dict[Any, None] = {}

    def update(self, entity: Any, *, is_member: bool) -> bool:
        """File it afresh, and say whether that made or emptied a class."""
        self.walkers.pop(entity, None)
        emptied = made = None
        if entity in self._class_of:
            key = self._class_of.pop(entity)
            self.classes[key].remove(entity)
            if not self.classes[key]:
                emptied = key, self.classes.pop(key)
        if is_member and entity.moves_by_itself:
            self.walkers[entity] = None
        elif is_member:
            key = self._class_of[entity] = class_of(entity.name, self._signature, self._facts)
            if key not in self.classes:
                made = self.classes[key] = NearestIndex()
            self.classes[key].add(entity)
        return emptied is not None or made is not None


class EntityIndex:
    """It sends `("facts", group)` when a fact changes, and `("classes", group)` for a class."""

    def __init__(self, events: Events, facts: Mapping[str, Any]) -> None:
        self._events, self._facts = events, facts
        self.by_name: dict[str, Any] = {}
        self.members: dict[Group, dict[Any, None]] = {}
        self._groups: dict[Any, tuple[Group, ...]] = {}
        self._partitions: dict[Group, dict[Signature, Partition]] = {}
        self._watchers: dict[Callable[[Any], None], Collection[Group]] = {}

    def watch(self, groups: Collection[Group], watcher: Callable[[Any], None]) -> None:
        """Have it told of each entity that changes in these groups, and no others."""
        if groups:
            self._watchers[watcher] = groups
        else:
            self._watchers.pop(watcher, None)

    def _tell_watchers(self, entity: Any) -> None:
        own = self.groups_of(entity)
        for watcher, groups in self._watchers.items():
            if any(map(groups.__contains__, own)):
                watcher(entity)

    def groups_of(self, entity: Any) -> tuple[Group, ...]:
        return self._groups.get(entity, ())

    def put(self, entity: Any, groups: tuple[Group, ...]) -> None:
        """Add an entity, or change its groups."""
        before, self._groups[entity] = self.groups_of(entity), groups
        self.by_name[entity.name] = entity
        for group in before:
            if group not in groups:
                del self.members[group][entity]
                self._refile(entity, group, is_member=False)
                if not self.members[group]:
                    del self.members[group]
        for group in groups:
            if group not in before:
                self.members.setdefault(group, {})[entity] = None
                self._refile(entity, group)
        self._tell_watchers(entity)

    def remove(self, entity: Any) -> None:
        self.put(entity, ())
        del self._groups[entity], self.by_name[entity.name]

    def moved(self, entity: Any) -> None:
        for group in self.groups_of(entity):
            self._refile(entity, group)
        self._tell_watchers(entity)

    def facts_changed(self, entity: Any) -> None:
        self.moved(entity)
        for group in self.groups_of(entity):
            self._events.send(("facts", group))

    def _refile(self, entity: Any, group: Group, *, is_member: bool = True) -> None:
        for partition in self._partitions.get(group, {}).values():
            if partition.update(entity, is_member=is_member):
                self._events.send(("classes", group))

    def partition(self, group: Group, signature: Signature) -> Partition:
        """Built when first asked for, and kept up to date from then on."""
        known = self._partitions.setdefault(group, {})
        if signature not in known:
            if len(known) >= _MOST_PARTITIONS:
                del known[next(iter(known))]
                self._events.send(("classes", group))  # so that its users ask for it again
            known[signature] = Partition(signature, self._facts)
            for entity in self.members.get(group, ()):
                known[signature].update(entity, is_member=True)
        return known[signature]
