"""Trying a little of something whose kind is not known, in the hope that it meets a need."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from goap import State, Task, Wording, more_than
from survival_sim.actions.resource_use import TRIP_READS, UseResource
from survival_sim.body import costs
from survival_sim.body.knowledge import Untried
from survival_sim.body.resource_memory import KnownResource
from survival_sim.body.survivor import Survivor
from survival_sim.config.kinds import Amounts, Kind, Use
from survival_sim.config.levels import FULL, HEALTH, NEED_MET_BY
from survival_sim.config.needs import Drive

# `benchmarks.learning` set TRYING. The rest are plain choices, which `test_learning.py` checks.
SHARE = 0.2  # of a use's benefits and harms that a try has
LEAST_HEALTH = SHARE * FULL + 10  # so that the worst that there can be leaves some
TRYING = 10  # less than a harmful meal, as what is learned once serves at every meal after
KNOWING_BETTER = 270  # added: then only a search, or a risk as dear, costs more
LONG_SHOT = costs.of_search(75)  # added for a sort that is not meant for the need
_AT_WORST = Use(harms=Amounts(health=SHARE * FULL))


def tries_for(kinds: Mapping[str, Kind], drives: Mapping[str, Drive]) -> Iterator[Task]:
    """There are none while every kind is known."""
    for tag in dict.fromkeys(kind.tag for kind in kinds.values() if not kind.known):
        for need, drive in drives.items():
            usual = NEED_MET_BY.get(tag)
            is_likely = need == usual if usual else need not in NEED_MET_BY.values()
            # A need that a pastime meets is not worth the risk.
            if drive.met_by is None and (is_likely or drive.kills):
                yield Try(tag, drive, drives, TRYING if is_likely else LONG_SHOT)


class Try(UseResource):
    """Like a search, it only hopes. What it teaches makes the next plan."""

    wording = Wording("try a little of {target}", reason="nobody knows yet what it does")
    duration = 3

    def __init__(self, tag: str, drive: Drive, drives: Mapping[str, Drive], cost: float) -> None:
        self._need, self._wounds = drive.name, drives[HEALTH].quantised
        super().__init__(
            name=f"try_{tag}_for_{drive.name}",
            target=tag,
            hopes={drive.name: drive.level_at(0)},
            writes=[drive.name],
            changed=(),
            reads=(*TRIP_READS, self._wounds),
            min_cost=cost,
        )

    def targets(self, survivor: Survivor) -> Iterable[KnownResource]:
        known = survivor.known(str(self.target))
        return [place for place in known if isinstance(place.kind, Untried)]

    def requires(self, place: KnownResource) -> dict[str, Any]:
        return {HEALTH: more_than(LEAST_HEALTH)}

    def changes(self, place: KnownResource) -> dict[str, Any]:
        return {}

    def base_cost(self, place: KnownResource) -> float:
        return self.min_cost

    def cost(self, state: State, place: KnownResource) -> float:
        cost = super().cost(state, place) + costs.of_frailty(_AT_WORST, state[self._wounds])
        return cost + KNOWING_BETTER * _knows_a_harmless_remedy(place.owner, self._need)

    def on_finish(self, survivor: Survivor, place: KnownResource) -> None:
        """It takes too little to use up a portion."""
        survivor.leave_queue()
        kind = place.subject.kind
        for level in kind.levels:
            survivor.relieve_need(level, SHARE * kind.relief(level))
        survivor.knowledge.learn(place.subject.kind_name, survivor)


def _knows_a_harmless_remedy(survivor: Survivor, need: str) -> bool:
    return any(
        use.relief(need) >= costs.MEAGRE and not use.harms.health
        for place in survivor.remembered_resources()
        if survivor.can_reach(place.position)
        for use in place.kind.uses.values()
    )
