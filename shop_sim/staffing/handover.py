"""When someone whose break or home time has come may stop serving.

They give up their job at once, so that it calls a relief in the usual way, and serve on with the
fact `serving_out` for as long as customers need them.
"""

from collections.abc import Callable
from typing import NamedTuple

from goap.agents import Timer
from shop_sim.hall import Hall
from shop_sim.people.employee import Employee

REVIEW_PERIOD = 1
"""Seconds between checks, while anyone is serving out. A plain choice."""


class _Leaver(NamedTuple):
    deadline: float
    on_release: Callable[[], object]


class Handover:
    """Watches over those who are serving out in one hall."""

    def __init__(self, hall: Hall) -> None:
        self._hall, self._world, self._settings = hall, hall.zone.world, hall.zone.settings
        self._leavers: dict[Employee, _Leaver] = {}
        self._timer: Timer | None = None
        hall.on_employee_free.append(self._review_soon)

    def begin(self, employee: Employee, on_release: Callable[[], object]) -> None:
        deadline = self._world.time + self._settings.staff.overrun
        self._leavers[employee] = _Leaver(deadline, on_release)
        self._review_soon()

    def _review_soon(self) -> None:
        """It comes after the other shifts that change in this tick, and before anyone's next step."""
        if self._leavers:
            self._review_after(0)

    def _review_after(self, seconds: float) -> None:
        if self._timer is not None:
            self._timer.cancel()
        self._timer = self._world.after(seconds, self._review)

    def _review(self) -> None:
        self._leavers = {e: leaver for e, leaver in self._leavers.items() if e.in_world}
        for employee in sorted(self._leavers, key=_is_at_a_till):  # so that a cashier stays last
            if not self._is_needed(employee):
                self._release(employee)
        if self._leavers:
            self._review_after(REVIEW_PERIOD)

    def _is_needed(self, employee: Employee) -> bool:
        hall = self._hall
        if "customer" in employee.inventory:
            return True
        if self._world.time >= self._leavers[employee].deadline:
            return False
        colleagues = [each for each in hall.employees if each.may_do(hall.serving)]
        if len(hall.queue) and _is_at_a_till(employee):
            is_relieved = any("till" in each.inventory for each in hall.serving.workers)
            is_in_the_way = bool(colleagues) and all(till.is_open for till in hall.tills)
            return not (is_relieved or is_in_the_way)
        is_last = not colleagues and len(self._leavers) == 1
        return is_last and bool(len(hall.queue) or self._has_last_customers())

    def _has_last_customers(self) -> bool:
        """Whether the doors have closed on people who have yet to pay."""
        if self._settings.timetable.is_open(self._world.time):
            return False
        return any(not (c.facts["paid"] or c.facts["fed_up"]) for c in self._hall.customers)

    def _release(self, employee: Employee) -> None:
        if _is_at_a_till(employee):
            employee.till.stop_calling()
        leaver = self._leavers.pop(employee)
        employee.change_status(serving_out=False)
        leaver.on_release()


def _is_at_a_till(employee: Employee) -> bool:
    return "till" in employee.inventory
