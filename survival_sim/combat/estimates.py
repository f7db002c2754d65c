"""What a survivor expects of a fight, from its own traits and what it has seen of the other."""

import math
from collections.abc import Sequence

import attrs

from goap import Point
from goap.agents import Recollection
from survival_sim.body.creature import Creature
from survival_sim.body.survivor import Survivor
from survival_sim.combat.ballistics import bearing
from survival_sim.config.combat import MELEE, MELEE_REACH, RANGED, CombatRules

# The numbers are plain choices. `test_war.py` checks who fights, takes cover and flees.
EVEN_FIGHT_COST = 20.0  # seconds, to a survivor of middling bravery
FLIGHT_COST = 3 * EVEN_FIGHT_COST  # so that one runs from odds worse than about four to three
_TIME_WEIGHT = 0.15  # what a second of fighting counts for, beside the wounds
_EXPOSED_WEIGHT = 0.5  # of fighting a covered foe from the open; at 1 nobody would try
_PREDATOR_WEIGHT = 4  # nothing is won by killing a predator, so wounds from one weigh more
_WORST_BITE = 1.25  # times the usual one
_CAUTION = 1.2  # times a predator's health that a party must expect to deal
_MOST_ROUNDS = 200
# Under orders, in seconds. They were chosen with `benchmarks.leader --first-seed 1000`.
_COVER_WORTH = 6  # so that no shots are lost on a long walk to cover
_CHARGING = 6  # lost in a charge, besides the walk
_LONGEST = 0.6 * FLIGHT_COST  # so that it holds its ground


class Danger(Recollection):
    """For type checkers: a recollection of a hostile creature, with its notes."""

    owner: Survivor
    subject: Creature
    strength: float
    aim: float
    weapons: tuple[str, ...]
    speed: float
    health: float
    is_predator: bool
    post: Point | None
    """Where it stands guard, if it does."""


def blow_rate(rules: CombatRules, fighter: Creature | Danger) -> float:
    """Damage a second, hand to hand."""
    if MELEE not in fighter.weapons:
        return 0
    return rules.melee_damage * fighter.strength / rules.melee_seconds


def shot_rate(rules: CombatRules, fighter: Creature | Danger) -> float:
    """Damage a second, shooting at someone in the open."""
    if RANGED not in fighter.weapons:
        return 0
    return rules.shot_damage * fighter.strength * fighter.aim / rules.shot_seconds


def can_shoot_unhurt(rules: CombatRules, survivor: Survivor, predator: Danger, gap: float) -> bool:
    """Whether it goes unnoticed at this distance, or has time for a shot and can then outrun it."""
    head_start = 2 * MELEE_REACH + predator.speed * rules.shot_seconds
    return gap > rules.predator_sight or (survivor.speed > predator.speed and gap > head_start)


def health_to_spare(
    rules: CombatRules, survivor: Survivor, predator: Danger, *, is_last_stand: bool = False
) -> float:
    """What it can lose to bites, and still get away."""
    bites = _WORST_BITE * (1 if is_last_stand else 2)
    return float(survivor.facts["health"] - bites * rules.melee_damage * predator.strength)


def would_win(
    rules: CombatRules,
    party: Sequence[Survivor],
    pack: Sequence[Danger],
    *,
    is_last_stand: bool = False,
) -> bool:
    """Hand to hand and with no deaths: each predator bites one fighter until that one retires."""
    caution, reserve = (1, _WORST_BITE) if is_last_stand else (_CAUTION, 2 * _WORST_BITE)
    health = {fighter: fighter.facts["health"] for fighter in party}
    left = {predator: predator.health * caution for predator in pack}
    for _ in range(_MOST_ROUNDS):
        if not (health and left):
            break
        blows = rules.melee_damage * sum(fighter.strength for fighter in health)
        for predator, victim in zip(left, list(health) * len(left), strict=False):
            bite = rules.melee_damage * predator.strength
            if victim in health:
                health[victim] -= bite
                if health[victim] <= reserve * bite:
                    del health[victim]
        left[first := next(iter(left))] -= blows
        if left[first] <= 0:
            del left[first]
    return not left


@attrs.frozen(kw_only=True)
class FightCosts:
    """The cost in seconds of each way of fighting one foe to the end. Infinite if unarmed."""

    melee: float = math.inf
    in_the_open: float = math.inf
    from_cover: float = math.inf


def fight_costs(
    rules: CombatRules,
    survivor: Survivor,
    foe: Danger,
    *,
    foes: int,
    friends: int,
    foe_in_cover: bool,
) -> FightCosts:
    """`friends` includes the survivor. The odds are squared, as in Lanchester's square law."""
    risk_tolerance = 2 ** (4 * survivor.bravery - 2)
    weight = (foes / friends) ** 2 * (_PREDATOR_WEIGHT if foe.is_predator else 1)

    def cost(seconds: float, wounds: float) -> float:
        loss = weight * wounds / max(survivor.facts["health"], 1)
        return float(_TIME_WEIGHT * seconds + EVEN_FIGHT_COST * loss**2 / risk_tolerance)

    gap = max(0.0, math.dist(survivor.position, foe.position) - 1)
    under_fire = shot_rate(rules, foe)
    up_close = max(blow_rate(rules, foe), under_fire)
    costs = {}
    if blows := blow_rate(rules, survivor):
        seconds = foe.health / blows
        # Whoever charges becomes the nearest target, and draws others' shots too.
        charge = under_fire * (1 + foes) / 2 * min(gap, rules.shot_range) / survivor.speed
        costs["melee"] = cost(seconds, charge + up_close * seconds)
    if shots := shot_rate(rules, survivor):
        seconds = foe.health / shots
        if foe.is_predator and can_shoot_unhurt(rules, survivor, foe, gap + 1):
            in_the_open = from_cover = 0.0
        elif gap < 1:
            in_the_open = from_cover = up_close * seconds
        elif not under_fire:  # it will close in, and cover is no help against that
            in_the_open = from_cover = up_close * max(0.0, seconds - gap / foe.speed)
        elif foe_in_cover:
            from_cover = under_fire * seconds  # as even as if neither had any
            in_the_open = from_cover * (1 + _EXPOSED_WEIGHT * rules.cover_protection)
        else:
            in_the_open = under_fire * seconds
            from_cover = in_the_open * (1 - rules.cover_protection)
        costs["in_the_open"] = cost(seconds, in_the_open)
        costs["from_cover"] = cost(seconds, from_cover)
    return FightCosts(**costs)


def costs_under_orders(
    rules: CombatRules, survivor: Survivor, foe: Danger, foe_in_cover: bool
) -> FightCosts:
    """The leader has weighed the odds, so each way costs the seconds that it would take."""
    costs = {}
    if blows := blow_rate(rules, survivor):
        gap = math.dist(survivor.position, foe.position)
        lost = math.inf if is_getting_away(foe, survivor) else _CHARGING * (gap > 2)
        costs["melee"] = min(_LONGEST + 1, foe.health / blows + lost)
    if shots := shot_rate(rules, survivor):
        hits = shots * (1 - rules.cover_protection * foe_in_cover)
        seconds = foe.health / hits if hits else math.inf
        costs["from_cover"] = min(_LONGEST - _COVER_WORTH, seconds)
        costs["in_the_open"] = costs["from_cover"] + _COVER_WORTH * bool(shot_rate(rules, foe))
    return FightCosts(**costs)


def is_getting_away(foe: Danger, member: Survivor) -> bool:
    """Whether it is seen to be moving off, too fast to be caught."""
    if not (foe.in_sight and foe.subject.is_walking) or foe.speed < member.speed:
        return False
    return math.cos(math.radians(foe.subject.facing - bearing(member.position, foe.position))) > 0
