"""The way that a survivor takes past the dangers that it remembers, and what that costs."""

from collections.abc import Mapping, Sequence
from operator import attrgetter
from typing import Any

from goap import Agent, Point
from survival_sim.body import costs
from survival_sim.body.creature import CREATURE
from survival_sim.body.survivor import Survivor
from survival_sim.combat.battlefield import Battlefield
from survival_sim.combat.dash import Dashes
from survival_sim.combat.estimates import Danger, health_to_spare
from survival_sim.combat.threat import (
    Assessments,
    Dash,
    exposures,
    fear_of,
    is_desperate,
    zone_of,
)
from survival_sim.config.levels import HEALTH
from survival_sim.land.detours import Detours
from survival_sim.land.rough_ways import Way, length_of

# Plain choices. `test_danger.py` and `test_guards.py` check what comes of them.
_FRESH_SECONDS = 15  # for which one that roams is taken to be where it was seen
DEADLY = 1e6  # seconds: more than any other way, as a cost must be finite
_WARY_PENALTY = 30  # seconds
_PER_WOUND = 0.5  # seconds, on a search: so unseen ground beyond a predator beats seen ground
_RUSH_SLACK = 2  # seconds
_BAD_LUCK = 1.15  # times the expected wounds, which a dash must leave room for
_IS_PREDATOR = attrgetter("is_predator")


class Trips:
    """Shared by all survivors. Without `detours`, nobody looks for a way round."""

    saved = ("risk_to",)

    def __init__(
        self, field: Battlefield, assessments: Assessments, detours: Detours | None
    ) -> None:
        self._field, self._assessments, self._detours = field, assessments, detours
        self._dashes = Dashes(field)

    def way_to(self, survivor: Survivor, point: Point) -> Way:
        """The shortest way, unless that passes a predator and another does not."""
        direct = self._field.route(survivor, point)
        return self.way_round(survivor, direct, is_rough=True) or direct

    def way_round(self, walker: Agent, direct: Way, *, is_rough: bool = False) -> Way | None:
        """A way that passes fewer predators, if there is one. A rough one is not for walking."""
        if self._detours is None or not isinstance(walker, Survivor):
            return None
        if not (passed := self.predators_along(walker, direct)):
            return None
        at_the_end = self.predators_along(walker, direct[-1:])
        if len(at_the_end) == len(passed):
            return None
        zones = sorted(
            zone_of(self._field.rules, danger)
            for danger in walker.memory[CREATURE]
            if danger.is_predator and danger not in at_the_end
        )
        way = self._detours.route(direct[0], direct[-1], tuple(zones), is_rough=is_rough)
        return way if way and len(self.predators_along(walker, way)) < len(passed) else None

    def predators_along(self, survivor: Survivor, way: Sequence[Point]) -> list[Danger]:
        known = survivor.memory[CREATURE]
        return list(exposures(self._field, way, filter(_IS_PREDATOR, known))) if known else []

    def risk_along(self, survivor: Survivor, way: Sequence[Point]) -> float:
        """The cost of passing the worst of the known dangers.

        It is that of a search at a need equal to the fear, so that a greater need takes the risk.
        """
        worst = 0.0
        if known := survivor.memory[CREATURE]:
            for danger, share in exposures(self._field, way, known).items():
                worst = max(worst, share * costs.of_search(fear_of(survivor, danger)))
        return worst

    def risk_to(
        self, survivor: Survivor, point: Point, state: Mapping[str, Any] | None = None
    ) -> float:
        """The seconds that dangers add to a trip, or `DEADLY` if they would kill.

        A cost passes the `state` that it is given. While the survivor is `wary` from running away,
        a trip to the target that led it into danger costs more, wherever the danger has since gone.
        """
        risk = 0.0
        if survivor.memory[CREATURE]:
            if self.is_rushing(survivor) and _stay_at(survivor, point) is not None:
                return 0
            direct = self._field.route(survivor, point)
            if risk := self.risk_along(survivor, direct):
                way = self.way_round(survivor, direct, is_rough=True) or direct
                if way is not direct:
                    risk = self.risk_along(survivor, way)
                if risk and self.is_deadly(survivor, way):
                    return DEADLY
                if risk and self._may_search_along(survivor, way):
                    risk = self._risk_of_search(survivor, way)
                elif _has_arrived(survivor, self._assessments[survivor].dash, point):
                    return 0
                risk += max(0, length_of(way) - length_of(direct)) / survivor.speed
        is_wary = survivor.facts.get("wary") if state is None else state["wary"]
        fright = self._assessments[survivor].frights.get(point) if is_wary else None
        if fright and not (is_desperate(survivor) or self._assessments[survivor].dares_to_search):
            risk = max(risk, costs.of_search(fright.fear)) + _WARY_PENALTY
        return risk

    def _may_search_along(self, survivor: Survivor, way: Way) -> bool:
        return (
            self._assessments[survivor].dares_to_search
            and _stay_at(survivor, way[-1]) is None
            and not self.predators_along(survivor, way[-1:])
        )

    def _risk_of_search(self, survivor: Survivor, way: Way) -> float:
        wounds = self.wounds(survivor, way)
        return DEADLY if wounds * _BAD_LUCK >= survivor.facts[HEALTH] else wounds * _PER_WOUND

    def review_search(self, survivor: Survivor, *, is_at_a_loss: bool) -> None:
        """One at a loss may pass a predator to search, from when no safe ground is left unseen."""
        state = self._assessments[survivor]
        if not is_at_a_loss:
            state.dares_to_search = False
        elif not (state.dares_to_search or survivor.explorer.has_new_ground):
            state.dares_to_search = True
            survivor.choose_lookout()

    def has_safe_ground_left(self, survivor: Survivor) -> bool:
        """To search. Ground that it only dares to does not count, or it would stop daring."""
        return survivor.explorer.has_new_ground and not self._assessments[survivor].dares_to_search

    def survivable(self, survivor: Survivor, places: tuple[Any, ...]) -> tuple[Any, ...]:
        """For speed, the way is looked at only for a place that is watched, or for the injured."""
        if not self._would_bite(survivor):
            return places
        is_injured = survivor.facts.get("injured")
        return tuple(
            place
            for place in places
            if not (is_injured or self.predators_along(survivor, (place.position,)))
            or not self.is_deadly(survivor, self.way_to(survivor, place.position))
        )

    def is_deadly(self, survivor: Survivor, way: Way) -> bool:
        """Whether predators would kill it on its way to use the object at the end, or there."""
        if (stay := _stay_at(survivor, way[-1])) is None:
            return False
        rules, dash = self._field.rules, self._assessments[survivor].dash
        if not (passed := self.predators_along(survivor, way)):
            return False
        has_decoys = self._assessments[survivor].has_decoys
        spare = health_to_spare(rules, survivor, passed[0], is_last_stand=has_decoys)
        if self.is_rushing(survivor) and spare > 0:
            return False
        health = float(survivor.facts[HEALTH])
        if dash is None or dash.to != way[-1]:
            luck = 1 if is_desperate(survivor) else _BAD_LUCK
            return self.wounds(survivor, way, stay) * luck >= health
        if not survivor.is_walking:
            way, stay = (survivor.position,) * 2, stay - (survivor.world.time - dash.walked_at)
        # To turn back now would cost a bite too.
        bite = rules.melee_damage * passed[0].strength
        return self.wounds(survivor, way, max(0, stay)) - bite >= health

    def wounds(self, survivor: Survivor, way: Way, stay: float | None = None) -> float:
        """Those to expect from a dash. By default it stays to use the object at the end."""
        stay = (_stay_at(survivor, way[-1]) or 0) if stay is None else stay
        return sum(
            self._dashes.wounds(way, survivor.speed, stay, predator)
            for predator in exposures(self._field, way, self._would_bite(survivor))
            if survivor.speed
        )

    def _would_bite(self, survivor: Survivor) -> list[Danger]:
        """One that has just fled does not count on a predator having left while it can search."""
        is_shy = survivor.facts.get("wary") and survivor.explorer.has_new_ground
        known = survivor.memory[CREATURE]
        return [each for each in known if each.is_predator and (is_shy or is_surely_there(each))]

    def rush(self, survivor: Survivor, way: Way, *, has_decoys: bool) -> float:
        """Let it dash whatever it fears, while it has health to spare. Returns when that ends."""
        seconds = length_of(way) / survivor.speed + (_stay_at(survivor, way[-1]) or 0)
        state = self._assessments[survivor]
        state.rushes_until, state.has_decoys = (
            survivor.world.time + seconds + _RUSH_SLACK,
            has_decoys,
        )
        return state.rushes_until

    def is_rushing(self, survivor: Survivor) -> bool:
        return survivor.world.time < self._assessments[survivor].rushes_until


def _has_arrived(survivor: Survivor, dash: Dash | None, point: Point) -> bool:
    return dash is not None and dash.to == point and not survivor.is_walking


def is_surely_there(predator: Danger) -> bool:
    return bool(predator.post) or predator.owner.world.time - predator.seen_at < _FRESH_SECONDS


def _stay_at(survivor: Survivor, point: Point) -> float | None:
    """The seconds that it takes to use the object there, if it knows of one."""
    there = [place for place in survivor.remembered_resources() if place.position == point]
    return max(place.kind.seconds_there for place in there) if there else None
