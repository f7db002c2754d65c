"""What a survivor can do about a danger. The planner chooses, by the costs in `estimates`."""

import math
from collections.abc import Iterable
from typing import Any

from goap import ActionFailed, Entity, Point, State, Task, Wording
from survival_sim.body.creature import CREATURE
from survival_sim.body.survivor import Survivor
from survival_sim.combat.attacks import Attacks
from survival_sim.combat.battlefield import Battlefield
from survival_sim.combat.cover import KnownCover, is_useful
from survival_sim.combat.estimates import FLIGHT_COST, Danger
from survival_sim.combat.flee_point import find_flee_point
from survival_sim.combat.hunts import Part
from survival_sim.combat.threat_sensor import ThreatSensor, is_in_cover
from survival_sim.combat.trips import DEADLY
from survival_sim.config.combat import COVER, MELEE, MELEE_REACH, RANGED

# The tasks' numbers are plain choices. `test_war.py` checks what comes of them.
_FAR = 1000  # stands in for the distance to a foe that is cut off
_AIMING = "is_aiming"  # only ever in a plan, to keep it from taking aim as a short way to a blow
_VICTORY = {"threatened": False, "enemy_at_large": False, "way_barred": 0}


class CombatTask(Task):
    """From its arrival to its end, the survivor faces its foe."""

    # Or a new plan would skip the pause after a blow.
    interruptible: Any = "while_walking"

    def __init__(
        self, field: Battlefield, sensor: ThreatSensor, attacks: Attacks, **settings: Any
    ) -> None:
        super().__init__(**settings)
        self._field, self._assessments, self._attacks = field, sensor.assessments, attacks
        self._trips, self._hunters = sensor.trips, sensor.hunts.members

    def on_arrive(self, agent: Survivor, target: Any) -> None:
        agent.look_at(self._assessments[agent].foe)

    def on_finish(self, agent: Survivor, target: Any) -> None:
        agent.look_at(None)

    def on_abort(self, agent: Survivor, target: Any, cause: str) -> None:
        agent.look_at(None)


class RunAway(CombatTask):
    """Its effect, `wary`, raises the cost of the trip that led into danger: see `Trips`."""

    pre = {"cornered": False}
    effects = {"wary": True}
    hopes = {"threatened": False}
    cost = FLIGHT_COST
    duration = 0.5  # for a look back
    interruptible = False
    retry_after = 2

    def destination(self, agent: Survivor, target: None) -> Point:
        point = find_flee_point(self._field, agent)
        if point is None:
            agent.facts["cornered"] = True
            raise ActionFailed("it is cornered")
        return point

    def on_finish(self, agent: Survivor, target: None) -> None:
        super().on_finish(agent, target)
        agent.reconsider("it has run")


class AgainstFoe(CombatTask):
    """A step aimed at the greatest danger, open to those who carry `weapon`."""

    target = CREATURE
    reads: Iterable[str] = ()
    weapon = RANGED
    retry_after = 2

    def targets(self, agent: Survivor) -> Iterable[Entity]:
        foe, costs = self._assessments[agent].foe, self._assessments[agent].costs
        cost = costs.melee if self.weapon == MELEE else costs.in_the_open
        return () if foe is None or cost == math.inf else (foe,)


class StandOff(CombatTask):
    """Go to where it can shoot its quarry unhurt, or wait for its party, and watch from there."""

    wording = Wording("watch {target} from a safe distance", going="stalking {target}")
    target = CREATURE
    pre = {"threatened": False}
    hopes = {"way_barred": 0}
    reads = ()
    cost = FLIGHT_COST  # so that it attacks as soon as it can
    duration = 1
    interruptible = True

    def targets(self, agent: Survivor) -> Iterable[Entity]:
        member, foe = self._hunters.get(agent), self._assessments[agent].foe
        return (foe,) if foe and member and member.stand and member.quarry is foe.subject else ()

    def destination(self, agent: Survivor, foe: Danger) -> Point | None:
        member = self._hunters.get(agent)
        return None if member is None else member.stand

    def on_finish(self, agent: Survivor, foe: Danger) -> None:
        super().on_finish(agent, foe)
        agent.reconsider("it has watched")


class Distract(CombatTask):
    """Keep nearer to a predator than the comrades who dash past it, as it bites the nearest."""

    wording = Wording("distract {target}", going="running at {target} to distract it")
    target = CREATURE
    hopes = _VICTORY
    reads = ()
    reach = 0.3
    cost = 1  # the party has weighed the wounds
    duration = 0.25

    def targets(self, agent: Survivor) -> Iterable[Entity]:
        member, foe = self._hunters.get(agent), self._assessments[agent].foe
        is_decoy = member and foe and member.part is Part.DECOY and member.quarry is foe.subject
        return (foe,) if foe and is_decoy else ()

    def on_finish(self, agent: Survivor, foe: Danger) -> None:
        super().on_finish(agent, foe)
        agent.reconsider("it has drawn the predator")


class AttackMelee(AgainstFoe):
    """One blow, after closing in."""

    wording = Wording("strike {target}", going="charging at {target}")
    weapon = MELEE
    hopes = _VICTORY
    pre = {_AIMING: False}
    reach = MELEE_REACH

    def cost(self, state: State, foe: Danger) -> float:
        # A shot leaves it `at` the foe, so the planner adds no walk for the charge. To read that
        # from `state` would make every walk that it knows of a step worth trying before a blow.
        gap = foe.owner.distance_to(foe.position) if foe.owner.facts["at"] == foe.name else 0
        return _finite(self._assessments[foe.owner].costs.melee) + min(gap, _FAR) / foe.owner.speed

    def on_arrive(self, agent: Survivor, foe: Danger) -> None:
        super().on_arrive(agent, foe)
        self._attacks.strike(agent, foe.subject)
        agent.memory.notice(foe.subject)  # it sees what the blow has done

    def on_finish(self, agent: Survivor, foe: Danger) -> None:
        super().on_finish(agent, foe)
        agent.reconsider("it has struck")


class AttackRanged(AgainstFoe):
    """One shot. It is priced as from cover, and `StandGround` pays the difference."""

    wording = Wording("shoot at {target}")
    pre = {"in_position": True}
    hopes = _VICTORY
    reach, reach_by = _FAR, "line"  # it shoots from where it stands

    def cost(self, state: State, foe: Danger) -> float:
        return _finite(self._assessments[foe.owner].costs.from_cover)

    def on_finish(self, agent: Survivor, foe: Danger) -> None:
        super().on_finish(agent, foe)
        if foe.in_sight:
            self._attacks.shoot(agent, foe.subject)
        agent.facts["in_position"] = is_in_cover(self._field, agent, self._assessments[agent].foe)
        agent.reconsider("it has shot")


class StandGround(AgainstFoe):
    """Come within range for one shot in the open, paying for the wounds that cover would save."""

    wording = Wording("take aim at {target}", going="closing in on {target} for a shot")
    effects = {"in_position": True}
    hopes = {_AIMING: True}
    min_cost = 0.5
    reach_by = "sight"

    def targets(self, agent: Survivor) -> Iterable[Entity]:
        """The nearest place with a view of a predator may be within its reach: see `StandOff`."""
        member, here = self._hunters.get(agent), agent.position
        return [
            foe
            for foe in super().targets(agent)
            if not (member and member.part is Part.SHOOT)
            or (
                self._field.can_shoot(here, foe.position)
                and math.dist(here, foe.position) < agent.sight.radius
            )
        ]

    def cost(self, state: State, foe: Danger) -> float:
        costs = self._assessments[foe.owner].costs
        if costs.in_the_open == math.inf:
            return DEADLY
        return self.min_cost + (costs.in_the_open - costs.from_cover)

    def destination(self, agent: Survivor, foe: Danger) -> Point | None:
        """Its reach is a little short of its range, so that one step by the foe spoils no shot."""
        return None if self._field.can_shoot(agent.position, foe.position) else foe.position


class TakeCover(CombatTask):
    wording = Wording("take cover", going="running for cover")
    target = COVER
    writes = ("in_position",)
    effects = {"in_position": True}
    reads = ()
    min_cost = 3
    duration = 0.25

    def cost(self, state: State, spot: KnownCover) -> float:
        """Cover is sought under fire, so of the dangers on the way only predators count."""
        agent = spot.owner
        way = self._trips.way_to(agent, spot.position) if _knows_a_predator(agent) else ()
        is_risky = way and self._trips.predators_along(agent, way)
        return self.min_cost + (self._trips.risk_along(agent, way) if is_risky else 0)

    def targets(self, agent: Survivor) -> Iterable[Entity]:
        foe, spots = self._assessments[agent].foe, agent.known(COVER)
        return [spot for spot in spots if foe and is_useful(self._field, agent, spot, foe)]

    def on_start(self, agent: Survivor, spot: KnownCover) -> None:
        if spot.subject.occupant not in (None, agent.name):
            raise ActionFailed("it is taken")
        spot.subject.holder = agent


def _finite(cost: float) -> float:
    """A step under way is priced again, even once that way of fighting is ruled out."""
    return min(cost, DEADLY)


def _knows_a_predator(survivor: Survivor) -> bool:
    return any(danger.is_predator for danger in survivor.memory[CREATURE])


def combat_actions(field: Battlefield, sensor: ThreatSensor, attacks: Attacks) -> list[Task]:
    rules, parts = field.rules, (field, sensor, attacks)
    return [
        RunAway(*parts),
        AttackMelee(*parts, duration=rules.melee_seconds),
        AttackRanged(*parts, duration=rules.shot_seconds),
        StandGround(*parts, reach=rules.shot_range - 1),
        TakeCover(*parts),
        StandOff(*parts),
        Distract(*parts),
    ]
