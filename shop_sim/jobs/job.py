"""How a job finds its workers when there is no manager.

A job that needs a worker calls the nearest of the least busy employees, and a moment later anyone.
The call is only a fact in the world: each employee's priorities decide whether to answer.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Protocol

from goap import Point, State, Step, World
from goap.agents import Timer
from shop_sim.config.shifts import Role
from shop_sim.jobs.nearest import nearest
from shop_sim.store.shelves import Shelf
from shop_sim.store.zone import Zone

EXCLUSIVE_CALL = 2.0
"""Seconds for which a call is for one employee alone. A plain choice."""
ANYONE, NOBODY = "anyone", "nobody"


def role_fact(role: Role | None) -> str:
    """A worker's fact that says whether they may now do work that needs this role, or none."""
    return "on duty" if role is None else f"may {role}"


class Worker(Protocol):
    """What a job needs of an employee."""

    name: str
    job: Job | None
    calls: dict[Job, None]
    load: list[tuple[Shelf, int]]

    @property
    def position(self) -> Point: ...
    @property
    def busyness(self) -> float: ...
    @property
    def step(self) -> Step | None: ...
    @property
    def facts(self) -> Mapping[str, object]: ...
    @property
    def inventory(self) -> Container[str]: ...
    def distance_to(self, point: Point) -> float: ...
    def may_do(self, job: Job) -> bool: ...
    def take_up(self, job: Job | None) -> None: ...


class Job(ABC):
    """Work for `wanted` of the `staff` at once. It has the name of the goal that does it."""

    saved: tuple[str, ...] = ("wanted", "workers", "is_managed", "_called", "_announce")

    role: Role | None = None
    """What a worker's shift must allow, if anything."""

    def __init__(self, world: World, staff: Sequence[Worker], name: str, call_fact: str) -> None:
        self.world, self.staff, self.name, self._call_fact = world, staff, name, call_fact
        self.wanted = 0
        self.workers: dict[Worker, None] = {}
        self.is_managed = False
        """A managed job calls and releases nobody: the manager does both."""
        self._shown_to: Worker | None = None
        self._called: tuple[Worker, Timer] | None = None
        world.facts[call_fact] = NOBODY
        world.keep(call_fact, self)

    @property
    def permit_fact(self) -> str:
        return role_fact(self.role)

    def is_open(self, state: State) -> bool:
        """Whether the employee with these facts has this job, or may take it."""
        if state["job"] == self.name:
            return True
        call = state[self._call_fact]
        return call != NOBODY and call in (ANYONE, state["name"]) and state[self.permit_fact]

    def is_open_to(self, worker: Worker) -> bool:
        if worker is self._shown_to or worker in self.workers:
            return True
        if self.is_managed:
            return False
        return self.world.facts[self._call_fact] in (ANYONE, worker.name) and worker.may_do(self)

    @contextmanager
    def shown_to(self, worker: Worker) -> Iterator[None]:
        """Let an employee see the job's targets, so that a plan for it can be priced."""
        self._shown_to = worker
        try:
            yield
        finally:
            self._shown_to = None

    @property
    @abstractmethod
    def importance(self) -> float:
        """Roughly its goal's priority. Those on the least important work are called first."""

    @abstractmethod
    def distance_for(self, worker: Worker) -> float:
        """How far the worker must walk to begin."""

    def least_distance_for(self, worker: Worker) -> float:
        """A quick figure that `distance_for` never goes below."""
        return 0

    @abstractmethod
    def review(self) -> None:
        """Work out how many workers are needed now, and pass that to `want`."""

    def is_in_mid_task(self, worker: Worker) -> bool:
        """Such a worker is the last to be released when fewer are wanted."""
        return bool(worker.facts["has_customer"])

    def want(self, workers: int) -> None:
        self.wanted = workers
        if self.is_managed or len(self.workers) == workers:
            self._announce(NOBODY)
        elif len(self.workers) > workers:
            idle_last = sorted(self.workers, key=lambda worker: not self.is_in_mid_task(worker))
            idle_last[-1].take_up(None)
        elif self.world.facts[self._call_fact] == NOBODY:
            self.call_nearest()

    def join(self, worker: Worker) -> None:
        self.workers[worker] = None
        self._announce(NOBODY)
        self.review()

    def leave(self, worker: Worker) -> None:
        del self.workers[worker]
        self.review()

    def call_nearest(self) -> None:
        others = [each for each in self.staff if each not in self.workers and each.may_do(self)]
        if not others:
            self._announce(ANYONE)
            return
        least = min(worker.busyness for worker in others)
        idlest = [worker for worker in others if worker.busyness == least]
        called = nearest(idlest, self.least_distance_for, self.distance_for)
        self._announce(called.name)
        called.calls[self] = None
        self._called = called, self.world.after(EXCLUSIVE_CALL, partial(self._announce, ANYONE))

    def _announce(self, call: str) -> None:
        if self._called is not None:
            (worker, timeout), self._called = self._called, None
            timeout.cancel()
            del worker.calls[self]
        self.world.facts[self._call_fact] = call


class HallJob(Job):
    """A job for the employees of one hall, which begins at `place`."""

    def __init__(self, zone: Zone, staff: Sequence[Worker], name: str, place: Point) -> None:
        super().__init__(zone.world, staff, name, zone.own(f"call to {name}"))
        self.zone, self._place = zone, place

    def distance_for(self, worker: Worker) -> float:
        return worker.distance_to(self._place)

    def least_distance_for(self, worker: Worker) -> float:
        return math.dist(worker.position, self._place)
