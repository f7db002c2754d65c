"""Everyone whom the shop employs, in the building or not."""

import math
import re
from collections.abc import Sequence
from functools import cached_property, partial
from itertools import groupby

from goap import Point, World
from shop_sim.config.shifts import Shift
from shop_sim.config.timetable import Duty, Span, Timetable
from shop_sim.config.units import DAY, HOUR
from shop_sim.hall import Hall
from shop_sim.people.employee import Employee
from shop_sim.people.status import SHIFT_OVER
from shop_sim.settings import ShopSettings
from shop_sim.staffing.attendance import Attendance
from shop_sim.staffing.cover import Cover
from shop_sim.staffing.handover import Handover

# Plain choices.
EARLY = 30.0
"""The least seconds by which people reach the break room before their shift."""
STAGGER, STAGGERED = 4.0, 12
"""Seconds between those who come for the same shift, and how many come one by one."""
TIME_TO_LEAVE = HOUR
"""How long a run waits, after the last overrun, for an employee whom a plugin keeps inside."""

_NAMES_TO_COME = re.compile(r"customer \d+|spill at \d+,\d+")


class Roster:
    """Those on the rota, and the flat staff, who work from opening to last orders on each day.

    In a run of one day, the flat staff stay until the run ends.
    """

    saved = ("people", "last_end", "_last_number", "_admit")

    def __init__(self, world: World, halls: Sequence[Hall], settings: ShopSettings) -> None:
        self._world, self._halls, self._settings = world, halls, settings
        self._days = _working_days(settings.timetable)
        self.has_shifts = bool(settings.rota) or self._days != [Span(0, math.inf)]
        """Whether anyone comes or goes."""
        self.people: dict[str, Attendance] = {}
        """By name, without those who have been dismissed."""
        self.last_end = 0.0
        """When the last of their duties ends."""
        self._handovers = {hall: Handover(hall) for hall in halls} if self.has_shifts else {}
        self._cover = Cover(world, halls) if settings.rota and len(halls) > 1 else None
        self._last_number = 0

    def open(self) -> None:
        """Take on the staff that the settings give."""
        duties: dict[str, list[Duty]] = {}
        for duty in self._settings.timetable.duties:
            duties.setdefault(duty.shift.name, []).append(duty)
        for name, theirs in duties.items():
            self._enrol(self._unused(name), theirs)
        for _ in range(0 if duties else self._settings.staff.employees):
            name = self._next_name()
            self._enrol(name, self._flat_duties(name, self._days))

    def hire(self, hall: Hall | None, position: Point | None) -> Employee:
        """Add one to the flat staff. Outside their hours, they go home until the next day's."""
        name, now = self._next_name(), self._world.time
        days = [day for day in self._days if day.end > now]
        end_of_today = days.pop(0).end if days and days[0].start <= now else now
        duties = self._flat_duties(name, [Span(now, end_of_today), *days])
        employee = Employee(hall or self._hall_for(duties[0]), name, position, duties[0])
        self._enrol(name, duties, self._world.add(employee))
        return employee

    def dismiss(self, name: str) -> None:
        """They leave at once, and work no later shift."""
        if (person := self.people.pop(name, None)) is not None:
            person.cancel()
            self.last_end = max((each.last_end for each in self.people.values()), default=0)
            if person.employee is not None and person.is_inside:
                self._world.remove(person.employee)

    @property
    def is_anyone_leaving(self) -> bool:
        if self._world.time > self.last_end + self._settings.staff.overrun + TIME_TO_LEAVE:
            return False
        inside = (employee for hall in self._halls for employee in hall.employees)
        return any(employee.facts[SHIFT_OVER] for employee in inside)

    def _enrol(self, name: str, duties: Sequence[Duty], inside: Employee | None = None) -> None:
        early = self._way_in + EARLY + STAGGER * (len(self.people) % STAGGERED)
        person = self.people[name] = Attendance(
            self._world,
            duties,
            early=early,
            admit=partial(self._admit, name),
            handovers=self._handovers,
            employee=inside,
        )
        self.last_end = max(self.last_end, person.last_end)

    def _admit(self, name: str, duty: Duty) -> Employee:
        """Those who came before the run began are in the break room already."""
        hall = self._hall_for(duty)
        door = hall.doors[len(hall.employees) % len(hall.doors)] if self._world.time else None
        return self._world.add(Employee(hall, self._unused(name), door, duty))

    @cached_property
    def _way_in(self) -> float:
        """The seconds of the longest walk from a door to its break room."""
        if not self.has_shifts:
            return 0
        walk = self._world.navigator.distance
        longest = max(walk(door, hall.seats.first) for hall in self._halls for door in hall.doors)
        return longest / self._settings.staff.speed

    def _hall_for(self, duty: Duty) -> Hall:
        """The one with the fewest for each door, of those who will be there and share a role."""

        def staffing(hall: Hall) -> tuple[float, float]:
            inside = (each.duty for each in hall.employees if isinstance(each, Employee))
            staying = [other.shift.roles for other in inside if other.end > duty.start]
            role = "serve" if "serve" in duty.shift.roles else duty.shift.roles[0]
            alike = sum(role in roles for roles in staying)
            return alike / len(hall.doors), len(staying) / len(hall.doors)

        return min(self._halls, key=staffing) if len(self._halls) > 1 else self._halls[0]

    def _flat_duties(self, name: str, days: Sequence[Span]) -> list[Duty]:
        shift, day_at = Shift(name=name, start=0, end=DAY), self._settings.timetable.day_at
        return [Duty(shift, day_at(start), start, end, None) for start, end in days]

    def _next_name(self) -> str:
        while True:
            self._last_number += 1
            name = f"employee {self._last_number}"
            if name not in self.people and name not in self._world:
                return name

    def _unused(self, name: str) -> str:
        """A rota may name someone as the shop names a thing, such as "till 1"."""
        while name in self._world or _NAMES_TO_COME.fullmatch(name):
            name += " (staff)"
        return name


def _working_days(timetable: Timetable) -> list[Span]:
    """From each day's first opening to its last orders. An only day has no end."""
    by_day = groupby(timetable.trading, key=lambda span: timetable.day_at(span.start))
    days = [Span(spans[0].start, spans[-1].end) for spans in (list(each) for _, each in by_day)]
    return days if len(days) > 1 else [Span(days[0].start, math.inf)]
