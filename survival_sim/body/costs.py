"""What a survivor's choices cost. The unit is a second, as it is for walking."""

from survival_sim.config.levels import FULL, NEED_MET_BY
from survival_sim.config.scenario import Kind, Rates, Use

# Plain choices. `test_survivor.py` and `test_meagre_food.py` check the preferences that they give.
PER_POINT_SHORT = 1  # by which a use falls short of relieving its need in full
PER_POINT_OF_NEED = 0.5  # added to another need
PER_POINT_OF_HEALTH = 3

SEARCH = 300  # more than any ordinary meal across the map, since a search may find nothing
PER_POINT_OVER_HALF = 10  # of need, added to a search, so that poor or risky food wins at last
IDLING = 60  # idle exploring is given up when the walk and its risk cost more than this
GOING_WITHOUT = 100  # added to a search's cost: a search that is riskier than this is not made
MEAGRE = 15  # a use with less net relief needs so many helpings that no whole meal is planned
NIBBLING = 450  # added to a first meagre helping, which then beats a search near a critical need
NIBBLING_ON = 150  # added to each further one: less than any search, more than an ordinary meal


def of_use(use: Use, need: str) -> float:
    """Its time, how little it helps and what harm it does."""
    harms = use.harms
    other_needs = harms.hunger + harms.thirst + harms.tiredness - float(getattr(harms, need))
    return (
        use.seconds
        + PER_POINT_SHORT * (FULL - use.relief(need))
        + PER_POINT_OF_NEED * other_needs
        + PER_POINT_OF_HEALTH * harms.health
    )


def of_best_use(kind: Kind) -> float:
    """Raw food is priced as gathered and cooked."""
    if kind.cooked is not None:
        return kind.gather_seconds + kind.cooked.cook_seconds + of_use(kind.cooked, "hunger")
    return of_use(kind, NEED_MET_BY[kind.kind]) if kind.kind in NEED_MET_BY else 0


def of_search(level: float) -> float:
    return SEARCH + PER_POINT_OVER_HALF * max(0, level - FULL / 2)


def is_meagre(use: Use, need: str, rates: Rates, *, preparing: float = 0) -> bool:
    """What harms health is left out, as so many helpings would kill."""
    relief, rise = use.relief(need), float(getattr(rates, need)) * (preparing + use.seconds)
    return 0 < relief < MEAGRE + rise and not use.harms.health
