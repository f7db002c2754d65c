"""How an agent learns about the world."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, TypeAlias

import attrs

from goap.agents.runtime.clock import Clock, Timer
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
    return lambda sense: Sensor(sense, period=period)


class SensorSchedule:
    """Runs each of an agent's sensors at its period, out of step with the other agents."""

    def __init__(self, run: Callable[[Sensor], None]) -> None:
        self._run = run
        self.sensors: tuple[Sensor, ...] = ()
        self._timers: list[tuple[Sensor, tuple[Timer, ...]]] = []
        self._running_on: tuple[Clock, float] | None = None

    def start(self, clock: Clock, phase: float) -> None:
        self._running_on = clock, phase
        self.replace(self.sensors)

    def stop(self) -> None:
        sensors = self.sensors
        self.replace(())
        self.sensors, self._running_on = sensors, None

    def replace(self, sensors: Iterable[Sensor | Sensing]) -> None:
        """One that is unchanged keeps its timing, and a new one senses at once."""
        self.sensors = tuple(s if isinstance(s, Sensor) else Sensor(s) for s in sensors)
        if self._running_on is None:
            return
        (clock, phase), before, self._timers = self._running_on, self._timers, []
        known = [sensor.sense for sensor, _ in before]
        for sensor in self.sensors:
            entry = next((entry for entry in before if entry[0] == sensor), None)
            if entry is None:
                run = partial(self._run, sensor)
                first = () if sensor.sense in known else (clock.after(0, run),)
                entry = sensor, (*first, clock.every(sensor.period, run, phase=phase))
            else:
                before.remove(entry)
            self._timers.append(entry)
        for _, timers in before:
            for timer in timers:
                timer.cancel()
