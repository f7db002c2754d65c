"""When someone whose break or home time has come may stop serving.

They give up their job at once, so that it calls a relief in the usual way, and serve on for as long
as customers need them.
"""

from collections.abc import Callable
from typing import NamedTuple

from goap.agents import Timer
from shop_sim.behaviour.employee_shifts import relief_for
from shop_sim.hall import Hall
from shop_sim.jobs.job import Worker
from shop_sim.people.employee import Employee
from shop_sim.people.status import SERVING_OUT

# Plain choices, in seconds.
REVIEW_PERIOD = 1.0
"""Between checks, while anyone is serving out."""
WAIT_FOR_RELIEF = 120.0
"""How long past the overrun a cashier stays with a queue, if a colleague could take over."""


class Leaver(NamedTuple):
    deadline: float
    on_release: Callable[[], object]


class Handover:
    """Watches over those who are serving out in one hall."""

    saved = ("_leavers", "_timer", "_review", "_review_again")

    def __init__(self, hall: Hall) -> None:
        self._hall, self._world, self._settings = hall, hall.zone.world, hall.zone.settings
        self._leavers: dict[Employee, Leaver] = {}
        self._timer: Timer | None = None
        hall.on_employee_free.append(self._review_soon)
        self._world.keep(hall.zone.own("handover"), self)

    def begin(self, employee: Employee, on_release: Callable[[], object]) -> None:
        deadline = self._world.time + self._settings.staff.overrun
        self._leavers[employee] = Leaver(deadline, on_release)
        if _is_at_a_till(employee):
            employee.till.touch()  # it can now be taken over
        self._review_soon()

    def _review_soon(self) -> None:
        """After the other shifts that change in this tick, and before anyone's next step."""
        if self._leavers:
            self._set_timer(0, self._review)

    def _set_timer(self, seconds: float, callback: Callable[[], object]) -> None:
        if self._timer is not None:
            self._timer.cancel()
        self._timer = self._world.after(seconds, callback)

    def _review(self) -> None:
        self._leavers = {e: leaver for e, leaver in self._leavers.items() if e.in_world}
        for employee in sorted(self._leavers, key=_is_at_a_till):  # so that a cashier stays last
            if not self._is_with_a_customer(employee):
                self._hand_till_over(employee)
                if not self._is_needed(employee):
                    self._release(employee)
        if self._leavers:
            self._set_timer(REVIEW_PERIOD, self._review_again)

    def _review_again(self) -> None:
        self._send_for_relief()
        self._review()

    def _send_for_relief(self) -> None:
        """A manager calls nobody away from an order, but this cannot wait for one to be done."""
        serving = self._hall.serving
        if serving.is_managed and not serving.workers and len(self._hall.queue):
            able = [each for each in self._colleagues() if _can_be_spared(each, serving.importance)]
            if able:
                min(able, key=serving.least_distance_for).take_up(serving)

    def _hand_till_over(self, employee: Employee) -> None:
        relief = relief_for(employee.till, self._hall) if _is_at_a_till(employee) else None
        if relief is not None and not relief.is_walking:
            employee.till.close()
            till = employee.inventory.take("till")
            relief.inventory.put("till", till, reserve=True)
            till.open(relief)
            employee.record("handover", till=till.name, to=relief.name)

    def _is_with_a_customer(self, employee: Employee) -> bool:
        is_helping = any(machine.helper is employee for machine in self._hall.self_checkouts)
        return is_helping or "customer" in employee.inventory

    def _is_needed(self, employee: Employee) -> bool:
        hall, colleagues = self._hall, self._colleagues()
        overdue = self._world.time - self._leavers[employee].deadline
        if overdue >= (WAIT_FOR_RELIEF if colleagues else 0):
            return False
        if len(hall.queue) and _is_at_a_till(employee):
            return not any(map(_is_at_a_till, hall.serving.workers))
        is_last = not colleagues and len(self._leavers) == 1
        return is_last and bool(len(hall.queue) or self._has_last_customers())

    def _colleagues(self) -> list[Worker]:
        """Those who could take over."""
        return [each for each in self._hall.employees if each.may_do(self._hall.serving)]

    def _has_last_customers(self) -> bool:
        """Whether the doors have closed on people who have yet to pay."""
        if self._settings.timetable.is_open(self._world.time):
            return False
        return any(not (c.facts["paid"] or c.facts["fed_up"]) for c in self._hall.customers)

    def _release(self, employee: Employee) -> None:
        if _is_at_a_till(employee):
            employee.till.stop_calling()
        leaver = self._leavers.pop(employee)
        employee.change_status({SERVING_OUT: False})
        leaver.on_release()


def _is_at_a_till(worker: Worker) -> bool:
    return "till" in worker.inventory


def _can_be_spared(worker: Worker, importance: float) -> bool:
    return worker.busyness < importance and not (worker.job and worker.job.is_in_mid_task(worker))
