"""Turns the dangers that a survivor remembers into facts to plan with."""

import math
from collections import defaultdict
from collections.abc import Sequence
from operator import attrgetter
from typing import Any

import attrs

from goap import Goal
from survival_sim.body.costs import GOING_WITHOUT
from survival_sim.body.creature import CREATURE
from survival_sim.body.survivor import Survivor
from survival_sim.combat.battlefield import Battlefield
from survival_sim.combat.estimates import (
    FLIGHT_COST,
    Danger,
    FightCosts,
    can_shoot_unhurt,
    costs_under_orders,
    fight_costs,
)
from survival_sim.combat.flee_point import find_flee_point
from survival_sim.combat.hunts import Hunts, Part
from survival_sim.combat.threat import (
    DANGERS_KEPT,
    Assessment,
    Dash,
    Fright,
    exposures,
    fear_of,
    place_of,
    reach_of,
    threat,
)
from survival_sim.combat.trips import Trips
from survival_sim.land.detours import Detours

# The numbers are plain choices. `test_danger.py` and `test_war.py` check what comes of them.
WARY_SECONDS = 60.0  # for which it avoids a risky target, from when it was last threatened
EARSHOT = 16.0  # cells within which teammates are counted without being seen
PANIC = 200  # above any need: the fear of a survivor that is not heading for food or drink
_FOE_MARGIN = 1.25  # times by which a threat must be greater to replace the present foe
_NEAR_MARGIN = 1.5  # cells of hysteresis, or `threatened` would change with every step
_CHARGE_COST = FLIGHT_COST / 4  # of a blow, to one of a party that expects to win
_POSITION, _IS_IN_SIGHT = attrgetter("position"), attrgetter("in_sight")


class ThreatSensor:
    """Shared by all survivors. `goals` are the ones that they pursue in combat."""

    saved = ("_conclusions",)

    def __init__(self, field: Battlefield, goals: Sequence[Goal], detours: Detours | None) -> None:
        self._field, self._rules, self.goals = field, field.rules, goals
        self.assessments: defaultdict[Survivor, Assessment] = defaultdict(Assessment)
        self.trips = Trips(field, self.assessments, detours)
        self.hunts = Hunts(field, self.trips)
        self._has_detours = detours is not None

    @property
    def _conclusions(self) -> dict[Survivor, Assessment]:
        """A copy, as a save refers to the table itself by name."""
        return dict(self.assessments)

    @_conclusions.setter
    def _conclusions(self, saved: dict[Survivor, Assessment]) -> None:
        self.assessments.clear()
        self.assessments.update(saved)

    def sense(self, survivor: Survivor, has_looked: bool = True) -> dict[str, Any]:
        """Only wariness can change if the survivor is calm, and was the last time too."""
        facts, state = survivor.facts, self.assessments[survivor]
        dangers, quarry = survivor.memory[CREATURE], None
        near, enemies, is_hunting = [], [], survivor in self.hunts.members
        if not (has_looked or is_hunting) and state.is_calm and dangers == state.known:
            return {}
        if dangers or is_hunting:
            if self._has_detours:
                places = tuple(map(_POSITION, dangers))
                if places != state.places_avoided or any(map(_IS_IN_SIGHT, dangers)):
                    state.places_avoided = places
                    self._keep_clear(survivor)
            quarry = self.hunts.review(survivor)
            dangers = survivor.memory[CREATURE]
            near = [danger for danger in dangers if self._is_near(survivor, danger, state)]
            enemies = [danger for danger in dangers if not danger.is_predator]
        state.known = dangers
        was_calm, state.is_calm = state.is_calm, not (near or enemies or quarry)
        if was_calm and state.is_calm:
            return _recover(survivor, state) if state.frights or facts["wary"] else {}
        member = self.hunts.members[survivor] if quarry else None
        if (
            member
            and quarry
            and quarry in near
            and member.part is Part.SHOOT
            and quarry.is_predator
        ):
            gap = math.dist(survivor.position, quarry.position)
            if can_shoot_unhurt(self._rules, survivor, quarry, gap):
                near.remove(quarry)
        closes_in = member and member.part in (Part.CHARGE, Part.DECOY)
        is_after_it = member and (not near or (closes_in and quarry in near))
        ordered = [enemy for enemy in enemies if enemy.subject is state.ordered_foe]
        if any(danger.is_predator for danger in near):
            ordered = []
        foes = [quarry] if quarry and is_after_it else ordered or near or enemies
        self._choose_foe(survivor, state, foes, ordered)
        if member and quarry and state.foe is quarry and quarry.is_predator:
            state.costs = _costs_in_hunt(state.costs, member.part, is_near=bool(near))
        best = min(state.costs.melee, state.costs.in_the_open)
        if enemies and not quarry and best > FLIGHT_COST and not facts.get("wary"):
            near = near or enemies  # it flees once, without waiting for them to come close
        fear = max((fear_of(survivor, danger) for danger in near), default=0)
        if near:
            state.threatened_at = survivor.world.time
        self._note_dash(survivor, state, near, fear)
        wariness = _recover(survivor, state)
        # Hysteresis: it takes better odds to set out after an enemy than to keep on.
        worth_it = FLIGHT_COST * (0.9 if facts.get("enemy_at_large") else 0.7)
        if ordered:
            worth_it = FLIGHT_COST  # the leader has settled it, unless flight is cheaper
        elif facts.get("wary"):
            worth_it /= 2
        return {
            "threatened": bool(near),
            "cornered": bool(near) and self._is_still_cornered(survivor),
            "fear": self._fear_on_its_way(survivor, state, fear),
            "way_barred": round(member.level) if member else 0,
            **wariness,
            "enemy_at_large": bool(enemies) and best < worth_it,
            "in_position": state.foe is not None and self._holds_position(survivor, state.foe),
        }

    def is_in_combat(self, survivor: Survivor) -> bool:
        """Whether its goal is one of `goals`, or an order to attack."""
        goal = survivor.goal
        return goal is not None and (goal in self.goals or "enemy_at_large" in goal.conditions)

    def _keep_clear(self, survivor: Survivor) -> None:
        """Turn aside from a predator that it has seen, or that has moved, since it set off."""
        step = survivor.step
        if (
            step
            and step.action.reach_by == "walk"
            and (path := survivor.path)
            and self.trips.way_round(survivor, path)
        ):
            survivor.walk_to(path[-1], reach=step.action.reach)

    def _fear_on_its_way(self, survivor: Survivor, state: Assessment, fear: float) -> int:
        if state.dares_to_search and survivor.is_heading_for("lookout") and survivor.path:
            return 0 if survivor.risk_to(survivor.path[-1]) < GOING_WITHOUT else PANIC
        if not survivor.is_heading_for("food", "drink"):
            return PANIC
        if self.trips.is_rushing(survivor):
            fear = 0
        if (dash := state.dash) is None:
            return round(fear)
        is_deadly = self.trips.is_deadly(survivor, self._field.route(survivor, dash.to))
        return PANIC if is_deadly else round(min(fear, dash.fear))

    def _is_still_cornered(self, survivor: Survivor) -> bool:
        """Finding a flee point is slow, so it is tried only after running away has failed."""
        return bool(survivor.facts.get("cornered")) and not find_flee_point(self._field, survivor)

    def _is_near(self, survivor: Survivor, danger: Danger, state: Assessment) -> bool:
        is_startled = danger.post and danger not in state.known
        slack = _NEAR_MARGIN if is_startled or survivor.facts.get("threatened") else 0
        here, sees = survivor.position, self._field.sees
        if math.dist(here, place_of(danger)) >= reach_of(self._rules, danger) + slack:
            return False
        return not danger.post or sees(danger.post, here) or sees(danger.position, here)

    def _choose_foe(
        self, survivor: Survivor, state: Assessment, dangers: list[Danger], ordered: list[Danger]
    ) -> None:
        rules, before = self._rules, state.foe
        foe = state.foe = max(
            dangers,
            key=lambda each: threat(rules, survivor, each) * (_FOE_MARGIN if each is before else 1),
            default=None,
        )
        if foe is None:
            state.costs = FightCosts()
            return
        is_covered = self._field.is_covered(foe.position, against=survivor.position)
        if foe in ordered:
            state.costs = costs_under_orders(rules, survivor, foe, is_covered)
        else:
            known = survivor.memory[CREATURE]
            state.costs = fight_costs(
                rules,
                survivor,
                foe,
                foes=sum(math.dist(danger.position, foe.position) < EARSHOT for danger in known),
                friends=1 if foe.is_predator else _count_friends(survivor),
                foe_in_cover=is_covered,
            )
        if foe is not before and before is not None and survivor.facts.get("threatened"):
            survivor.reconsider(f"{foe.name} is the greatest danger")

    def _note_dash(
        self, survivor: Survivor, state: Assessment, near: list[Danger], fear: float
    ) -> None:
        step, dash, state.dash = survivor.step, state.dash, None
        if not near or self.is_in_combat(survivor) or step is None or step.target is None:
            return
        route, to = survivor.path or (survivor.position,), step.target.position
        if passed := list(exposures(self._field, route, near)):
            state.frights[to] = Fright(fear, passed[0].subject)
            state.dash = dash if dash and dash.to == to else Dash(to, fear, survivor.world.time)
            if survivor.is_walking:
                state.dash.walked_at = survivor.world.time

    def _holds_position(self, survivor: Survivor, foe: Danger) -> bool:
        is_shooting = survivor.step is not None and survivor.step.name == "attack_ranged"
        return is_shooting or is_in_cover(self._field, survivor, foe)


def _recover(survivor: Survivor, state: Assessment) -> dict[str, Any]:
    """Forget the frights that are over, and give the fact of whether it is still wary."""
    has_recovered = survivor.world.time > state.threatened_at + WARY_SECONDS
    state.frights = {
        place: fright
        for place, fright in state.frights.items()
        if fright.cause.alive and not has_recovered
    }
    return {"wary": not has_recovered and survivor.facts.get("wary", False)}


def _costs_in_hunt(costs: FightCosts, part: Part | None, *, is_near: bool) -> FightCosts:
    """It strikes only with its party and shoots only unhurt, unless it is set upon."""
    if part is Part.CHARGE:
        return attrs.evolve(costs, melee=min(costs.melee, _CHARGE_COST))
    if is_near:
        return costs
    return attrs.evolve(costs, melee=math.inf) if part is Part.SHOOT else FightCosts()


def is_in_cover(field: Battlefield, survivor: Survivor, foe: Danger | None) -> bool:
    if foe is None or not survivor.uses_cover or survivor.is_walking:
        return False
    return field.can_shoot_from_cover(survivor.position, foe.position)


def _count_friends(survivor: Survivor) -> int:
    """Itself included, and no more than the dangers that it could remember."""
    teammates = sum(bool(other.weapons) for other in survivor.teammates_within(EARSHOT))
    return min(1 + teammates, DANGERS_KEPT)
