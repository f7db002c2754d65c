"""What fighting adds to a survival world: actions, goals, senses, and the blows themselves."""

from __future__ import annotations

import math
from collections import deque
from typing import Any

from goap import Goal, Need, Point, Sensor
from goap.agents import MemoryList
from goap.grid import line_of_sight
from survival_sim.combat.actions import ARMS_LENGTH, fighting_actions
from survival_sim.combat.ballistics import HUDDLE, Outcome, Shot, bearing, cover_between
from survival_sim.combat.cover import COVER, cover_spots, rate_cover
from survival_sim.combat.estimates import RANGED
from survival_sim.combat.predator import Predator, predator_actions
from survival_sim.combat.threat import DANGERS, is_hostile, note_danger, threat
from survival_sim.combat.threat_sensor import Wits
from survival_sim.config.combat import Combat

_LUNGE = 2 * ARMS_LENGTH  # a blow still lands on someone who has just stepped away
_ZEAL = 60  # the level of a need that is as urgent as going after a beatable enemy


class Fighting:
    """One for each world. Every survivor shares its actions, goals, memory lists and sensors."""

    DANGERS_KEPT = 5

    def __init__(self, sim: Any) -> None:
        self.sim = sim
        self.rules: Combat = sim.scenario.combat
        self.dice = sim.world.stream("combat")
        self.shots: deque[Shot] = deque(maxlen=32)
        """The last few, for drawing."""
        self.actions = fighting_actions(self.rules)
        urgency = Need("fear", rate=0, critical=sim.scenario.body.critical).urgency
        self.goals = (
            Goal("safety", {"threatened": False}, priority=lambda state: urgency(state["fear"])),
            Goal("victory", {"enemy_at_large": False}, priority=urgency(_ZEAL)),
        )
        self.memory_lists = (
            MemoryList(
                DANGERS,
                size=self.DANGERS_KEPT,
                rate=threat,
                note=note_danger,
                accepts=is_hostile,
                alarm=True,
            ),
            MemoryList(
                COVER,
                rate=rate_cover,
                note=lambda spot: {"occupant": spot.occupant},
                accepts=lambda survivor, _: survivor.uses_cover and RANGED in survivor.weapons,
            ),
        )
        self.sensors = (Sensor(self._assess, period=sim.scenario.senses.period),)  # as the eyes
        self._cover = frozenset(sim.terrain.cover)
        self._predator_actions = predator_actions(self.rules)
        self._wits: dict[Any, Wits] = {}
        for spot in cover_spots(sim.terrain.cover, sim.terrain.walking):
            sim.world.add(spot)

    def spawn_predator(self, spec: Any) -> Predator:
        predator = Predator(self.sim, spec, self._predator_actions)
        self.sim.world.add(predator)
        return predator

    def wits(self, survivor: Any) -> Wits:
        if survivor not in self._wits:
            self._wits[survivor] = Wits(self, survivor)
        return self._wits[survivor]

    def _assess(self, survivor: Any) -> dict[str, Any]:
        return self.wits(survivor).assess()

    # The lie of the land

    def route(self, survivor: Any, point: Point) -> tuple[Point, ...]:
        """The way that the survivor is walking, or roughly the way that it would."""
        if (path := survivor.path) and path[-1] == point:
            return tuple(path)
        sketch: tuple[Point, ...] = self.sim.navigator.sketch(survivor.position, point)
        return sketch

    def can_shoot(self, start: Point, mark: Point) -> bool:
        in_range = math.dist(start, mark) <= self.rules.shot_range
        return in_range and line_of_sight(self.sim.terrain.sight, start, mark)

    def is_covered(self, place: Point, *, against: Point) -> bool:
        return cover_between(self._cover, against, place, within=HUDDLE) is not None

    def commands(self, place: Point, foe: Point) -> bool:
        """Whether `foe` can be shot at from behind cover at `place`."""
        return self.is_covered(place, against=foe) and self.can_shoot(place, foe)

    # Blows and shots

    def strike(self, attacker: Any, victim: Any) -> None:
        if victim.alive and math.dist(attacker.position, victim.position) <= _LUNGE:
            self._alert(victim, attacker)
            self._wound(victim, attacker, self.rules.melee_damage)

    def shoot(self, shooter: Any, victim: Any) -> None:
        start, end = shooter.position, victim.position
        if not (victim.alive and self.can_shoot(start, end)):
            return
        cover = cover_between(self._cover, start, end)
        if cover is not None and self.dice.random() < self.rules.cover_protection:
            outcome, end = Outcome.COVER, cover
        else:
            outcome = Outcome.HIT if self.dice.random() < shooter.aim else Outcome.MISS
        self.shots.append(Shot(start, end, self.sim.world.time, outcome, shooter.team))
        shooter.record("shot", target=victim.name, outcome=outcome.value)
        self._alert(victim, shooter)
        if outcome is Outcome.HIT:
            self._wound(victim, shooter, self.rules.shot_damage)

    def _alert(self, victim: Any, attacker: Any) -> None:
        """An attack gives the attacker away, even from behind."""
        if isinstance(victim, Predator):
            return
        victim.memory.notice(attacker)
        victim.facts.update(self._assess(victim))
        if not victim.is_walking and victim.goal not in self.goals:
            victim.facing = bearing(victim.position, attacker.position)

    def _wound(self, victim: Any, attacker: Any, damage: float) -> None:
        victim.hurt(damage * attacker.strength * self.dice.uniform(0.75, 1.25), attacker.name)
