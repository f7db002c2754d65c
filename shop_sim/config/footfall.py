"""How many customers come, interval by interval."""

from __future__ import annotations

from datetime import timedelta
from itertools import pairwise

import attrs

from goap import InputError
from goap.files import require, up_to
from shop_sim.config.days import MAX_DAYS, Calendar, as_date
from shop_sim.config.units import DAY, HOUR

MAX_INTERVALS = 100_000
MAX_ARRIVALS = 100_000
"""Customers an hour."""

Interval = tuple[float, float, float]
"""A start and an end in seconds, and the customers an hour between them."""


@attrs.frozen(kw_only=True)
class Footfall:
    """The doors are open during the intervals, whose times are from the first day's midnight."""

    intervals: tuple[Interval, ...] = up_to(MAX_INTERVALS)
    first_date: str | None = None

    def __attrs_post_init__(self) -> None:
        require(bool(self.intervals), "intervals", "no customers come, so the doors never open")
        for start, end, rate in self.intervals:
            cause = f"each must end after it starts, and within {MAX_DAYS} days"
            require(0 <= start < end <= MAX_DAYS * DAY, "intervals", cause)
            cause = f"each rate must be above 0 and at most {MAX_ARRIVALS:,} an hour, not {rate:g}"
            require(0 < rate <= MAX_ARRIVALS, "intervals", cause)
        in_order = all(first[1] <= then[0] for first, then in pairwise(self.intervals))
        require(in_order, "intervals", "they must be in order, and must not overlap")
        is_date = self.first_date is None or as_date(self.first_date) is not None
        require(is_date, "first_date", "expected a date such as 2018-02-01")

    @property
    def calendar(self) -> Calendar:
        return Calendar(as_date(self.first_date or ""))

    @property
    def customers(self) -> float:
        return sum(rate * (end - start) / HOUR for start, end, rate in self.intervals)

    def between(self, start: float, end: float) -> Footfall:
        kept = tuple(
            (max(first, start), min(last, end), rate)
            for first, last, rate in self.intervals
            if max(first, start) < min(last, end)
        )
        if not kept:
            raise InputError("no customers come then, so the doors never open")
        return attrs.evolve(self, intervals=kept)

    def on_day(self, day: int) -> Footfall:
        """That day alone, as the first."""
        midnight, first_date = day * DAY, self.calendar.first_date
        kept = self.between(midnight, midnight + DAY).intervals
        return Footfall(
            intervals=tuple((start - midnight, end - midnight, rate) for start, end, rate in kept),
            first_date=None if first_date is None else str(first_date + timedelta(day)),
        )
