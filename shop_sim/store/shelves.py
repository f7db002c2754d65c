"""Shelves, and the pallets in the storeroom from which they are filled."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cached_property

from goap import Agent, Entity, Point
from goap.grid import Cell, centre
from shop_sim.config.units import cents
from shop_sim.store.listeners import Listeners
from shop_sim.store.zone import Zone


class Pallet(Entity):
    """One product's goods in the storeroom, on the rack at `cell`."""

    saved = ("stock",)

    def __init__(self, shelf: Shelf, cell: Cell, stock: int) -> None:
        zone, front = shelf.zone, centre(shelf.zone.floor.beside([cell])[0])
        super().__init__(zone.own(f"{shelf.product} pallet"), front, zone.tags("pallet"))
        self.shelf, self.product, self.cell, self.stock = shelf, shelf.product, cell, stock

    def place_for(self, agent: Agent) -> Point:
        zone = self.shelf.zone
        return zone.standing.take(agent, zone.floor.beside([self.cell]))

    @property
    def crates(self) -> int:
        return math.ceil(self.stock / self.shelf.crate)

    def move_crate_to(self, load: list[tuple[Shelf, int]]) -> None:
        items = min(self.stock, self.shelf.crate)
        load.append((self.shelf, items))
        self.add(-items)

    def add(self, items: int) -> None:
        self.stock += items
        self.shelf.publish()


class Shelf(Entity):
    """One product's shelf, which covers `cells`. Prices are in cents."""

    saved = ("stock", "sold", "waiting", "_was_bare")

    def __init__(self, zone: Zone, name: str, rack: Cell) -> None:
        self.zone, self.on_change, product = zone, Listeners(), zone.settings.products[name]
        self.product, self.cells = name, zone.site.shelves[name]
        self._fronts = zone.floor.beside(self.cells)
        super().__init__(zone.own(f"{name} shelf"), centre(self._fronts[0]), zone.tags("shelf"))
        self.price, self.cost = cents(product.price), cents(product.cost)
        self.room, self.crate = product.room, min(product.crate, product.room)
        self.stock = product.room if product.on_shelf is None else product.on_shelf
        self.sold = 0
        self.opening_goods = self.stock + product.in_store
        self.substitute = product.substitute
        self.waiting: dict[Agent, Callable[[], object]] = {}
        """The customers who wait for stock, each with what to call when it comes."""
        self.pallet = Pallet(self, rack, product.in_store)
        self.facts.update(pallet=self.pallet.name, crates_wanted=0)
        self._was_bare = False

    def place_for(self, agent: Agent) -> Point:
        return self.zone.standing.take(agent, self._fronts)

    @cached_property
    def trip(self) -> float:
        """The seconds that an employee walks from its pallet to it."""
        distance = self.zone.world.navigator.distance(self.pallet.position, self.position)
        return distance / self.zone.settings.staff.speed

    @property
    def fullness(self) -> float:
        return self.stock / self.room

    @property
    def is_nearly_bare(self) -> bool:
        return self.fullness <= self.zone.settings.thresholds.nearly_bare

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
        for on_filled in list(self.waiting.values()):
            on_filled()

    def publish(self) -> None:
        """Update its facts and its pallet's from the stock."""
        facts, pallet = self.facts, self.pallet
        facts["stock"], facts["nearly_bare"] = self.stock, self.is_nearly_bare
        pallet.facts["stock"], pallet.facts["crates"] = pallet.stock, pallet.crates
        if self._was_bare != (self.stock == 0):
            self._was_bare = self.stock == 0
            self.zone.ledger.bare_shelves.change_by(1 if self._was_bare else -1)
        self.on_change()
