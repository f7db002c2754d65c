"""An order is a goal that a leader gives. The member plans for it as for any other."""

import math
from collections.abc import Mapping
from functools import cached_property
from typing import Any, TypeAlias

from goap import Entity, Goal, Need, State, Wording
from survival_sim.body.survivor import Survivor
from survival_sim.config.needs import Drive

ORDER_LEVEL = 65  # a plain choice: an order is as urgent as a need at this level
_PATIENCE = 60  # a plain choice: seconds after which an errand is called off
_ABOVE_FEAR = 1.25  # times the urgency of safety: more than an agent's margin between goals
SUPPLIES = {"food": "food", "drink": "water"}
"""What the things with each tag are called."""
DONE = "order_done"
"""The fact that the last step of an errand sets."""


class Order:
    """What a leader wants done about `target`, which is worth `values[n]` seconds for the nth."""

    saved: tuple[str, ...] = (
        *("leader", "target", "values", "given_at", "goal"),
        *("priority", "_is_wanted", "_aim", "reason", "_why_not"),
    )

    verb: str
    conditions: Mapping[str, Any] = {DONE: True}

    def __init__(self, leader: Survivor, target: Entity, *values: float) -> None:
        self.leader, self.target, self.values = leader, target, values
        self.given_at = leader.world.time
        self.goal = Goal(
            f"{self.verb} {target.name}",
            self.conditions,
            self.priority,
            when=self._is_wanted,
            wording=Wording(self._aim, reason=self.reason, otherwise=self._why_not),
        )

    def aim(self) -> str:
        return f"{self.verb} {self.target.name}"

    def grounds(self) -> str:
        """What the leader has said, to follow its name."""
        raise NotImplementedError

    def cost(self, member: Survivor) -> float:
        """In seconds, as the leader reckons it. Infinite for one who cannot do it."""
        raise NotImplementedError

    def priority(self, state: State) -> float:
        return self._urgency(ORDER_LEVEL)

    def _urgency(self, level: float) -> float:
        return self._curve.urgency(level)

    @cached_property
    def _curve(self) -> Need:
        return Need("order", 0, self.leader.drives["hunger"].critical)

    def _is_wanted(self, state: State) -> bool:
        return _has_no_critical_need(self.leader.drives, state)

    def is_over(self, member: Survivor) -> bool:
        """Until then, the member keeps it unless there is fighting to do."""
        is_late = member.world.time > self.given_at + _PATIENCE
        return is_late or member.facts[DONE] or _is_risky(member, self.target)

    def on_given(self, member: Survivor) -> None:
        member.facts[DONE] = False

    def on_withdrawn(self, member: Survivor) -> None:
        """Undo whatever `on_given` did that would outlast the order."""

    # Functions, so that braces in a name are not filled in.

    def _aim(self, member: Survivor) -> str:
        return self.aim()

    def reason(self, member: Survivor) -> str:
        who = ", who leads," if member is self.leader else ""
        return f"{self.leader.name}{who} {self.grounds()}"

    def _why_not(self, member: Survivor) -> str:
        if can_obey(member):
            return f"there is no more to be done about {self.leader.name}'s order"
        return f"{member.name}'s own need comes before {self.leader.name}'s order"


class CombatOrder(Order):
    """While it stands, it is the member's way out of danger too."""

    def priority(self, state: State) -> float:
        usual = super().priority(state)
        if not state["threatened"]:
            return usual
        return max(usual, _ABOVE_FEAR * self._urgency(state["fear"]))

    def is_over(self, member: Survivor) -> bool:
        return True  # a fight changes quickly, so these are given afresh each time


Orders: TypeAlias = dict[Survivor, Order]


def can_obey(member: Survivor) -> bool:
    return _has_no_critical_need(member.drives, member.facts)


def trip_cost(member: Survivor, place: Entity) -> float:
    """No errand is worth passing a known danger for."""
    if not member.speed or _is_risky(member, place):
        return math.inf
    return member.distance_to(place.position) / member.speed


def _is_risky(member: Survivor, place: Entity) -> bool:
    return member.risk_to(place.position) > 0


def _has_no_critical_need(drives: Mapping[str, Drive], levels: Mapping[str, Any]) -> bool:
    bodily = (drive for drive in drives.values() if not drive.is_higher)
    return all(drive.severity(levels[drive.name]) <= drive.critical for drive in bodily)
