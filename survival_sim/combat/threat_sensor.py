"""Turns the dangers that a survivor remembers into facts to plan with."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from goap import Goal
from survival_sim.body.creature import CREATURE
from survival_sim.body.survivor import Survivor
from survival_sim.combat.battlefield import Battlefield
from survival_sim.combat.estimates import FLIGHT_COST, Danger, FightCosts, fight_costs
from survival_sim.combat.flee_point import find_flee_point
from survival_sim.combat.threat import DANGERS_KEPT, Assessment, exposure, fear_of, reach_of, threat
from survival_sim.config.combat import COVER

# The numbers are plain choices. `test_danger.py` and `test_war.py` check what comes of them.
WARY_SECONDS = 60.0  # for which it avoids a risky target, from when it was last threatened
EARSHOT = 16.0  # cells within which teammates are counted without being seen
PANIC = 200  # above any need: the fear of a survivor that is not heading for food or drink
_FOE_MARGIN = 1.25  # times by which a threat must be greater to replace the present foe
_NEAR_MARGIN = 1.5  # cells of hysteresis, or `threatened` would change with every step


class ThreatSensor:
    """Shared by all survivors. `goals` are the ones that they pursue in combat."""

    def __init__(self, field: Battlefield, goals: Sequence[Goal]) -> None:
        self._field, self._rules, self.goals = field, field.rules, goals
        self.assessments: defaultdict[Survivor, Assessment] = defaultdict(Assessment)

    def sense(self, survivor: Survivor) -> dict[str, Any]:
        """Returns no facts if the survivor is calm, and was the last time too."""
        facts, state = survivor.facts, self.assessments[survivor]
        dangers = survivor.memory[CREATURE]
        near = [danger for danger in dangers if self._is_near(survivor, danger)]
        enemies = [danger for danger in dangers if not danger.is_predator]
        was_calm, state.is_calm = state.is_calm, not (near or enemies or facts["wary"])
        if was_calm and state.is_calm and not state.risky_targets:
            return {}
        self._choose_foe(survivor, state, near or enemies)
        best = min(state.costs.melee, state.costs.in_the_open)
        if enemies and best > FLIGHT_COST and not facts.get("wary"):
            near = near or enemies  # it flees once, without waiting for them to come close
        fear = max((fear_of(survivor, danger) for danger in near), default=0)
        if near:
            state.threatened_at = survivor.world.time
            self._note_risky_target(survivor, state, near, fear)
        has_recovered = survivor.world.time > state.threatened_at + WARY_SECONDS
        if has_recovered:
            state.risky_targets.clear()
        # Hysteresis: it takes better odds to set out after an enemy than to keep on.
        worth_it = FLIGHT_COST * (0.9 if facts.get("enemy_at_large") else 0.7)
        if facts.get("wary"):
            worth_it /= 2
        return {
            "threatened": bool(near),
            "cornered": bool(near) and self._is_still_cornered(survivor),
            "fear": round(fear) if survivor.is_heading_for("food", "drink") else PANIC,
            "wary": not has_recovered and facts.get("wary", False),
            "enemy_at_large": bool(enemies) and best < worth_it,
            "in_position": state.foe is not None and self._holds_position(survivor, state.foe),
        }

    def _is_still_cornered(self, survivor: Survivor) -> bool:
        """Finding a flee point is slow, so it is tried only after running away has failed."""
        return bool(survivor.facts.get("cornered")) and not find_flee_point(self._field, survivor)

    def _is_near(self, survivor: Survivor, danger: Danger) -> bool:
        slack = _NEAR_MARGIN if survivor.facts.get("threatened") else 0
        return math.dist(survivor.position, danger.position) < reach_of(self._rules, danger) + slack

    def _choose_foe(self, survivor: Survivor, state: Assessment, dangers: list[Danger]) -> None:
        rules, before = self._rules, state.foe
        foe = state.foe = max(
            dangers,
            key=lambda each: threat(rules, survivor, each) * (_FOE_MARGIN if each is before else 1),
            default=None,
        )
        if foe is None:
            state.costs = FightCosts()
            return
        known = survivor.memory[CREATURE]
        state.costs = fight_costs(
            rules,
            survivor,
            foe,
            foes=sum(math.dist(danger.position, foe.position) < EARSHOT for danger in known),
            friends=1 if foe.is_predator else _count_friends(survivor),
            foe_in_cover=self._field.is_covered(foe.position, against=survivor.position),
        )
        if foe is not before and before is not None and survivor.facts.get("threatened"):
            survivor.reconsider(f"{foe.name} is the greatest danger")

    def _note_risky_target(
        self, survivor: Survivor, state: Assessment, near: list[Danger], fear: float
    ) -> None:
        step = survivor.step
        if survivor.goal not in self.goals and step is not None and step.target is not None:
            route = survivor.path or (survivor.position,)
            if any(exposure(self._rules, route, danger) for danger in near):
                state.risky_targets[step.target.position] = fear

    def _holds_position(self, survivor: Survivor, foe: Danger) -> bool:
        is_shooting = survivor.step is not None and survivor.step.name == "attack_ranged"
        return is_shooting or is_in_cover(self._field, survivor, foe)


def is_in_cover(field: Battlefield, survivor: Survivor, foe: Danger | None) -> bool:
    if foe is None or not survivor.uses_cover or survivor.is_walking:
        return False
    return field.can_shoot_from_cover(survivor.position, foe.position)


def _count_friends(survivor: Survivor) -> int:
    """Itself included, and no more than the dangers that it could remember."""
    teammates = sum(
        isinstance(other, Survivor) and other.team == survivor.team and bool(other.weapons)
        for other in survivor.world.near(survivor.position, EARSHOT, ignoring=(COVER,))
        if other is not survivor
    )
    return min(1 + teammates, DANGERS_KEPT)
