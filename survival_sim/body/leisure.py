"""Resting, for a survivor whose curiosity is a need, and so can be met."""

import math
from collections.abc import Mapping
from itertools import chain
from typing import Any

from goap import Goal, Sensor, State, Wording
from survival_sim.body import costs
from survival_sim.body.resource_memory import KnownResource
from survival_sim.body.survivor import Survivor
from survival_sim.config.kinds import Kind
from survival_sim.config.levels import RESOURCE_TAGS
from survival_sim.config.needs import EXPLORING, Drive

RELAXED, PROVIDED_FOR = "has_relaxed", "has_supplies"
_PRIORITY = 1e-6  # just above idle exploring, and below every need
_PLENTY = 2  # a plain choice: times its own use that must grow back, as others may share it
_PERIOD = 2  # a plain choice: seconds between looks through its memory


class Leisure:
    """Shared by all survivors. `drives` may grow."""

    def __init__(self, drives: Mapping[str, Drive]) -> None:
        self._drives = drives
        self.sensor = Sensor(self.sense, period=_PERIOD)

    def goals(self) -> list[Goal]:
        """None unless some need is met by exploring."""
        if not any(drive.met_by == EXPLORING for drive in self._drives.values()):
            return []
        wording = Wording(
            "take it easy", reason=_why_relax, otherwise="there are supplies still to find"
        )
        return [
            Goal(
                "at_ease",
                {RELAXED: True},
                _PRIORITY,
                repeat=True,
                when=_may_relax,
                wording=wording,
            )
        ]

    def sense(self, survivor: Survivor) -> dict[str, Any]:
        """Idle exploring goes on until it knows where to meet each need that could kill it."""
        known = chain.from_iterable(map(survivor.known, RESOURCE_TAGS))
        safe = [place for place in known if _is_safe(survivor, place)]
        return {
            PROVIDED_FOR: all(
                sum(_yield(place.kind, drive.name, rate) for place in safe) >= _PLENTY * rate
                for drive in self._drives.values()
                if drive.kills and (rate := abs(survivor.spec.rate_of(drive)))
            )
        }


def _is_safe(survivor: Survivor, place: KnownResource) -> bool:
    return survivor.can_reach(place.position) and survivor.risk_to(place.position) < costs.IDLING


def _yield(kind: Kind, need: str, rate: float) -> float:
    """The points a second by which one such object can relieve the need for ever."""
    if kind.relief(need) < costs.MEAGRE + rate * kind.seconds or not costs.is_wholesome(kind):
        return 0
    if kind.portions is None:
        return math.inf
    return kind.relief(need) / (kind.regrow_seconds or math.inf)


def _may_relax(state: State) -> bool:
    return bool(state[PROVIDED_FOR])


def _why_relax(survivor: Survivor) -> str | None:
    is_relaxing = survivor.goal is not None and RELAXED in survivor.goal.facts
    return f"{survivor.name} knows where to find all that is needed" if is_relaxing else None
