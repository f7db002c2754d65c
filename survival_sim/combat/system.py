"""Assembles combat for one world. Every survivor shares its actions, goals, memory and sensor."""

from functools import partial

from goap import Goal, Need, Sensor, Wording, World
from goap.agents import MemoryList
from survival_sim.body.creature import CREATURE
from survival_sim.body.survivor import Survivor
from survival_sim.combat import threat
from survival_sim.combat.actions import combat_actions
from survival_sim.combat.attacks import Attacks
from survival_sim.combat.battlefield import Battlefield
from survival_sim.combat.cover import cover_spots, rate_cover
from survival_sim.combat.predator import Bite, Predator, Roam
from survival_sim.combat.threat_sensor import ThreatSensor
from survival_sim.config.combat import COVER
from survival_sim.config.scenario import PredatorSpec, Scenario

_VICTORY_LEVEL = 60  # a plain choice: a need at this level is as urgent as a beatable enemy


class CombatSystem:
    def __init__(self, world: World, scenario: Scenario, field: Battlefield) -> None:
        self._world, self._field, self._period = world, field, scenario.senses.period
        urgency = Need("fear", rate=0, critical=scenario.body.critical).urgency
        safety = Wording("get out of danger", reason=self._danger, otherwise="no threat is near")
        victory = Wording(
            "attack the enemy",
            reason="an enemy is about who can be beaten",
            otherwise="none that can be beaten is in view",
        )
        self.goals = (
            Goal("safety", {"threatened": False}, lambda s: urgency(s["fear"]), wording=safety),
            Goal("victory", {"enemy_at_large": False}, urgency(_VICTORY_LEVEL), wording=victory),
        )
        sensor, random = ThreatSensor(field, self.goals), world.stream("combat")
        self._assessments = sensor.assessments
        self.sensors = (Sensor(sensor.sense, period=self._period),)
        self.attacks = Attacks(field, sensor, random)
        self.actions = combat_actions(field, sensor.assessments, self.attacks)
        self.risk_to = partial(threat.trip_risk, field, sensor.assessments)
        self.risk_along = partial(threat.route_risk, field.rules)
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
                note=lambda spot: {"occupant": spot.occupant},
                accepts=lambda survivor, _: survivor.shoots_from_cover,
            ),
        )
        self._predator_actions = Bite(self.attacks, field.rules.melee_seconds), Roam(random)
        for spot in cover_spots(field.terrain):
            world.add(spot)

    def _danger(self, survivor: Survivor) -> str:
        if survivor not in self._assessments or not (foe := self._assessments[survivor].foe):
            return "there was a threat a moment ago"
        who = f"the {foe.name}" if foe.name.isalpha() and foe.name.islower() else foe.name
        if survivor.facts.get("cornered"):
            return f"{who} has {survivor.name} cornered"
        return f"{who} is {'too close' if foe.is_predator else 'a threat'}"

    def spawn_predator(self, spec: PredatorSpec) -> Predator:
        return self._world.add(Predator(spec, self._predator_actions, self._field, self._period))
