"""A footfall file: a time and a count of customers in each row, under any headings."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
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
from shop_sim.csv_files.table import Row, Table

_COUNT = re.compile("count|customer|transaction|visit|footfall|arriv|people", re.IGNORECASE)
_ROWS_SAMPLED = 50


class _Layout(NamedTuple):
    """Where the data starts, and the numbers of its columns."""

    first_row: int
    day: int | None
    time: int
    customers: int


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
    layout = _layout(table)
    headings = {row.cells for row in table.rows[: layout.first_row]}  # each page may repeat them
    rows = [row for row in table.rows[layout.first_row :] if row.cells not in headings]
    stamps = [_day_and_time(row, layout) for row in rows]
    read_day = cells.Days((day for day, _ in stamps), dates)
    read_number = cells.Numbers((row.cell(layout.customers) for row in rows), table.delimiter)
    counts, day = [], ""
    for row, (day_text, time) in zip(rows, stamps, strict=True):
        with table.reading(row):
            seconds, customers = cells.time_of_day(time), read_number(row.cell(layout.customers))
            day = read_day(day_text) or day  # a day may be written in its first row alone
            if customers < 0:
                raise cells.unexpected(row.cell(layout.customers), "a count of 0 or more")
        counts.append(_Count(row, day, seconds, customers))
    return counts, read_day


def _day_and_time(row: Row, layout: _Layout) -> tuple[str, str]:
    text = row.cell(layout.time)
    day, time = cells.split_timestamp(text) or ((text, "0") if cells.is_day(text) else ("", text))
    return day or row.cell(layout.day), time


def _layout(table: Table) -> _Layout:
    def is_timestamp(text: str) -> bool:
        stamp = cells.split_timestamp(text)
        return stamp is not None and (not stamp[0] or cells.is_day(stamp[0]))

    def is_hour(text: str) -> bool:
        return bool(re.fullmatch(r"([01]?\d|2[0-3])([.h][0-5]\d|h)?", text))

    rows = table.rows[:_ROWS_SAMPLED]
    if layout := _layout_by(rows, is_timestamp) or _layout_by(rows, is_hour):
        return layout
    cause = "no row has both a time, such as 09:00 or 2018-02-01 09:00, and a count of customers"
    raise InputError(cause, file=table.path)


def _layout_by(rows: Sequence[Row], is_time: Callable[[str], bool]) -> _Layout | None:
    """The count is the column whose heading says so, or else the first number after the time."""
    times = Counter(n for row in rows for n, text in enumerate(row.cells) if is_time(text))
    if not times:
        return None
    time = min(times, key=lambda n: (-times[n], n))
    first = next((n for n, row in enumerate(rows) if _is_data(row, time)), len(rows))
    heading, data = rows[first - 1] if first else Row(0, ()), rows[first:]
    others = [n for n in range(max((len(row.cells) for row in data), default=0)) if n != time]
    days = [n for n in others if cells.is_day(data[0].cell(n)) or heading.cell(n).lower() == "day"]
    numbers = [n for n in others if any(cells.is_number(row.cell(n)) for row in data)]
    numbers = [n for n in numbers if n not in days]
    if not numbers:
        return None
    customers = min(numbers, key=lambda n: (not _COUNT.search(heading.cell(n)), n < time, n))
    day = max(days, key=lambda n: len(re.findall(r"\d", data[0].cell(n))), default=None)
    return _Layout(first, day, time, customers)


def _is_data(row: Row, time: int) -> bool:
    """A row with a mistyped time counts, so that it is refused and not taken for a heading."""
    text = row.cell(time)
    stamp = cells.split_timestamp(text)
    return len(row.cells) > 1 and (text[:1].isdigit() or cells.is_day(stamp[0] if stamp else text))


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
