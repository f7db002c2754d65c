"""What an agent remembers having seen, which is all that it may plan with."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import filterfalse
from math import inf
from typing import Any

import attrs

from goap.agents.entity import Entity
from goap.agents.runtime.entity_facts import EntityFacts
from goap.agents.runtime.events import Topic
from goap.agents.runtime.spatial_hash import SpatialHash
from goap.agents.services import Runtime
from goap.agents.world import World
from goap.errors import GoapError, ModelError, did_you_mean
from goap.model import Point
from goap.model.callbacks import blame
from goap.model.values import as_number

_ALSO_RATINGS = inf, -inf, True, False
_MOST_FORGOTTEN = 64  # a plain choice: things whose old news an agent knows to ignore


def _nearer_is_better(agent: Any, recollection: Recollection) -> float:
    return -float(agent.distance_to(recollection.position))


@attrs.frozen
class MemoryList:
    """Room for `size` things with one tag. One more pushes out whichever has the lowest `rate`.

    `rate(agent, recollection)` is by default nearness. `note(entity)` gives the attributes to
    remember beside the position, and `accepts(agent, entity)` leaves things out, such as friends.
    With `alarm`, a newcomer to the list makes the agent plan afresh.
    """

    tag: str
    size: int = attrs.field(default=5, kw_only=True, validator=attrs.validators.ge(1))
    rate: Callable[[Any, Any], float] = attrs.field(default=_nearer_is_better, kw_only=True)
    note: Callable[[Any], Mapping[str, Any]] | None = attrs.field(default=None, kw_only=True)
    accepts: Callable[[Any, Any], bool] | None = attrs.field(default=None, kw_only=True)
    alarm: bool = attrs.field(default=False, kw_only=True)

    def rating(self, agent: object, recollection: Recollection) -> float:
        try:
            rating = self.rate(agent, recollection)
            return rating if rating in _ALSO_RATINGS else as_number(rating, "the result")
        except Exception as error:
            raise self._blame("rate", error) from error

    def notes_on(self, entity: Entity) -> Mapping[str, Any]:
        try:
            notes = {} if self.note is None else self.note(entity)
            if not isinstance(notes, (dict, Mapping)):
                raise ModelError(f"the result must be a dict of attributes, not {notes!r}")
        except Exception as error:
            raise self._blame("note", error) from error
        return notes

    def admits(self, agent: object, entity: Entity) -> bool:
        try:
            return not self.accepts or self.accepts(agent, entity)
        except Exception as error:
            raise self._blame("accepts", error) from error

    def _blame(self, part: str, error: Exception) -> GoapError:
        return blame(error, f"the {part}= of memory list {self.tag!r}")


def _tell_nobody(topic: Topic) -> None:
    """For a recollection that is in no memory."""


class Recollection(Entity):
    """An entity as one agent last saw it. Steps aim at this, so they go where it was.

    `subject` is the real thing, for a hook to use once `owner`, the agent, is there.
    """

    __setattr__ = object.__setattr__  # it is not in the world, so has no facts to publish
    told_by: str | None = None
    """Who it last heard of this from, or None if it has seen for itself since."""

    def __init__(
        self,
        owner: Entity,
        subject: Entity,
        tag: str,
        notes: Mapping[str, Any],
        on_change: Callable[[Topic], None] = _tell_nobody,
    ) -> None:
        super().__init__(subject.name, subject.position, tag, **notes)
        self.subject: Any = subject
        self.seen_at = owner.world.time
        self.in_sight = True
        self.owner: Any = owner
        self._notes, self._on_change = notes, on_change

    @cached_property
    def facts(self) -> Any:
        """Made when first asked for, as a crowd has many recollections and few have facts."""
        return EntityFacts()

    def touch(self) -> None:
        """Tell the one agent whose memory this is."""
        self._world_runtime.events.send(self)
        self._on_change(("tag", self.tags[0]))

    def update_sighting(self, notes: Mapping[str, Any], now: float) -> None:
        self.seen_at, self.in_sight = now, True
        if self.told_by is not None and "told_by" not in notes:  # a game may note its own
            self.told_by = None
        if (position := self.subject.position) != self._position or notes != self._notes:
            self._update(position, notes)

    def revise(self, **notes: Any) -> None:
        """Change what is noted of it, without seeing it again."""
        self._update(self.position, {**self._notes, **notes})

    def update_from(self, told: Recollection) -> None:
        self.seen_at, self.told_by = told.seen_at, told.owner.name
        self._update(told.position, told._notes)

    def copy_for(self, owner: Entity, tag: str, on_change: Callable[[Topic], None]) -> Recollection:
        """As another agent, who has only been told, remembers it."""
        copy = Recollection(owner, self.subject, tag, self._notes, on_change)
        copy._position, copy.seen_at = self.position, self.seen_at
        copy.in_sight, copy.told_by = False, self.owner.name
        return copy

    def _update(self, position: Point, notes: Mapping[str, Any]) -> None:
        if position != self._position:
            self._position = position
            self._world_runtime.events.send(("moved", self))
            self._on_change(("tag", self.tags[0]))
        if notes != self._notes:
            self._notes = notes
            vars(self).update(notes)
            self.touch()


_Newcomers = dict[str, dict[Entity, Recollection]]  # by the tag of their list


class Memory(Mapping[str, tuple[Any, ...]]):
    """`agent.memory`: for each tag, the recollections. A thing goes in the first list it fits."""

    def __init__(
        self,
        lists: Iterable[MemoryList],
        actor: Entity,
        *,
        in_use: Callable[[], object],
        on_change: Callable[[Topic], None],
        on_new: Callable[[Recollection, MemoryList], None],
    ) -> None:
        """`in_use()` gives the target of the step under way, which is never pushed out."""
        self._actor, self._in_use = actor, in_use
        self._on_change, self._on_new = on_change, on_new
        self._lists = {kept.tag: kept for kept in lists}
        self._known: dict[str, dict[Entity, Recollection]] = {tag: {} for tag in self._lists}
        self._as_tuples: dict[str, tuple[Recollection, ...]] = {}  # until their list changes
        self._forgotten_at: dict[str, float] = {}  # by name, oldest first
        # A recollection is settled if it is out of sight, and of a still thing that is where it
        # was. A look can pass it over until the thing is seen, or until the `stillness` ends.
        self._unsettled: dict[Recollection, None] = {}
        self._stillness: object = None

    def attach(self, world: World, runtime: Runtime) -> None:
        self._world, self._runtime = world, runtime

    def observe(self, seen: Iterable[Entity], is_in_view: Callable[[Point], bool]) -> None:
        """Take in one look. What is not `seen` stays remembered unless its place is in view."""
        self._unsettle_all()
        self._update(seen, is_in_view, None)

    def observe_among(
        self, things: SpatialHash, seen: Collection[Entity], is_in_view: Callable[[Point], bool]
    ) -> None:
        """A quicker `observe`, for when `seen` is all of `things` that are in view."""
        if self._stillness is not things.stillness:
            self._stillness = things.stillness
            self._unsettle_all()
        if seen or self._unsettled:
            self._update(seen, is_in_view, things)

    def _unsettle_all(self) -> None:
        self._unsettled = {each: None for known in self._known.values() for each in known.values()}

    def _update(
        self, seen: Any, is_in_view: Callable[[Point], bool], things: SpatialHash | None
    ) -> None:
        sighted, newcomers = self._sight(seen)
        gone = set()
        for recollection in [*filterfalse(sighted.__contains__, self._unsettled)]:
            recollection.in_sight = False
            subject, place = recollection.subject, recollection.position
            if things and things.is_still_at(subject, place) and subject not in seen:
                del self._unsettled[recollection]
            elif is_in_view(place):
                gone.add(recollection)
        for tag, kept in self._lists.items() if gone or newcomers else ():
            for recollection in filter(gone.__contains__, self[tag]) if gone else ():
                self.forget(recollection)
            if tag in newcomers:
                self._add(kept, [*newcomers[tag].values()])

    def _sight(self, seen: Iterable[Entity]) -> tuple[set[Recollection], _Newcomers]:
        """Bring the recollections of these things up to date, and make them for the rest."""
        sighted, now = set(), self._runtime.clock.time
        newcomers: _Newcomers = {}
        for entity in seen:
            kept = self._list_for(entity, tags := entity.tags)
            for tag in tags if kept is None or len(tags) > 1 else ():
                if entity in self._known.get(tag, ()):  # a list that it may no longer fit
                    self._unsettled[self._known[tag][entity]] = None
            if kept is None:
                continue
            notes, known = kept.notes_on(entity), self._known[kept.tag]
            if len(known) > kept.size:  # restored from a larger list, so `_add` must make room
                newcomers.setdefault(kept.tag, {})
            if (recollection := known.get(entity)) is not None:
                sighted.add(recollection)
                self._unsettled[recollection] = None
                recollection.update_sighting(notes, now)
            else:
                newcomer = Recollection(self._actor, entity, kept.tag, notes, self._on_change)
                newcomer.attach_to_runtime(self._world, self._runtime)
                newcomers.setdefault(kept.tag, {})[entity] = newcomer
        return sighted, newcomers

    def notice(self, entity: Entity) -> None:
        """Learn of one thing by another sense, as when it strikes from behind."""
        for tag, newcomers in self._sight([entity])[1].items():
            self._add(self._lists[tag], [*newcomers.values()])

    def hear(self, told: Recollection) -> bool:
        """Take in another agent's recollection, as that agent saw it. Returns whether it was news.

        It is not if this agent has since seen the thing, or found it gone, or has no room for it.
        """
        if not isinstance(told, Recollection):
            raise ModelError(f"hear takes another agent's recollection, not {told!r}; see notice")
        kept, subject = self._lists.get(told.tags[0]), told.subject
        if kept is None or subject is self._actor:
            return False
        known = self._known[kept.tag]
        own = known.get(subject)
        last = self._forgotten_at.get(told.name, -inf) if own is None else own.seen_at
        if told.seen_at <= last or not kept.admits(self._actor, subject):
            return False
        if own is not None:
            self._unsettled[own] = None
            own.update_from(told)
            return True
        if any(old.name == told.name and old.seen_at >= told.seen_at for old in known.values()):
            return False  # the name has passed to a newer thing
        copy = told.copy_for(self._actor, kept.tag, self._on_change)
        copy.attach_to_runtime(self._world, self._runtime)
        self._add(kept, [copy])
        return subject in known

    def forget(self, recollection: Recollection) -> None:
        if self._drop(recollection):
            forgotten = self._forgotten_at
            forgotten.pop(recollection.name, None)
            forgotten[recollection.name] = self._runtime.clock.time
            if len(forgotten) > _MOST_FORGOTTEN:
                del forgotten[next(iter(forgotten))]

    def _drop(self, recollection: Recollection) -> bool:
        known = self._known[recollection.tags[0]]
        if known.get(recollection.subject) is not recollection:
            return False
        del known[recollection.subject]
        self._as_tuples.pop(recollection.tags[0], None)
        self._unsettled.pop(recollection, None)
        recollection.removed = True
        self._runtime.grounding.forget(recollection)
        recollection.touch()
        return True

    def _list_for(self, entity: Entity, tags: tuple[str, ...]) -> MemoryList | None:
        if entity is not self._actor:
            lists = self._lists
            for tag in tags if len(tags) == 1 else filter(tags.__contains__, lists):
                if tag in lists and lists[tag].admits(self._actor, entity):
                    return lists[tag]
        return None

    def _add(self, kept: MemoryList, newcomers: list[Recollection]) -> None:
        known = self._known[kept.tag]
        if len(known) + len(newcomers) > kept.size:
            newcomers = self._make_room(kept, newcomers)
        for newcomer in newcomers:
            for namesake in [old for old in known.values() if old.name == newcomer.name]:
                self._drop(namesake)  # the name has passed to a new thing
            known[newcomer.subject] = newcomer
            self._as_tuples.pop(kept.tag, None)
            self._unsettled[newcomer] = None
            newcomer.touch()
            self._on_new(newcomer, kept)

    def _make_room(self, kept: MemoryList, newcomers: list[Recollection]) -> list[Recollection]:
        """Forget the lowest rated, and return those of `newcomers` that are not among them."""
        in_use = self._in_use()
        ranked = sorted(
            (*self._known[kept.tag].values(), *newcomers),
            key=lambda entry: (entry is not in_use, -kept.rating(self._actor, entry)),
        )
        for entry in ranked[kept.size :]:
            self._drop(entry)
        return [entry for entry in ranked[: kept.size] if entry in newcomers]

    def __getitem__(self, tag: str) -> tuple[Any, ...]:
        if (things := self._as_tuples.get(tag)) is not None:
            return things
        if tag not in self._known:
            hint = did_you_mean(tag, self._known)
            raise ModelError(f"agent {self._actor.name!r} has no memory list for {tag!r}{hint}")
        things = self._as_tuples[tag] = tuple(self._known[tag].values())
        return things

    def __contains__(self, tag: object) -> bool:
        return tag in self._known

    def get(self, tag: str, default: Any = None) -> Any:
        return self[tag] if tag in self._known else default

    def __iter__(self) -> Iterator[str]:
        return iter(self._known)

    def __len__(self) -> int:
        return len(self._known)
