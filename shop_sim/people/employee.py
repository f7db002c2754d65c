"""An employee: what they hold, and which job they have taken."""

from goap import Agent, Goal, Point
from shop_sim.hall import Hall
from shop_sim.jobs.job import Job
from shop_sim.store.checkout import Till
from shop_sim.store.shelves import Shelf
from shop_sim.store.tools import TOOL_KINDS, Tool

NOTHING = ""
"""The `cargo` of an employee who carries no goods. Otherwise it names their pallet."""


class Employee(Agent):
    def __init__(self, hall: Hall, name: str, position: Point | None = None) -> None:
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
        self.calls: dict[Job, None] = {}
        """The jobs that are calling this employee in particular."""
        self.load: list[tuple[Shelf, int]] = []
        """The crates in hand or on the trolley: the shelf that each is for, and its items."""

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

    def may_do(self, job: Job) -> bool:
        """Whether they can be given this job now."""
        return True

    def on_plan(self, goal: Goal) -> None:
        """Planning for a job's goal is what takes the job."""
        self.take_up(self.hall.jobs.get(goal.name))
        if self.job is None:
            self.hall.on_employee_free()

    def take_up(self, job: Job | None) -> None:
        """Leave the present job, if any, for this one or for none."""
        if job is self.job:
            return
        before, self.job = self.job, job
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
