"""Resting, for a survivor whose curiosity is a need, and so can be met."""

from collections.abc import Mapping
from itertools import chain
from typing import Any

from goap import Goal, Sensor, State, Wording
from survival_sim.body import costs
from survival_sim.body.resource_memory import KnownResource
from survival_sim.body.survivor import Survivor
from survival_sim.config.levels import RESOURCE_TAGS
from survival_sim.config.needs import EXPLORING, Drive

RELAXED, PROVIDED_FOR = "has_relaxed", "has_supplies"
_PRIORITY = 1e-6  # just above idle exploring, and below every need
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
        wording = Wording("take it easy", reason=_why_relax)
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
        dependable = [place for place in known if _is_dependable(survivor, place)]
        return {
            PROVIDED_FOR: all(
                any(_meets(place, drive.name, rate) for place in dependable)
                for drive in self._drives.values()
                if drive.kills and (rate := abs(survivor.spec.rate_of(drive)))
            )
        }


def _is_dependable(survivor: Survivor, place: KnownResource) -> bool:
    lasts = place.kind.portions is None or place.kind.regrow_seconds is not None
    return (
        lasts
        and survivor.can_reach(place.position)
        and survivor.risk_to(place.position) < costs.IDLING
    )


def _meets(place: KnownResource, need: str, rate: float) -> bool:
    kind = place.kind
    return kind.relief(need) >= costs.MEAGRE + rate * kind.seconds and costs.is_wholesome(kind)


def _may_relax(state: State) -> bool:
    return bool(state[PROVIDED_FOR])


def _why_relax(survivor: Survivor) -> str:
    return f"{survivor.name} knows where to find all that is needed"
