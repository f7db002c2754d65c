"""The job of helping at self-checkouts. It calls its own workers, with or without a manager."""

import math
from functools import partial

from goap import Goal, Point, Task, Wording
from shop_sim.behaviour.reasons import not_to_do
from shop_sim.hall import Hall
from shop_sim.jobs.job import HallJob, Worker
from shop_sim.people.employee import Employee
from shop_sim.store.self_checkout import SelfCheckout

BESIDE = 0.8
"""How far from the customer a helper stands, in cells. A plain choice."""


class Helping(HallJob):
    """Wants a worker for each machine whose light is on."""

    saved = ("calling",)
    role = "serve"

    def __init__(self, hall: Hall) -> None:
        self._machines, self.rules = hall.self_checkouts, hall.zone.settings.self_checkouts
        super().__init__(hall.zone, hall.employees, "help", self._machines[0].position)
        priority = self.rules.help_priority
        needless = partial(not_to_do, self, "nobody is stuck")
        wording = Wording(
            "help a customer", reason="a customer is stuck at a self-checkout", otherwise=needless
        )
        self.goal = Goal(
            self.name, {"helped": True}, priority, repeat=True, when=self.is_open, wording=wording
        )
        self.calling: list[SelfCheckout] = []
        """The machines that need help, the longest waiting first."""
        for machine in self._machines:
            machine.on_need_change.append(self.review)

    @property
    def importance(self) -> float:
        return self.rules.help_priority

    def distance_for(self, worker: Worker) -> float:
        return min((worker.distance_to(machine.position) for machine in self.calling), default=0)

    def least_distance_for(self, worker: Worker) -> float:
        return min((math.dist(worker.position, each.position) for each in self.calling), default=0)

    def is_in_mid_task(self, worker: Worker) -> bool:
        return worker.step is not None and worker.step.target in self.calling

    def review(self) -> None:
        in_turn = dict.fromkeys((*self.calling, *self._machines))
        self.calling = [machine for machine in in_turn if machine.needs_help]
        self.want(min(self.rules.max_helpers, len(self.calling)))


class HelpCustomer(Task):
    """A cashier must close the till first. Once at the machine, a helper sees it through."""

    wording = Wording("help at {target}", going="going to {target}")
    pre = {"has_till": False}
    effects = {"helped": True}
    reserves = True
    interruptible = "while_walking"

    def __init__(self, job: Helping) -> None:
        seconds = job.rules.help_time
        super().__init__(target=job.zone.own("self-checkout"), cost=seconds, duration=seconds)
        self._job = job

    def targets(self, employee: Employee) -> list[SelfCheckout]:
        """The machine that they are seeing to, or else the one that has waited longest."""
        calling, reservations = self._job.calling, employee.world.reservations
        own = [machine for machine in calling if employee in reservations.holders(machine)]
        return own or [each for each in calling if reservations.is_open_to(each, employee)][:1]

    def destination(self, employee: Employee, machine: SelfCheckout) -> Point:
        """At the customer's elbow, or else at their back."""
        (x, y), floor = machine.position, self._job.zone.floor
        dx, dy = BESIDE * (x - machine.cell[0] - 0.5), BESIDE * (y - machine.cell[1] - 0.5)
        users = [each.position for each in employee.hall.self_checkouts if each is not machine]
        for spot in ((x + dy, y - dx), (x - dy, y + dx), (x + dx, y + dy)):
            is_open = (math.floor(spot[0]), math.floor(spot[1])) in floor.reachable
            if is_open and all(math.dist(spot, user) >= BESIDE for user in users):
                return spot
        return x + dy / 2, y - dx / 2

    def on_arrive(self, employee: Employee, machine: SelfCheckout) -> None:
        machine.begin_help(employee)

    def on_abort(self, employee: Employee, machine: SelfCheckout, cause: str) -> None:
        machine.break_off_help(employee)

    def on_finish(self, employee: Employee, machine: SelfCheckout) -> None:
        machine.finish_help()
