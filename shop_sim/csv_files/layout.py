"""Where a footfall file has its days, times and counts: in a list, or in a grid."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from goap import InputError
from shop_sim.csv_files import cells
from shop_sim.csv_files.table import MAX_ROWS, Row, Table

_COUNT = re.compile(r"(?<!dis)count(?!er|r?y)|customer|transaction|visit|footfall|arriv|people")
_LABEL = re.compile(r"(store|shop|branch|site|till|year|month|week)([ _-]?(no\.?|number))?|.*\bid")
_TIME = re.compile(r"(hour|time)([ _]of[ _]day)?")
_HOUR = re.compile(r"([01]?\d|2[0-3])([.h][0-5]\d|h)?")
_MIDNIGHT = re.compile(r"0?0:00(:00)?")
_ROWS_SAMPLED = 50


class Entry(NamedTuple):
    """The text of one count. The day may be empty."""

    row: Row
    day: str
    time: str
    customers: str


class _Layout(NamedTuple):
    """Where a list's data starts, and the numbers of its columns."""

    first_row: int
    day: Sequence[int]
    time: int
    customers: int


def entries_of(table: Table) -> list[Entry]:
    entries = list(islice(_grid(table.rows), MAX_ROWS + 1))
    if len(entries) > MAX_ROWS:
        raise InputError(f"there are more counts than the limit of {MAX_ROWS:,}", file=table.path)
    return entries or list(_list(table))


def _grid(rows: Sequence[Row]) -> Iterator[Entry]:
    """Days across and times down, or the other way round. An empty cell means shut."""
    for n, (heading, first) in enumerate(pairwise(rows[:_ROWS_SAMPLED])):
        if any(map(cells.is_number, heading.cells)):
            continue
        days = [c for c, text in enumerate(heading.cells) if c and cells.is_day(text)]
        times = [c for c, text in enumerate(heading.cells) if c and _is_clock_time(text)]
        across = max(days, times, key=len)
        if len(across) < 2 or not any(cells.is_number(first.cell(c)) for c in across):
            continue
        data = [row for row in rows[n + 1 :] if row.cells != heading.cells]
        is_side = _is_clock_time if across is days else cells.is_day
        side = next((c for c in range(across[0]) if is_side(first.cell(c))), across[0] - 1)
        if across is days:
            found = ((r, heading.cell(c), r.cell(side), r.cell(c)) for c in days for r in data)
        else:
            found = ((r, r.cell(side), heading.cell(c), r.cell(c)) for r in data for c in times)
        for row, day, time, count in found:
            yield Entry(row, day, _split(time)[1], count or "0")
        return


def _list(table: Table) -> Iterator[Entry]:
    layout = _layout(table)
    headings = {row.cells for row in table.rows[: layout.first_row]}  # each page may repeat them
    for row in table.rows[layout.first_row :]:
        if row.cells not in headings:
            day, time = _split(row.cell(layout.time))
            yield Entry(
                row, day or "-".join(map(row.cell, layout.day)), time, row.cell(layout.customers)
            )


def _split(text: str) -> tuple[str, str]:
    """The day and the time. A range of hours, such as "9-10", gives its start."""
    if hours := re.fullmatch(r"(\d\d?) ?[-–] ?\d\d?", text):
        return "", hours[1]
    return cells.split_timestamp(text) or ((text, "0") if cells.is_day(text) else ("", text))


def _is_clock_time(text: str) -> bool:
    stamp = cells.split_timestamp(text)
    return stamp is not None and not stamp[0]


def _is_timestamp(text: str) -> bool:
    """Midnight with a date is none, as a spreadsheet may add it to a column of dates."""
    day, time = cells.split_timestamp(text) or ("", "")
    return bool(time) and (not day or (cells.is_day(day) and not _MIDNIGHT.fullmatch(time)))


def _layout(table: Table) -> _Layout:
    """The time is the column that looks like one, or is headed so, or else could be hours."""
    rows = table.rows[:_ROWS_SAMPLED]
    tests: tuple[Callable[[str], object], ...] = (
        _is_timestamp,
        lambda text: _TIME.fullmatch(text.lower()),
        _HOUR.fullmatch,
    )
    for test in tests:
        times = Counter(n for row in rows for n, text in enumerate(row.cells) if test(text))
        if times and (layout := _layout_by(rows, max(sorted(times), key=times.__getitem__))):
            return layout
    cause = "no row has both a time, such as 09:00 or 2018-02-01 09:00, and a count of customers"
    raise InputError(cause, file=table.path)


def _layout_by(rows: Sequence[Row], time: int) -> _Layout | None:
    """The count is the column whose heading says so, or else the first number after the time."""
    first = next((n for n, row in enumerate(rows) if _is_data(row, time)), len(rows))
    data = rows[first:]
    heading = rows[first - 1] if first else Row(0, ())
    width = max((len(row.cells) for row in data), default=0)
    names = {n: heading.cell(n).lower() for n in range(width) if n != time}
    days = [n for n in names if cells.is_day(data[0].cell(n)) or names[n] == "day"]
    numbers = [n for n in names if any(cells.is_number(row.cell(n)) for row in data)]
    numbers = [n for n in numbers if n not in days]
    if not numbers:
        return None

    def unlikeness(n: int) -> tuple[bool, bool, bool, int]:
        is_label = bool(_LABEL.fullmatch(names[n].replace("_", " ")))
        return is_label, not _COUNT.search(names[n]), n < time, n

    day = sorted(days, key=lambda n: -len(re.findall(r"\d", data[0].cell(n))))[:1]
    parts = [n for part in ("year", "month", "day") for n in names if names[n] == part]
    is_in_parts = len(parts) == 3 and all(data[0].cell(n).isdigit() for n in parts)
    return _Layout(first, parts if is_in_parts else day, time, min(numbers, key=unlikeness))


def _is_data(row: Row, time: int) -> bool:
    """A row with a mistyped time counts, so that it is refused and not taken for a heading."""
    text = row.cell(time)
    stamp = cells.split_timestamp(text)
    return len(row.cells) > 1 and (text[:1].isdigit() or cells.is_day(stamp[0] if stamp else text))
