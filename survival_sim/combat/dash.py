"""The wounds of a dash past predators, found by playing it through."""

import math
from typing import NamedTuple

from goap import Point
from goap.agents import Route, memoised
from survival_sim.combat.battlefield import Battlefield
from survival_sim.combat.estimates import Danger
from survival_sim.config.combat import CHASE_SECONDS, MELEE_REACH

_STEP = 0.25  # seconds; a plain choice
_DASHES_KEPT = 256  # a plain choice: each task of one plan asks about the same few


class _Chaser(NamedTuple):
    position: Point
    post: Point | None
    speed: float


class Dashes:
    def __init__(self, field: Battlefield) -> None:
        self._field = field
        self._bites = memoised(self._count_bites, _DASHES_KEPT)

    def wounds(
        self, route: tuple[Point, ...], speed: float, stay: float, predator: Danger
    ) -> float:
        """For walking the route, spending `stay` seconds at its end, and then getting away."""
        chaser = _Chaser(predator.position, predator.post, predator.speed)
        bites = self._bites(route, speed, stay, chaser, self._field.terrain.sight.revision)
        return bites * self._field.rules.melee_damage * predator.strength

    def _count_bites(
        self, route: tuple[Point, ...], speed: float, stay: float, chaser: _Chaser, _revision: int
    ) -> int:
        rules, walk = self._field.rules, Route(route, speed)
        at, post, end = chaser.position, chaser.post, route[-1]
        away_from, leaves_at = post or at, walk.seconds + stay
        bites, chased, busy_until, now = 0, 0.0, 0.0, 0.0
        while now < leaves_at + rules.predator_sight / speed:
            fled = (now - walk.seconds - stay) * speed
            prey = walk.position(now) if fled <= 0 else _towards(end, away_from, -fled)
            gap = math.dist(at, prey)
            out_of_sight_by = max(gap, math.dist(post or at, prey)) - rules.predator_sight
            if out_of_sight_by > 0:  # nothing happens until the prey has walked that far
                now += _STEP * max(1, int(out_of_sight_by / (speed * _STEP)))
                continue
            can_act = now >= busy_until and (chased < CHASE_SECONDS or gap <= MELEE_REACH)
            if can_act and self._field.sees(at, prey):
                if chased < CHASE_SECONDS:
                    at = _towards(at, prey, min(gap, chaser.speed * _STEP))
                if math.dist(at, prey) <= MELEE_REACH:
                    bites, busy_until = bites + 1, now + rules.melee_seconds
            chased += _STEP
            now += _STEP
        return bites


def _towards(start: Point, goal: Point, length: float) -> Point:
    if start == goal:
        return start[0] + length, start[1]
    share = length / math.dist(start, goal)
    return start[0] + (goal[0] - start[0]) * share, start[1] + (goal[1] - start[1]) * share
