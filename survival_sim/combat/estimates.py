"""What a survivor expects of a fight, from its own traits and what it has seen of the other."""

from __future__ import annotations

import math
from typing import Any

import attrs

from survival_sim.config.combat import Combat

MELEE, RANGED = "melee", "ranged"

STAKES = 20.0
"""The cost, in seconds, of an even fight to a survivor of middling bravery."""
FLIGHT_COST = 3 * STAKES
"""So that same survivor runs from odds worse than about four against three."""
_HASTE = 0.15  # what a second of fighting counts for, beside the wounds
_DISADVANTAGE = 0.5  # of facing cover without any; at its true size nobody would ever try it
_NO_GLORY = 4  # nothing is won by killing a predator, so wounds from one weigh more


def blow_rate(rules: Combat, fighter: Any) -> float:
    """Damage a second, hand to hand."""
    if MELEE not in fighter.weapons:
        return 0
    return float(rules.melee_damage * fighter.strength / rules.melee_seconds)


def shot_rate(rules: Combat, fighter: Any) -> float:
    """Damage a second, shooting at someone in the open."""
    if RANGED not in fighter.weapons:
        return 0
    return float(rules.shot_damage * fighter.strength * fighter.aim / rules.shot_seconds)


def power(rules: Combat, fighter: Any) -> float:
    return max(blow_rate(rules, fighter), shot_rate(rules, fighter))


@attrs.frozen(kw_only=True)
class Prospects:
    """The cost in seconds of each way of fighting one foe to the end. Infinite if unarmed."""

    melee: float = math.inf
    in_the_open: float = math.inf
    from_cover: float = math.inf


def prospects(
    rules: Combat, survivor: Any, foe: Any, *, foes: int, friends: int, foe_in_cover: bool
) -> Prospects:
    """`friends` includes the survivor. Numbers count twice: more to kill, and more who strike."""
    nerve = 2 ** (4 * survivor.bravery - 2)
    weight = (foes / friends) ** 2 * (_NO_GLORY if foe.is_predator else 1)

    def price(seconds: float, wounds: float) -> float:
        loss = weight * wounds / max(survivor.facts["health"], 1)
        return float(_HASTE * seconds + STAKES * loss**2 / nerve)

    gap = max(0.0, math.dist(survivor.position, foe.position) - 1)
    under_fire, at_grips = shot_rate(rules, foe), power(rules, foe)
    costs = {}
    if blows := blow_rate(rules, survivor):
        seconds = foe.health / blows
        # Whoever charges becomes the nearest target, and draws others' shots too.
        charge = under_fire * (1 + foes) / 2 * min(gap, rules.shot_range) / survivor.speed
        costs["melee"] = price(seconds, charge + at_grips * seconds)
    if shots := shot_rate(rules, survivor):
        seconds = foe.health / shots
        if gap < 1:
            in_the_open = from_cover = at_grips * seconds
        elif not under_fire:  # it will close in, and cover is no help against that
            in_the_open = from_cover = at_grips * max(0.0, seconds - gap / foe.speed)
        elif foe_in_cover:
            from_cover = under_fire * seconds  # as even as if neither had any
            in_the_open = from_cover * (1 + _DISADVANTAGE * rules.cover_protection)
        else:
            in_the_open = under_fire * seconds
            from_cover = in_the_open * (1 - rules.cover_protection)
        costs["in_the_open"] = price(seconds, in_the_open)
        costs["from_cover"] = price(seconds, from_cover)
    return Prospects(**costs)
