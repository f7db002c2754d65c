"""Resolves blows and shots."""

import math
from collections import deque
from random import Random

from survival_sim.body.creature import Creature
from survival_sim.body.survivor import Survivor
from survival_sim.combat.ballistics import Shot, ShotOutcome, bearing, cover_between
from survival_sim.combat.battlefield import Battlefield
from survival_sim.combat.threat_sensor import ThreatSensor
from survival_sim.config.combat import MELEE_REACH

STRIKE_RANGE = 2 * MELEE_REACH  # a blow still lands on someone who has just stepped away


class Attacks:
    saved = ("shots",)

    def __init__(self, field: Battlefield, sensor: ThreatSensor, random: Random) -> None:
        self._field, self._sensor, self._random = field, sensor, random
        self.shots: deque[Shot] = deque(maxlen=32)
        """The last few, for drawing."""

    def strike(self, attacker: Creature, victim: Creature) -> None:
        attacker.walk_to(attacker.position)  # it recovers on the spot, even if the victim runs
        if victim.alive and math.dist(attacker.position, victim.position) <= STRIKE_RANGE:
            self._wound(victim, attacker, self._field.rules.melee_damage)
            if victim.alive:
                self._alert(victim, attacker)

    def shoot(self, shooter: Survivor, victim: Creature) -> None:
        field, start, end = self._field, shooter.position, victim.position
        if not (victim.alive and field.can_shoot(start, end)):
            return
        cover = cover_between(field.cover, start, end)
        if cover is not None and self._random.random() < field.rules.cover_protection:
            outcome, end = ShotOutcome.COVER, cover
        else:
            outcome = ShotOutcome.HIT if self._random.random() < shooter.aim else ShotOutcome.MISS
        self.shots.append(Shot(start, end, shooter.world.time, outcome, shooter.team))
        shooter.record("shot", target=victim.name, outcome=outcome.value)
        self._alert(victim, shooter)
        if outcome is ShotOutcome.HIT:
            self._wound(victim, shooter, field.rules.shot_damage)

    def _alert(self, victim: Creature, attacker: Creature) -> None:
        """A survivor notices its attacker, even from behind."""
        if isinstance(victim, Survivor):
            victim.memory.notice(attacker)
            victim.facts.update(self._sensor.sense(victim))
            if not victim.is_walking and not self._sensor.is_in_combat(victim):
                victim.facing = bearing(victim.position, attacker.position)

    def _wound(self, victim: Creature, attacker: Creature, damage: float) -> None:
        victim.hurt(damage * attacker.strength * self._random.uniform(0.75, 1.25), attacker.name)
