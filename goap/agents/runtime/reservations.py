"""Who holds which till, tool or crate."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any, Protocol

from goap.agents.runtime.events import Events


class Reservable(Hashable, Protocol):
    capacity: int


class Reservations:
    """Claims on entities. They are counted, as a step may reserve what its agent already keeps."""

    def __init__(self, events: Events) -> None:
        self._events = events
        self._claims: dict[Reservable, dict[Hashable, int]] = {}
        self._held: dict[Hashable, dict[Reservable, None]] = {}
        self.on_revoke: dict[Hashable, Callable[[Any], None]] = {}
        """What to call, for each agent, with an entity that is being taken from it."""

    def holders(self, entity: Reservable) -> tuple[Any, ...]:
        return tuple(self._claims.get(entity, ()))

    def held_by(self, agent: Hashable) -> tuple[Any, ...]:
        return tuple(self._held.get(agent, ()))

    def is_open_to(self, entity: Reservable, agent: Hashable) -> bool:
        claims = self._claims.get(entity, ())
        return agent in claims or len(claims) < entity.capacity

    def reserve(self, entity: Reservable, agent: Hashable) -> bool:
        """Claim `entity`, or return False if others have taken all its capacity."""
        if not self.is_open_to(entity, agent):
            return False
        claims = self._claims.setdefault(entity, {})
        claims[agent] = claims.get(agent, 0) + 1
        if claims[agent] == 1:
            self._held.setdefault(agent, {})[entity] = None
            self._events.send(entity)
        return True

    def release(self, entity: Reservable, agent: Hashable) -> None:
        """Give up one claim, if there is one."""
        claims = self._claims.get(entity, {})
        if claims.get(agent, 0) > 1:
            claims[agent] -= 1
        elif agent in claims:
            self._release_wholly(entity, agent)

    def revoke(self, entity: Reservable, agent: Hashable) -> None:
        """End all the agent's claims on `entity`, as when either leaves the world."""
        if agent in self.on_revoke:
            self.on_revoke[agent](entity)
        if agent in self._claims.get(entity, ()):
            self._release_wholly(entity, agent)

    def _release_wholly(self, entity: Reservable, agent: Hashable) -> None:
        del self._claims[entity][agent]
        del self._held[agent][entity]
        if not self._claims[entity]:
            del self._claims[entity]
        if not self._held[agent]:
            del self._held[agent]
        self._events.send(entity)
