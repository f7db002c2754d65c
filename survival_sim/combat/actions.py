"""What a survivor can do about a danger. The costs come from `odds`, and the planner chooses."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any

from goap import ActionFailed, Entity, Point, State, Task
from survival_sim.combat.ballistics import bearing
from survival_sim.combat.cover import COVER, is_useful
from survival_sim.combat.estimates import FLIGHT_COST, MELEE, RANGED, Prospects
from survival_sim.combat.flee_point import find_refuge
from survival_sim.combat.threat import DANGERS
from survival_sim.config.combat import Combat

ARMS_LENGTH = 1.0
_FAR = 1000  # stands in for the distance to a foe that is cut off
_VICTORY = {"threatened": False, "enemy_at_large": False}


def _foe_of(survivor: Any) -> Any:
    return survivor.sim.combat.wits(survivor).foe


def _prospects(recollection: Any) -> Prospects:
    survivor = recollection.owner
    found: Prospects = survivor.sim.combat.wits(survivor).prospects
    return found


def _has_a_shot(survivor: Any, foe: Any) -> bool:
    return bool(survivor.sim.combat.can_shoot(survivor.position, foe.position))


def _halt_and_face(survivor: Any, point: Point) -> None:
    survivor.walk_to(survivor.position)
    survivor.facing = bearing(survivor.position, point)


class RunAway(Task):
    """Its effect, `wary`, makes dearer whatever led into the danger: see `risk`."""

    pre = {"cornered": False}
    effects = {"wary": True}
    hopes = {"threatened": False}
    cost = FLIGHT_COST
    duration = 0.5  # for a look back
    interruptible = False
    retry_after = 2

    def destination(self, agent: Any, target: None) -> Point:
        refuge = find_refuge(agent)
        if refuge is None:
            agent.facts["cornered"] = True
            raise ActionFailed("it is cornered")
        return refuge

    def on_arrive(self, agent: Any, target: None) -> None:
        if (foe := _foe_of(agent)) is not None:
            _halt_and_face(agent, foe.position)

    def on_finish(self, agent: Any, target: None) -> None:
        agent.reconsider("it has run")


class _Brief(Task):
    """Once its walk is over it is seen through, so no change of mind skips a blow's pause."""

    def interruptible(self, agent: Any, target: Any) -> bool:
        return bool(agent.is_walking)


class _AgainstTheFoe(_Brief):
    """A step aimed at the greatest danger, open to those who carry `weapon`."""

    target = DANGERS
    reads: Iterable[str] = ()
    weapon = RANGED
    retry_after = 2

    def targets(self, agent: Any) -> Iterable[Entity]:
        foe = _foe_of(agent)
        best = agent.sim.combat.wits(agent).prospects
        cost = best.melee if self.weapon == MELEE else best.in_the_open
        return () if foe is None or cost == math.inf else (foe,)


class AttackMelee(_AgainstTheFoe):
    """One blow, after closing in."""

    weapon = MELEE
    hopes = _VICTORY
    reach = ARMS_LENGTH
    reads = ("at",)

    def cost(self, state: State, foe: Any) -> float:
        # A step that ends a bowshot away leaves it `at` the foe, yet the charge is still to come.
        gap = foe.owner.distance_to(foe.position) if state["at"] == foe.name else 0
        return _prospects(foe).melee + float(min(gap, _FAR) / foe.owner.speed)

    def on_arrive(self, agent: Any, foe: Any) -> None:
        _halt_and_face(agent, foe.position)
        agent.sim.combat.strike(agent, foe.subject)

    def on_finish(self, agent: Any, foe: Any) -> None:
        agent.reconsider("it has struck")


class AttackRanged(_AgainstTheFoe):
    """One shot. It is priced as from cover, and `StandGround` pays the difference."""

    pre = {"in_position": True}
    hopes = _VICTORY

    def cost(self, state: State, foe: Any) -> float:
        return _prospects(foe).from_cover

    def destination(self, agent: Any, foe: Any) -> None:
        return None

    def on_arrive(self, agent: Any, foe: Any) -> None:
        _halt_and_face(agent, foe.position)

    def on_finish(self, agent: Any, foe: Any) -> None:
        _halt_and_face(agent, foe.position)
        if foe.in_sight:
            agent.sim.combat.shoot(agent, foe.subject)
        agent.facts["in_position"] = agent.sim.combat.wits(agent).is_in_cover()
        agent.reconsider("it has shot")


class StandGround(_AgainstTheFoe):
    """Come within range for one shot in the open, paying for the wounds that cover would save."""

    effects = {"in_position": True}
    min_cost = 0.5

    def cost(self, state: State, foe: Any) -> float:
        return self.min_cost + (_prospects(foe).in_the_open - _prospects(foe).from_cover)

    def destination(self, agent: Any, foe: Any) -> Point | None:
        return None if _has_a_shot(agent, foe) else foe.position

    def on_arrive(self, agent: Any, foe: Any) -> None:
        if not _has_a_shot(agent, foe):  # near enough, but something is in the way
            agent.walk_to(foe.position, reach=ARMS_LENGTH)

    def time_taken(self, agent: Any, foe: Any) -> float:
        return 0 if _has_a_shot(agent, foe) else agent.distance_to(foe.position) / agent.speed

    def on_update(self, agent: Any, foe: Any, dt: float) -> None:
        if _has_a_shot(agent, foe):
            agent.finish_step()

    def on_finish(self, agent: Any, foe: Any) -> None:
        _halt_and_face(agent, foe.position)


class ShootAcross(_Brief):
    """One shot at a foe that is cut off. It has no target, since a target must be walkable to."""

    pre = {"foe_across": True}
    hopes = _VICTORY
    reads = ("price_across",)
    min_cost = 1

    def cost(self, state: State, _: None) -> float:
        return self.min_cost + float(state["price_across"])

    def on_start(self, agent: Any, _: None) -> None:
        if (foe := _foe_of(agent)) is not None:
            _halt_and_face(agent, foe.position)

    def on_finish(self, agent: Any, _: None) -> None:
        if (foe := _foe_of(agent)) is not None and foe.in_sight:
            agent.sim.combat.shoot(agent, foe.subject)
        agent.reconsider("it has shot")


class TakeCover(_Brief):
    target = COVER
    writes = ("in_position",)
    effects = {"in_position": True}
    cost = 3
    duration = 0.25

    def targets(self, agent: Any) -> Iterable[Entity]:
        foe = _foe_of(agent)
        return [spot for spot in agent.known(COVER) if foe and is_useful(agent, spot, foe)]

    def on_start(self, agent: Any, spot: Any) -> None:
        if spot.subject.occupant not in (None, agent.name):
            raise ActionFailed("it is taken")
        spot.subject.holder = agent

    def on_arrive(self, agent: Any, spot: Any) -> None:
        if (foe := _foe_of(agent)) is not None:
            _halt_and_face(agent, foe.position)


def fighting_actions(rules: Combat) -> tuple[Task, ...]:
    return (
        RunAway(),
        AttackMelee(duration=rules.melee_seconds),
        AttackRanged(duration=rules.shot_seconds, reach=_FAR),
        StandGround(reach=rules.shot_range - 1),
        ShootAcross(duration=rules.shot_seconds),
        TakeCover(),
    )
