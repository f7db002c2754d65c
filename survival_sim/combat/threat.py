"""How a survivor rates the dangers that it remembers, and how near is too near."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise, repeat
from typing import Any

import attrs

from goap import Point
from survival_sim.body.creature import Creature
from survival_sim.body.survivor import Survivor
from survival_sim.combat.ballistics import nearest_approach
from survival_sim.combat.battlefield import Battlefield
from survival_sim.combat.estimates import Danger, FightCosts, blow_rate, shot_rate
from survival_sim.config.combat import RANGED, CombatRules
from survival_sim.land.detours import Zone
from survival_sim.land.rough_ways import cell_of, length_of

DANGERS_KEPT = 5
RISK_READS = ("wary",)
"""The facts that a trip's risk reads, for the `reads=` of an action whose cost includes it."""
# The numbers are plain choices. `test_danger.py` checks what comes of them.
LEAST_FEAR = 50
_MARGIN = 1.5  # cells kept beyond the distance at which a danger can strike or notice
_GUARD_MARGIN = 0.25  # the same for one that keeps to its post
_DESPERATE = 96  # the level of a deadly need from which it takes any risk that it would survive
_BADLY_HURT = 50  # health below which fear rises


@attrs.frozen
class Fright:
    fear: float
    cause: Creature


@attrs.define
class Dash:
    """A trip into danger that is under way."""

    to: Point
    fear: float
    """As it was at the start, since the wounds on the way were allowed for."""
    walked_at: float


@attrs.define
class Assessment:
    """What the threat sensor last concluded for one survivor."""

    foe: Danger | None = None
    """The greatest danger: one within reach if there is any."""
    ordered_foe: Creature | None = None
    """Whom its leader has told it to attack."""
    costs: FightCosts = attrs.Factory(FightCosts)
    frights: dict[Point, Fright] = attrs.Factory(dict)
    """By the places that it was heading for when a danger was in the way."""
    dash: Dash | None = None
    rushes_until: float = -math.inf
    """The end of a dash with others, who share its wounds."""
    has_decoys: bool = False
    """Whether comrades draw the bites in that dash."""
    dares_to_search: bool = False
    """Whether it is in such need, with all safe ground searched, that it would pass a predator."""
    known: tuple[Danger, ...] = ()
    """The dangers that it knew of at its last look."""
    places_avoided: tuple[Point, ...] = ()
    """Where it took them to be when it last looked for a way round."""
    threatened_at: float = -math.inf
    is_calm: bool = False


Assessments = Mapping[Survivor, Assessment]


def note_danger(creature: Creature) -> dict[str, Any]:
    """What can be told of a creature by looking at it."""
    noted = {trait: getattr(creature, trait) for trait in ("strength", "aim", "weapons", "speed")}
    health = 10 * math.ceil(creature.facts["health"] / 10)
    post = getattr(creature, "post", None)
    return {**noted, "health": health, "is_predator": "predator" in creature.tags, "post": post}


def is_hostile(survivor: Survivor, creature: Creature) -> bool:
    """One that is cut off, as by water, matters only if either might shoot at the other."""
    if not (creature.alive and creature.team != survivor.team and creature.weapons):
        return False
    would_shoot = RANGED in survivor.weapons and "predator" not in creature.tags
    return would_shoot or RANGED in creature.weapons or survivor.can_reach(creature.position)


def threat(rules: CombatRules, survivor: Survivor, danger: Danger) -> float:
    """The harm that it could do each second, discounted by the time it would need to start."""
    gap = math.dist(survivor.position, danger.position)
    blows, shots = blow_rate(rules, danger), shot_rate(rules, danger)
    return max(blows / (1 + gap / danger.speed), shots / (1 + gap / rules.shot_range))


def place_of(danger: Danger) -> Point:
    """A guard goes only for what is near its post, wherever it was last seen."""
    return danger.post or danger.position


def reach_of(rules: CombatRules, danger: Danger) -> float:
    """The distance within which a survivor feels threatened by it."""
    margin = _GUARD_MARGIN if danger.post else _MARGIN
    return margin + (rules.shot_range if RANGED in danger.weapons else rules.predator_sight)


def zone_of(rules: CombatRules, danger: Danger) -> Zone:
    """The cells to keep off, so that a way round it has no `exposures`."""
    slack = 0.5 if danger.post else 1.75
    return Zone(cell_of(place_of(danger)), reach_of(rules, danger) + slack, bool(danger.post))


def is_desperate(survivor: Survivor) -> bool:
    facts, drives = survivor.facts, survivor.drives.values()
    return any(drive.kills and drive.severity(facts[drive.name]) >= _DESPERATE for drive in drives)


def fear_of(survivor: Survivor, danger: Danger) -> float:
    """On the scale of the needs: only a hunger or thirst above this is worth facing it for.

    Distance is left out. If fear faded with every step away, the survivor would run to and fro.
    """
    if danger.is_predator and is_desperate(survivor):
        return LEAST_FEAR
    outmatched = math.log2(danger.strength / survivor.strength)
    hurt = max(0, _BADLY_HURT - survivor.facts["health"])
    return float(max(LEAST_FEAR, 105 - 55 * survivor.bravery + 8 * outmatched + hurt))


def exposures(
    field: Battlefield, route: Sequence[Point], dangers: Iterable[Danger]
) -> dict[Danger, float]:
    """Up to 1, for a route that goes right by. Those it keeps clear of or leaves are left out."""
    shares, start, end, length = {}, route[0], route[-1], length_of(route)
    for danger in dangers:
        reach, place = reach_of(field.rules, danger) + (0 if danger.post else 0.5), place_of(danger)
        at_start, at_end = math.dist(start, place), math.dist(end, place)
        if at_start + at_end - 2 * reach > length:
            continue  # the route is too short to come within reach
        nearest = min(map(nearest_approach, route, route[1:], repeat(place)), default=math.inf)
        if at_end >= reach and nearest >= min(reach, at_start - 0.5):
            continue
        if not danger.post:
            shares[danger] = min(1.0, 0.7 + 0.6 * (1 - min(nearest, at_end) / reach))
        elif any(math.dist(at, place) < reach and field.sees(place, at) for at in _paces(route)):
            shares[danger] = 1
    return shares


def _paces(route: Sequence[Point]) -> Iterator[Point]:
    """Points along it, no more than half a cell apart."""
    for (x0, y0), (x1, y1) in pairwise(route):
        count = math.ceil(2 * math.hypot(x1 - x0, y1 - y0))
        for pace in range(count):
            yield x0 + (x1 - x0) * pace / count, y0 + (y1 - y0) * pace / count
    yield route[-1]


def risk(survivor: Survivor, point: Point, state: Mapping[str, Any] | None = None) -> float:
    """`Trips.risk_to` in the survivor's own world, for plugins."""
    return survivor.risk_to(point, state)
