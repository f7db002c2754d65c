"""The wounds of a dash past predators, found by playing it through."""

import math
from collections.abc import Sequence

from goap import Point
from goap.agents import Route
from survival_sim.combat.battlefield import Battlefield
from survival_sim.combat.estimates import Danger
from survival_sim.config.combat import CHASE_SECONDS, MELEE_REACH

_STEP = 0.25  # seconds; a plain choice


def wounds_of_dash(
    field: Battlefield, route: Sequence[Point], speed: float, stay: float, predator: Danger
) -> float:
    """For walking the route, spending `stay` seconds at its end, and then getting away."""
    rules, walk = field.rules, Route(route, speed)
    at, post, end = predator.position, predator.post, route[-1]
    away_from = post or at
    bites, chased, busy_until, now = 0, 0.0, 0.0, 0.0
    while now < walk.seconds + stay + rules.predator_sight / speed:
        left_for = now - walk.seconds - stay
        prey = walk.position(now) if left_for <= 0 else _towards(end, away_from, -left_for * speed)
        gap = math.dist(at, prey)
        is_noticed = max(gap, math.dist(post or at, prey)) <= rules.predator_sight
        if now >= busy_until and is_noticed and field.sees(at, prey):
            if chased < CHASE_SECONDS:
                at = _towards(at, prey, min(gap, predator.speed * _STEP))
            if math.dist(at, prey) <= MELEE_REACH:
                bites, busy_until = bites + 1, now + rules.melee_seconds
        chased += _STEP * is_noticed
        now += _STEP
    return bites * rules.melee_damage * predator.strength


def _towards(start: Point, goal: Point, length: float) -> Point:
    if start == goal:
        return start[0] + length, start[1]
    share = length / math.dist(start, goal)
    return start[0] + (goal[0] - start[0]) * share, start[1] + (goal[1] - start[1]) * share
