"""Attacking together: the leader picks the foes that will fall soonest, and who is to hit each."""

import math
from collections.abc import Iterator, Sequence
from typing import cast

from goap import State
from survival_sim.body.creature import CREATURE
from survival_sim.body.survivor import Survivor
from survival_sim.combat.attacks import STRIKE_RANGE
from survival_sim.combat.ballistics import bearing, cover_between
from survival_sim.combat.battlefield import Battlefield
from survival_sim.combat.estimates import Danger, blow_rate, shot_rate
from survival_sim.combat.threat import DANGERS_KEPT, Assessments
from survival_sim.combat.threat_sensor import is_in_cover
from survival_sim.config.levels import HEALTH
from survival_sim.team.orders import Order, can_obey
from survival_sim.team.sharing import latest_sightings

# In seconds. They were chosen with `benchmarks.leader --first-seed 1000`.
_WORTH = 120  # of a part in the attack on a foe that would fall at once
_TOGETHER = 2  # less for each second that the whole team would need
_UNDER_FIRE = 3  # for each second of walking
_NO_SHOT = 20  # for an archer who must move first
_BLUNDER = 30  # for leaving cover, chasing the uncatchable, or ignoring a foe at arm's length
_STALE = 3  # the age of a sighting that is too old to aim at
_FIT = 55  # health. With less, a member would weigh only its weak foe, and run too late
_ABOVE_FEAR = 1.25  # times the urgency of safety: more than an agent's margin between goals


class Attack(Order):
    """It chooses the member's foe. How to fight, and when to run, is still the member's choice."""

    verb = "attack"
    conditions = {"enemy_at_large": False}
    target: Danger

    def __init__(
        self,
        leader: Survivor,
        foe: Danger,
        members: Sequence[Survivor],
        field: Battlefield,
        assessments: Assessments,
    ) -> None:
        super().__init__(leader, foe)
        self._field, self._assessments = field, assessments
        self._seconds = {member: self._seconds_to_kill(member) for member in members}
        self._fighters = sum(seconds < math.inf for seconds in self._seconds.values())
        if pace := sum(1 / seconds for seconds in self._seconds.values()):
            self.values = (_WORTH - _TOGETHER / pace,) * len(members)

    def grounds(self) -> str:
        return f"has called for an attack on {self.target.name} together"

    def cost(self, member: Survivor) -> float:
        return self._seconds[member]

    def priority(self, state: State) -> float:
        """While the fight is worth it, this is the member's way out of danger too."""
        usual = super().priority(state)
        if not state["threatened"]:
            return usual
        return max(usual, _ABOVE_FEAR * self._urgency(state["fear"]))

    def is_over(self, member: Survivor) -> bool:
        return True  # a fight changes quickly, so these are given afresh each time

    def on_given(self, member: Survivor) -> None:
        self._assessments[member].ordered_foe = self.target.subject
        self._assessments[member].attackers = min(self._fighters, DANGERS_KEPT)

    def on_withdrawn(self, member: Survivor) -> None:
        self._assessments[member].ordered_foe = None
        self._assessments[member].attackers = 0

    def _seconds_to_kill(self, member: Survivor) -> float:
        """Alone, the way there included."""
        if not (member.speed and can_obey(member)) or member.facts[HEALTH] < _FIT:
            return math.inf
        gap = math.dist(member.position, self.target.position)
        is_beset = gap > STRIKE_RANGE and any(
            blow_rate(self._field.rules, other)
            and math.dist(member.position, other.position) <= STRIKE_RANGE
            for other in member.memory[CREATURE]
        )
        return min(self._by_blows(member, gap), self._by_shots(member, gap)) + _BLUNDER * is_beset

    def _by_blows(self, member: Survivor, gap: float) -> float:
        foe, blows = self.target, blow_rate(self._field.rules, member)
        if not (blows and member.can_reach(foe.position)):
            return math.inf
        chase = _BLUNDER * _is_getting_away(foe, member)
        return chase + _UNDER_FIRE * gap / member.speed + foe.health / blows

    def _by_shots(self, member: Survivor, gap: float) -> float:
        field, rules, foe, here = self._field, self._field.rules, self.target, member.position
        shots, moving = shot_rate(rules, member), 0.0
        if cover_between(field.cover, here, foe.position) is not None:
            shots *= 1 - rules.cover_protection
        if not shots:
            return math.inf
        if not field.can_shoot(here, foe.position):
            moving = _NO_SHOT + _UNDER_FIRE * max(2, gap - rules.shot_range) / member.speed
        has_cover = is_in_cover(field, member, self._assessments[member].foe)
        if has_cover and not field.can_shoot_from_cover(here, foe.position):
            moving += _BLUNDER
        return moving + foe.health / shots


def _is_getting_away(foe: Danger, member: Survivor) -> bool:
    """Whether it is seen to be moving off, too fast to be caught."""
    if not (foe.in_sight and foe.subject.is_walking) or foe.speed < member.speed:
        return False
    return math.cos(math.radians(foe.subject.facing - bearing(member.position, foe.position))) > 0


def attacks(
    leader: Survivor, members: Sequence[Survivor], field: Battlefield, assessments: Assessments
) -> Iterator[Attack]:
    now = leader.world.time
    for foe in cast(list[Danger], latest_sightings(members, CREATURE)):
        if not foe.is_predator and now - foe.seen_at < _STALE:
            yield Attack(leader, foe, members, field, assessments)
