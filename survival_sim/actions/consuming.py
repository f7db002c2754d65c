"""Eating, drinking, sleeping and any other use of an object where it stands."""

from collections.abc import Iterable, Mapping
from typing import Any

from goap import State, Wording, subtract
from survival_sim.actions.effects import effects_of, last_resort, not_starving, survived
from survival_sim.actions.resource_use import TRIP_READS, CommittedTask, UseResource
from survival_sim.body import costs
from survival_sim.body.resource_memory import KnownResource
from survival_sim.body.survivor import Survivor
from survival_sim.config.kinds import Kind
from survival_sim.config.levels import HEALTH, NEED_MET_BY
from survival_sim.config.needs import Drive

_PHRASES = {
    "food": "eat {target.kind_name}",
    "drink": "drink from {target}",
    "shelter": "sleep in {target}",
    "fire": "sit by {target}",
    "nibble": "nibble at {target.kind_name}",
    "sip": "sip from {target}",
}


class Consume(UseResource):
    """Use one of these `kinds`, which all have the tag."""

    def __init__(
        self, name: str, tag: str, kinds: Mapping[str, Kind], drives: Mapping[str, Drive]
    ) -> None:
        self._wounds = drives[HEALTH].quantised
        self._pre = {
            kind_name: survived(kind) | last_resort(kind, kind.purpose(kind.kind), drives)
            for kind_name, kind in kinds.items()
        }
        self._effects = {kind_name: effects_of(kind, drives) for kind_name, kind in kinds.items()}
        self._costs = {name: costs.of_use(k, k.purpose(k.kind)) for name, k in kinds.items()}
        helped = (level for kind in kinds.values() for level in kind.helps)
        super().__init__(
            name=name,
            wording=_PHRASES.get(name) or _PHRASES.get(tag, "use {target}"),
            target=tag,
            writes=[*dict.fromkeys(helped)] or [NEED_MET_BY[tag]],
            changed={fact: None for each in self._effects.values() for fact in each},
            reads=(*TRIP_READS, self._wounds) if any(self._pre.values()) else TRIP_READS,
            min_cost=max(0, min(self._costs.values(), default=0)),  # lets a planner skip far ones
        )

    def targets(self, survivor: Survivor) -> Iterable[KnownResource]:
        return [place for place in survivor.known(str(self.target)) if place.kind_name in self._pre]

    def requires(self, place: KnownResource) -> dict[str, Any]:
        return self._pre[place.kind_name]

    def changes(self, place: KnownResource) -> dict[str, Any]:
        return self._effects[place.kind_name]

    def duration(self, state: State, place: KnownResource) -> float:
        return float(place.kind.seconds)

    def base_cost(self, place: KnownResource) -> float:
        return self._costs[place.kind_name]

    def cost(self, state: State, place: KnownResource) -> float:
        cost = super().cost(state, place)
        if self._pre[place.kind_name]:
            cost += costs.of_frailty(place.kind, state[self._wounds])
        return cost

    def on_finish(self, survivor: Survivor, place: KnownResource) -> None:
        super().on_finish(survivor, place)
        survivor.has_used(place.kind.kind, place.name)


class Sleep(Consume):
    def __init__(
        self, name: str, tag: str, kinds: Mapping[str, Kind], drives: Mapping[str, Drive]
    ) -> None:
        super().__init__(name, tag, kinds, drives)
        self._not_starving = not_starving(drives)

    def requires(self, place: KnownResource) -> dict[str, Any]:
        is_poor = costs.is_meagre(place.kind, "tiredness", place.owner.spec.rates.tiredness)
        return super().requires(place) | (self._not_starving if is_poor else {})


class Nibble(Consume):
    """One helping of something so meagre that a whole meal of it would never be planned.

    Like a search, it only hopes to meet the need, and is taken again while it does not.
    """

    def __init__(
        self,
        name: str,
        tag: str,
        kinds: Mapping[str, Kind],
        drives: Mapping[str, Drive],
        drive: Drive,
    ) -> None:
        super().__init__(name, tag, kinds, drives)
        self._drive = drive
        self.writes, self.hopes = [drive.name], {drive.name: drive.level_at(0)}

    def targets(self, survivor: Survivor) -> Iterable[KnownResource]:
        need, rate = self._drive.name, survivor.spec.rate_of(self._drive)
        return [
            place
            for place in super().targets(survivor)
            if place.kind.purpose(place.kind.kind) == need
            and costs.is_meagre(place.kind, need, abs(rate))
        ]

    def cost(self, state: State, place: KnownResource) -> float:
        has_begun = state["at"] == place.name
        return super().cost(state, place) + (costs.NIBBLING_ON if has_begun else costs.NIBBLING)

    def on_finish(self, survivor: Survivor, place: KnownResource) -> None:
        super().on_finish(survivor, place)
        survivor.relieve_need(self._drive.name, place.kind.relief(self._drive.name))


class SleepRough(CommittedTask):
    """Poor sleep, but it needs no shelter."""

    wording = Wording("sleep on the ground")
    effects = {"tiredness": subtract(40)}
    duration = 30
    cost = costs.SEARCH / 2

    def __init__(self, drives: Mapping[str, Drive]) -> None:
        super().__init__(pre=not_starving(drives))
