"""The proof that a world can be won: a routine that needs no knowledge of it, in plain arithmetic.

The party keeps together, and walks a tour of the rooms again and again. Whoever is hungry or
thirsty uses anything harmless in the room, while the rest wait. Nobody sleeps or mends.
"""

import math
from collections.abc import Sequence
from itertools import cycle
from typing import Any

import attrs

# The scenario's defaults, which no world changes.
FULL, WANTING, SPEED, STARVING = 100, 50, 2, 1
BLOW, LUCK = 12, 0.25
PREDATOR_SIGHT = 5

GATHERING = 3  # seconds for the party to meet in the middle of its first room
DETOUR = 2  # seconds from the middle of a room to anything in it, and back
FIGHT = 60  # seconds: time to get in range, and for 30 shots, which fail about once in 6,000
NEEDS = ("hunger", "thirst")


@attrs.frozen
class Stop:
    """A room on the tour."""

    objects: Sequence[int]
    """Indexes in the scenario's list."""
    is_guarded: bool
    """Whether the predator must be killed before it is entered."""


def wounds_of_brawl(fighters: int, strength: float) -> float:
    """At worst: the predator bites first and at its hardest, and takes the softest blows."""
    rounds = 1 + math.ceil(FULL / (fighters * BLOW * (1 - LUCK)))
    return rounds * BLOW * (1 + LUCK) * strength


def least_health(
    scenario: dict[str, Any], tour: Sequence[Stop], pitch: int, wounds: float
) -> float:
    """Of anyone at the end. Each is charged all the `wounds` of the fight, if there is one."""
    party = _Party([{**agent, "health": FULL} for agent in scenario["agents"]], scenario["seconds"])
    kinds = [scenario["kinds"][thing["kind"]] for thing in scenario["objects"]]
    portions = [kind.get("portions", math.inf) for kind in kinds]
    has_fought = False
    party.spend(GATHERING)
    for stop in cycle(tour):
        if not party.seconds_left:
            break
        if stop.is_guarded and not has_fought:
            has_fought = True
            party.spend(FIGHT)
        for index in stop.objects:
            if "harms" not in kinds[index]:
                portions[index] -= party.use(kinds[index], portions[index])
        party.spend(pitch / SPEED)
    return float(min(member["health"] for member in party.members) - wounds * has_fought)


@attrs.define
class _Party:
    members: list[dict[str, Any]]
    seconds_left: float

    def spend(self, seconds: float) -> None:
        seconds = min(seconds, self.seconds_left)
        self.seconds_left -= seconds
        for member in self.members:
            for need in NEEDS:
                rate = member["rates"][need]
                level = member[need] + rate * seconds
                member["health"] -= STARVING * max(0, level - FULL) / rate
                member[need] = min(FULL, level)

    def use(self, kind: dict[str, Any], portions: float) -> int:
        """The neediest go first. Returns how many portions they took."""
        ((need, relief),) = kind["benefits"].items()
        taken = 0
        while need in NEEDS:
            wanting = [member for member in self.members if member[need] >= WANTING]
            served = sorted(wanting, key=lambda member: -member[need])
            served = served[: int(min(len(served), portions - taken))]
            if not served:
                break
            self.spend(DETOUR + kind["seconds"])
            for member in served:
                member[need] = max(0, member[need] - relief)
            taken += len(served)
        return taken
