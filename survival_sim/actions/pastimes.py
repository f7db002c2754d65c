"""What meets a need with no object, which is talking or exploring; and relaxing."""

import math
from collections.abc import Iterable, Iterator, Mapping

from goap import Task, Wording
from survival_sim.actions.consuming import Sleep, SleepRough
from survival_sim.actions.searching import Explore, Wait
from survival_sim.body import costs
from survival_sim.body.exploring import Lookout
from survival_sim.body.leisure import RELAXED
from survival_sim.body.survivor import Survivor
from survival_sim.combat.threat_sensor import EARSHOT
from survival_sim.config.needs import EXPLORING, TALKING, Drive
from survival_sim.config.scenario import Senses

_PARTNERS = 3  # a plain choice: the nearest teammates, of whom one is chosen


def pastimes(senses: Senses, drives: Mapping[str, Drive]) -> Iterator[Task]:
    for drive in drives.values():
        if drive.met_by == TALKING:
            yield Talk(drive)
        elif drive.met_by == EXPLORING:
            yield Sightsee(senses, drive)
    if any(drive.met_by == EXPLORING for drive in drives.values()):
        yield Relax(senses)


class Talk(Task):
    """Meets the need of the listener too, who need not stop what it is doing."""

    wording = Wording("talk with {target}", going="going to talk with {target}")
    target = "survivor"
    duration = cost = 5
    reach = 2.5
    patience = 15  # for one who keeps walking off

    def __init__(self, drive: Drive) -> None:
        self._drive = drive
        super().__init__(name=f"talk_for_{drive.name}", effects={drive.name: drive.level_at(0)})

    def targets(self, survivor: Survivor) -> Iterable[Survivor]:
        if not survivor.facts.get(self._drive.feeling):
            return ()
        here = survivor.position
        mates = [
            other
            for other in survivor.teammates_within(EARSHOT)
            if _can_listen(other) and survivor.can_reach(other.position)
        ]
        mates.sort(key=lambda other: math.dist(here, other.position))
        return [mate for mate in mates[:_PARTNERS] if _is_safe(survivor, mate)]

    def on_finish(self, survivor: Survivor, listener: Survivor) -> None:
        for each in (survivor, listener):
            each.relieve_need(self._drive.name, math.inf)


class Sightsee(Explore):
    """Explore for its own sake. With nowhere both new and safe, the need must wait."""

    pre = effects = {}

    def __init__(self, senses: Senses, drive: Drive) -> None:
        self._drive = drive
        hopes = {drive.name: drive.level_at(0)}
        super().__init__(senses, name=f"explore_for_{drive.name}", hopes=hopes)

    def targets(self, survivor: Survivor) -> Iterable[Lookout]:
        if not survivor.facts.get(self._drive.feeling):
            return ()
        return [lookout for lookout in super().targets(survivor) if _is_safe(survivor, lookout)]


class Relax(Wait):
    wording = Wording("take a rest")
    effects = {RELAXED: True}
    duration = cost = 6


def _can_listen(survivor: Survivor) -> bool:
    step = survivor.step
    task = survivor.actions[step.name] if step and step.name in survivor.actions else None
    return not (isinstance(task, Sleep | SleepRough) or survivor.facts.get("threatened"))


def _is_safe(survivor: Survivor, place: Survivor | Lookout) -> bool:
    return survivor.risk_to(place.position) < costs.IDLING
