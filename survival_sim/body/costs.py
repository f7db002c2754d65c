"""What a survivor's choices cost. The unit is a second, as it is for walking."""

from survival_sim.config.kinds import Kind, Use
from survival_sim.config.levels import FULL, HEALTH, NEEDS

# Plain choices. `test_survivor.py` and `test_meagre_food.py` check the preferences that they give.
PER_POINT_SHORT = 1  # by which a use falls short of relieving its need in full
PER_POINT_OF_NEED = 0.5  # added to another need
PER_POINT_OF_HEALTH = 3
# Set by `benchmarks.worlds`, so that a grave harm is a last resort, but still beats starving.
GRAVITY = 1500  # for a harm, by the square of its share of the health that is left
MOST_GRAVITY = 480

SEARCH = 300  # more than any ordinary meal across the map, since a search may find nothing
PER_POINT_OVER_HALF = 10  # of need, added to a search, so that poor or risky food wins at last
IDLING = 60  # idle exploring is given up when the walk and its risk cost more than this
GOING_WITHOUT = 100  # added to a search's cost: a search that is riskier than this is not made
MEAGRE = 15  # a use with less net relief needs so many helpings that no whole meal is planned
NIBBLING = 450  # added to a first meagre helping, which then beats a search near a critical need
NIBBLING_ON = 150  # added to each further one: less than any search, more than an ordinary meal
UNPACKING = 15  # added to what is carried, which is thus saved while a supply is at hand
MILD_HARM = 5  # the most harm to health in something that is packed, or relied on


def of_use(use: Use, purpose: str | None) -> float:
    """Its time, how little it helps the level that it is for, and what harm it does to others."""
    harms = {level: use.harms.of(level) for level in (*NEEDS, *use.harms.own) if level != purpose}
    return (
        use.seconds
        + PER_POINT_SHORT * (FULL - (0 if purpose is None else use.relief(purpose)))
        + PER_POINT_OF_NEED * sum(harms.values())
        + PER_POINT_OF_HEALTH * use.harms.health
        + _of_gravity(use, FULL)
    )


def of_frailty(use: Use, wounds: float) -> float:
    """How much more its harm matters to one who has already lost `wounds` of their health."""
    return _of_gravity(use, max(1, FULL - wounds)) - _of_gravity(use, FULL)


def _of_gravity(use: Use, health: float) -> float:
    return min(MOST_GRAVITY, GRAVITY * (min(0, use.relief(HEALTH)) / health) ** 2)


def of_best_use(kind: Kind) -> float:
    """Raw food is priced as gathered and cooked."""
    if (cooked := kind.cooked) is not None:
        return kind.gather_seconds + cooked.cook_seconds + of_use(cooked, cooked.purpose("food"))
    return of_use(kind, kind.purpose(kind.kind))


def of_search(severity: float) -> float:
    return SEARCH + PER_POINT_OVER_HALF * max(0, severity - FULL / 2)


def severity_worth(cost: float) -> float | None:
    """That of a need from which a search costs more than this. None if it always does."""
    return FULL / 2 + (cost - SEARCH) / PER_POINT_OVER_HALF if cost > SEARCH else None


def is_wholesome(use: Use) -> bool:
    return -use.relief(HEALTH) <= MILD_HARM


def is_meagre(use: Use, need: str, rate: float, *, preparing: float = 0) -> bool:
    """What harms health is left out, as so many helpings would kill."""
    return 0 < use.relief(need) < MEAGRE + rate * (preparing + use.seconds) and not use.harms.health
