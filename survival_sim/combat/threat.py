"""How a survivor rates the dangers that it remembers, and the trips that lead past them."""

import math
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import attrs

from goap import Point
from survival_sim.body import costs
from survival_sim.body.creature import CREATURE, Creature
from survival_sim.body.survivor import Survivor
from survival_sim.combat.ballistics import nearest_approach
from survival_sim.combat.battlefield import Battlefield
from survival_sim.combat.estimates import Danger, FightCosts, blow_rate, shot_rate
from survival_sim.config.combat import RANGED, CombatRules

DANGERS_KEPT = 5
RISK_READS = ("wary",)
"""The facts that a trip's risk reads, for the `reads=` of an action whose cost includes it."""
# The numbers are plain choices. `test_danger.py` checks what comes of them.
LEAST_FEAR = 50
_MARGIN = 1.5  # cells kept beyond the distance at which a danger can strike or notice
_WARY_PENALTY = 30  # seconds
_BADLY_HURT = 50  # health below which fear rises


@attrs.define
class Assessment:
    """What the threat sensor last concluded for one survivor."""

    foe: Danger | None = None
    """The greatest danger: one within reach if there is any."""
    costs: FightCosts = attrs.Factory(FightCosts)
    risky_targets: dict[Point, float] = attrs.Factory(dict)
    """The places that it was heading for when a danger was in the way, with its fear then."""
    threatened_at: float = -math.inf
    is_calm: bool = False


Assessments = Mapping[Survivor, Assessment]


def note_danger(creature: Creature) -> dict[str, Any]:
    """What can be told of a creature by looking at it."""
    noted = {trait: getattr(creature, trait) for trait in ("strength", "aim", "weapons", "speed")}
    health = 10 * math.ceil(creature.facts["health"] / 10)
    return {**noted, "health": health, "is_predator": "predator" in creature.tags}


def is_hostile(survivor: Survivor, creature: Creature) -> bool:
    """One that is cut off, as by water, matters only if either might shoot at the other."""
    if not (creature.alive and creature.team != survivor.team and creature.weapons):
        return False
    would_shoot = RANGED in survivor.weapons and "predator" not in creature.tags
    return would_shoot or RANGED in creature.weapons or survivor.can_reach(creature.position)


def threat(rules: CombatRules, survivor: Survivor, danger: Danger) -> float:
    """The harm that it could do each second, discounted by the time it would need to start."""
    gap = math.dist(survivor.position, danger.position)
    blows, shots = blow_rate(rules, danger), shot_rate(rules, danger)
    return max(blows / (1 + gap / danger.speed), shots / (1 + gap / rules.shot_range))


def reach_of(rules: CombatRules, danger: Danger) -> float:
    """The distance within which a survivor feels threatened by it."""
    return _MARGIN + (rules.shot_range if RANGED in danger.weapons else rules.predator_sight)


def fear_of(survivor: Survivor, danger: Danger) -> float:
    """On the scale of the needs: only a hunger or thirst above this is worth facing it for.

    Distance is left out. If fear faded with every step away, the survivor would run to and fro.
    """
    outmatched = math.log2(danger.strength / survivor.strength)
    hurt = max(0, _BADLY_HURT - survivor.facts["health"])
    return float(max(LEAST_FEAR, 105 - 55 * survivor.bravery + 8 * outmatched + hurt))


def exposure(rules: CombatRules, route: Sequence[Point], danger: Danger) -> float:
    """From 0, for a route that keeps clear or leads away, to 1 for one that goes right by it."""
    reach, place = reach_of(rules, danger) + 0.5, danger.position
    length = math.fsum(map(math.dist, route, route[1:]))
    if math.dist(route[0], place) + math.dist(place, route[-1]) - 2 * reach > length:
        return 0  # the route is too short to come within reach
    nearest = min((nearest_approach(*leg, place) for leg in pairwise(route)), default=math.inf)
    ends_within = math.dist(route[-1], place) < reach
    if not ends_within and nearest >= min(reach, math.dist(route[0], place) - 0.5):
        return 0
    return min(1.0, 0.7 + 0.6 * (1 - min(nearest, math.dist(route[-1], place)) / reach))


def route_risk(rules: CombatRules, survivor: Survivor, route: Sequence[Point]) -> float:
    """The cost of passing the worst of the known dangers.

    It is that of a search at a need equal to the fear, so that a greater need takes the risk.
    """
    worst = 0.0
    for danger in survivor.memory[CREATURE]:
        if share := exposure(rules, route, danger):
            worst = max(worst, share * costs.of_search(fear_of(survivor, danger)))
    return worst


def trip_risk(
    field: Battlefield,
    assessments: Assessments,
    survivor: Survivor,
    point: Point,
    state: Mapping[str, Any] | None = None,
) -> float:
    """The risk of the route to `point`. A cost passes the `state` that it is given.

    While the survivor is `wary` from running away, a trip to the target that led it into danger
    costs more still, wherever the danger has since gone.
    """
    worst = 0.0
    if survivor.memory[CREATURE]:
        worst = route_risk(field.rules, survivor, field.route(survivor, point))
    is_wary = survivor.facts.get("wary") if state is None else state["wary"]
    if is_wary and (fear := assessments[survivor].risky_targets.get(point)) is not None:
        worst = max(worst, costs.of_search(fear)) + _WARY_PENALTY
    return worst


def risk(survivor: Survivor, point: Point, state: Mapping[str, Any] | None = None) -> float:
    """`trip_risk` in the survivor's own world, for plugins."""
    return survivor.risk_to(point, state)
