"""A part of the shop with a queue of its own: its things, and their jobs. A small shop is one hall.

Employees work in one hall, and only its changes wake them. So the cost of running a shop grows in
proportion to its size, and not to the square of it.
"""

import heapq
import math
from collections.abc import Sequence
from functools import cached_property
from itertools import islice
from typing import Any

from goap import Agent, Entity, Goal, Sensor, Task
from goap.grid import centre
from shop_sim.floor_plan import Tile
from shop_sim.jobs.cleaning import Cleaning
from shop_sim.jobs.job import Job, Worker
from shop_sim.jobs.restocking import Restocking
from shop_sim.jobs.serving import Serving
from shop_sim.store.checkout import Buyer, Queue, Till, TillQueue
from shop_sim.store.listeners import Listeners
from shop_sim.store.proximity import Proximity
from shop_sim.store.self_checkout import SelfCheckout
from shop_sim.store.shelves import Shelf
from shop_sim.store.spills import SalesFloor
from shop_sim.store.spots import Seats
from shop_sim.store.tools import TOOL_KINDS, Tool
from shop_sim.store.zone import Zone

_CANDIDATES = 4  # the nearest shelves in a straight line, whose walks are measured; a plain choice
_MANY, _OFFERED = 12, 2  # of more tills or tools of a kind, only so many are offered; plain choices


class Hall:
    saved = ("employees", "customers", "arrived", "seats")

    def __init__(self, zone: Zone) -> None:
        self.zone, site, add = zone, zone.site, zone.world.add
        self.employees: list[Worker] = []
        self.customers: dict[Buyer, None] = {}
        """Those who came in by its doors, and will pay at its tills."""
        self.arrived = 0
        self.on_staff_change = Listeners()
        self.on_employee_free = Listeners()
        """Called when an employee ends a sale or a spill, or takes up a plan that is for no job."""

        # What a person who joins the hall can do and wants, by name. The shop fills these in.
        self.employee_actions: dict[str, Task] = {}
        self.employee_goals: dict[str, Goal] = {}
        self.customer_actions: dict[str, Task] = {}
        self.customer_goals: dict[str, Goal] = {}
        self.checkout_sensors: list[Sensor] = []
        """A customer has these once they have finished with the shelves."""

        self.doors = tuple(map(centre, site.marked[Tile.DOOR]))
        self.seats = Seats(site.marked[Tile.SEAT], zone.standing)
        self.queue, self.sales_floor = TillQueue(zone), SalesFloor(zone)
        add(Entity(zone.own("door"), self.doors[len(self.doors) // 2], zone.tags("door")))
        add(Entity(zone.own("break room"), self.seats.first, zone.tags("break room")))
        self.tools = tuple(
            add(Tool(zone, kind, number, cell))
            for kind in TOOL_KINDS
            for number, cell in enumerate(site.marked[Tile[kind.upper()]], 1)
        )
        self.tills = tuple(add(Till(zone, self.queue, n, at)) for n, at in enumerate(site.tills, 1))
        self.shelves = tuple(
            add(Shelf(zone, product, site.racks[i % len(site.racks)]))
            for i, product in enumerate(site.shelves)
        )
        self.shelf_of = {shelf.product: shelf for shelf in self.shelves}
        """Where its customers go for each product, which may be in another hall."""
        self.restocking = {shelf: Restocking(shelf, self.employees) for shelf in self.shelves}
        for thing in (*(shelf.pallet for shelf in self.shelves), self.queue):
            add(thing)
        self.self_checkout_queue: Queue | None = None
        self.self_checkouts: tuple[SelfCheckout, ...] = ()
        if site.self_checkouts:
            line = Queue(zone, "self-checkout queue", site.self_checkout_line, "in_machine_queue")
            self.self_checkout_queue = add(line)
            numbered = enumerate(site.self_checkouts, 1)
            self.self_checkouts = tuple(add(SelfCheckout(zone, line, n, at)) for n, at in numbered)
        self.serving = Serving(zone, self.employees, self.queue)
        self.cleaning = Cleaning(self.sales_floor, self.employees, self.tools)
        self.own_jobs = (self.serving, self.cleaning, *self.restocking.values())
        self.jobs: dict[str, Job] = {job.name: job for job in self.own_jobs}
        """Its own and those that plugins added, by the names of their goals."""

    def worth_taking(self, employee: Agent, things: Sequence[Any]) -> Sequence[Any]:
        """Of many tills or tools: the nearest that are free, or else the nearest to wait for."""
        if len(things) <= _MANY:
            return things
        reservations, wanted = employee.world.reservations, set(things)
        if own := [thing for thing in reservations.held_by(employee) if thing in wanted]:
            return own
        free = {thing for thing in things if reservations.is_turn_of(thing, employee)} or wanted
        outward = self._proximity.outward_from(employee.position)
        near = islice((thing for thing in outward if thing in free), min(_OFFERED, len(free)))
        return list(near) or things

    @cached_property
    def _proximity(self) -> Proximity:
        return Proximity((*self.tills, *self.tools), self.zone.floor.reachable)

    def find_other_products(self, all_shelves: Sequence[Shelf]) -> None:
        """What is not sold here is bought at the shelf with the shortest walk from the queue."""
        here, walk = self.queue.position, self.zone.world.navigator.distance
        for product in self.zone.settings.products:
            if product not in self.shelf_of:
                shelves = (shelf for shelf in all_shelves if shelf.product == product)
                near = heapq.nsmallest(_CANDIDATES, shelves, lambda s: math.dist(here, s.position))
                self.shelf_of[product] = min(near, key=lambda shelf: walk(here, shelf.position))
