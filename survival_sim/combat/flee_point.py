"""Where to run to."""

from __future__ import annotations

import math
from itertools import pairwise
from typing import Any

from goap import Point
from survival_sim.combat.ballistics import nearest_approach
from survival_sim.combat.threat import DANGERS, reach_of

_DIRECTIONS = 16
_DASHES = (4, 8)
_SAFE = 3.0  # cells beyond a danger's reach, from where any place will do


def find_refuge(survivor: Any) -> Point | None:
    """The place within a dash that is clearest of all known dangers, or None if cornered."""
    here = survivor.position
    dangers = [(each.position, reach_of(survivor, each)) for each in survivor.memory[DANGERS]]

    def safety(point: Point) -> float:
        return min((math.dist(point, place) - reach for place, reach in dangers), default=math.inf)

    def is_an_escape(point: Point) -> bool:
        return survivor.distance_to(point) < 2 * math.dist(here, point) and all(
            nearest_approach(*leg, place) > min(reach, math.dist(here, place)) - 1
            for leg in pairwise(survivor.sim.combat.route(survivor, point))
            for place, reach in dangers
        )

    angles = [math.tau * turn / _DIRECTIONS for turn in range(_DIRECTIONS)]
    cells = [
        (math.floor(here[0] + dash * math.cos(angle)), math.floor(here[1] + dash * math.sin(angle)))
        for dash in _DASHES
        for angle in angles
    ]
    walking = survivor.sim.terrain.walking
    places = [(x + 0.5, y + 0.5) for x, y in cells if not walking.is_blocked(x, y)]
    better = [place for place in places if safety(place) > min(safety(here) + 1, _SAFE)]
    return next(filter(is_an_escape, sorted(better, key=safety, reverse=True)), None)
