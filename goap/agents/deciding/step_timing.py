"""The time that a step spends at its work, which stands still while it is paused or walking."""

from __future__ import annotations

import math

from goap.agents.runtime.clock import TICKS_PER_SECOND, Clock


class StepTiming:
    """All in ticks of work, so that what `on_update` is told adds up to the time taken."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._banked = 0
        self._since: int | None = None
        self._end = self._deadline = self._update_period = self._next_update = math.inf
        self._updates = self._last_update = 0

    @property
    def _worked(self) -> int:
        return self._banked + (0 if self._since is None else self._clock.tick - self._since)

    @property
    def seconds_worked(self) -> float:
        return self._worked / TICKS_PER_SECOND

    def run(self) -> None:
        self._banked, self._since = self._worked, self._clock.tick

    def halt(self) -> None:
        self._banked, self._since = self._worked, None

    def end_after(self, seconds: float) -> None:
        # Never less than a tick, so that instant steps cannot loop for ever within one.
        self._end = max(1, _ticks(seconds))

    def give_up_after(self, seconds: float) -> None:
        self._deadline = _ticks(seconds)

    def update_every(self, seconds: float) -> None:
        self._update_period = max(1, seconds * TICKS_PER_SECOND)
        self._next_update = _ticks(self._update_period / TICKS_PER_SECOND)

    @property
    def is_done(self) -> bool:
        return self._worked >= self._end

    @property
    def is_overdue(self) -> bool:
        return self._worked >= self._deadline

    @property
    def is_update_due(self) -> bool:
        return self._worked >= self._next_update

    def take_update(self) -> float:
        """The seconds since the last update."""
        ticks, self._last_update = self._worked - self._last_update, self._worked
        self._updates += 1
        self._next_update = round((self._updates + 1) * self._update_period)
        return ticks / TICKS_PER_SECOND

    @property
    def seconds_to_next(self) -> float:
        """Until the next update, the end or the deadline."""
        ticks = min(self._end, self._deadline, self._next_update) - self._worked
        return max(0, ticks) / TICKS_PER_SECOND

    @property
    def share_left(self) -> float:
        return max(0, 1 - self._worked / self._end)


def _ticks(seconds: float) -> float:
    return seconds if seconds == math.inf else round(seconds * TICKS_PER_SECOND)
