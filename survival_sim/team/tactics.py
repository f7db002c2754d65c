"""When a leader rallies its team, and when it attacks."""

import math
from collections.abc import Sequence
from typing import cast

from goap import Point
from survival_sim.body.creature import CREATURE
from survival_sim.body.survivor import Survivor
from survival_sim.combat.battlefield import Battlefield
from survival_sim.combat.estimates import Danger, shot_rate
from survival_sim.combat.threat import Assessments
from survival_sim.team.attacking import Attack
from survival_sim.team.orders import Order
from survival_sim.team.rallying import Rally
from survival_sim.team.sharing import latest_sightings

# Plain choices, which `benchmarks.leader` exercises.
_STALE = 3  # seconds: the age of a sighting that is too old to aim at
_PATIENCE = 10  # seconds of waiting for the enemy to come
_CONTACT = 5  # cells within which a foe is fought, though nobody can shoot


class Tactics:
    """The team rallies and lets the enemy come. It goes after one that will not."""

    saved = ("_rallied_at",)

    def __init__(self, field: Battlefield, assessments: Assessments) -> None:
        self._field, self._assessments = field, assessments
        self._rallied_at: float | None = None

    def __call__(self, leader: Survivor, members: Sequence[Survivor]) -> list[Order]:
        now = leader.world.time
        seen = cast(list[Danger], latest_sightings(members, CREATURE))
        foes = [foe for foe in seen if not foe.is_predator and now - foe.seen_at < _STALE]
        in_contact = [foe for foe in foes if any(self._in_contact(foe, m) for m in members)]
        if in_contact or not foes:
            self._rallied_at, foes = None, in_contact
        elif self._rallied_at is None:
            self._rallied_at = now
        if self._rallied_at is not None and now < self._rallied_at + _PATIENCE:
            middle = _middle_of(members)
            nearest = min(foes, key=lambda foe: math.dist(foe.position, middle))
            return [Rally(leader, nearest, middle, len(members))]
        return [Attack(leader, foe, members, self._field, self._assessments) for foe in foes]

    def _in_contact(self, foe: Danger, member: Survivor) -> bool:
        rules, here, there = self._field.rules, member.position, foe.position
        has_bow = shot_rate(rules, foe) or shot_rate(rules, member)
        is_in_range = has_bow and self._field.can_shoot(here, there)
        return bool(is_in_range) or math.dist(here, there) < _CONTACT


def _middle_of(members: Sequence[Survivor]) -> Point:
    """Where one of them stands, so that it is open ground."""
    places = [member.position for member in members]
    return min(places, key=lambda place: sum(math.dist(place, other) ** 2 for other in places))
