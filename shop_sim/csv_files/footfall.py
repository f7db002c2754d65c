"""A footfall file: a time and a count of customers in each row, under any headings."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import pairwise
from os import PathLike
from statistics import median_low
from typing import NamedTuple

from goap import InputError
from shop_sim.config.days import MAX_DAYS, WEEKDAYS, Calendar, as_date
from shop_sim.config.footfall import MAX_ARRIVALS, Footfall
from shop_sim.config.units import DAY, HOUR
from shop_sim.csv_files import cells
from shop_sim.csv_files.layout import entries_of
from shop_sim.csv_files.table import Row, Table


class _Count(NamedTuple):
    row: Row
    day: str
    time: float
    customers: float


def read_footfall(
    path: str | PathLike[str],
    *,
    day: str | None = None,
    scale: float = 1,
    dates: cells.DateOrder | None = None,
) -> Footfall:
    """Each count is multiplied by `scale`. `day` picks one day, by its date, weekday or number."""
    table = Table(path)
    counts, read_day = _counts(table, dates)
    calendar = Calendar(min(filter(None, (as_date(each.day) for each in counts)), default=None))
    totals: defaultdict[float, float] = defaultdict(float)
    rows: dict[float, Row] = {}
    for count, start in zip(counts, _starts(table, counts, calendar.first_date), strict=True):
        totals[start] += count.customers * scale
        rows.setdefault(start, count.row)
    intervals, starts = [], sorted(totals)
    for start, end in zip(starts, _ends(starts), strict=True):
        rate = totals[start] * HOUR / (end - start)
        with table.reading(rows[start]):
            if rate > MAX_ARRIVALS:
                raise InputError(f"{rate:,.0f} an hour is over the limit of {MAX_ARRIVALS:,}")
            if end > MAX_DAYS * DAY:
                raise InputError(f"this is over {MAX_DAYS} days after {calendar.name(0)}")
        if rate:
            intervals.append((start, end, rate))
    first_date = calendar.name(0) if calendar.first_date else None
    try:
        footfall = Footfall(intervals=tuple(intervals), first_date=first_date)
        return footfall if day is None else _one_day(footfall, read_day(day))
    except InputError as error:
        raise InputError(error.cause, file=path, place=day and f"--day {day[:40]}") from None


def _one_day(footfall: Footfall, name: str) -> Footfall:
    calendar, last = footfall.calendar, int((footfall.intervals[-1][1] - 1) // DAY)
    for day in range(last + 1):
        if calendar.is_named(day, name):
            return footfall.on_day(day)
    raise InputError(f"the file's days are from {calendar.name(0)} to {calendar.name(last)}")


def _counts(table: Table, dates: cells.DateOrder | None) -> tuple[list[_Count], cells.Days]:
    entries = entries_of(table)
    read_day = cells.Days((entry.day for entry in entries), dates)
    read_number = cells.Numbers((entry.customers for entry in entries), table.delimiter)
    counts, day = [], ""
    for row, day_text, time, count in entries:
        with table.reading(row):
            seconds, customers = cells.time_of_day(time), read_number(count)
            day = read_day(day_text) or day  # a day may be written in its first row alone
            if customers < 0:
                raise cells.unexpected(count, "a count of 0 or more")
        counts.append(_Count(row, day, seconds, customers))
    return counts, read_day


def _starts(table: Table, counts: Sequence[_Count], first_date: date | None) -> Iterator[float]:
    """Seconds from the first midnight."""
    if not any(count.day for count in counts):
        yield from _within_a_day([count.time for count in counts])
        return
    day = 0
    for count in counts:
        if first_date is not None and (dated := as_date(count.day)):
            day = (dated - first_date).days
        elif first_date is None and count.day in WEEKDAYS:
            day += (WEEKDAYS.index(count.day) - day) % 7
        elif first_date is None and count.day:
            day = int(count.day) - 1
        else:
            with table.reading(count.row):
                raise cells.unexpected(count.day, "a date, as in the other rows")
        yield day * DAY + count.time


def _within_a_day(times: Sequence[float]) -> list[float]:
    """Times that run in order through midnight go on into the next day."""
    drops = [n for n, (first, then) in enumerate(pairwise(times), 1) if then < first]
    if len(drops) != 1 or times[-1] > times[0] or times[drops[0] - 1] - times[drops[0]] < DAY / 2:
        return list(times)
    return [time + DAY * (n >= drops[0]) for n, time in enumerate(times)]


def _ends(starts: Sequence[float]) -> Iterator[float]:
    """A row lasts until the next. The last before a night that is left out has the usual length."""
    gaps = [then - first for first, then in pairwise(starts) if first // DAY == then // DAY]
    usual, longest = (median_low(gaps), max(gaps)) if gaps else (HOUR, HOUR)
    for first, then in pairwise(starts):
        is_night = first // DAY != then // DAY and then - first > min(longest, 2 * usual)
        yield first + usual if is_night else then
    yield starts[-1] + usual
