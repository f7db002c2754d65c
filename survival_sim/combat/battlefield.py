"""The geometry of a fight: routes, lines of fire and cover."""

import math

from goap import Agent, Point
from goap.agents import memoised
from goap.grid import line_of_sight
from survival_sim.combat.ballistics import COVER_RANGE, cover_between
from survival_sim.config.combat import CombatRules
from survival_sim.config.terrain import Terrain
from survival_sim.land.navigator import ApproximateNavigator

_FIRING_SPOTS_KEPT = 2048  # a plain choice: each look rates every spot in view, mostly as before


class Battlefield:
    def __init__(
        self, rules: CombatRules, terrain: Terrain, navigator: ApproximateNavigator
    ) -> None:
        self.rules, self.terrain, self._navigator = rules, terrain, navigator
        self.cover = frozenset(terrain.cover)
        self._firing_spots = memoised(self._is_firing_spot, _FIRING_SPOTS_KEPT)

    def route(self, agent: Agent, point: Point) -> tuple[Point, ...]:
        """The route that the agent is walking to `point`, or roughly the one that it would."""
        if (path := agent.path) and path[-1] == point:
            return path
        return self._navigator.sketch(agent.position, point)

    def can_shoot(self, start: Point, mark: Point) -> bool:
        return math.dist(start, mark) <= self.rules.shot_range and self.sees(start, mark)

    def sees(self, eye: Point, place: Point) -> bool:
        return line_of_sight(self.terrain.sight, eye, place)

    def is_covered(self, place: Point, *, against: Point) -> bool:
        return cover_between(self.cover, against, place, within=COVER_RANGE) is not None

    def can_shoot_from_cover(self, place: Point, foe: Point) -> bool:
        if math.dist(place, foe) > self.rules.shot_range:
            return False
        return self._firing_spots(place, foe, self.terrain.sight.revision)

    def _is_firing_spot(self, place: Point, foe: Point, _revision: int) -> bool:
        return self.is_covered(place, against=foe) and self.can_shoot(place, foe)
