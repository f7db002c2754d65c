"""What a survivor's choices cost. The unit is a second, as it is for walking.

The numbers are plain choices. `test_survivor.py` and `test_meagre_food.py` check the preferences
that they give.
"""

from __future__ import annotations

from survival_sim.config.levels import FULL, NEED_MET_BY
from survival_sim.config.scenario import Kind, Rates, Use

PER_POINT_SHORT = 1
"""For each point by which a use falls short of relieving its need in full."""
PER_POINT_OF_NEED = 0.5
"""For each point added to another need."""
PER_POINT_OF_HEALTH = 3

SEARCH = 300
"""More than any ordinary meal on the far side of a map, since a search may find nothing."""
PER_POINT_OVER_HALF = 10
"""Added to searching for each point of need over half, so that poor or risky food wins at last."""
IDLING = 60
"""Exploring with no need to is given up when the walk and its risk come to more than this."""
GOING_WITHOUT = 100
"""Added to searching. A search that is riskier than this is not worth making."""
MEAGRE = 15
"""A use whose net relief is less needs so many helpings that a whole meal is never planned."""
NIBBLING = 450
"""Added to a first meagre helping, so that it beats searching as the need turns critical."""
NIBBLING_ON = 150
"""Added to each further one: cheaper than any search, but more than an ordinary meal."""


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
