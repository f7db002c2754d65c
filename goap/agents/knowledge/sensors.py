"""How an agent learns about the world."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, TypeAlias

import attrs

from goap.agents.runtime.clock import TICK, Clock, Timer
from goap.agents.runtime.copying import note_decorated
from goap.errors import ModelError
from goap.model.callbacks import name_of, require_plain
from goap.model.values import as_amount

Sensing: TypeAlias = Callable[[Any], Mapping[str, Any] | None]


@attrs.frozen
class Sensor:
    """Calls `sense(agent)` every `period` simulated seconds. It may return facts to set."""

    sense: Sensing
    period: float = attrs.field(default=0.25, kw_only=True)

    def __attrs_post_init__(self) -> None:
        if not callable(self.sense):
            raise ModelError(f"a sensor must be a function of the agent, not {self.sense!r}")
        require_plain(self.sense, f"sensor {self.name!r}")
        as_amount(self.period, f"the period of sensor {self.name!r}")

    @property
    def name(self) -> str:
        return name_of(self.sense)

    def read(self, agent: object) -> Mapping[str, Any]:
        """Sense once, and return the facts to set."""
        sensed = self.sense(agent)
        if sensed is not None and not isinstance(sensed, (dict, Mapping)):
            raise ModelError(f"it must return a dict of facts or None, not {sensed!r}")
        return sensed or {}


def sensor(*, period: float) -> Callable[[Sensing], Sensor]:
    """Decorate a function of the agent to give it a period of its own."""

    def make_sensor(sense: Sensing) -> Sensor:
        note_decorated(sense, "sense")
        return Sensor(sense, period=period)

    return make_sensor


@attrs.define(eq=False)
class _Scheduled:
    sensor: Sensor
    run: Callable[[Sensor], None]
    due: float | None = None
    """When it next senses. None until it has sensed once."""
    timers: tuple[Timer, ...] = ()
    _clock: Clock = attrs.field(init=False)

    def calls(self, clock: Clock, phase: float) -> tuple[Callable[[], None], Callable[[], None]]:
        """For its first timer, and for the one that repeats."""
        self._clock = clock
        return partial(self._sense, phase), self._sense

    def _sense(self, periods_until_next: float = 1) -> None:
        period = self.sensor.period
        self.due = self._clock.time + periods_until_next * (period if period > TICK else TICK)
        self.run(self.sensor)


class SensorSchedule:
    """Runs each of an agent's sensors at its period, out of step with the other agents."""

    def __init__(self, run: Callable[[Sensor], None]) -> None:
        self._run = run
        self._entries: list[_Scheduled] = []
        self._running_on: tuple[Clock, float] | None = None
        self._stopped_at = 0.0

    def start(self, clock: Clock, phase: float) -> None:
        self._running_on = clock, phase
        for entry in self._entries:
            if entry.due is not None:
                entry.due += clock.time - self._stopped_at
            self._schedule(entry)

    def stop(self) -> None:
        """Time stands still for the sensors until `start`."""
        if self._running_on is not None:
            self._stopped_at, self._running_on = self._running_on[0].time, None
            for entry in self._entries:
                self._schedule(entry)

    def replace(self, sensors: Iterable[Sensor | Sensing]) -> None:
        """A new one senses at once. A new period counts from when that sensor last sensed."""
        before, self._entries = self._entries, []
        for sensor in [s if isinstance(s, Sensor) else Sensor(s) for s in sensors]:
            entry = next((each for each in before if each.sensor.sense == sensor.sense), None)
            if entry is None:
                self._schedule(entry := _Scheduled(sensor, self._run))
            else:
                before.remove(entry)
            if entry.sensor != sensor:
                if entry.due is not None:
                    entry.due += sensor.period - entry.sensor.period
                entry.sensor = sensor
                self._schedule(entry)
            self._entries.append(entry)
        for entry in before:
            _cancel(entry)

    def _schedule(self, entry: _Scheduled) -> None:
        _cancel(entry)
        if self._running_on is None:
            return
        (clock, phase), period = self._running_on, max(entry.sensor.period, TICK)
        first_call, repeated_call = entry.calls(clock, phase)
        first: tuple[Timer, ...] = ()
        if entry.due is None:
            first = (clock.after(0, first_call),)
        else:
            phase = max(0, entry.due - clock.time) / period
        entry.timers = (*first, clock.every(period, repeated_call, phase=phase))


def _cancel(entry: _Scheduled) -> None:
    for timer in entry.timers:
        timer.cancel()
