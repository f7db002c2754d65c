"""Shelves, the pallets in the storeroom behind them, and the job of keeping them filled."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from goap import Entity
from goap.grid import Cell, centre
from shop_sim.jobs.job import Job
from shop_sim.settings import Product, cents
from shop_sim.store.spots import Spots

if TYPE_CHECKING:
    from shop_sim.hall import Hall
    from shop_sim.people.customer import Customer
    from shop_sim.people.employee import Employee

MAX_ORDER = 8
"""The most crates in one restocking job, which keeps its plan short."""


class Pallet(Entity):
    """One product's goods in the storeroom, on the rack at `cell`."""

    def __init__(self, shelf: Shelf, cell: Cell, stock: int) -> None:
        front = centre(shelf.shop.floor.beside([cell])[0])
        hall = shelf.hall
        super().__init__(hall.own(f"{shelf.product} pallet"), front, hall.tags("pallet"))
        self.shelf, self.product, self.cell, self.stock = shelf, shelf.product, cell, stock
        self.crates_fact = hall.own(f"{self.product}: crates in store")

    @property
    def crates(self) -> int:
        return math.ceil(self.stock / self.shelf.crate)

    def hand_crate_to(self, employee: Employee) -> None:
        items = min(self.stock, self.shelf.crate)
        employee.load.append((self.shelf, items))
        self.add(-items)

    def add(self, items: int) -> None:
        self.stock += items
        self.shelf.publish()


class Shelf(Entity):
    """One product's shelf, which covers `cells`. Prices are in cents."""

    def __init__(self, hall: Hall, name: str, product: Product, rack: Cell) -> None:
        self.shop, self.hall = hall.shop, hall
        self.product, self.cells = name, hall.site.shelves[name]
        self.spots = Spots(self.shop.floor.beside(self.cells))
        super().__init__(hall.own(f"{name} shelf"), self.spots.first, hall.tags("shelf"))
        self.price, self.cost = cents(product.price), cents(product.cost)
        self.room, self.crate = product.room, min(product.crate, product.room)
        self.stock = product.room if product.on_shelf is None else product.on_shelf
        self.sold = 0
        self.opening_goods = self.stock + product.in_store
        self.substitute = product.substitute
        self.waiting: dict[Customer, None] = {}
        """The customers who hope to see it filled."""
        self.wanted_fact = hall.own(f"{name}: crates wanted")
        self.carried_fact = f"{name}: crates carried"
        self.nearly_bare_fact = hall.own(f"{name}: nearly bare")
        self.listed_fact = f"{name}: on list"
        self.pallet = Pallet(self, rack, product.in_store)
        self.job = Restocking(self)
        self._was_bare = False

    @property
    def fullness(self) -> float:
        return self.stock / self.room

    @property
    def is_nearly_bare(self) -> bool:
        return self.fullness <= self.shop.settings.thresholds.nearly_bare

    def take(self, wanted: int) -> int:
        """Take as many of `wanted` items as there are, and return how many that is."""
        taken = min(wanted, self.stock)
        self.stock -= taken
        self.publish()
        return taken

    def fill(self, items: int) -> None:
        fitting = min(items, self.room - self.stock)
        self.stock += fitting
        self.pallet.add(items - fitting)
        for customer in list(self.waiting):
            customer.stop_missing()

    def publish(self) -> None:
        """Bring the world's facts into line with the stock."""
        facts = self.shop.world.facts
        facts[self.hall.own(f"{self.product}: on shelf")] = self.stock
        facts[self.hall.own(f"{self.product}: in store")] = self.pallet.stock
        facts[self.pallet.crates_fact] = self.pallet.crates
        facts[self.nearly_bare_fact] = self.is_nearly_bare
        if self._was_bare != (self.stock == 0):
            self._was_bare = self.stock == 0
            self.shop.ledger.bare_shelves.change_by(1 if self._was_bare else -1)
        self.job.review()


class Restocking(Job):
    """The order follows the shelf until someone takes the job, and is then fixed, so it ends."""

    def __init__(self, shelf: Shelf) -> None:
        super().__init__(shelf.shop, f"restock {shelf.product}", shelf.pallet.position, shelf.hall)
        self._shelf = shelf

    @property
    def importance(self) -> float:
        priorities = self.shop.settings.priorities
        return priorities.bare_shelf if self._shelf.is_nearly_bare else priorities.restock

    def review(self) -> None:
        if self.workers:
            self.want(1)
            return
        if self.is_managed:
            self.want(0)
            return
        shelf, crates = self._shelf, 0
        if shelf.fullness <= self.shop.settings.thresholds.restock_below or shelf.is_nearly_bare:
            gap = max(0, shelf.room - shelf.stock - self.items_on_their_way())
            crates = min(gap // shelf.crate, shelf.pallet.crates, MAX_ORDER)
        self.shop.world.facts[shelf.wanted_fact] = crates
        self.want(min(crates, 1))

    @property
    def crates(self) -> int:
        """Those of the order that are still to be shelved."""
        return int(self.shop.world.facts[self._shelf.wanted_fact])

    def order(self, crates: int) -> None:
        """Set the size of the job for whoever is given it next."""
        self.shop.world.facts[self._shelf.wanted_fact] = min(crates, MAX_ORDER)

    def items_on_their_way(self) -> int:
        """Those still carried by someone who has been called to other work."""
        crates = (crate for employee in self._staff for crate in employee.load)
        return sum(items for shelf, items in crates if shelf is self._shelf)
