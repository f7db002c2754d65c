"""Assembles combat for one world. Every survivor shares its actions, goals, memory and sensor."""

from functools import partial
from typing import Any

from goap import Goal, Need, State, Wording, World
from goap.agents import MemoryList, keep_all
from survival_sim.body.creature import CREATURE
from survival_sim.body.survivor import SAFETY, Survivor
from survival_sim.combat import threat
from survival_sim.combat.actions import combat_actions
from survival_sim.combat.attacks import Attacks
from survival_sim.combat.ballistics import Shot, ShotOutcome
from survival_sim.combat.battlefield import Battlefield
from survival_sim.combat.cover import CoverSpot, cover_spots, rate_cover
from survival_sim.combat.estimates import FightCosts
from survival_sim.combat.hunts import Barrier, Member, Part
from survival_sim.combat.predator import Bite, Predator, Roam
from survival_sim.combat.threat_sensor import ThreatSensor
from survival_sim.config.combat import COVER
from survival_sim.config.scenario import PredatorSpec, Scenario
from survival_sim.land.detours import Detours

_VICTORY_LEVEL = 60  # a plain choice: a need at this level is as urgent as a beatable enemy
_HEAD_START = 8  # points by which clearing the way outranks the need, beyond weight and margin
_SUPPLIES = {"hunger": "food", "thirst": "water", "tiredness": "shelter"}
_MADE_IN_PLAY = (
    *(threat.Assessment, threat.Dash, threat.Fright, FightCosts),
    *(Barrier, Member, Part, Shot, ShotOutcome),
)


class CombatSystem:
    def __init__(
        self, world: World, scenario: Scenario, field: Battlefield, *, is_crowded: bool = False
    ) -> None:
        self._world, self._field, self._period = world, field, scenario.senses.period
        urgency = Need("fear", rate=0, critical=scenario.body.critical).urgency
        safety = Wording("get out of danger", reason=self._danger, otherwise="no threat is near")
        victory = Wording(
            "attack the enemy",
            reason="an enemy is about who can be beaten",
            otherwise="none that can be beaten is in view",
        )
        self._urgency = urgency
        clear = Wording("clear the way", reason=self._barrier, otherwise="nothing bars the way")
        self.goals = (
            Goal(SAFETY, {"threatened": False}, self._urgency_of_safety, wording=safety),
            Goal("victory", {"enemy_at_large": False}, urgency(_VICTORY_LEVEL), wording=victory),
            Goal("clear_way", {"way_barred": 0}, self._urgency_of_clearing, wording=clear),
        )
        detours = None if is_crowded else Detours(field.terrain.walking, field.terrain.sight)
        sensor, random = ThreatSensor(field, self.goals, detours), world.stream("combat")
        self.survivable = sensor.trips.survivable
        self.hunts, self.way_round = sensor.hunts, sensor.trips.way_round
        self.assessments = sensor.assessments
        self.assess_threats = sensor.sense
        self.attacks = Attacks(field, sensor, random)
        self.actions = combat_actions(field, sensor, self.attacks)
        self.risk_to, self.risk_along = sensor.trips.risk_to, sensor.trips.risk_along
        self.memory = (
            MemoryList(
                CREATURE,
                size=threat.DANGERS_KEPT,
                rate=partial(threat.threat, field.rules),
                note=threat.note_danger,
                accepts=threat.is_hostile,
                alarm=True,
            ),
            MemoryList(
                COVER,
                rate=partial(rate_cover, field, sensor.assessments),
                note=_note_cover,
                accepts=_uses_cover,
            ),
        )
        self._predator_actions = Bite(self.attacks, field.rules.melee_seconds), Roam(random)
        for spot in cover_spots(field.terrain):
            world.add(spot)
        keep_all(world, sensor, sensor.trips, self.hunts, self.attacks, *_MADE_IN_PLAY)

    def _urgency_of_safety(self, state: State) -> float:
        return self._urgency(state["fear"])

    def _urgency_of_clearing(self, state: State) -> float:
        return self._urgency(state["way_barred"] + _HEAD_START)

    def _barrier(self, survivor: Survivor) -> str:
        if (member := self.hunts.members.get(survivor)) is None:
            return "the way was barred a moment ago"
        target = None if survivor.step is None else survivor.step.target
        is_named = getattr(target, "subject", None) is member.quarry  # by the step's own words
        who = "it" if is_named and member.quarry.team is None else _the(member.quarry.name)
        # One who roams bars the way only now and then, so there may be no barrier just now.
        for needy, share in ((survivor, member), *member.party.items()):
            if share.barrier is not None:
                whose = "the" if needy is survivor else f"{needy.name}'s"
                supply = _SUPPLIES.get(share.barrier.need)
                return f"{who} bars {whose} way" + (f" to {supply}" if supply else "")
        return f"{who} must be cleared away"

    def _danger(self, survivor: Survivor) -> str:
        if survivor not in self.assessments or not (foe := self.assessments[survivor].foe):
            return "there was a threat a moment ago"
        if (member := self.hunts.members.get(survivor)) and member.part is Part.DECOY:
            return self._barrier(survivor)
        who = _the(foe.name)
        if survivor.facts.get("cornered"):
            return f"{who} has {survivor.name} cornered"
        return f"{who} is {'too close' if foe.is_predator else 'a threat'}"

    def spawn_predator(self, spec: PredatorSpec) -> Predator:
        return self._world.add(Predator(spec, self._predator_actions, self._field, self._period))


def _the(name: str) -> str:
    return f"the {name}" if name.isalpha() and name.islower() else name


def _note_cover(spot: CoverSpot) -> dict[str, Any]:
    return {"occupant": spot.occupant}


def _uses_cover(survivor: Survivor, _spot: CoverSpot) -> bool:
    return survivor.shoots_from_cover
