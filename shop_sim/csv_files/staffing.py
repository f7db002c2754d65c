"""Rota files and staff files."""

import re
import unicodedata
from collections.abc import Iterator
from functools import partial
from os import PathLike

import attrs

from goap import InputError
from goap.files import did_you_mean
from shop_sim.config.days import EVERY_DAY, WEEKDAYS
from shop_sim.config.shifts import MAX_SHIFTS, ROLES, Availability, Role, Shift, StaffMember
from shop_sim.config.units import DAY
from shop_sim.csv_files import cells
from shop_sim.csv_files.table import Columns, Table

ROTA_HEADINGS = ("name", "day", "start", "end", "break_start", "break_end", "wage", "roles")
MAX_STAFF = 1_000

_ROLE_OF: dict[str, Role] = {
    **dict.fromkeys(("serve", "serving", "till", "tills", "cashier", "checkout"), "serve"),
    **dict.fromkeys(("restock", "restocking", "stock", "stocker", "shelves"), "restock"),
    **dict.fromkeys(("clean", "cleaning", "cleaner"), "clean"),
}
_ANY = ("", "any", "all", "always", "daily", "every day")
_TIME = r"\d\d?(?:[:.]\d\d){0,2}(?:\s*[ap]m)?"
_TO = r"\s*(?:-|–|\bto\b)\s*"
_HOURS = re.compile(rf"(?:^|\s)({_TIME}){_TO}({_TIME})$", re.IGNORECASE)
_LONGEST_CELL = 1_000


def read_rota(
    path: str | PathLike[str], *, dates: cells.DateOrder | None = None
) -> tuple[Shift, ...]:
    """A shift whose end is not after its start runs through midnight."""
    table = Table(path)
    columns = Columns(table, ("name", "start", "end"), ("day", *ROTA_HEADINGS[4:]))
    read_day = cells.Days(columns.cells("day"), dates)
    read_wage = cells.Numbers(columns.cells("wage"), table.delimiter)
    shifts = []
    for row in columns.rows:
        start = columns.read(row, "start", cells.time_of_day) % DAY
        end = columns.read(row, "end", partial(cells.end_time, start=start))
        break_start, break_end = (
            None if time is None else time + DAY * (time < start)
            for key in ("break_start", "break_end")
            for time in [columns.read_if_given(row, key, cells.time_of_day)]
        )
        with table.reading(row):
            if columns.read(row, "end", cells.time_of_day) == start:
                raise InputError("the shift ends when it starts", place="end")
            shift = Shift(
                name=columns.read(row, "name", _name),
                start=start,
                end=end,
                break_start=break_start,
                break_end=break_end,
                wage=columns.read_if_given(row, "wage", read_wage),
                roles=columns.read(row, "roles", _roles),
            )
        days = columns.read(row, "day", lambda text: _days(text, read_day))
        shifts += [attrs.evolve(shift, day=day) for day in days]
        if len(shifts) > MAX_SHIFTS:
            raise InputError(f"there are more shifts than the limit of {MAX_SHIFTS:,}", file=path)
    return tuple(shifts)


def read_staff(
    path: str | PathLike[str], *, dates: cells.DateOrder | None = None
) -> tuple[StaffMember, ...]:
    table = Table(path)
    columns = Columns(table, ("name",), ("wage", "roles", "max_hours", "available"))
    if len(columns.rows) > MAX_STAFF:
        raise InputError(f"there are more people than the limit of {MAX_STAFF:,}", file=path)
    read_wage = cells.Numbers(columns.cells("wage"), table.delimiter)
    read_hours = cells.Numbers(columns.cells("max_hours"), table.delimiter)
    read_day = cells.Days(re.split(r"[\s;,|]+", " ".join(columns.cells("available"))), dates)
    staff: dict[str, StaffMember] = {}
    for row in columns.rows:
        with table.reading(row):
            member = StaffMember(
                name=columns.read(row, "name", _name),
                wage=columns.read_if_given(row, "wage", read_wage),
                roles=columns.read(row, "roles", _roles),
                max_hours=columns.read_if_given(row, "max_hours", read_hours),
                available=columns.read(row, "available", lambda t: tuple(_windows(t, read_day))),
            )
            if staff.setdefault(member.name, member) is not member:
                raise InputError(f"{member.name!r} is listed twice", place="name")
    return tuple(staff.values())


def _is_any(text: str) -> bool:
    return text.lower() in _ANY


def _name(text: str) -> str:
    """Names that look the same are the same person, whatever their spaces and accents' encoding."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def _roles(text: str) -> tuple[Role, ...]:
    words = [word for word in re.findall(r"[^\s;,|/+&]+", text.lower()) if word != "and"]
    if _is_any(" ".join(words)):
        return ROLES
    for word in words:
        if word not in _ROLE_OF:
            hint = did_you_mean(word[:40], ROLES) or f"; the roles are {', '.join(ROLES)}"
            raise InputError(f"there is no role named {word[:40]!r}{hint}")
    return tuple(role for role in ROLES if role in map(_ROLE_OF.get, words))


def _windows(text: str, read_day: cells.Days) -> Iterator[Availability]:
    """From text such as "mon-fri 09:00-17:00; sat". The days or the hours may be left out."""
    text = cells.with_iso_dates(_short(text))
    for part in () if _is_any(text) else re.split(r"[;|\n]|(?<=[\dmM]),", text):
        start, end, days = 0.0, float(DAY), part.strip()
        if hours := _HOURS.search(days):
            start = cells.time_of_day(hours[1])
            end, days = cells.end_time(hours[2], start), days[: hours.start()].strip()
        if part.strip():
            for day in _days(days, read_day):
                yield Availability(day=day, start=start, end=end)


def _short(text: str) -> str:
    if len(text) > _LONGEST_CELL:
        raise InputError(f"this is longer than the limit of {_LONGEST_CELL:,} characters")
    return text


def _days(text: str, read_day: cells.Days) -> list[str]:
    if _is_any(text):
        return [EVERY_DAY]
    listed = [] if cells.is_day(text) else list(_listed_days(_short(text), read_day))
    return listed or [read_day(text)]


def _listed_days(text: str, read_day: cells.Days) -> Iterator[str]:
    text = re.sub(r"weekdays?", "mon-fri", re.sub(r"weekends?", "sat-sun", text.lower()))
    for word in re.findall(r"[^\s,;&]+", re.sub(rf"(?<=[a-z]){_TO}(?=[a-z])", "-", text)):
        if ends := re.fullmatch(r"([a-z]+)-([a-z]+)", word):
            names = [read_day(end) for end in ends.groups()]
            first, last = map(WEEKDAYS.index, names)
            yield from (WEEKDAYS[(first + n) % 7] for n in range((last - first) % 7 + 1))
        else:
            yield from map(read_day, word.split("/") if word[0].isalpha() else [word])
