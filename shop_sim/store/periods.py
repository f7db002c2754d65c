"""Results by the hour and by the day. A customer counts in the hour in which they arrived."""

import math
from array import array
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import attrs

from goap import World
from shop_sim.config.timetable import Timetable
from shop_sim.config.units import HOUR
from shop_sim.store.levels import HourlyLevel

Row = dict[str, Any]


@attrs.define
class Tally:
    """What became of those who arrived in one hour. Money is in cents."""

    arrived: int = 0
    served: int = 0
    lost: int = 0
    revenue: int = 0
    cost_of_goods: int = 0
    waits: "array[float]" = attrs.Factory(lambda: array("d"))
    """Of those who paid."""


class Periods:
    """Hours count from 0, at the start of the run, which is on the hour."""

    saved = ("_tallies",)

    def __init__(
        self, world: World, timetable: Timetable, staff: HourlyLevel, hourly_wages: HourlyLevel
    ) -> None:
        self._world, self._timetable = world, timetable
        self._staff, self._hourly_wages = staff, hourly_wages
        self._tallies: defaultdict[int, Tally] = defaultdict(Tally)

    def tally_at(self, time: float) -> Tally:
        return self._tallies[int(time // HOUR)]

    def hours(self) -> list[int]:
        """Those so far in which the doors were open, a shift ran or a customer came."""
        now, timetable = self._world.time, self._timetable
        spans = [*timetable.openings, *((duty.start, duty.end) for duty in timetable.duties)]
        hours = set(self._tallies)
        for start, end in spans:
            if start < now:
                hours.update(range(int(start // HOUR), math.ceil(min(end, now) / HOUR)))
        return sorted(hours)

    def hour_rows(self) -> list[Row]:
        return [
            {
                "day": self._day_of(hour),
                "time": self._timetable.clock_at(hour * HOUR),
                **_service([self._tally(hour)]),
                "staff": round(self._staff.mean_in(hour), 2),
            }
            for hour in self.hours()
        ]

    def day_rows(self) -> list[Row]:
        """A day's wages run to the next day's first hour, so they include any overrun."""
        days: defaultdict[str, list[int]] = defaultdict(list)
        for hour in self.hours():
            days[self._day_of(hour)].append(hour)
        areas = [self._hourly_wages.area_before(hours[0]) for hours in days.values()]
        # Rounded as running totals, so that the days add up to the whole.
        paid = [0, *(round(area / HOUR * 100) for area in [*areas[1:], self._hourly_wages.area])]
        return [
            _day_row(day, [self._tally(hour) for hour in hours], after - before)
            for (day, hours), (before, after) in zip(days.items(), pairwise(paid), strict=False)
        ]

    def _tally(self, hour: int) -> Tally:
        return self._tallies.get(hour) or Tally()

    def _day_of(self, hour: int) -> str:
        return self._timetable.calendar.name(self._timetable.day_at(hour * HOUR))


def _day_row(day: str, tallies: Sequence[Tally], wages: int) -> Row:
    revenue = sum(tally.revenue for tally in tallies)
    cost_of_goods = sum(tally.cost_of_goods for tally in tallies)
    return {
        "day": day,
        **_service(tallies),
        "wages": wages / 100,
        "revenue": revenue / 100,
        "profit": (revenue - cost_of_goods - wages) / 100,
    }


def _service(tallies: Sequence[Tally]) -> Row:
    waits = sorted(wait for tally in tallies for wait in tally.waits) or [0.0]
    return {
        "arrived": sum(tally.arrived for tally in tallies),
        "served": sum(tally.served for tally in tallies),
        "lost": sum(tally.lost for tally in tallies),
        "mean_wait": round(sum(waits) / len(waits), 2),
        "p95_wait": round(waits[math.ceil(len(waits) * 95 / 100) - 1] * 10) / 10,
    }
