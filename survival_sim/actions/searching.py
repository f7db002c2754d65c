"""Exploring, searching in the hope of meeting a need, and waiting."""

from collections.abc import Iterable, Mapping
from typing import Any

from goap import Entity, State, Task, Wording
from survival_sim.actions.effects import others_can_wait
from survival_sim.actions.resource_use import TRIP_READS, risk_of_trip
from survival_sim.body import costs
from survival_sim.body.exploring import Lookout
from survival_sim.body.sources import knows_source
from survival_sim.body.survivor import CAN_SEARCH, Survivor
from survival_sim.combat.threat import RISK_READS
from survival_sim.config.needs import EXPLORING, TALKING, Drive
from survival_sim.config.scenario import Senses

# The numbers are plain choices. `test_survivor.py` checks what comes of them.
LOOKS_ROUND = 3  # looks that it takes to see all round
SEARCH_SECONDS = 45  # the expected length of a whole search, so that other needs are met first
SIGHTS = 25  # points by which each lookout relieves a need that is met by exploring
_SUPPLIES = {"hunger": "food", "thirst": "water"}


class LookRound(Task):
    """Turn on the spot, by less than a cone of view between one look and the next."""

    def __init__(self, senses: Senses, **settings: Any) -> None:
        self.round_seconds = LOOKS_ROUND * senses.period
        super().__init__(**settings)

    def on_arrive(self, survivor: Survivor, target: Entity | None) -> None:
        survivor.spin(360 / self.round_seconds)

    def on_finish(self, survivor: Survivor, target: Entity | None) -> None:
        survivor.spin(0)
        survivor.choose_lookout()

    def on_abort(self, survivor: Survivor, target: Entity | None, cause: str) -> None:
        survivor.spin(0)


class Explore(LookRound):
    """Walk to somewhere long unseen, and look round."""

    wording = Wording("look round", going="exploring")
    target = "lookout"
    pre: Any = {"looked_about": False}
    effects: Any = {"looked_about": True}
    reads: Any = RISK_READS

    def duration(self, state: State, lookout: Lookout) -> float:
        return self.round_seconds

    def targets(self, survivor: Survivor) -> Iterable[Lookout]:
        lookout = survivor.explorer.lookout
        return () if lookout is None else (lookout,)

    def cost(self, state: State, lookout: Lookout) -> float:
        return self.round_seconds + lookout.risk_to(lookout.position, state)

    def time_taken(self, survivor: Survivor, lookout: Lookout) -> float:
        return self.round_seconds

    def on_finish(self, survivor: Survivor, target: Entity | None) -> None:
        super().on_finish(survivor, target)
        for drive in survivor.drives.values():
            if drive.met_by == EXPLORING:
                survivor.relieve_need(drive.name, SIGHTS)


class SearchFor(Explore):
    """Explore in the hope of meeting a need. What it finds makes a cheaper plan."""

    effects = {}
    min_cost = costs.SEARCH

    def __init__(
        self, senses: Senses, name: str, drive: Drive, drives: Mapping[str, Drive]
    ) -> None:
        self._level, hopes = drive.quantised, {drive.name: drive.level_at(0)}
        pre = {knows_source(drive): False, **others_can_wait(drive, drives)}
        reads = (*TRIP_READS, self._level)
        super().__init__(senses, name=name, pre=pre, hopes=hopes, reads=reads)
        search = f"for {_supply_for(drive)}"
        self.wording = Wording(f"look round {search}", going=f"searching {search}")

    def duration(self, state: State, lookout: Lookout) -> float:
        return SEARCH_SECONDS

    def cost(self, state: State, lookout: Lookout) -> float:
        return costs.of_search(state[self._level]) + risk_of_trip(state, lookout, lookout.risk_to)


class Wait(LookRound):
    """Stay put, and turn slowly."""

    def on_arrive(self, survivor: Survivor, target: Entity | None) -> None:
        survivor.spin(60)


class KeepWatch(Wait):
    pre = {"looked_about": False}
    effects = {"looked_about": True}
    duration = 6
    cost = costs.IDLING


class WaitInNeed(Wait):
    """Wait in the hope that things change, when nowhere is both safe and worth a look.

    It takes no walk, so planners would otherwise prefer it whenever another need is near critical.
    """

    duration = SEARCH_SECONDS
    min_cost = costs.SEARCH + costs.GOING_WITHOUT

    def __init__(
        self, senses: Senses, name: str, drive: Drive, drives: Mapping[str, Drive]
    ) -> None:
        self._level, hopes = drive.quantised, {drive.name: drive.level_at(0)}
        pre = {CAN_SEARCH: False, knows_source(drive): False, **others_can_wait(drive, drives)}
        super().__init__(senses, name=name, pre=pre, hopes=hopes, reads=(self._level,))
        reason = "nowhere is both safe and worth a search"
        self.wording = Wording(f"go without {_supply_for(drive)}", reason=reason)

    def cost(self, state: State, _: None) -> float:
        return costs.of_search(state[self._level]) + costs.GOING_WITHOUT


def _supply_for(drive: Drive) -> str:
    if drive.met_by == TALKING:
        return "someone to talk with"
    words = drive.name.replace("_", " ")
    return _SUPPLIES.get(drive.name) or (words if drive.falls else f"what helps with {words}")
