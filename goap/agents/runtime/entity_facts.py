"""Facts on entities: `woodpile.facts["count"]` and the shared fact `woodpile.count` are one."""

from collections.abc import Callable, MutableMapping
from functools import partial
from typing import Any, Self

from goap.agents.runtime.blackboard import Blackboard, SharedBlackboard
from goap.errors import ModelError
from goap.model.values import as_value

_PLAIN = bool, int, str  # immutable, so setting the same object again is no change


class EntityFacts(dict[str, Any], MutableMapping[str, Any]):
    """`entity.facts`: a dict that reports changes. What cannot be a fact stays in it, unshared."""

    on_change: Callable[[str], None] | None = None

    def __setitem__(self, key: str, value: Any) -> None:
        if type(value) in _PLAIN and self.get(key) is value:
            return
        super().__setitem__(key, value)
        if self.on_change is not None:
            self.on_change(key)

    def __delitem__(self, key: str) -> None:
        super().__delitem__(key)
        if self.on_change is not None:
            self.on_change(key)

    def __ior__(self, other: Any) -> Self:  # type: ignore[override,misc]  # as dict's own is
        self.update(other)
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy reports to nobody, so pickling it does not take the whole world along."""
        return EntityFacts, (), None, None, iter(self.items())

    # dict's own versions would not go through the two above.
    update = MutableMapping.update
    setdefault = MutableMapping.setdefault
    pop = MutableMapping.pop
    popitem = MutableMapping.popitem
    clear = MutableMapping.clear


class FactMirror:
    """Keeps each published fact the same on its entity and in the world.

    All of an entity's facts are published. An agent's are only once a lifted task asks for them.
    """

    def __init__(self, shared: SharedBlackboard, on_change: Callable[[Any], None]) -> None:
        self._shared, self._on_change = shared, on_change
        self._published: dict[str, tuple[Any, str]] = {}
        self._keys: dict[str, tuple[Any, dict[str, None]]] = {}  # by the entity's name
        self._watched: dict[str, tuple[Any, EntityFacts]] = {}  # likewise

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        for entity, facts in self._watched.values():
            facts.on_change = partial(self.entity_changed, entity)

    def add(self, entity: Any) -> None:
        """Publish the facts that it now has, in place of any that it had before."""
        facts: Any = getattr(entity, "facts", None)
        if entity.name in self._watched and self._watched[entity.name][1] is facts:
            return
        self._stop_watching(entity)
        is_anothers = isinstance(facts, EntityFacts) and facts.on_change is not None
        if type(facts) is dict or is_anothers:
            vars(entity)["facts"] = EntityFacts(facts)
            facts = entity.facts  # a property of the game's own still gives a plain dict
        if not isinstance(facts, EntityFacts):
            if self.is_publishing(entity):
                self.remove(entity)
                self._on_change(entity)
            return
        self._watched[entity.name] = entity, facts
        facts.on_change = partial(self.entity_changed, entity)
        for key in (*self._keys.get(entity.name, (None, ()))[1], *facts):
            self.entity_changed(entity, key)

    def _stop_watching(self, entity: Any) -> None:
        if entity.name in self._watched:
            self._watched.pop(entity.name)[1].on_change = None

    def remove(self, entity: Any) -> None:
        """Its facts leave the world, and stay on the entity."""
        self._stop_watching(entity)
        for key in self._keys.pop(entity.name, (None, ()))[1]:
            del self._published[fact := f"{entity.name}.{key}"]
            self._shared.pop(fact)

    def publish(self, entity: Any, key: str) -> None:
        if f"{entity.name}.{key}" not in self._published:
            self._register(entity, key)
            if isinstance(entity.facts, Blackboard) and key in entity.facts:
                self.entity_changed(entity, key)

    def _register(self, entity: Any, key: str) -> None:
        self._published[f"{entity.name}.{key}"] = entity, key
        self._keys.setdefault(entity.name, (entity, {}))[1][key] = None

    def owner_of(self, fact: str) -> tuple[Any, str] | None:
        """The entity and its key. A dot means nothing but after an entity that has facts."""
        if fact in self._published or not self._keys:
            return self._published.get(fact)
        name, _, key = fact.rpartition(".")
        entity = self._keys.get(name, (None,))[0]
        return (entity, key) if isinstance(getattr(entity, "facts", None), EntityFacts) else None

    def is_publishing(self, entity: Any) -> bool:
        return entity.name in self._keys

    def entity_changed(self, entity: Any, key: str) -> None:
        fact = f"{entity.name}.{key}"
        if fact not in self._published:
            if not isinstance(entity.facts, EntityFacts) or not _is_a_fact(key, entity.facts):
                return
            self._register(entity, key)
        if _is_a_fact(key, entity.facts):
            self._shared[fact] = entity.facts[key]
        else:
            self._shared.pop(fact)

    def shared_changed(self, fact: str) -> None:
        if (owner := self.owner_of(fact)) is None:
            return
        entity, key = owner
        self._register(entity, key)
        if isinstance(facts := entity.facts, (EntityFacts, Blackboard)):
            if fact not in self._shared:
                if _is_a_fact(key, facts):
                    del facts[key]
            elif not _has_value(key, facts, self._shared[fact]):
                facts[key] = self._shared[fact]
        self._on_change(entity)


def _has_value(key: str, facts: MutableMapping[Any, Any], value: object) -> bool:
    if key in facts and facts[key] is value:  # as when the change came from the entity
        return True
    return _is_a_fact(key, facts) and as_value(facts[key], key) == value


def _is_a_fact(key: object, facts: MutableMapping[Any, Any]) -> bool:
    if not isinstance(key, str) or key not in facts:
        return False
    try:
        as_value(facts[key], key)
    except ModelError:
        return False
    return True
