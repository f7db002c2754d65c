"""The day and the time in words, and the hours in which there is nothing to watch."""

import math
from bisect import bisect_right
from operator import attrgetter

from shop_sim.config.days import as_date
from shop_sim.config.timetable import Timetable
from shop_sim.config.units import DAY
from shop_sim.shop import Shop


def time_text(timetable: Timetable, time: float) -> str:
    """Such as "Thu 14:05", or "14:05" in a run of one day that has no date."""
    hours, minutes = divmod(int((timetable.origin + time) % DAY // 60), 60)
    if timetable.calendar.first_date is None and timetable.open_days == (0,):
        return f"{hours:02}:{minutes:02}"
    weekday = timetable.calendar.weekday(timetable.day_at(time))
    return f"{weekday.capitalize()} {hours:02}:{minutes:02}"


def is_shown_open(timetable: Timetable, time: float) -> bool:
    """Up to and at the moment of closing, which is when `--screenshot` looks."""
    start, end = timetable.opening_at(time)
    return start <= time <= end


def doors_text(timetable: Timetable, time: float) -> str:
    """Such as "1 Feb · Open" or "Day 2 · Closed until 08:00"."""
    state = "Open" if is_shown_open(timetable, time) else "Closed"
    if state == "Closed" and (opens := _next_opening(timetable, time)) is not None:
        is_soon = opens - time < DAY
        state += f" until {time_text(timetable, opens)[-5 if is_soon else 0 :]}"
    name = timetable.calendar.name(timetable.day_at(time))
    if date := as_date(name):
        return f"{date.day} {date:%b} · {state}"
    return state if timetable.open_days == (0,) else f"Day {name} · {state}"


def quiet_for(shop: Shop) -> float:
    """The seconds until it opens, if it is shut and nobody is about."""
    timetable, now = shop.timetable, shop.world.time
    if is_shown_open(timetable, now) or shop.customers:
        return 0
    if any(employee.is_walking or employee.job for employee in shop.employees):
        return 0
    opens = _next_opening(timetable, now)
    return math.inf if opens is None else opens - now


def _next_opening(timetable: Timetable, time: float) -> float | None:
    later = bisect_right(timetable.openings, time, key=attrgetter("start"))
    return timetable.openings[later].start if later < len(timetable.openings) else None
