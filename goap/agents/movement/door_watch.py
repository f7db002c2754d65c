"""The doors as they now are for one agent, and telling it when they change."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from goap.agents.movement.body import Body
from goap.agents.movement.navigation import GridNavigator, Navigator
from goap.agents.runtime.clock import Clock, Timer
from goap.agents.runtime.events import Events, Topic

if TYPE_CHECKING:
    from goap.agents.movement.door_map import DoorMap


class DoorWatch:
    """`values` are the agent's live facts. `on_change` is told whether its walk needs a new route.

    A walk that a door has barred halts at once, as by the next tick it might be in the doorway.
    """

    def __init__(
        self,
        body: Body,
        values: Mapping[str, Any],
        events: Events,
        clock: Clock,
        on_change: Callable[[bool], None],
    ) -> None:
        self._body, self._values, self._events, self._clock = body, values, events, clock
        self._on_change = on_change
        self._map: DoorMap | None = None
        self._conditions: object = None
        self.facts: tuple[str, ...] = ()
        self._opened = 0
        self._timer: Timer | None = None
        self._needs_route = self._is_stopped = False

    def as_now(self, navigator: GridNavigator, door_map: DoorMap) -> Navigator:
        if door_map.conditions is not self._conditions and not self._is_stopped:
            self._listen_to(door_map.facts)
            self._map, self._conditions = door_map, door_map.conditions
            self._opened = door_map.opened(self._values)
        # A listener that was called before this one may already be asking.
        return navigator.with_doors_open(door_map.opened(self._values))

    def notice(self, fact: Topic) -> None:
        if self._map is None or fact not in self.facts:
            return
        before, self._opened = self._opened, self._map.opened(self._values)
        if before == self._opened:
            return
        if before & ~self._opened and self._body.is_walking and self._is_barred(self._map):
            self._body.halt()
            self._needs_route = True
        self._needs_route |= bool(self._opened & ~before)
        if self._timer is None:  # the rest waits, as more facts may be about to change
            self._timer = self._clock.after(0, self._report)

    def _is_barred(self, door_map: DoorMap) -> bool:
        from goap.grid import line_of_sight

        grid, path = door_map.layout(self._opened).grid, self._body.path
        if not path or door_map.is_wide:  # the line alone does not tell
            return True
        return not all(line_of_sight(grid, *leg) for leg in pairwise(path))

    def _report(self) -> None:
        needs_route, self._needs_route, self._timer = self._needs_route, False, None
        self._on_change(needs_route)

    def stop(self) -> None:
        self._is_stopped = True
        self._listen_to(())
        if self._timer is not None:
            self._timer.cancel()

    def _listen_to(self, facts: tuple[str, ...]) -> None:
        for fact in self.facts:
            self._events.unsubscribe(fact, self.notice)
        self.facts = facts
        for fact in facts:
            self._events.subscribe(fact, self.notice)
