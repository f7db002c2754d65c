"""Where to run to. The numbers are plain choices, which `test_danger.py` exercises."""

import math
from itertools import pairwise

from goap import Point
from goap.grid import centre
from survival_sim.body.creature import CREATURE
from survival_sim.body.survivor import Survivor
from survival_sim.combat.ballistics import nearest_approach
from survival_sim.combat.battlefield import Battlefield
from survival_sim.combat.threat import place_of, reach_of

_DIRECTIONS = 16
_DASHES = (4, 8)  # cells
_SAFE = 3.0  # cells beyond a danger's reach, from where any place will do


def find_flee_point(field: Battlefield, survivor: Survivor) -> Point | None:
    """The place within a dash that is clearest of all known dangers, or None if cornered."""
    here = survivor.position
    dangers = [
        (place, reach_of(field.rules, each))
        for each in survivor.memory[CREATURE]
        for place in dict.fromkeys((each.position, place_of(each)))
    ]

    def safety(point: Point) -> float:
        return min((math.dist(point, place) - reach for place, reach in dangers), default=math.inf)

    def is_an_escape(point: Point) -> bool:
        return survivor.distance_to(point) < 2 * math.dist(here, point) and all(
            nearest_approach(*leg, place) > min(reach, math.dist(here, place)) - 1
            for leg in pairwise(field.route(survivor, point))
            for place, reach in dangers
        )

    angles = [math.tau * turn / _DIRECTIONS for turn in range(_DIRECTIONS)]
    cells = [
        (math.floor(here[0] + dash * math.cos(angle)), math.floor(here[1] + dash * math.sin(angle)))
        for dash in _DASHES
        for angle in angles
    ]
    places = [centre(cell) for cell in cells if not field.terrain.walking.is_blocked(*cell)]
    better = [place for place in places if safety(place) > min(safety(here) + 1, _SAFE)]
    return next(filter(is_an_escape, sorted(better, key=safety, reverse=True)), None)
