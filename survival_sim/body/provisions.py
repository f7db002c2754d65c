"""When to stock up for a long walk, and when to eat or drink what is carried."""

import math
from collections.abc import Mapping
from functools import partial
from typing import Any

import attrs

from goap import Goal, Sensor, State, Wording, at_least
from survival_sim.body import costs
from survival_sim.body.exploring import Lookout
from survival_sim.body.resource_memory import KnownResource
from survival_sim.body.survivor import Survivor
from survival_sim.config.kinds import Kind
from survival_sim.config.levels import FULL, NEED_MET_BY
from survival_sim.config.needs import Drive

# Plain choices. `test_carrying.py` checks what comes of them.
LONG_WALK = 40  # seconds away from any supply
DETOUR = 10  # seconds to a supply that is at hand, its queue and risk included
HURRIED_DETOUR = 3  # the same, while a need that kills is critical
_STOCKING, _UNPACKING = 4, 5  # priorities above any need's, as each takes only seconds
_PERIOD = 0.5
_NO_STOCKING = "no long walk is ahead, or no more can be packed here"


def packed(kind_name: str) -> str:
    """The fact that counts the portions carried."""
    return f"packed_{kind_name}"


def unpacked(sort: str) -> str:
    """The fact that eating or drinking a carried portion sets."""
    return f"has_unpacked_{sort}"


def carried_by(survivor: Survivor, kinds: Mapping[str, Kind]) -> dict[str, int]:
    return {name: int(count) for name in kinds if (count := survivor.facts.get(packed(name)))}


def in_hand(survivor: Survivor) -> list[str]:
    """The kinds of food that it has gathered and not yet eaten, whether raw or cooked."""
    has = survivor.facts.get
    return [n for n in survivor.gathered_from if has(f"has_raw_{n}") or has(f"has_cooked_{n}")]


def count_on_pack(survivor: Survivor, sort: str, kinds: Mapping[str, Kind]) -> None:
    """Put off the level that plans must not pass by as much as the pack can relieve.

    A plan cannot break off a walk for a drink, as the survivor will, so would refuse a long one.
    """
    drive, carried = survivor.drives[NEED_MET_BY[sort]], carried_by(survivor, kinds)
    reserve = sum(count * kinds[name].relief(drive.name) for name, count in carried.items())
    critical = min(FULL, drive.critical + reserve)
    survivor.needs = tuple(
        attrs.evolve(need, critical=critical) if need.fact == drive.name else need
        for need in survivor.needs
    )


def supplies_at_hand(survivor: Survivor, sort: str, detour: float = DETOUR) -> list[KnownResource]:
    return [
        place
        for place in _supplies(survivor, sort)
        if math.dist(survivor.position, place.position) <= detour * survivor.speed
        and seconds_to(survivor, place) <= detour
    ]


def _supplies(survivor: Survivor, sort: str) -> list[KnownResource]:
    return [
        place
        for place in survivor.known(sort)
        if place.kind.relief(NEED_MET_BY[sort]) > 0 and costs.is_wholesome(place.kind)
    ]


def seconds_to(survivor: Survivor, place: KnownResource) -> float:
    walk = survivor.distance_to(place.position) / survivor.speed
    queue = place.subject.queue
    # A queue is taken to be as long as when last seen, or it would draw the survivor back to look.
    wait = queue.seconds_until_turn(survivor) if survivor in queue else place.wait
    return walk + wait + survivor.risk_to(place.position)


class Provisions:
    """Shared by all survivors. `kinds` and `drives` may grow."""

    def __init__(self, kinds: Mapping[str, Kind], drives: Mapping[str, Drive]) -> None:
        self._kinds, self._drives = kinds, drives
        self.sensor = Sensor(self.sense, period=_PERIOD)

    def _portable(self) -> dict[str, dict[str, int]]:
        """For food and for drink, how many portions of each kind can be carried."""
        portable: dict[str, dict[str, int]] = {}
        for name, kind in self._kinds.items():
            if kind.carry:
                portable.setdefault(kind.kind, {})[name] = kind.carry
        return portable

    def goals(self) -> list[Goal]:
        """None unless something can be carried."""
        goals: list[Goal] = []
        for sort, room in self._portable().items():
            drive = self._drives[NEED_MET_BY[sort]]
            stocked = Goal.any_of(
                f"stocked_with_{sort}",
                [{packed(name): at_least(most)} for name, most in room.items()],
                _STOCKING,
                when=partial(_is_due, f"wants_packed_{sort}"),
                wording=Wording(
                    f"stock up on {sort}", reason="a long walk is ahead", otherwise=_NO_STOCKING
                ),
            )
            reason, otherwise = f"no {sort} is at hand", "it can wait, or the pack is of no help"
            unpacking = Goal(
                f"packed_{sort}",
                {unpacked(sort): True},
                _UNPACKING,
                repeat=True,
                when=partial(_should_unpack, sort, drive, tuple(map(packed, room))),
                wording=Wording(
                    f"see to {drive.name} on the way", reason=reason, otherwise=otherwise
                ),
            )
            goals += stocked, unpacking
        return goals

    def sense(self, survivor: Survivor) -> dict[str, Any]:
        if not survivor.speed:
            return {}
        facts, sensed = survivor.facts, {}
        is_hurried = any(d.kills and survivor.is_critical(d) for d in self._drives.values())
        for sort, room in self._portable().items():
            at_hand, wanted = supplies_at_hand(survivor, sort), f"wants_packed_{sort}"
            sensed[f"has_no_{sort}_at_hand"] = not (
                at_hand or (sort == "food" and in_hand(survivor))
            )
            if is_hurried and not facts.get(wanted):
                at_hand = supplies_at_hand(survivor, sort, HURRIED_DETOUR)
            sensed[wanted] = (
                any(place.kind.carry for place in at_hand)
                and all(facts.get(packed(name), 0) < most for name, most in room.items())
                and bool(facts.get(wanted) or self._will_need(survivor, sort))
            )
        return sensed

    def _will_need(self, survivor: Survivor, sort: str) -> bool:
        """Whether the present step takes it so far from any supply that the need comes first."""
        drive, step, goal = self._drives[NEED_MET_BY[sort]], survivor.step, survivor.goal
        rate = survivor.spec.rate_of(drive)
        if step is None or step.target is None or goal is None or goal.name == drive.goal:
            return False
        if isinstance(step.target, Lookout):  # there is no knowing how far exploring will lead
            return rate > 0
        end = step.target.position
        back = min(math.dist(end, place.position) for place in _supplies(survivor, sort))
        away = step.walk + step.duration + back / survivor.speed
        return away >= LONG_WALK and survivor.facts[drive.name] + rate * away >= drive.wanting


def _is_due(fact: str, state: State) -> bool:
    return bool(state[fact]) and not state["threatened"]


def _should_unpack(sort: str, drive: Drive, counts: tuple[str, ...], state: State) -> bool:
    return (
        any(state[count] for count in counts)
        and state[drive.name] >= drive.wanting
        and _is_due(f"has_no_{sort}_at_hand", state)
    )
