"""The names of days: a date such as "2018-02-01", a weekday such as "thu", or a number from 1."""

import re
from contextlib import suppress
from datetime import date, timedelta

import attrs

MAX_DAYS = 400
WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
EVERY_DAY = ""


def as_date(name: str) -> date | None:
    if re.fullmatch(r"\d{4}-\d\d-\d\d", name):
        with suppress(ValueError):
            return date.fromisoformat(name)
    return None


def is_day_name(name: str) -> bool:
    is_number = re.fullmatch(r"[1-9]\d{0,2}", name, re.ASCII)
    return bool(name == EVERY_DAY or name in WEEKDAYS or is_number or as_date(name))


@attrs.frozen
class Calendar:
    """The days of a run, counted from 0. Without a date, day 0 is a Monday."""

    first_date: date | None = None

    def name(self, day: int) -> str:
        return str(day + 1 if self.first_date is None else self.first_date + timedelta(day))

    def weekday(self, day: int) -> str:
        return WEEKDAYS[(day + (self.first_date.weekday() if self.first_date else 0)) % 7]

    def is_named(self, day: int, name: str) -> bool:
        return name in (EVERY_DAY, self.name(day), self.weekday(day), str(day + 1))
