"""Attacking together: the leader picks the foes that will fall soonest, and who is to hit each."""

import math
from collections.abc import Sequence

from survival_sim.body.creature import CREATURE
from survival_sim.body.survivor import Survivor
from survival_sim.combat.attacks import STRIKE_RANGE
from survival_sim.combat.ballistics import cover_between
from survival_sim.combat.battlefield import Battlefield
from survival_sim.combat.estimates import Danger, blow_rate, is_getting_away, shot_rate
from survival_sim.combat.threat import Assessments
from survival_sim.combat.threat_sensor import is_in_cover
from survival_sim.team.orders import CombatOrder, can_obey

# In seconds. They were chosen with `benchmarks.leader --first-seed 1000`.
_WORTH = 120  # of a part in the attack on a foe that would fall at once
_TOGETHER = 2  # less for each second that the whole team would need
_UNDER_FIRE = 3  # for each second of walking
_NO_SHOT = 20  # for an archer who must move first
_BLUNDER = 30  # for leaving cover, chasing the uncatchable, or ignoring a foe at arm's length


class Attack(CombatOrder):
    """It chooses the member's foe. How to fight is still the member's choice."""

    saved = ("_field", "_assessments", "_seconds")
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
        if pace := sum(1 / seconds for seconds in self._seconds.values()):
            self.values = (_WORTH - _TOGETHER / pace,) * len(members)

    def grounds(self) -> str:
        return f"has called for an attack on {self.target.name} together"

    def cost(self, member: Survivor) -> float:
        return self._seconds[member]

    def on_given(self, member: Survivor) -> None:
        self._assessments[member].ordered_foe = self.target.subject

    def on_withdrawn(self, member: Survivor) -> None:
        self._assessments[member].ordered_foe = None

    def _seconds_to_kill(self, member: Survivor) -> float:
        """Alone, the way there included."""
        if not (member.speed and can_obey(member)):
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
        chase = _BLUNDER * is_getting_away(foe, member)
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
