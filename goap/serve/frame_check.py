"""Finds whatever would stop a frame part way, before any of it is applied."""

from collections.abc import Collection, Iterable, Mapping

import attrs

from goap.agents import Agent, World
from goap.agents.actions.definitions import Named
from goap.errors import did_you_mean
from goap.files.domain import Domain
from goap.files.validation import Key, ValidationError, dotted, shortened
from goap.model import Point
from goap.model.places import AT
from goap.model.values import Value, common_kind, kind_name, kind_of
from goap.serve.messages import Addition, Frame, Update

MAX_ENTITIES = 50_000


class FrameCheck:
    """For one frame. `added` has each entity in the world as it was given, by name."""

    def __init__(self, domain: Domain, world: World, added: Mapping[str, Addition]) -> None:
        self._domain, self._world, self._before = domain, world, added
        self._after = added
        self._removed: set[str] = set()
        self._new_shared: dict[str, tuple[Key, ...]] = {}  # with the place of each
        self._new_own: dict[str, tuple[Key, ...]] = {}

    def run(self, frame: Frame, dimensions: int | None) -> int | None:
        """Raise a `ValidationError`, or return how many numbers the world's points will have."""
        if frame.remove or frame.add:
            self._removals_and_additions(frame)
        for index, addition in enumerate(frame.add):
            if addition.position is not None:
                dimensions = _fitting(addition.position, dimensions, "add", index, "position")
            self._choices(addition, "add", index)
            self._facts_of(addition, addition.facts, "add", index, "facts")
        for name, point in frame.positions.items():
            if len(point) != dimensions or name not in self._after:
                self._named(name, "positions")
                dimensions = _fitting(point, dimensions, "positions", name)
        for fact, value in frame.facts.items():
            name, _, key = fact.rpartition(".")
            if name in self._after and key:
                self._facts_of(self._after[name], {key: value}, "facts")
            else:
                self._kind(fact, value, "facts", fact)
                self._share(fact, "facts", fact)
        for name, update in frame.update.items():
            self._update(self._named(name, "update"), update)
        self._ownership()
        return dimensions

    def _removals_and_additions(self, frame: Frame) -> None:
        self._after = after = dict(self._before)
        for index, name in enumerate(frame.remove):
            del after[self._named(name, "remove", index).name]
            self._removed.add(name)
        for index, addition in enumerate(frame.add):
            if after.setdefault(addition.name, addition) is not addition:
                cause = f"there is already something named {shortened(addition.name)!r}"
                raise ValidationError(cause, "add", index, "name")
        if len(after) > MAX_ENTITIES:
            raise ValidationError(f"the world may hold {MAX_ENTITIES:,} entities", "add")

    def _named(self, name: str, *place: Key) -> Addition:
        if name not in self._after:
            cause = f"nothing is named {shortened(name)!r}{did_you_mean(name, self._after)}"
            raise ValidationError(cause, *place)
        return self._after[name]

    def _update(self, entity: Addition, update: Update) -> None:
        place = "update", entity.name
        for key in () if entity.agent else attrs.fields_dict(Update):
            if key != "facts" and getattr(update, key) is not None:
                raise ValidationError("this is only for an agent", *place, key)
        self._choices(update, *place)
        self._facts_of(entity, update.facts, *place, "facts")
        for index, name in enumerate(update.sees or ()):
            self._named(name, *place, "sees", index)

    def _choices(self, given: Addition | Update, *place: Key) -> None:
        if given.actions:
            require_among(
                given.actions, names_of(self._domain.actions), "action", *place, "actions"
            )
        if given.goals:
            require_among(given.goals, names_of(self._domain.goals), "goal", *place, "goals")

    # Facts

    def _facts_of(self, entity: Addition, facts: Mapping[str, Value], *place: Key) -> None:
        is_here = entity.name in self._before and entity.name not in self._removed
        known = self._world[entity.name].facts if is_here else {}
        for key, value in facts.items():
            if key in known and type(known[key]) is type(value):
                continue
            published = f"{entity.name}.{key}"
            for fact in (published, *((tag, key) for tag in entity.tags)):
                self._kind(fact, value, *place, key)
            if entity.agent:
                self._kind(key, value, *place, key)
            if key not in known:
                self._share(published, *place, key)
                if entity.agent:
                    self._new_own[key] = *place, key

    def _kind(self, fact: object, value: Value, *place: Key) -> None:
        """A value of another kind would stop the agents at their next plan."""
        if fact in self._domain.kinds:
            (kind, first), given = self._domain.kinds[fact], kind_of(value)
            if common_kind(kind, given) is None:
                cause = f"the fact is {kind_name(given)} here but {kind_name(kind)}"
                raise ValidationError(f"{cause} in the domain, at {dotted(first)}", *place)

    def _share(self, fact: str, *place: Key) -> None:
        if not self._stays_shared(fact):
            self._new_shared[fact] = place

    def _stays_shared(self, fact: str) -> bool:
        return fact in self._world.facts and fact.rpartition(".")[0] not in self._removed

    def _ownership(self) -> None:
        for fact, place in self._new_own.items():
            if fact in self._new_shared or self._stays_shared(fact):
                advice = "set it in the frame's facts, or leave it out of the domain's start"
                raise ValidationError(f"this fact is shared; {advice}", *place)
        if not self._new_shared:
            return
        agents: list[Agent] = [a for a in self._world.agents if a.name not in self._removed]
        own = own_facts_of(self._domain).union(*(agent.facts for agent in agents))
        for fact, place in self._new_shared.items():
            if fact in own:
                cause = f"agents have {shortened(fact)!r} as their own fact, so it cannot be shared"
                raise ValidationError(cause, *place)


def own_facts_of(domain: Domain) -> set[str]:
    """Those that the runtime keeps for each agent."""
    return {AT, *(need.fact for need in domain.needs)}


def names_of(definitions: Iterable[Named]) -> list[str]:
    return [each.name for each in definitions]


def require_among(names: list[str], known: Collection[str], noun: str, *place: Key) -> None:
    for index, name in enumerate(names):
        if name not in known:
            cause = f"the domain has no {noun} {shortened(name)!r}{did_you_mean(name, known)}"
            raise ValidationError(cause, *place, index)


def _fitting(point: Point, dimensions: int | None, *place: Key) -> int:
    if dimensions not in (None, len(point)):
        raise ValidationError(f"points in this world have {dimensions} numbers", *place)
    return len(point)
