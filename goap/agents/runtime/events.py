"""Telling only those who care that something has changed."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import TypeAlias

Topic: TypeAlias = Hashable
"""A fact's name, an entity, `("tag", tag)`, `("moved", entity)` or an `Occasion`."""
Listener: TypeAlias = Callable[[Topic], None]


class Occasion:
    """Not an enum, whose members are slow to look up and to hash."""

    ANY_FACT = ("any", "fact")
    ACTIONS = ("own", "actions")
    """The agent's actions, or the targets that it leaves alone."""


class Signals:
    """Listeners by topic. Each topic's listeners are called in the order they subscribed."""

    def __init__(self) -> None:
        self._listeners: dict[Topic, dict[Listener, None]] = {}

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

    def send_fact(self, fact: str) -> None:
        self.send(fact)
        for listener in tuple(self._listeners.get(Occasion.ANY_FACT, ())):
            listener(fact)
