"""Telling whether a changed entity is worth a second look to an agent that plans about things.

In a large world, something with any given tag changes all the time. Most changes are far away, or
of no use, as when someone else picks a thing up.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence, Set
from typing import Any, NamedTuple

from goap.agents.deciding.selection import Selection
from goap.agents.runtime.clock import Timer
from goap.agents.runtime.entity_index import Group
from goap.agents.services import Runtime
from goap.model import Action, Point


class _Look(NamedTuple):
    key: Any
    groups: tuple[Group, ...]
    position: Point
    capacity: int


class Outlook:
    """The entities of one search, as they then were.

    `actions` are the ground ones, `params` the groups that some task has as a parameter, and
    `denied` the entities that others had reserved.
    """

    def __init__(
        self,
        selection: Selection,
        runtime: Runtime,
        actions: Sequence[Action],
        params: Set[Group],
        denied: Iterable[Any],
    ) -> None:
        self._selection, self._index = selection, runtime.entities
        self._claims = runtime.claims
        self._facts: Mapping[str, Any] = runtime.facts.by_name
        self._params, self._reach = params, max((action.reach for action in actions), default=0)
        used = {entity for action in actions for entity in action.entities}
        self.groups = frozenset(selection.groups)
        self._seen = {entity: self._look_of(entity) for entity in selection.chosen.values()}
        self.denied = dict.fromkeys(entity for entity in denied if entity in self._seen)
        # One that is named, as what is carried is, says nothing about the rest of its class.
        looks = [(e, look) for e, look in self._seen.items() if e.name not in selection.named]
        self._useless = {look[:2] for _, look in looks}
        self._useless -= {
            look[:2] for entity, look in looks if entity in used or entity in self.denied
        }
        free = {look[:2] for entity, look in looks if entity in used and entity not in self.denied}
        self.spare = {entity for entity in self.denied if self._seen[entity][:2] in free}
        """The denied entities that are not worth queuing for, as one like them was free."""

    def _look_of(self, entity: Any) -> _Look:
        key, groups = self._selection.class_of(entity), self._index.groups_of(entity)
        return _Look(key, groups, entity.position, entity.capacity)

    def covers(self, topic: Hashable) -> bool:
        """Whether a topic is an entity or an entity's fact that `is_news` will judge."""
        if topic in self.denied:
            return True
        if (
            not isinstance(topic, str)
            or "." not in topic
            or topic in self._selection.mentions.facts
        ):
            return False
        look = self._seen.get(self._index.by_name.get(topic.rpartition(".")[0]))
        return look is not None and not self.groups.isdisjoint(look.groups)

    def is_beyond(self, entity: Any, here: Point, distance: float) -> bool:
        """Whether any use of it would take a longer walk. A parameter may be used from afar."""
        return (
            math.dist(here, entity.position) - self._reach > distance
            and self._params.isdisjoint(self._index.groups_of(entity))
            and entity.name not in self._selection.named
        )

    def is_claimed(self, entity: Any, actor: object) -> bool:
        """Whether others' plans count on all of some amount that it has."""
        facts = (f"{entity.name}.{key}" for key in self._selection.mentions.keys)
        claimed = filter(self._claims.by_fact.__contains__, facts)
        return any(self._claims.of_others(f, actor) >= self._facts.get(f, 0) for f in claimed)

    def is_news(self, entity: Any) -> bool:
        """Whether it would now be chosen, and has something to give that it did not have."""
        if entity.removed:
            return False
        selection, before, now = self._selection, self._seen.get(entity), self._look_of(entity)
        if now[:2] in self._useless and entity.name not in selection.named:
            return False
        if before is not None:
            if entity in self.denied and now == before:  # it was let go, with nothing done to it
                return True
            return before[1:] != now[1:] or any(map(_has_gained, before.key, now.key))
        distance = math.dist(selection.here, now.position)
        groups = self.groups.intersection(now.groups)
        return any(distance <= selection.horizons.get((g, now.key), math.inf) for g in groups)


def _has_gained(before: Any, now: Any) -> bool:
    """Of one fact's part of a class: its value, or which conditions hold."""
    if isinstance(now, tuple):
        return any(holds and not held for held, holds in zip(before, now, strict=True))
    return bool(before != now)


class NewsWatch:
    """Calls `on_hope` for news. It waits for the end of the change, which may be to many facts.

    `range_left()` is how far the agent could walk for what the rest of its plan costs.
    """

    def __init__(
        self,
        runtime: Runtime,
        actor: Any,
        *,
        range_left: Callable[[], float],
        on_hope: Callable[[str], None],
    ) -> None:
        self._runtime, self._actor = runtime, actor
        self._range_left, self._on_hope = range_left, on_hope
        self._outlook: Outlook | None = None
        self._is_blocked = False
        self._changed: dict[Any, None] = {}
        self._timer: Timer | None = None

    def watch(self, outlook: Outlook | None, *, is_blocked: bool = False) -> None:
        """Start afresh, or with None stop. `is_blocked` says that some goal had no plan."""
        self._is_blocked = is_blocked
        if outlook is not self._outlook:
            events = self._runtime.events
            for entity in self._outlook.denied if self._outlook else ():
                events.unsubscribe(entity, self._notice)
            for entity in outlook.denied if outlook else ():
                events.subscribe(entity, self._notice)
            self._outlook, self._changed = outlook, {}
            self._runtime.entities.watch(() if outlook is None else outlook.groups, self._notice)

    def _notice(self, entity: Any) -> None:
        if self._is_blocked or self._runtime.events.actor is not self._actor:
            self._changed[entity] = None
            if self._timer is None:
                self._timer = self._runtime.clock.after(0, self._look)

    def _look(self) -> None:
        changed, self._changed, self._timer = self._changed, {}, None
        if (outlook := self._outlook) is None:
            return
        if self._is_blocked:
            if any(map(outlook.is_news, changed)):
                self._on_hope("a way may have opened")
            return
        here, distance = self._actor.position, self._range_left()
        near = (entity for entity in changed if not outlook.is_beyond(entity, here, distance))
        if any(outlook.is_news(e) and not outlook.is_claimed(e, self._actor) for e in near):
            self._on_hope("a cheaper way opened")
