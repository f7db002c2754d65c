"""Spreading over many ticks the work that would otherwise fall on all agents in one."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable, Hashable

from goap.agents.runtime.clock import TICK, Clock
from goap.errors import ModelError


class Throttle:
    """Makes `per_tick` calls a tick, in the order asked. Each key has one place in the queue."""

    def __init__(self, clock: Clock, per_tick: int) -> None:
        if type(per_tick) is not int or per_tick < 1:
            raise ModelError(f"wakes_per_tick must be a whole number, 1 or more, not {per_tick!r}")
        self._clock, self._per_tick = clock, per_tick
        self._queue: OrderedDict[Hashable, Callable[[], object]] = OrderedDict()
        self._is_due = False

    def join(self, key: Hashable, call: Callable[[], object]) -> None:
        """Queue a call, unless `key` is there already."""
        self._queue.setdefault(key, call)
        if not self._is_due:
            self._is_due = True
            self._clock.after(0, self._make_calls)

    def leave(self, key: Hashable) -> None:
        self._queue.pop(key, None)

    def seconds_for(self, calls: int) -> float:
        return (calls / self._per_tick + 1) * TICK

    def _make_calls(self) -> None:
        calls = [self._queue.popitem(last=False)[1] for _ in range(self._per_tick) if self._queue]
        self._is_due = bool(self._queue)
        if self._is_due:
            self._clock.after(TICK, self._make_calls)
        for call in calls:
            call()
