"""Predators: agents that roam a territory, and chase and bite what comes into it."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any

from goap import Agent, Entity, Goal, Point, Sensor, Task
from goap.grid import line_of_sight
from survival_sim.combat.actions import ARMS_LENGTH
from survival_sim.combat.estimates import MELEE
from survival_sim.config.combat import Combat

CHASE_SECONDS = 10.0
"""How long a predator keeps up a hunt."""
REST_SECONDS = 12.0
"""How long it then takes to get its breath back. It still snaps at what stays within reach."""
_TRIES = 8


class Predator(Agent):
    """Roams within `range` of `home`, and chases a little beyond. With no range it stands guard."""

    team = None
    aim = 0.0
    weapons = (MELEE,)

    def __init__(self, sim: Any, spec: Any, actions: Iterable[Task]) -> None:
        super().__init__(
            spec.name,
            spec.point,
            ("creature", "predator"),
            actions=actions,
            goals=[
                Goal("hunt", {"sees_prey": False}, priority=1),
                Goal("prowl", {"prowled": True}, repeat=True),
            ],
            sensors=[Sensor(Predator._look_for_prey, period=sim.scenario.senses.period)],
            facts={"health": 100, "sees_prey": False},
            speed=spec.speed,
        )
        self.sim, self.strength, self.range = sim, spec.strength, spec.range
        self.home: Point = self.position
        self.alive = True
        self.prey: Any = None
        self._hunting_since = -math.inf

    def hurt(self, amount: float, cause: str) -> None:
        self.facts["health"] = max(0, self.facts["health"] - amount)
        if self.alive and not self.facts["health"]:
            self.alive = False
            self.record("death", cause=cause, at=[round(part, 2) for part in self.position])
            self.world.remove(self)

    def _look_for_prey(self) -> dict[str, bool]:
        sight = self.sim.combat.rules.predator_sight
        hunted = self.world.time - self._hunting_since
        is_winded = CHASE_SECONDS < hunted < CHASE_SECONDS + REST_SECONDS
        here = self.position
        in_view = [
            survivor
            for survivor in self.world.near(here, 2 * ARMS_LENGTH if is_winded else sight)
            if "survivor" in survivor.tags
            and math.dist(self.home, survivor.position) <= self.range + sight
            and line_of_sight(self.sim.terrain.sight, here, survivor.position)
        ]
        prey = min(in_view, key=lambda other: math.dist(here, other.position), default=None)
        if prey is not None and hunted >= CHASE_SECONDS + REST_SECONDS:
            self._hunting_since = self.world.time
        if prey is not self.prey:
            self.prey = prey
            self.reconsider("its prey got away" if prey is None else f"it saw {prey.name}")
        return {"sees_prey": prey is not None}


class Bite(Task):
    target = "creature"
    hopes = {"sees_prey": False}
    reach = ARMS_LENGTH

    def targets(self, agent: Predator) -> Iterable[Entity]:
        return () if agent.prey is None else (agent.prey,)

    def interruptible(self, agent: Predator, prey: Any) -> bool:
        return agent.is_walking  # or a change of prey would spare it the pause between bites

    def on_arrive(self, agent: Predator, prey: Any) -> None:
        agent.sim.combat.strike(agent, prey)

    def on_finish(self, agent: Predator, prey: Any) -> None:
        agent.reconsider("it has bitten")


class Roam(Task):
    effects = {"prowled": True}
    duration = 3

    def destination(self, agent: Predator, target: None) -> Point:
        dice = agent.sim.combat.dice
        for _ in range(_TRIES if agent.range else 0):
            x, y = (middle + dice.uniform(-agent.range, agent.range) for middle in agent.home)
            is_within = math.dist((x, y), agent.home) <= agent.range
            if is_within and agent.distance_to((x, y)) <= 3 * agent.range:
                return x, y
        return agent.home


def predator_actions(rules: Combat) -> tuple[Task, ...]:
    return Bite(duration=rules.melee_seconds), Roam()
