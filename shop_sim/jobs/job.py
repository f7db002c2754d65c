"""How employees avoid all running for the same job, and let the nearest go.

A job that is short of hands calls the nearest of the least busy employees, and a moment later
anyone. That is only a fact in the world: whether to answer is up to each employee's priorities.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from goap import Point, State
from goap.agents import Timer

if TYPE_CHECKING:
    from shop_sim.hall import Hall
    from shop_sim.people.employee import Employee
    from shop_sim.shop import Shop

FIRST_REFUSAL = 2.0
"""Seconds for which a call is for one employee alone."""
ANYONE, NOBODY = "anyone", "nobody"


class Job:
    """Work for `wanted` employees at once. It has the name of the goal that does it.

    It is open to the employees of `hall` or, without one, to those of the whole shop.
    """

    def __init__(self, shop: Shop, name: str, place: Point, hall: Hall | None = None) -> None:
        self.shop, self.name, self.place = shop, name, place
        self._staff = (hall or shop).employees
        self.wanted = 0
        self.workers: dict[Employee, None] = {}
        self.is_managed = False
        """A managed job calls nobody and lets nobody go: the manager does both."""
        self._shown_to: Employee | None = None
        self._call = f"call to {name if hall is None else hall.own(name)}"
        self._called: Employee | None = None
        self._lapse = Timer(None)
        shop.world.facts[self._call] = NOBODY
        (hall or shop).jobs[name] = self

    def is_open(self, state: State) -> bool:
        """Whether the employee with these facts has this job, or may take it."""
        return state["job"] == self.name or state[self._call] in (ANYONE, state["name"])

    def is_open_to(self, employee: Employee) -> bool:
        call = self.shop.world.facts[self._call]
        is_asked = call in (ANYONE, employee.name) or employee is self._shown_to
        return is_asked or employee in self.workers

    @contextmanager
    def shown_to(self, employee: Employee) -> Iterator[None]:
        """Let an employee see the job's targets, so as to say what it would cost them."""
        self._shown_to = employee
        try:
            yield
        finally:
            self._shown_to = None

    @property
    def importance(self) -> float:
        """Roughly its goal's priority. Those on the least important work are called first."""
        return 1

    def distance_for(self, employee: Employee) -> float:
        return employee.distance_to(self.place)

    def is_in_mid_task(self, worker: Employee) -> bool:
        """Such a worker is the last to be let go when fewer are wanted."""
        return bool(worker.facts["has_customer"])

    def review(self) -> None:
        """Called when the workers have changed. A subclass works `wanted` out afresh here."""
        self.want(self.wanted)

    def want(self, workers: int) -> None:
        self.wanted = workers
        if self.is_managed:
            self._announce(NOBODY)
        elif len(self.workers) > workers:
            idle_last = sorted(self.workers, key=lambda worker: not self.is_in_mid_task(worker))
            idle_last[-1].take_up(None)
        elif len(self.workers) == workers:
            self._announce(NOBODY)
        elif self.shop.world.facts[self._call] == NOBODY:
            self.call_afresh()

    def join(self, employee: Employee) -> None:
        self.workers[employee] = None
        self._announce(NOBODY)
        self.review()

    def leave(self, employee: Employee) -> None:
        del self.workers[employee]
        self.review()

    def call_afresh(self) -> None:
        others = [employee for employee in self._staff if employee not in self.workers]
        if not others:
            self._announce(ANYONE)
            return
        least = min(employee.busyness for employee in others)
        nearest = min((e for e in others if e.busyness == least), key=self.distance_for)
        self._announce(nearest.name)
        self._called = nearest
        nearest.calls[self] = None
        self._lapse = self.shop.world.after(FIRST_REFUSAL, lambda: self._announce(ANYONE))

    def _announce(self, call: str) -> None:
        self._lapse.cancel()
        if self._called is not None:
            del self._called.calls[self]
            self._called = None
        self.shop.world.facts[self._call] = call
