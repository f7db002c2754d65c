"""Means and paired differences, with Student's 95% intervals."""

import math
import statistics
from collections.abc import Mapping, Sequence

import attrs

from shop_sim.experiment.runs import Outcome
from shop_sim.experiment.variants import Variant

CONFIDENCE = 0.95


@attrs.frozen
class Measure:
    key: str
    """Its name in a run's report."""
    title: str
    decimals: int


MEASURES = (
    Measure("profit", "Profit", 2),
    Measure("revenue", "Revenue", 2),
    Measure("wages", "Wages", 2),
    Measure("lost_sales", "Lost sales", 2),
    Measure("served", "Customers served", 1),
    Measure("lost", "Customers lost", 1),
    Measure("mean_wait", "Mean wait (s)", 1),
    Measure("p95_wait", "95% wait within (s)", 1),
    Measure("mean_cleanliness", "Cleanliness", 3),
    Measure("on_shelf_availability", "On the shelf", 3),
)


@attrs.frozen
class Estimate:
    mean: float
    margin: float | None
    """Half the width of the interval. One run gives none."""

    @property
    def is_clear_of_zero(self) -> bool:
        return self.margin is not None and abs(self.mean) > self.margin


@attrs.frozen
class Summary:
    variant: Variant
    means: Mapping[str, Estimate]
    differences: Mapping[str, Estimate]
    """From the first variant, seed by seed. The first itself has none."""


def summarise(outcomes: Sequence[Outcome]) -> list[Summary]:
    summaries: list[Summary] = []
    for outcome in outcomes:
        pairs = list(zip(outcome.reports, outcomes[0].reports, strict=True))
        means, differences = {}, {}
        for key in (measure.key for measure in MEASURES):
            means[key] = estimate([own[key] for own, _ in pairs])
            if summaries:
                differences[key] = estimate([own[key] - first[key] for own, first in pairs])
        summaries.append(Summary(outcome.variant, means, differences))
    return summaries


def keys_without_effect(outcomes: Sequence[Outcome]) -> list[str]:
    """The varied keys whose values all gave the very same runs, whatever the other keys were."""

    def matters(key: str) -> bool:
        first_of: dict[tuple[str, ...], Outcome] = {}
        for outcome in outcomes:
            rest = tuple(value for other, value in outcome.variant.choices.items() if other != key)
            if first_of.setdefault(rest, outcome).reports != outcome.reports:
                return True
        return False

    return [key for key in outcomes[0].variant.choices if not matters(key)]


def estimate(sample: Sequence[float]) -> Estimate:
    mean, size = statistics.fmean(sample), len(sample)
    if size == 1:
        return Estimate(mean, None)
    return Estimate(mean, critical_t(size - 1) * statistics.stdev(sample) / math.sqrt(size))


def critical_t(freedom: int) -> float:
    """The t within which `CONFIDENCE` of Student's distribution lies. Found by bisection."""
    low, high = 0.0, math.pi / 2
    for _ in range(45):
        angle = (low + high) / 2
        low, high = (angle, high) if _coverage(angle, freedom) < CONFIDENCE else (low, angle)
    return math.sqrt(freedom) * math.tan(low)


def _coverage(angle: float, freedom: int) -> float:
    """P(|T| < sqrt(freedom) tan(angle)), a finite series in the powers of the cosine."""
    cosine, is_odd = math.cos(angle), freedom % 2
    total, term = 0.0, cosine if is_odd else 1.0
    for power in range(is_odd, freedom - 1, 2):
        total += term
        term *= cosine * cosine * (power + 1) / (power + 2)
    series = math.sin(angle) * total
    return (angle + series) * 2 / math.pi if is_odd else series
