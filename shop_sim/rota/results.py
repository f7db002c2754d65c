"""What happened on a simulated day, and how that compares with a level of service."""

import math
from collections.abc import Mapping, Sequence
from statistics import fmean, stdev
from typing import Literal, NamedTuple

import attrs

from shop_sim.rota.rules import ServiceLevel

Cause = Literal["late", "queue", "dirt", "bare shelf", "sold out"]
"""Served after too long a wait, or else why a customer was lost."""
Stock = Mapping[str, tuple[int, int]]
"""By product, the items on a shelf and in its storeroom."""


class Failure(NamedTuple):
    """So many of those who arrived in one half hour were let down for one cause."""

    period: int
    cause: Cause
    customers: int


@attrs.frozen(kw_only=True)
class DayResult:
    arrived: int = 0
    served: int = 0
    lost: int = 0
    mean_wait: float = 0
    p95_wait: float = 0
    wages: float = 0
    failures: tuple[Failure, ...] = ()
    sold_out: tuple[str, ...] = ()
    """The products that were not to be had when a customer left with nothing."""
    opening_stock: Stock = attrs.Factory(dict)
    """At the midnight before, if the run had begun by then."""

    @property
    def lost_share(self) -> float:
        return self.lost / max(1, self.arrived)

    def keeps(self, level: ServiceLevel) -> bool:
        return self.p95_wait <= level.p95_wait and self.lost_share <= level.max_lost


Results = dict[int, list[DayResult]]
"""By day, one for each seed."""


class Strain(NamedTuple):
    """Each figure as a share of its limit, so that the level is kept up to 1."""

    wait: float
    lost: float

    @property
    def worst(self) -> float:
        return max(self)


def strain(results: Sequence[DayResult], level: ServiceLevel, margin: float = 0) -> Strain:
    """Of several runs of one day: their mean, plus `margin` standard deviations."""

    def share(sample: list[float], limit: float) -> float:
        value = fmean(sample) + (margin * stdev(sample) if len(sample) > 1 else 0)
        return value / limit if limit else math.inf if value else 0

    return Strain(
        share([each.p95_wait for each in results], level.p95_wait),
        share([each.lost_share for each in results], level.max_lost),
    )
