"""Simulated time, in whole ticks, driven by a queue of events."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable
from functools import partial
from heapq import heapify, heappop, heappush
from typing import NamedTuple

from goap.errors import GoapError, ModelError
from goap.model.callbacks import blame, name_of
from goap.model.values import as_amount

TICKS_PER_SECOND = 60
TICK = 1 / TICKS_PER_SECOND
_SMALL_QUEUE = 256  # timers; a shorter queue is not worth sweeping
_LONGEST_CHAIN = 100  # of timers that set one another within a tick; the next waits for a tick
_ROUNDING = 1e-6  # of a tick, so that three updates of 1/3 s reach one second


class Timer:
    """A call that is waiting for its time."""

    __slots__ = ("callback", "chain", "due", "origin", "period")

    def __init__(self, callback: Callable[[], object] | None, period: float = 0) -> None:
        self.callback = callback
        self.period = period
        self.due: float = 0
        """In ticks, with the fraction that keeps a period from drifting."""
        self.chain = 0
        self.origin: object = None

    def cancel(self) -> None:
        self.callback = None


class GameTimer(Timer):
    """One that the game set, so whose call the runtime cannot make again by itself."""

    __slots__ = ()


class UnsavedTimer(GameTimer):
    """One that only watches the game, so is in no save, and goes on after a restore."""

    __slots__ = ()


class Call(NamedTuple):
    """A call's place in its tick: after so many of the runtime's own timers, and of the game's."""

    own_before: int
    games_before: int
    name: str


class Clock:
    """Runs calls in order of time, and those of one tick in the order they were scheduled."""

    def __init__(self) -> None:
        self.tick, self.time = 0, 0.0
        self._goal_tick = 0
        self._remainder = 0.0
        self._due: dict[int, deque[Timer]] = {}
        self._ticks: list[int] = []  # a heap of the keys of `_due`, far fewer than a crowd's timers
        self._waiting = 0
        self._sweep_at = _SMALL_QUEUE
        self._current: Timer | None = None
        self._current_call: object = None  # a timer forgets its call if that cancels it
        self._running = False
        self._own_calls = self._game_calls = 0  # made in this tick
        self.origin: object = None
        """The step whose hook is running, or whose hook set the game's timer that is."""

    @property
    def goal_time(self) -> float:
        """How far it has been told to go. Between advances, only a fault leaves `time` behind."""
        return self._goal_tick / TICKS_PER_SECOND

    def after(self, seconds: float, callback: Callable[[], object]) -> Timer:
        timer = Timer(callback)
        if seconds != math.inf:
            self._schedule(timer, 0 if seconds == 0 else _ticks(seconds))
        return timer

    def after_exactly(self, seconds: float, callback: Callable[[], object]) -> Timer:
        """For the game's own timers. One set by another counts from when that was truly due."""
        timer, current = GameTimer(callback), self._current
        timer.origin = self.origin
        if seconds != math.inf:
            ticks = _ticks(seconds)
            is_again = current is not None and current.callback == callback
            start = self.tick if current is None or current.period else current.due
            due = start + seconds * TICKS_PER_SECOND
            if ticks:
                self._schedule(timer, max(1, round(due) - self.tick))
                timer.due = due
            else:
                self._schedule(timer, 1 if is_again else 0)
        return timer

    def every(self, period: float, callback: Callable[[], object], *, phase: float = 1) -> Timer:
        """Call once a period, but at most once a tick. The first call is after `phase` of one."""
        return self._repeat(Timer(callback), period, phase)

    def _repeat(self, timer: Timer, period: float, phase: float) -> Timer:
        as_amount(phase, "the phase of a timer")
        ticks = as_amount(period, "a time in seconds") * TICKS_PER_SECOND
        ticks = max(1, round(ticks, 9))
        timer.period = int(ticks) if ticks % 1 == 0 else ticks  # whole numbers add up faster
        first = timer.period if phase == 1 else math.ceil(timer.period * phase)
        self._schedule(timer, round(first))
        timer.due += first - round(first)
        return timer

    def every_for_game(
        self, period: float, callback: Callable[[], object], *, phase: float = 1, saved: bool = True
    ) -> Timer:
        """As `every`, but it remembers the step whose hook set it."""
        timer = self._repeat((GameTimer if saved else UnsavedTimer)(callback), period, phase)
        timer.origin = self.origin
        return timer

    def game_timers(self) -> list[Timer]:
        """Those that are waiting, in the order in which they will run."""
        timers = (timer for tick in sorted(self._due) for timer in self._due[tick])
        return [each for each in timers if type(each) is GameTimer and each.callback is not None]

    @property
    def running_call(self) -> Call | None:
        if self._current is None:
            return None
        return Call(self._own_calls, self._game_calls, name_of(self._current_call))

    def is_due_now(self, name: str) -> bool:
        """Whether a call of this name is still to be made in this tick."""
        calls = (timer.callback for timer in self._due.get(self.tick, ()))
        return any(call is not None and name_of(call) == name for call in calls)

    def insert_at(self, call: Call, callback: Callable[[], object]) -> None:
        """Call at that place in this tick, or between updates in the next. One may wait at a time.

        If the game has fewer timers than it had, the place among the runtime's own is still kept.
        """

        def call_or_give_way() -> None:
            rest = self._due.get(self.tick)
            if rest and (
                self._own_calls < call.own_before
                or rest[0].callback is None
                or (isinstance(rest[0], GameTimer) and self._game_calls < call.games_before)
            ):
                rest.insert(1, timer)
                self._waiting += 1
            else:
                callback()

        timer = UnsavedTimer(call_or_give_way)
        self._schedule(timer, 0)
        self._due[round(timer.due)].rotate()

    def raise_later(self, fault: GoapError, cause: BaseException | None) -> None:
        """Raise later in this tick, or in the next advance, so that nothing is left half done."""
        self.after(0, partial(_raise, fault, cause))

    def _schedule(self, timer: Timer, delay: int) -> None:
        if not delay:
            # Between updates the current tick is over, so a change from outside waits for the next.
            chain = _LONGEST_CHAIN if self._current is None else self._current.chain
            timer.chain, delay = (chain + 1, 0) if chain < _LONGEST_CHAIN else (0, 1)
        timer.due = due = self.tick + delay
        self._enqueue(timer, due)
        if self._waiting > self._sweep_at:
            self._sweep()

    def _enqueue(self, timer: Timer, due: int) -> None:
        timers = self._due.get(due)
        if timers is None:
            timers = self._due[due] = deque()
            heappush(self._ticks, due)
        timers.append(timer)
        self._waiting += 1

    def _sweep(self) -> None:
        """Drop cancelled timers, which would otherwise stay until their time, however far off."""
        for tick in self._ticks:
            timers = self._due[tick]  # changed in place, as this tick's may be being run
            live = [each for each in timers if each.callback is not None]
            timers.clear()
            timers.extend(live)
            if not timers and tick != self.tick:
                del self._due[tick]
        self._ticks[:] = self._due
        heapify(self._ticks)
        self._waiting = sum(map(len, self._due.values()))
        self._sweep_at = max(_SMALL_QUEUE, 2 * self._waiting)

    def advance(self, seconds: float) -> None:
        """Run all that falls due. If a call raises, the next advance takes up the rest."""
        if self._running:
            raise ModelError("world.update was called from inside an update")
        self._remainder += as_amount(seconds, "the time step") * TICKS_PER_SECOND
        whole = int(self._remainder + _ROUNDING)
        self._remainder -= whole
        self._goal_tick += whole
        due, ticks = self._due, self._ticks
        self._running = True
        try:
            while ticks and ticks[0] <= self._goal_tick:
                if self.tick != ticks[0]:
                    self.tick, self._own_calls, self._game_calls = ticks[0], 0, 0
                    self.time = self.tick / TICKS_PER_SECOND
                self._run(due[self.tick])
                del due[heappop(ticks)]
            self.tick, self.time = self._goal_tick, self.goal_time
        finally:
            self._running = False
            self._current = self._current_call = self.origin = None

    def _run(self, timers: deque[Timer]) -> None:
        """Those of this tick, which may add to them."""
        while timers:
            timer = timers.popleft()
            self._waiting -= 1
            if (callback := timer.callback) is None:
                continue
            if timer.period:
                timer.due += timer.period
                again = timer.due if type(timer.due) is int else round(timer.due)
                self._enqueue(timer, again + 1 if again == self.tick else again)
            self._current, self._current_call, self.origin = timer, callback, timer.origin
            try:
                callback()
            except GoapError:
                raise  # it has named its culprit
            except Exception as error:
                raise blame(error, f"the timer {name_of(callback)!r}") from error
            if type(timer) is Timer:
                self._own_calls += 1
            elif type(timer) is GameTimer:
                self._game_calls += 1


def _raise(fault: GoapError, cause: BaseException | None) -> None:
    raise fault from cause


def _ticks(seconds: float) -> int:
    if not (type(seconds) in (int, float) and 0 <= seconds < math.inf):
        seconds = as_amount(seconds, "a time in seconds")
    return round(seconds * TICKS_PER_SECOND)
