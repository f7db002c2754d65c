"""An employee: whether they are on duty, what they hold, and which job they have taken."""

import math
from collections.abc import Mapping

from goap import Agent, Goal, Point
from shop_sim.config.shifts import ROLES, Role, Shift
from shop_sim.config.timetable import Duty
from shop_sim.config.units import DAY
from shop_sim.hall import Hall
from shop_sim.jobs.job import Job, role_fact
from shop_sim.people.status import BREAK_DUE, CLOCKED_IN, SERVING_OUT, SHIFT_OVER, WANTED_ELSEWHERE
from shop_sim.store.checkout import Till
from shop_sim.store.shelves import Shelf
from shop_sim.store.tools import TOOL_KINDS, Tool

NOTHING = ""
"""The `cargo` of an employee who carries no goods. Otherwise it names their pallet."""

_CALLED_AWAY = BREAK_DUE, SHIFT_OVER, WANTED_ELSEWHERE
_ALWAYS = Duty(Shift(name="anyone", start=0, end=DAY), 0, 0, math.inf, None)


class Employee(Agent):
    """Without a `duty`, they have every role and never leave."""

    saved = (
        *("hall", "next_hall", "seat", "job", "job_taken_at", "sales", "calls", "load"),
        *("duty", "roles", "wage", "_is_on_the_clock"),
    )

    def __init__(
        self, hall: Hall, name: str, position: Point | None = None, duty: Duty = _ALWAYS
    ) -> None:
        self.seat = hall.seats.take(self)
        super().__init__(
            name,
            position or self.seat,
            "employee",
            actions=hall.employee_actions.values(),
            goals=hall.employee_goals.values(),
            facts={"name": name, "job": None, "cargo": NOTHING, "crates": 0, "spills_cleaned": 0},
            speed=hall.zone.settings.staff.speed,
            rethink_period=15,  # a plain choice, to save searches
        )
        self.hall = hall
        self.job: Job | None = None
        self.job_taken_at, self.sales = 0.0, 0
        """When they took that job, and how many customers they have served since."""
        self.calls: dict[Job, None] = {}
        """The jobs that are calling this employee in particular."""
        self.load: list[tuple[Shelf, int]] = []
        """The crates in hand or on the trolley: the shelf that each is for, and its items."""
        self.duty = duty
        """The shift that they have come for."""
        self.roles = duty.shift.roles
        self.wage = 0.0
        """For an hour."""
        has_begun = duty.start <= hall.zone.world.time
        self._is_on_the_clock = has_begun
        self._take_wage()
        self.next_hall: Hall | None = None
        """Where they are wanted, once their hands are free."""
        self.facts.update(dict.fromkeys((*_CALLED_AWAY, SERVING_OUT), False))
        self.facts[CLOCKED_IN] = has_begun
        self._publish_status()

    @property
    def till(self) -> Till:
        """The till in hand, for the actions whose precondition is `has_till`."""
        till: Till = self.inventory["till"]
        return till

    @property
    def tool(self) -> Tool | None:
        return next((self.inventory[kind] for kind in TOOL_KINDS if kind in self.inventory), None)

    @property
    def shelves_to_fill(self) -> list[Shelf]:
        """Those whose restocking this employee has taken, or may take."""
        return [shelf for shelf, job in self.hall.restocking.items() if job.is_open_to(self)]

    @property
    def busyness(self) -> float:
        return 0 if self.job is None else self.job.importance

    # Shifts

    @property
    def is_on_duty(self) -> bool:
        """Clocked in, and not due for a break, at home or in another hall."""
        return bool(self.facts[role_fact(None)])

    @property
    def is_paid(self) -> bool:
        return self._is_on_the_clock or bool(self.facts[SERVING_OUT])

    def may_do(self, job: Job) -> bool:
        """Whether they can be given this job now."""
        return bool(self.facts[job.permit_fact])

    def set_on_the_clock(self, is_on: bool) -> None:
        """Start or stop their pay, which is at the wage of their `duty`."""
        self._is_on_the_clock = is_on
        self._take_wage()
        self.hall.on_staff_change()

    def take_roles(self, roles: tuple[Role, ...]) -> None:
        self.roles = roles
        self.change_status()

    def change_status(self, facts: Mapping[str, bool] | None = None) -> None:
        """Set facts about their shift, and give up any job that they then may not do."""
        self.facts.update(facts or {})
        if not self.facts[WANTED_ELSEWHERE]:
            self.next_hall = None
        self._publish_status()
        if not self.is_on_duty:
            self.take_up(None)
            self._pass_calls_on()
        self.hall.on_staff_change()

    def send_to(self, hall: Hall) -> None:
        self.next_hall = hall
        self.change_status({WANTED_ELSEWHERE: True})

    def join_next_hall(self) -> None:
        """Swap this hall's seat, actions and goals for that one's."""
        old, new = self.hall, self.next_hall or self.hall
        old.employees.remove(self)
        old.seats.leave(self)
        for name in old.employee_goals:
            if name in self.goals and name not in new.employee_goals:
                self.goals.remove(name)
        for name in old.employee_actions:
            if name in self.actions and name not in new.employee_actions:
                self.actions.remove(name)
        self.hall, self.seat = new, new.seats.take(self)
        new.employees.append(self)
        for action in new.employee_actions.values():
            self.actions.add(action)
        for goal in new.employee_goals.values():
            self.goals.add(goal)
        self.change_status()

    def _take_wage(self) -> None:
        wage = self.duty.shift.wage
        self.wage = self.hall.zone.settings.staff.wage if wage is None else wage

    def _publish_status(self) -> None:
        facts = self.facts
        is_on_duty = facts[CLOCKED_IN] and not any(facts[fact] for fact in _CALLED_AWAY)
        facts[role_fact(None)] = is_on_duty
        facts.update({role_fact(role): is_on_duty and role in self.roles for role in ROLES})

    # Jobs

    def on_plan(self, goal: Goal) -> None:
        """Planning for a job's goal is what takes the job."""
        self.take_up(self.hall.jobs.get(goal.name))
        if self.job is None:
            self.hall.on_employee_free()

    def take_up(self, job: Job | None) -> None:
        """Leave the present job, if any, for this one if they may do it, or else for none."""
        if job is not None and not self.may_do(job):
            job = None
        if job is self.job:
            return
        before, self.job = self.job, job
        self.job_taken_at, self.sales = self.hall.zone.world.time, 0
        self.facts.update(job=None if job is None else job.name, spills_cleaned=0)
        if job is not None:
            job.join(self)
        if before is not None:
            before.leave(self)
        if self.job is not None:
            self._pass_calls_on()

    def unload_crate(self) -> int:
        """Take one crate off the load, and return its items."""
        _, items = self.load.pop()
        if not self.load:
            self.facts["cargo"] = NOTHING
        return items

    def return_load(self) -> None:
        while self.load:
            shelf, items = self.load.pop()
            shelf.pallet.add(items)

    def _pass_calls_on(self) -> None:
        for job in list(self.calls):
            job.call_nearest()

    def on_added(self) -> None:
        self.hall.employees.append(self)
        self.hall.on_staff_change()

    def on_removed(self) -> None:
        self.hall.employees.remove(self)
        self.hall.on_staff_change()
        self.hall.seats.leave(self)
        if "till" in self.inventory:
            self.till.close()
        self.return_load()
        self.take_up(None)
        self._pass_calls_on()
