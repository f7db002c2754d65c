"""Publish and subscribe: a change is told only to those who listen for it."""

from __future__ import annotations

from collections.abc import Callable, Container, Hashable
from contextlib import AbstractContextManager
from typing import TypeAlias

Topic: TypeAlias = Hashable
"""A fact's name, an entity, `("tag", tag)`, `("moved", entity)` or one of those below."""
Listener: TypeAlias = Callable[[Topic], None]

ANY_FACT: Topic = ("any", "fact")
OWN_ACTIONS: Topic = ("own", "actions")
"""An agent's tasks, or the targets that are open to it."""
OFFERS: Topic = ("new", "offers")
"""A task that no entity had offered before."""


class Events:
    """Listeners by topic. Each topic's listeners are called in the order they subscribed."""

    def __init__(self) -> None:
        self._listeners: dict[Topic, dict[Listener, None]] = {}
        self.actor: object = None
        """The agent that is making the current changes, if any."""
        self.outer_actors: list[object] = []
        self.unconcerned: Container[object] = ()
        """The agents that the change now being told cannot matter to."""

    def acting_as(self, actor: object) -> AbstractContextManager[None]:
        """Mark the changes made in a block as the actor's own."""
        return _Acting(self, actor)

    def subscribe(self, topic: Topic, listener: Listener) -> None:
        self._listeners.setdefault(topic, {})[listener] = None

    def unsubscribe(self, topic: Topic, listener: Listener) -> None:
        listeners = self._listeners.get(topic)
        if listeners is not None:
            listeners.pop(listener, None)
            if not listeners:
                del self._listeners[topic]

    def send(self, topic: Topic) -> None:
        for listener in tuple(self._listeners.get(topic, ())):
            listener(topic)

    def send_sparing(self, topic: Topic, agents: Container[object]) -> None:
        """Send a change that need not wake these agents."""
        outer, self.unconcerned = self.unconcerned, agents
        try:
            self.send(topic)
        finally:
            self.unconcerned = outer

    def send_fact(self, fact: str) -> None:
        self.send(fact)
        for listener in tuple(self._listeners.get(ANY_FACT, ())):
            listener(fact)


class _Acting:
    """`Events.acting_as`, as an object that an agent keeps and may enter within itself."""

    __slots__ = ("_actor", "_events")

    def __init__(self, events: Events, actor: object) -> None:
        self._events, self._actor = events, actor

    def __enter__(self) -> None:
        events = self._events
        events.outer_actors.append(events.actor)
        events.actor = self._actor

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        self._events.actor = self._events.outer_actors.pop()
