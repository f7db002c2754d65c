"""Who holds which till, tool or crate, and who is next."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from functools import partial
from itertools import islice
from typing import Any, Protocol

from goap.agents.runtime.clock import Clock, Timer
from goap.agents.runtime.events import Events

LONGEST_TURN = 30.0
"""Seconds for which a free thing is saved for the agent whose turn it is. A plain choice."""


class Reservable(Hashable, Protocol):
    capacity: int


class Reservations:
    """Claims on entities. They are counted, as a step may reserve what its agent already keeps.

    Those who do not hold an entity hear when its last vacancy goes or its first opens. A place
    that passes down the queue concerns only the agent that gets it.
    """

    def __init__(self, events: Events, clock: Clock) -> None:
        self._events, self._clock = events, clock
        self._claims: dict[Reservable, dict[Hashable, int]] = {}
        self._held: dict[Hashable, dict[Reservable, None]] = {}
        self.on_revoke: dict[Hashable, Callable[[Any], None]] = {}
        """What to call, for each agent, with an entity that is being taken from it."""
        self._queues: dict[Reservable, dict[Hashable, Timer | None]] = {}
        """Those who wait, first come first. One whose turn has come has the timer that ends it."""
        self._waits: dict[Hashable, tuple[dict[Reservable, None], Callable[[], None]]] = {}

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
            had_turn = self._leave_queue(entity, agent)
            if not had_turn and self._vacancies(entity) <= 0:
                self._events.send_sparing(entity, claims.keys() - {agent})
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
        self._pass_on(entity, is_forced=self._events.actor is not agent)

    # Taking turns

    def _room(self, entity: Reservable) -> int:
        return entity.capacity - len(self._claims.get(entity, ()))

    def _vacancies(self, entity: Reservable) -> int:
        """The places that are neither held nor waited for. Negative if some must wait."""
        return self._room(entity) - len(self._queues.get(entity, ()))

    def is_turn_of(self, entity: Reservable, agent: Hashable) -> bool:
        """Whether there is room for the agent, once those who have waited longer have theirs."""
        claims, queue = self._claims.get(entity, ()), self._queues.get(entity, ())
        room = entity.capacity - len(claims)
        return room > len(queue) or agent in claims or (room > 0 and agent in islice(queue, room))

    def awaited_by(self, agent: Hashable) -> tuple[Any, ...]:
        return tuple(self._waits[agent][0]) if agent in self._waits else ()

    def wait_for(
        self, entities: Iterable[Reservable], agent: Hashable, on_turn: Callable[[], None]
    ) -> None:
        """Queue for these and no others. A place in a queue is kept."""
        wanted = dict.fromkeys(entities)
        for entity in self.awaited_by(agent):
            if entity not in wanted:
                self._give_up_place(entity, agent)
        if wanted:
            self._waits[agent] = wanted, on_turn
        for entity in tuple(wanted):
            self._queues.setdefault(entity, {}).setdefault(agent)
            self._give_turns(entity)

    def close_queue(self, entity: Reservable) -> None:
        for agent in tuple(self._queues.get(entity, ())):
            self._leave_queue(entity, agent)

    def _give_turns(self, entity: Reservable) -> None:
        if (room := self._room(entity)) <= 0:
            return
        queue = self._queues.get(entity, {})
        for agent in tuple(islice(queue, room)):
            if queue[agent] is None:
                lapse = partial(self._give_up_place, entity, agent, is_forced=True)
                queue[agent] = self._clock.after(LONGEST_TURN, lapse)
                self._waits[agent][1]()

    def _give_up_place(
        self, entity: Reservable, agent: Hashable, *, is_forced: bool = False
    ) -> None:
        if self._leave_queue(entity, agent):
            self._pass_on(entity, is_forced=is_forced)

    def _pass_on(self, entity: Reservable, *, is_forced: bool) -> None:
        """A place has come free. If it was taken from an agent, that one must hear of it too."""
        self._give_turns(entity)
        if is_forced:
            self._events.send(entity)
        elif self._vacancies(entity) == 1:
            self._events.send_sparing(entity, self._claims.get(entity, ()))

    def _leave_queue(self, entity: Reservable, agent: Hashable) -> bool:
        """Returns whether the agent's turn had come."""
        queue = self._queues.get(entity, {})
        if agent not in queue:
            return False
        if lapse := queue.pop(agent):
            lapse.cancel()
        awaited = self._waits[agent][0]
        del awaited[entity]
        if not queue:
            del self._queues[entity]
        if not awaited:
            del self._waits[agent]
        return lapse is not None
