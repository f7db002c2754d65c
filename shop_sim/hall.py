"""A part of the shop with a queue of its own. A small shop is one hall.

Employees work in one hall, and hear only of what happens there. So the cost of a shop grows in
step with its size, and not with the square of it.
"""

from __future__ import annotations

import heapq
import math
from typing import TYPE_CHECKING

from goap import Entity, Goal, Task
from goap.grid import centre
from shop_sim.behaviour.customer_actions import customer_actions
from shop_sim.behaviour.employee_actions import employee_actions
from shop_sim.behaviour.employee_goals import employee_goals
from shop_sim.floor_plan import HallSite, Tile
from shop_sim.people.employee import TOOL_KINDS
from shop_sim.store.checkout import Queue, Serving, Till
from shop_sim.store.shelves import Shelf
from shop_sim.store.spills import Cleaning
from shop_sim.store.spots import Spots
from shop_sim.store.tools import Tool

if TYPE_CHECKING:
    from shop_sim.jobs.job import Job
    from shop_sim.people.customer import Customer
    from shop_sim.people.employee import Employee
    from shop_sim.shop import Shop

_SHELVES_WEIGHED = 4  # of the nearest in a straight line, to find the nearest on foot


class Hall:
    def __init__(self, shop: Shop, number: int, site: HallSite) -> None:
        self.shop, self.site = shop, site
        self._suffix = f" (hall {number})" if len(shop.floor.halls) > 1 else ""
        self.employees: list[Employee] = []
        self.customers: dict[Customer, None] = {}
        """Those who came in by its doors, and will pay at its tills."""
        self.arrived = 0
        self.jobs: dict[str, Job] = {}
        self.doors = tuple(map(centre, site.marked[Tile.DOOR]))
        self.seats = Spots(site.marked[Tile.SEAT])
        self._furnish()
        self.serving, self.cleaning = Serving(self), Cleaning(self)
        self.shelf_of: dict[str, Shelf] = {shelf.product: shelf for shelf in self.shelves}
        """Where its customers go for each product, which may be in another hall."""
        self.employee_actions: list[Task] = self._kept_here(employee_actions(self))
        self.employee_goals: list[Goal] = employee_goals(self)
        self.customer_actions: list[Task] = self._kept_here(customer_actions(shop.settings))

    def own(self, name: str) -> str:
        """The name of this hall's fact, tag or thing: "queuing (hall 2)", or just "queuing"."""
        return name + self._suffix

    def tags(self, *tags: str) -> tuple[str, ...]:
        """A thing here has the shop's tags, and this hall's."""
        return tuple(dict.fromkeys((*tags, *map(self.own, tags))))

    @property
    def share_of_doors(self) -> float:
        return len(self.doors) / len(self.shop.doors)

    def find_other_products(self) -> None:
        """Once every hall is furnished: what is not sold here is bought at the nearest shelf."""
        here, walk = self.queue.position, self.shop.world.navigator.distance
        for product in self.shop.settings.products:
            if product not in self.shelf_of:
                shelves = (shelf for shelf in self.shop.shelves if shelf.product == product)
                near = heapq.nsmallest(
                    _SHELVES_WEIGHED, shelves, key=lambda shelf: math.dist(here, shelf.position)
                )
                self.shelf_of[product] = min(near, key=lambda shelf: walk(here, shelf.position))

    def _furnish(self) -> None:
        shop, site, add = self.shop, self.site, self.shop.world.add
        add(Entity(self.own("door"), self.doors[len(self.doors) // 2], self.tags("door")))
        add(Entity(self.own("break room"), self.seats.first, self.tags("break room")))
        self.tools = tuple(
            add(Tool(self, kind, number, cell))
            for kind in TOOL_KINDS
            for number, cell in enumerate(site.marked[Tile[kind.upper()]], 1)
        )
        self.tills = tuple(
            add(Till(self, number, till)) for number, till in enumerate(site.tills, 1)
        )
        self.shelves = tuple(
            add(Shelf(self, name, shop.settings.products[name], site.racks[i % len(site.racks)]))
            for i, name in enumerate(site.shelves)
        )
        for shelf in self.shelves:
            add(shelf.pallet)
        self.queue = add(Queue(self))

    def _kept_here(self, actions: list[Task]) -> list[Task]:
        for action in actions:
            if action.target is not None:
                action.target = self.own(action.target)
        return actions
