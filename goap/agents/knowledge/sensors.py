"""How an agent learns about the world."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

import attrs

from goap.errors import ModelError
from goap.model.callbacks import name_of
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
