"""Who holds which till, tool or crate."""

from __future__ import annotations

from typing import TYPE_CHECKING

from goap.agents.runtime.events import Signals

if TYPE_CHECKING:
    from goap.agents.agent import Agent
    from goap.agents.entity import Entity


class Reservations:
    """Claims on entities. They are counted, as a step may reserve what its agent already keeps."""

    def __init__(self, signals: Signals) -> None:
        self._signals = signals
        self._claims: dict[Entity, dict[Agent, int]] = {}
        self._held: dict[Agent, dict[Entity, None]] = {}

    def holders(self, entity: Entity) -> tuple[Agent, ...]:
        return tuple(self._claims.get(entity, ()))

    def held_by(self, agent: Agent) -> tuple[Entity, ...]:
        return tuple(self._held.get(agent, ()))

    def is_open_to(self, entity: Entity, agent: Agent) -> bool:
        claims = self._claims.get(entity, ())
        return agent in claims or len(claims) < entity.capacity

    def reserve(self, entity: Entity, agent: Agent) -> bool:
        """Claim `entity`, or return False if others have taken all its capacity."""
        if not self.is_open_to(entity, agent):
            return False
        claims = self._claims.setdefault(entity, {})
        claims[agent] = claims.get(agent, 0) + 1
        if claims[agent] == 1:
            self._held.setdefault(agent, {})[entity] = None
            self._signals.send(entity)
        return True

    def release(self, entity: Entity, agent: Agent) -> None:
        """Give up one claim, if there is one."""
        claims = self._claims.get(entity, {})
        if claims.get(agent, 0) > 1:
            claims[agent] -= 1
        elif agent in claims:
            self._release_wholly(entity, agent)

    def _release_wholly(self, entity: Entity, agent: Agent) -> None:
        del self._claims[entity][agent]
        del self._held[agent][entity]
        if not self._claims[entity]:
            del self._claims[entity]
        if not self._held[agent]:
            del self._held[agent]
        self._signals.send(entity)
