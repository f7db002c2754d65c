"""Predators: agents that roam a territory, and chase and bite what comes into it."""

import math
from collections.abc import Iterable
from random import Random

from goap import Entity, Goal, Point, Sensor, Task, Wording
from goap.grid import line_of_sight
from survival_sim.body.creature import CREATURE, SCENERY, Creature
from survival_sim.body.survivor import Survivor
from survival_sim.combat.attacks import STRIKE_RANGE, Attacks
from survival_sim.combat.battlefield import Battlefield
from survival_sim.config.combat import CHASE_SECONDS, MELEE, MELEE_REACH
from survival_sim.config.levels import FULL
from survival_sim.config.scenario import PredatorSpec

# Plain choices. `test_danger.py` checks that predators roam, chase and bite.
REST_SECONDS = 12.0  # after a chase, when it bites only what stays within reach
_TRIES = 8
_HUNTING = Wording("hunt", reason="prey is in sight", otherwise="there is no prey to chase")


class Predator(Creature):
    """Roams within `range` of `home`, and chases a little beyond. With no range it stands guard."""

    saved = ("strength", "range", "home", "post", "prey", "_hunting_since")
    team = None
    aim = 0.0
    weapons = (MELEE,)

    def __init__(
        self, spec: PredatorSpec, actions: Iterable[Task], field: Battlefield, period: float
    ) -> None:
        super().__init__(
            spec.name,
            spec.point,
            (CREATURE, "predator"),
            actions=actions,
            goals=[
                Goal("hunt", {"sees_prey": False}, priority=1, wording=_HUNTING),
                Goal("prowl", {"prowled": True}, repeat=True, wording="prowl its territory"),
            ],
            sensors=[Sensor(Predator._look_for_prey, period=period)],
            facts={"health": FULL, "sees_prey": False},
            speed=spec.speed,
        )
        self._field, self.strength, self.range = field, spec.strength, spec.range
        self.home: Point = self.position
        self.post = None if self.range else self.home
        """Where it stands guard, if it does."""
        self.prey: Survivor | None = None
        self._hunting_since = -math.inf

    def _look_for_prey(self) -> dict[str, bool]:
        sight = self._field.rules.predator_sight
        hunted = self.world.time - self._hunting_since
        is_resting = CHASE_SECONDS < hunted < CHASE_SECONDS + REST_SECONDS
        here, radius = self.position, STRIKE_RANGE if is_resting else sight
        in_view = [
            survivor
            for survivor in self.world.near(here, radius, ignoring=SCENERY)
            if isinstance(survivor, Survivor)
            and math.dist(self.home, survivor.position) <= self.range + sight
            and line_of_sight(self._field.terrain.sight, here, survivor.position)
        ]
        prey = min(in_view, key=lambda other: math.dist(here, other.position), default=None)
        if prey is not None and hunted >= CHASE_SECONDS + REST_SECONDS:
            self._hunting_since = self.world.time
        if prey is not self.prey:
            self.prey = prey
            self.reconsider("its prey got away" if prey is None else f"it saw {prey.name}")
        return {"sees_prey": prey is not None}


class Bite(Task):
    wording = Wording("bite {target}", going="chasing {target}")
    target = CREATURE
    hopes = {"sees_prey": False}
    reach = MELEE_REACH
    interruptible = "while_walking"  # or a change of prey would skip the pause between bites

    def __init__(self, attacks: Attacks, seconds: float) -> None:
        super().__init__(duration=seconds)
        self._attacks = attacks

    def targets(self, agent: Predator) -> Iterable[Entity]:
        return () if agent.prey is None else (agent.prey,)

    def on_arrive(self, agent: Predator, prey: Survivor) -> None:
        self._attacks.strike(agent, prey)

    def on_finish(self, agent: Predator, prey: Survivor) -> None:
        agent.reconsider("it has bitten")


class Roam(Task):
    effects = {"prowled": True}
    duration = 3

    def __init__(self, random: Random) -> None:
        super().__init__()
        self._uniform = random.uniform

    def destination(self, agent: Predator, target: None) -> Point:
        for _ in range(_TRIES if agent.range else 0):
            x, y = (middle + self._uniform(-agent.range, agent.range) for middle in agent.home)
            is_within = math.dist((x, y), agent.home) <= agent.range
            if is_within and agent.distance_to((x, y)) <= 3 * agent.range:
                return x, y
        return agent.home
