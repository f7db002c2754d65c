"""What wakes an agent: the changes that it listens for, gathered until it next thinks."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from goap.agents.runtime.clock import TICK, Clock, Timer
from goap.agents.runtime.events import ANY_FACT, OWN_ACTIONS, Events, Topic

_LONGEST_BACK_OFF = 8  # rethink periods; `benchmarks.colony` judges it

Deadbands = Mapping[Any, tuple[float, float]]
"""For some needs' facts, the levels between which they may drift without waking the agent."""


class Triggers:
    """`actor` only tells the agent's own changes from external ones. `facts` are its own."""

    def __init__(
        self,
        events: Events,
        clock: Clock,
        actor: object,
        facts: Mapping[Any, Any],
        wake: Callable[[], None],
    ) -> None:
        self._events, self._clock, self._actor, self._wake = events, clock, actor, wake
        self._facts = facts
        self.listening: set[Topic] = set()
        self._deadbands: Deadbands | None = None
        self._changed: set[Topic] = set()
        self.external: set[Topic] = set()
        """Those of the changes that are not the agent's own doing."""
        self.foreseen: set[Topic] = set()
        """The external changes that the last step waited for, as planned."""
        self.alarm: str | None = "start"
        """Why the agent must plan at once."""
        self._second_look: str | None = None
        self._next_second_look = self._rethink_due = 0.0
        self._back_off = 1
        self._rethink_timer: Timer | None = None

    def listen_to(self, topics: set[Topic], deadbands: Deadbands | None = None) -> None:
        self._deadbands = deadbands
        for fact, (low, high) in deadbands.items() if deadbands else ():
            if not low < self._facts.get(fact, 0) < high:  # it has moved since it was judged
                self._wake()
        if topics == self.listening:
            return
        notice = self.notice  # one object for all the topics
        for topic in self.listening - topics:
            self._events.unsubscribe(topic, notice)
        for topic in topics - self.listening:
            self._events.subscribe(topic, notice)
        self.listening = topics

    def drop_deadbands(self) -> None:
        """Until the agent next decides, so that a step which puts that off is asked again."""
        self._deadbands = None

    def notice(self, topic: Topic) -> None:
        topics: set[Topic]
        if ANY_FACT in self.listening and isinstance(topic, str):
            topics = {topic, ANY_FACT}
        elif topic in self.listening:
            topics = {topic}
        else:
            return
        if self._deadbands and topic in self._deadbands and self._is_only_drift(topic):
            return
        if self._actor in self._events.unconcerned:
            return
        self._changed |= topics
        self.foreseen.discard(topic)
        if self._events.actor is not self._actor or topic == OWN_ACTIONS:
            self.external |= topics
            self.drop_deadbands()
        self._wake()

    def _is_only_drift(self, fact: Topic) -> bool:
        assert self._deadbands is not None
        low, high = self._deadbands[fact]
        is_own = self._events.actor is self._actor
        return is_own and low < self._facts.get(fact, 0) < high

    def collect(self, unblocking: set[Topic], cheapening: set[Topic]) -> set[Topic]:
        """Return the unforeseen external changes, and start afresh.

        A change that might help earns a second look.
        """
        changed, external = self._changed, self.external - self.foreseen
        self._changed, self.external, self.foreseen = set(), set(), set()
        if not changed.isdisjoint(unblocking):
            self._second_look = "a way may have opened"
        elif not cheapening.isdisjoint(external):
            self._second_look = self._second_look or "a cheaper way opened"
        return external

    @property
    def second_look(self) -> str | None:
        """Why the agent should look again, unless it has done so too lately."""
        return self._second_look if self._next_second_look - self._clock.time < TICK else None

    def suggest(self, why: str, *, at_once: bool = False) -> None:
        """Ask for a second look, which by default waits for the `rethink_period`."""
        self._second_look = why if at_once else self._second_look or why
        if at_once:
            self._next_second_look = 0
        self._wake()

    def delay_second_looks(self, seconds: float) -> None:
        self._next_second_look = self._clock.time + seconds

    def back_off(self, period: float) -> None:
        """A look has found nothing better, so wait twice as long as before for the next."""
        self._back_off = min(2 * self._back_off, _LONGEST_BACK_OFF)
        self.delay_second_looks(period * self._back_off)

    def stop_backing_off(self, period: float) -> None:
        self._back_off = 1
        self._next_second_look = min(self._next_second_look, self._clock.time + period)
        if self._rethink_timer is not None and self._rethink_due > self._next_second_look:
            self._rethink_timer.cancel()
            self._rethink_timer = None

    def wake_for_second_look(self) -> None:
        if self._second_look is not None and self._rethink_timer is None:
            self._rethink_due = self._next_second_look
            wait = self._next_second_look - self._clock.time
            self._rethink_timer = self._clock.after(wait, self._rethink)

    def _rethink(self) -> None:
        self._rethink_timer = None
        self._wake()

    def clear(self) -> None:
        """The agent is about to plan, which answers every reason to."""
        self.alarm = self._second_look = None

    def stop(self) -> None:
        if self._rethink_timer is not None:
            self._rethink_timer.cancel()
            self._rethink_timer = None
        self.listen_to(set())
