"""A day in the shop: the world, its halls, and who comes and goes."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, TextIO

from goap import Action, Entity, Goal, GridNavigator, ModelError, Planner, Point, Task, Trace, World
from goap.agents import Simulation, as_task
from goap.grid import Cell, centre
from shop_sim.arrivals import Shopper, arrival_times, draw_shopper
from shop_sim.behaviour.customer_actions import customer_actions, customer_goals
from shop_sim.behaviour.employee_actions import employee_actions
from shop_sim.behaviour.employee_goals import employee_goals
from shop_sim.behaviour.employee_shifts import shift_actions, shift_goals
from shop_sim.config.shifts import Role
from shop_sim.deliveries import Supply
from shop_sim.floor_plan import PUBLIC, Tile
from shop_sim.hall import Hall
from shop_sim.jobs.recurring import RecurringJob
from shop_sim.manager import Manager
from shop_sim.people.customer import Customer
from shop_sim.people.employee import Employee
from shop_sim.saving import keep_parts
from shop_sim.self_checkouts import add_self_checkouts
from shop_sim.settings import MAX_INSIDE, ShopSettings
from shop_sim.staffing import Roster
from shop_sim.store.checkout import Buyer
from shop_sim.store.ledger import Ledger
from shop_sim.store.spills import Spill
from shop_sim.store.tools import TOOL_KINDS
from shop_sim.store.zone import Zone

if TYPE_CHECKING:
    from goap.cli import Plugin

_OWN_TAGS = (
    *("employee", "customer", "door", "break room", "till", "queue", "shelf", "pallet", "spill"),
    *("tool", *TOOL_KINDS),
)


class Shop(Simulation):
    """Over when the doors have closed, the last customer has left and the last shift has ended.

    `arrivals` gives the seconds at which customers come, in order, in place of the settings' rates.
    """

    saved = (
        *("employees", "customers", "_arrivals"),
        *("_let_customer_in", "_send_everyone_home"),
    )

    def __init__(
        self,
        settings: ShopSettings,
        *,
        seed: int = 0,
        planner: Planner | None = None,
        trace_stream: TextIO | None = None,
        plugins: Sequence[Plugin] = (),
        arrivals: Iterable[float] | None = None,
    ) -> None:
        if not isinstance(settings, ShopSettings):
            raise ModelError(
                f"Shop takes settings, not {type(settings).__name__};"
                " write Shop(load_shop(path)), or Shop(load_shop()) for the default shop"
            )
        self.settings, self.floor = settings, settings.floor()
        self.timetable = settings.timetable
        self.closing_time, self.last_orders = settings.closing_time, settings.last_orders
        world = World(
            seed,
            facts={"queuing": 0, "tills_open": 0, "employees": 0},
            planner=planner,
            navigator=GridNavigator(self.floor.grid),
            trace=Trace(
                trace_stream,
                demo="shop",
                settings=settings.as_data(),
                plugins=[plugin.name for plugin in plugins],
            ),
        )
        super().__init__(world)
        self.ledger = Ledger(self.world, self.timetable)
        self.employees: list[Employee] = []
        """Those in the building."""
        self.customers: dict[Customer, None] = {}
        """Those inside, in order of arrival."""
        self._build_halls()
        self.supply = Supply(world, self.halls, settings)
        self.manager = Manager(world, self.halls, settings)
        if arrivals is None:
            arrivals = arrival_times(settings, self.world.stream("arrivals"))
        self._arrivals = iter(arrivals)
        keep_parts(world, self.halls, self.ledger, self.roster, self.supply, self.manager)
        self._open()
        self.manager.switch(settings.manager.on)
        for plugin in plugins:
            plugin.setup(self)

    def _build_halls(self) -> None:
        self.doors = tuple(map(centre, self.floor.cells(Tile.DOOR)))
        self.halls = tuple(
            Hall(Zone(self.world, self.settings, self.ledger, self.floor, site, number))
            for number, site in enumerate(self.floor.halls, 1)
        )
        self.roster = Roster(self.world, self.halls, self.settings)
        self.tools = tuple(tool for hall in self.halls for tool in hall.tools)
        self.tills = tuple(till for hall in self.halls for till in hall.tills)
        self.self_checkouts = tuple(each for hall in self.halls for each in hall.self_checkouts)
        self.shelves = tuple(shelf for hall in self.halls for shelf in hall.shelves)
        for hall in self.halls:
            hall.find_other_products(self.shelves)
            hall.employee_actions = _aimed_within(hall, employee_actions(hall))
            hall.customer_actions = _aimed_within(hall, customer_actions(self.settings))
            hall.employee_goals = {goal.name: goal for goal in employee_goals(hall)}
            hall.customer_goals = {goal.name: goal for goal in customer_goals()}
            add_self_checkouts(hall)
            if self.roster.has_shifts:
                hall.employee_actions |= _aimed_within(hall, shift_actions(hall))
                hall.employee_goals |= {goal.name: goal for goal in shift_goals()}
            hall.on_staff_change.append(self._count_staff)
            hall.sales_floor.on_change.insert(0, self._count_dirt)  # before the job reacts
        self.shelf_of = self.halls[0].shelf_of
        """A shelf of each product: the one that the first hall's customers use."""

    def _open(self) -> None:
        self.roster.open()
        for hall in self.halls:
            hall.serving.review()
            for shelf in hall.shelves:
                shelf.publish()
            hall.sales_floor.publish()
        for number in range(self.settings.dirt.opening_spills):
            floor = self.halls[number % len(self.halls)].sales_floor
            floor.spill(floor.random.choice(floor.zone.site.sales_floor))
        self._shoppers = self.world.stream("shoppers")
        self._await_customer()
        for _, last_orders in self.timetable.trading:
            self.world.after(last_orders, self._send_everyone_home)

    # Time

    def earliest_end(self) -> float:
        return max(
            self.closing_time, math.ceil(self.roster.last_end), math.floor(self.world.time) + 1
        )

    def may_end(self) -> bool:
        return not (self.customers or self.roster.is_anyone_leaving)

    @property
    def is_open(self) -> bool:
        return self.timetable.is_open(self.world.time)

    # People

    def hire(self, position: Point | None = None) -> Employee:
        """Add an employee, by default in the break room of the hall with the fewest per door."""
        return self.roster.hire(None if position is None else self.hall_at(position), position)

    def dismiss(self, employee: Employee) -> None:
        """Their goods and tools go back, and their customer to the head of the queue.

        They work no later shift.
        """
        self.world.remove(employee)
        self.roster.dismiss(employee.name)

    @property
    def headcount(self) -> int:
        """All who are employed, in the building or not."""
        return len(self.roster.people if self.roster.has_shifts else self.employees)

    def _count_staff(self) -> None:
        # In place, because the jobs that plugins add share this list.
        self.employees[:] = [e for e in self.world.tagged("employee") if isinstance(e, Employee)]
        wages = [employee.wage for employee in self.employees if employee.is_paid]
        self.ledger.employees.change_to(len(wages))
        self.ledger.hourly_wages.change_to(math.fsum(wages))
        self.world.facts["employees"] = len(self.employees)

    def admit(self, shopper: Shopper | None = None) -> Customer:
        """Let in a customer beyond the day's arrivals, by default a random one."""
        name = f"customer {self.ledger.arrived + 1}"
        shopper = shopper or draw_shopper(self.settings, self.world.random)
        customer = self.world.add(Customer(self, name, shopper))
        if self.world.time >= self.timetable.last_orders_at(self.world.time):
            customer.give_up("closing time")
        return customer

    def _await_customer(self) -> None:
        time = next(self._arrivals, None)
        if time is not None:
            self.world.after(max(0, time - self.world.time), self._let_customer_in)

    def _let_customer_in(self) -> None:
        shopper = draw_shopper(self.settings, self._shoppers)
        if len(self.customers) < MAX_INSIDE:
            self.admit(shopper)
        self._await_customer()

    def _send_everyone_home(self) -> None:
        for customer in reversed(self.customers):
            customer.give_up("closing time")

    def count_action(self, agent: str, action: str) -> None:
        self.ledger.actions[action] += 1

    def count_plan(self, agent: str, goal: str) -> None:
        self.ledger.plans += 1

    # For plugins. An action or a goal replaces any of its name, now and for those yet to come.

    def add_job(
        self,
        action: Task | type[Task] | Action,
        *,
        priority: float = 15,
        every: float | None = None,
        workers: int = 1,
        role: Role | None = None,
    ) -> None:
        """Have `action` done to each of its targets: once, or again `every` seconds after.

        The nearest of the least busy employees are called to it, at most `workers` at a time.
        With a `role`, only those whose shifts have it are called.
        """
        task = as_task(action)
        if any(task.name in hall.jobs for hall in self.halls):
            raise ModelError(f"the shop already has a job named {task.name!r}")
        job = RecurringJob(
            self.world,
            self.employees,
            task,
            priority=priority,
            every=every,
            workers=workers,
            role=role,
        )
        for hall in self.halls:
            hall.jobs[job.name] = job
        self.add_employee_action(job.action)
        self.add_employee_goal(job.goal)

    def add_employee_action(self, action: Task | type[Task] | Action) -> None:
        task = self._counted(action)
        for employee in self.employees:
            employee.actions.add(task)
        for hall in self.halls:
            hall.employee_actions[task.name] = task

    def add_employee_goal(self, goal: Goal) -> None:
        self.require_goal(goal)
        for hall in self.halls:
            hall.employee_goals[goal.name] = goal
        for employee in self.employees:
            employee.goals.add(goal)

    def add_customer_action(self, action: Task | type[Task] | Action) -> None:
        task = self._counted(action)
        for customer in self.customers:
            customer.actions.add(task)
        for hall in self.halls:
            hall.customer_actions[task.name] = task

    def add_customer_goal(self, goal: Goal) -> None:
        self.require_goal(goal)
        for hall in self.halls:
            hall.customer_goals[goal.name] = goal
        for customer in self.customers:
            customer.goals.add(goal)

    def require_free_tag(self, tag: str) -> None:
        if tag in _OWN_TAGS:
            raise ModelError(f"the shop uses the tag {tag!r} itself; choose another")

    def objection_to(self, cell: Cell) -> str | None:
        return self.floor.objection_to(cell)

    def _counted(self, action: Task | type[Task] | Action) -> Task:
        """The report lists an added action even if nobody ever does it."""
        task = as_task(action)
        self.ledger.actions[task.name] += 0
        return task

    # Saving

    def spawn_note(self, entity: Entity) -> int:
        """Their door or their hall, which decides what they can do and want."""
        if isinstance(entity, Customer):
            return self.doors.index(entity.door)
        return self.halls.index(entity.hall) if isinstance(entity, Employee) else 0

    def spawn_saved(self, name: str, tags: tuple[str, ...], note: int) -> Entity | None:
        if "customer" in tags:
            return Customer(self, name, Shopper(items=(), door=note))
        if "employee" in tags:
            return Employee(self.halls[note], name)
        if "spill" in tags:
            floor = next(h.sales_floor for h in self.halls if h.zone.own("spill") in tags)
            return Spill(floor.zone, name, (0, 0), floor.forget)
        return None

    # The floor

    def hall_at(self, point: Point) -> Hall:
        """The hall that `point` is in or, if nobody can stand there, whose queue is nearest."""
        index = self.floor.hall_at.get((int(point[0]), int(point[1])))
        if index is None:
            return min(self.halls, key=lambda hall: math.dist(point, hall.queue.position))
        return self.halls[index]

    def spill(self, point: Point, size: int | None = None) -> Spill | None:
        """Dirty the sales floor at `point`. By default the size is random."""
        cell = int(point[0]), int(point[1])
        if cell not in self.floor.reachable or self.floor.tiles[cell] not in PUBLIC:
            return None
        return self.hall_at(point).sales_floor.spill(cell, size)

    def _count_dirt(self) -> None:
        """Add up the halls' dirt, for the ledger and for plugins' goals."""
        floors, cleanliness = [hall.sales_floor for hall in self.halls], self.cleanliness
        self.ledger.cleanliness.change_to(cleanliness)
        self.world.facts.update(
            spills=sum(len(floor.spills) for floor in floors),
            cleanliness=round(cleanliness, 3),
            filthy=any(floor.is_filthy for floor in floors),
        )

    @property
    def spills(self) -> tuple[Spill, ...]:
        return tuple(spill for hall in self.halls for spill in hall.sales_floor.spills.values())

    # Figures

    @property
    def cleanliness(self) -> float:
        """From 0 to 1: the mean over the halls."""
        return sum(hall.sales_floor.cleanliness for hall in self.halls) / len(self.halls)

    @property
    def queue(self) -> tuple[Buyer, ...]:
        """All who are queuing, hall by hall and from the head."""
        return tuple(customer for hall in self.halls for customer in hall.queue)

    @property
    def queuing(self) -> int:
        """How many wait for a till or a self-checkout."""
        return sum(len(hall.queue) + len(hall.self_checkout_queue or ()) for hall in self.halls)

    @property
    def tills_open(self) -> int:
        return int(self.world.facts["tills_open"])

    def report(self) -> dict[str, Any]:
        """The day so far. Money is in whole units and times are in seconds."""
        ledger = self.ledger
        return {
            "seed": self.world.seed,
            "minutes": round(self.world.time / 60, 2),
            "employees": self.headcount,
            "arrived": ledger.arrived,
            "served": ledger.served,
            "lost": ledger.lost,
            "inside": len(self.customers),
            "items_sold": ledger.items_sold,
            "revenue": ledger.revenue / 100,
            "cost_of_goods": ledger.cost_of_goods / 100,
            "wages": ledger.wages / 100,
            "profit": ledger.profit / 100,
            "lost_sales": ledger.lost_sales.total() / 100,
            "lost_sales_by_cause": {c: n / 100 for c, n in sorted(ledger.lost_sales.items())},
            "lost_by_cause": dict(sorted(ledger.lost_customers.items())),
            "mean_wait": round(ledger.mean_wait, 2),
            "p95_wait": ledger.wait_percentile(95),
            "longest_queue": ledger.longest_queue,
            "mean_cleanliness": round(ledger.cleanliness.mean, 4),
            "lowest_cleanliness": round(ledger.cleanliness.lowest, 4),
            "actions": dict(sorted(ledger.actions.items())),
            "plans": ledger.plans,
            "objects": dict(sorted(self.object_counts.items())),
            **self.supply.report(),
            "self_checkout_served": ledger.self_checkouts.served,
            "self_checkout_needed_help": ledger.self_checkouts.needed_help,
            "self_checkout_helped": ledger.self_checkouts.helped,
            **ledger.by_period(),
        }


def _aimed_within(hall: Hall, actions: list[Task]) -> dict[str, Task]:
    """Have each action aim at the hall's own tag, so that other halls' changes wake nobody."""
    for action in actions:
        if action.target is not None:
            action.target = hall.zone.own(action.target)
    return {action.name: action for action in actions}
