"""Who is wanted, and who is at work, in each quarter of an hour.

Times are in seconds from the first day's midnight, and a slot is known by its start.
"""

import math
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import attrs

from shop_sim.config.days import Calendar
from shop_sim.config.shifts import Role, Shift, StaffMember
from shop_sim.config.units import DAY
from shop_sim.rota.rules import SLOT

PERIOD = 2 * SLOT
"""The need is set, and repaired, by the half hour."""


class Post(NamedTuple):
    """Work in one slot for people with a role or, if that is None, for anyone."""

    slot: int
    role: Role | None = None

    @property
    def day(self) -> int:
        return self.slot // DAY


Headcount = Counter[Post]
"""Someone with several roles counts for each of them."""


class Pattern(NamedTuple):
    """The times of a shift."""

    start: int
    end: int
    pause: tuple[int, int] | None = None

    @property
    def day(self) -> int:
        return self.start // DAY

    @property
    def length(self) -> int:
        return self.end - self.start

    def posts(self, roles: Iterable[Role]) -> list[Post]:
        """Those that it fills. A slot that the break touches is not among them."""
        away = slots_between(*self.pause) if self.pause else ()
        slots = [slot for slot in range(self.start, self.end, SLOT) if slot not in away]
        return [Post(slot, role) for role in (None, *roles) for slot in slots]


@attrs.frozen
class Assignment:
    member: StaffMember
    pattern: Pattern

    def as_shift(self, calendar: Calendar) -> Shift:
        start, end, pause = self.pattern
        midnight = self.pattern.day * DAY
        return Shift(
            name=self.member.name,
            day=calendar.name(self.pattern.day),
            start=start - midnight,
            end=end - midnight,
            break_start=pause[0] - midnight if pause else None,
            break_end=pause[1] - midnight if pause else None,
            wage=self.member.wage,
            roles=self.member.roles,
        )


def slots_between(start: float, end: float) -> range:
    """All that the time from `start` to `end` touches."""
    return range(int(start // SLOT) * SLOT, math.ceil(end), SLOT)


def period_of(time: float) -> int:
    return int(time // PERIOD) * PERIOD


def at_work(rota: Iterable[Assignment]) -> Headcount:
    return Counter(post for each in rota for post in each.pattern.posts(each.member.roles))


def on_days(headcount: Headcount, days: range) -> Headcount:
    return Counter({post: count for post, count in headcount.items() if post.day in days})


def heads(headcount: Headcount) -> Counter[int]:
    """By slot, the fewest people who could fill these posts."""
    most: Counter[int] = Counter()
    for post, count in headcount.items():
        most[post.slot] = max(most[post.slot], count)
    return most
