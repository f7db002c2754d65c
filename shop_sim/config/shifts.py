"""A row of a rota, and the people who could be put on one. Times are seconds after midnight."""

from typing import Literal, get_args

import attrs

from goap.files import require, require_name, within
from shop_sim.config.days import EVERY_DAY, Calendar, is_day_name
from shop_sim.config.units import DAY, MILLION, clock_text

MAX_SHIFTS = 20_000

Role = Literal["serve", "restock", "clean"]
ROLES: tuple[Role, ...] = get_args(Role)


@attrs.frozen(kw_only=True)
class Shift:
    """Times after the next midnight go on from 86,400. A `wage` of None is the shop's."""

    name: str
    day: str = EVERY_DAY
    start: float = within(0, DAY)
    end: float = within(0, 2 * DAY)
    break_start: float | None = None
    break_end: float | None = None
    wage: float | None = within(0, MILLION, None)
    roles: tuple[Role, ...] = ROLES

    def __attrs_post_init__(self) -> None:
        require_name(self.name, "name")
        require(is_day_name(self.day), "day", "expected a date, a weekday or a day's number")
        require(self.start < self.end <= self.start + DAY, "end", "a shift lasts up to 24 hours")
        require(bool(self.roles), "roles", "at least one is needed")
        if self.break_start is not None and self.break_end is not None:
            is_inside = self.start <= self.break_start < self.break_end <= self.end
            pause = f"{clock_text(self.break_start)} to {clock_text(self.break_end)}"
            cause = f"the break from {pause} is not within the shift, {self.hours_text}"
            require(is_inside, "break_start", cause)
        else:
            missing = "break_start" if self.break_start is None else "break_end"
            require(self.break_start == self.break_end, missing, "a break needs a start and an end")

    @property
    def hours_text(self) -> str:
        return f"{clock_text(self.start)} to {clock_text(self.end)}"


@attrs.frozen(kw_only=True)
class Availability:
    day: str = EVERY_DAY
    start: float = 0
    end: float = DAY


@attrs.frozen(kw_only=True)
class StaffMember:
    """`max_hours` is for each seven days of a rota. With no `available`, any time suits."""

    name: str
    wage: float | None = within(0, MILLION, None)
    roles: tuple[Role, ...] = ROLES
    max_hours: float | None = within(0, 7 * 24, None)
    available: tuple[Availability, ...] = ()

    def __attrs_post_init__(self) -> None:
        require_name(self.name, "name")

    def is_available(self, calendar: Calendar, day: int, start: float, end: float) -> bool:
        """For all of the time from `start` to `end`, which count from that day's midnight."""
        windows = sorted(
            (each.start + later * DAY, each.end + later * DAY)
            for each in self.available or (Availability(),)
            for later in (-1, 0, 1)
            if calendar.is_named(day + later, each.day)
        )
        for opens, closes in windows:
            if opens <= start:
                start = max(start, closes)
        return start >= end
