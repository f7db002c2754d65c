"""A survivor's reading of the dangers about it, which it turns into facts to plan with."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

from goap import Point
from survival_sim.combat.estimates import FLIGHT_COST, Prospects, prospects
from survival_sim.combat.flee_point import find_refuge
from survival_sim.combat.threat import DANGERS, exposure, fear_of, reach_of, threat

if TYPE_CHECKING:
    from survival_sim.combat.system import Fighting

WARY_SECONDS = 60.0
"""How long after its last fright a survivor shuns what lured it into danger."""
EARSHOT = 16.0
"""Comrades call to each other, so those this near are counted though they are not in view."""
PANIC = 200
"""Above any need: the fear of a survivor with no food or drink ahead to face a danger for."""
_LOYALTY = 1.25  # how much greater a danger must be to take the place of the present foe


class Wits:
    def __init__(self, fighting: Fighting, survivor: Any) -> None:
        self._fighting, self._survivor = fighting, survivor
        self.foe: Any = None
        """The greatest danger: one within reach if there is any."""
        self.prospects = Prospects()
        self.lures: dict[Point, float] = {}
        """The places that it was making for when a danger barred the way, with the fear felt."""
        self._frightened_at = -math.inf
        self._is_calm = False

    def assess(self) -> dict[str, Any]:
        """The facts to plan with: none, while nothing is amiss and nothing was."""
        survivor = self._survivor
        dangers = survivor.memory[DANGERS]
        near = [danger for danger in dangers if self._is_near(danger)]
        enemies = [danger for danger in dangers if not danger.is_predator]
        was_calm, self._is_calm = self._is_calm, not (near or enemies or survivor.facts["wary"])
        if was_calm and self._is_calm and not self.lures:
            return {}
        self._choose_foe(near or enemies)
        best = min(self.prospects.melee, self.prospects.in_the_open)
        if enemies and best > FLIGHT_COST and not survivor.facts.get("wary"):
            near = near or enemies  # one flight, without waiting for them to come close
        fear = max((fear_of(survivor, danger) for danger in near), default=0)
        if near:
            self._frightened_at = survivor.world.time
            self._note_lures(near, fear)
        is_over = survivor.world.time > self._frightened_at + WARY_SECONDS
        if is_over:
            self.lures.clear()
        # It takes better odds to set out after an enemy than to keep on, so as not to dither.
        worth_it = FLIGHT_COST * (0.9 if survivor.facts.get("enemy_at_large") else 0.7)
        if survivor.facts.get("wary"):
            worth_it /= 2
        is_across = self._has_a_shot_across()
        return {
            "threatened": bool(near),
            "cornered": bool(near) and self._is_still_cornered(),
            "fear": round(fear) if self._is_foraging() else PANIC,
            "wary": not is_over and survivor.facts.get("wary", False),
            "enemy_at_large": bool(enemies) and best < worth_it,
            "in_position": self.foe is not None and self._holds_position(),
            "foe_across": is_across,
            "price_across": round(self.prospects.in_the_open) if is_across else 0,
        }

    def _has_a_shot_across(self) -> bool:
        survivor, foe = self._survivor, self.foe
        return bool(
            self.prospects.in_the_open < math.inf
            and not survivor.can_reach(foe.position)
            and self._fighting.can_shoot(survivor.position, foe.position)
        )

    def _is_still_cornered(self) -> bool:
        """A way out is dear to look for, so that is done only once a flight has failed."""
        return bool(self._survivor.facts.get("cornered")) and find_refuge(self._survivor) is None

    def _is_foraging(self) -> bool:
        step = self._survivor.step
        tags = () if step is None or step.target is None else step.target.tags
        return "food" in tags or "drink" in tags

    def _is_near(self, danger: Any) -> bool:
        survivor = self._survivor
        # Without the slack, one step back would end a fright and the next would bring it on.
        slack = 1.5 if survivor.facts.get("threatened") else 0
        return math.dist(survivor.position, danger.position) < reach_of(survivor, danger) + slack

    def _choose_foe(self, dangers: list[Any]) -> None:
        survivor, before = self._survivor, self.foe
        foe = self.foe = max(
            dangers,
            key=lambda danger: threat(survivor, danger) * (_LOYALTY if danger is before else 1),
            default=None,
        )
        if foe is None:
            self.prospects = Prospects()
            return
        self.prospects = prospects(
            self._fighting.rules,
            survivor,
            foe,
            foes=self._count_foes(foe),
            friends=1 if foe.is_predator else self._count_friends(),
            foe_in_cover=self._fighting.is_covered(foe.position, against=survivor.position),
        )
        if foe is not before and before is not None and survivor.facts.get("threatened"):
            survivor.reconsider(f"{foe.name} is the greatest danger")

    def _count_foes(self, foe: Any) -> int:
        dangers = self._survivor.memory[DANGERS]
        return sum(math.dist(danger.position, foe.position) < EARSHOT for danger in dangers)

    def _count_friends(self) -> int:
        """Itself included, and no more than it could count of the enemy."""
        survivor = self._survivor
        comrades = sum(
            bool(other.team == survivor.team and other.weapons)
            for other in survivor.world.near(survivor.position, EARSHOT)
            if other is not survivor and "survivor" in other.tags
        )
        return int(min(1 + comrades, self._fighting.DANGERS_KEPT))

    def _note_lures(self, near: list[Any], fear: float) -> None:
        survivor = self._survivor
        if survivor.goal in self._fighting.goals:
            return
        step = survivor.step
        if step is not None and step.target is not None:
            route = survivor.path or (survivor.position,)
            if any(exposure(survivor, route, danger) for danger in near):
                self.lures[step.target.position] = fear

    def _holds_position(self) -> bool:
        step = self._survivor.step
        if step is not None and step.name == "attack_ranged":
            return True
        return self.is_in_cover()

    def is_in_cover(self) -> bool:
        survivor = self._survivor
        return (
            self.foe is not None
            and survivor.uses_cover
            and not survivor.is_walking
            and self._fighting.commands(survivor.position, self.foe.position)
        )
