"""How a survivor rates the dangers that it remembers, and the trips that lead past them."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any

from goap import Point
from survival_sim.body import costs
from survival_sim.combat.ballistics import nearest_approach
from survival_sim.combat.estimates import RANGED, blow_rate, shot_rate

DANGERS = "creature"
"""The tag of the memory list of dangers."""
RISK_READS = ("wary",)
"""The facts that `risk` reads, for the `reads=` of an action whose cost calls it."""

LEAST_FEAR = 50
_BERTH = 1.5  # kept beyond the distance at which a danger can strike or notice
_ONCE_BITTEN = 30  # seconds
_BADLY_HURT = 50


def note_danger(creature: Any) -> dict[str, Any]:
    """What can be told of a creature by looking at it."""
    noted = {trait: getattr(creature, trait) for trait in ("strength", "aim", "weapons", "speed")}
    health = 10 * math.ceil(creature.facts["health"] / 10)
    return {**noted, "health": health, "is_predator": "predator" in creature.tags}


def is_hostile(survivor: Any, creature: Any) -> bool:
    """One that is cut off, as by water, matters only if arrows might fly between them."""
    if not (creature.alive and creature.team != survivor.team and creature.weapons):
        return False
    is_quarry = RANGED in survivor.weapons and "predator" not in creature.tags
    if is_quarry or RANGED in creature.weapons:
        return True
    return bool(survivor.can_reach(creature.position))


def threat(survivor: Any, danger: Any) -> float:
    """The harm that it could do each second, discounted by the time it would need to start."""
    rules = survivor.sim.combat.rules
    gap = math.dist(survivor.position, danger.position)
    blows, shots = blow_rate(rules, danger), shot_rate(rules, danger)
    return float(max(blows / (1 + gap / danger.speed), shots / (1 + gap / rules.shot_range)))


def reach_of(survivor: Any, danger: Any) -> float:
    """The distance within which a survivor feels threatened by it."""
    rules = survivor.sim.combat.rules
    shoots = RANGED in danger.weapons
    return float(_BERTH + (rules.shot_range if shoots else rules.predator_sight))


def fear_of(survivor: Any, danger: Any) -> float:
    """On the scale of the needs: only a hunger or thirst above this is worth facing it for.

    Distance is left out. If fear faded with every step away, the survivor would run to and fro.
    """
    outmatched = math.log2(danger.strength / survivor.strength)
    hurt = max(0, _BADLY_HURT - survivor.facts["health"])
    return float(max(LEAST_FEAR, 105 - 55 * survivor.bravery + 8 * outmatched + hurt))


def exposure(survivor: Any, route: Sequence[Point], danger: Any) -> float:
    """From 0, for a route that keeps clear or leads away, to 1 for one that goes right by it."""
    reach = reach_of(survivor, danger) + 0.5
    place = danger.position
    length = math.fsum(map(math.dist, route, route[1:]))
    if math.dist(route[0], place) + math.dist(place, route[-1]) - 2 * reach > length:
        return 0  # it is too short to go by
    nearest = min((nearest_approach(*leg, place) for leg in pairwise(route)), default=math.inf)
    ends_within = math.dist(route[-1], place) < reach
    if not ends_within and nearest >= min(reach, math.dist(route[0], place) - 0.5):
        return 0
    return min(1.0, 0.7 + 0.6 * (1 - min(nearest, math.dist(route[-1], place)) / reach))


def risk(survivor: Any, point: Point, state: Mapping[str, Any] | None = None) -> float:
    """The extra seconds of cost of going to `point`, given remembered dangers and traits.

    While the survivor is `wary` from running away, a trip to what lured it into danger costs
    more still, wherever the danger has since gone. A cost passes the `state` that it is given.
    """
    fighting = survivor.sim.combat
    worst = 0.0
    if dangers := survivor.memory[DANGERS]:
        worst = risk_along(survivor, fighting.route(survivor, point), dangers)
    is_wary = survivor.facts.get("wary") if state is None else state["wary"]
    if is_wary and (fear := fighting.wits(survivor).lures.get(point)) is not None:
        worst = max(worst, costs.of_search(fear)) + _ONCE_BITTEN
    return worst


def risk_along(survivor: Any, route: Sequence[Point], dangers: Iterable[Any]) -> float:
    """What it costs to pass the worst of these dangers.

    That is what a search costs when a need stands at its fear, so a greater need takes the risk.
    """
    worst = 0.0
    for danger in dangers:
        if share := exposure(survivor, route, danger):
            worst = max(worst, share * costs.of_search(fear_of(survivor, danger)))
    return worst
