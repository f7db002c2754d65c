"""The people who can be put on a rota, and the shifts that are open to them."""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence

import attrs

from shop_sim.config.days import Calendar
from shop_sim.config.shifts import ROLES, StaffMember
from shop_sim.config.units import DAY, HOUR
from shop_sim.rota.rules import SLOT, WEEK, ShiftRules
from shop_sim.rota.slots import PERIOD, Assignment, Pattern, Post

FULL_TIME = 40
"""The hours in a week after which someone else is taken on, when there is no staff file."""


@attrs.frozen(kw_only=True)
class Workforce:
    """With no `members` there are as many people as it takes, who have every role."""

    calendar: Calendar
    wage: float
    """For those who have none of their own."""
    members: tuple[StaffMember, ...] | None = None
    rules: ShiftRules = attrs.Factory(ShiftRules)

    def wage_of(self, member: StaffMember) -> float:
        return self.wage if member.wage is None else member.wage

    def wages(self, rota: Iterable[Assignment]) -> float:
        hours = self.rules.paid_hours
        return sum(self.wage_of(each.member) * hours(each.pattern.length) for each in rota)

    def is_available(self, member: StaffMember, start: int, end: int) -> bool:
        day = start // DAY
        return member.is_available(self.calendar, day, start - day * DAY, end - day * DAY)

    def available_for(self, post: Post) -> list[StaffMember]:
        return [
            member
            for member in self.members or ()
            if post.role in (None, *member.roles)
            and self.is_available(member, post.slot, post.slot + SLOT)
        ]

    def seconds_left(self, member: StaffMember, own: Iterable[Pattern], day: int) -> float:
        """In the week of that day, to someone who has these shifts."""
        if member.max_hours is None:
            return math.inf
        used = sum(each.length for each in own if each.day // WEEK == day // WEEK)
        return round(member.max_hours * HOUR) - used

    def can_add(self, member: StaffMember, own: Sequence[Pattern], new: Pattern) -> bool:
        """Whether someone who has these shifts may work one more."""
        return (
            all(
                each.day != new.day
                and max(new.start - each.end, each.start - new.end) >= self.rules.rest
                for each in own
            )
            and new.length <= self.seconds_left(member, own, new.day)
            and self.is_available(member, new.start, new.end)
        )

    def spans(self, slots: Iterable[int], days: range, last_start: float) -> list[Pattern]:
        """The shifts worth trying for these slots, without their breaks.

        They start and end on half hours, or where the slots or someone's availability do. Only
        the shortest reach beyond the slots, since a longer one would pay for nothing.
        """
        wanted, lengths = set(slots), self.rules.lengths
        edges = {slot for slot in wanted if slot - SLOT not in wanted}
        edges |= {slot + SLOT for slot in wanted if slot + SLOT not in wanted}
        times_of_day = set(self._edges_of_availability())

        def is_usual(time: int) -> bool:
            return time % PERIOD == 0 or time in edges or time % DAY in times_of_day

        def is_worthwhile(start: int, end: int) -> bool:
            is_tight = start in wanted and end - SLOT in wanted
            if end - start in (lengths[0], lengths[-1]) and (is_usual(start) or is_usual(end)):
                is_needed = not wanted.isdisjoint(range(start, end, SLOT))
                return is_tight or (end - start == lengths[0] and is_needed)
            return is_tight and is_usual(start) and is_usual(end)

        starts = range(days.start * DAY, min(days.stop * DAY, math.ceil(last_start)), SLOT)
        return [
            Pattern(start, start + length)
            for start in starts
            for length in lengths
            if is_worthwhile(start, start + length)
        ]

    def with_breaks(self, span: Pattern) -> list[Pattern]:
        """The shift with each break that is worth trying: on a half hour, if any is."""
        if not self.rules.has_break(span.length):
            return [span]
        starts = [span.start + (each or 0) for each in self.rules.break_offsets(span.length)]
        length = round(self.rules.break_length)
        usual = [start for start in starts if start % PERIOD == 0 or length <= SLOT]
        return [span._replace(pause=(start, start + length)) for start in usual or starts]

    def take_on(self, patterns: Iterable[Pattern], kept: Iterable[Assignment]) -> list[Assignment]:
        """Give each shift to the first of "employee 1", "employee 2" and so on who may work it."""
        own, taken = shifts_by_name(kept), []
        for pattern in sorted(patterns, key=lambda each: each[:2]):
            people = (
                StaffMember(name=f"employee {n}", wage=self.wage, roles=ROLES, max_hours=FULL_TIME)
                for n in itertools.count(1)
            )
            member = next(m for m in people if self.can_add(m, own.get(m.name, ()), pattern))
            own.setdefault(member.name, []).append(pattern)
            taken.append(Assignment(member, pattern))
        return taken

    def _edges_of_availability(self) -> Iterator[int]:
        for member in self.members or ():
            for window in member.available:
                yield math.ceil(window.start / SLOT) * SLOT % DAY
                yield math.floor(window.end / SLOT) * SLOT % DAY


def shifts_by_name(rota: Iterable[Assignment]) -> dict[str, list[Pattern]]:
    own: dict[str, list[Pattern]] = {}
    for each in rota:
        own.setdefault(each.member.name, []).append(each.pattern)
    return own
