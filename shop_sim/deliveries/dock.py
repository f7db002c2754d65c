"""Where a hall's deliveries are left, and the crates that wait there."""

import math

from goap import Entity
from goap.grid import Cell, centre
from shop_sim.floor_plan import Tile, blocks
from shop_sim.store.levels import Level
from shop_sim.store.shelves import Shelf
from shop_sim.store.zone import Zone

CONSIGNMENT = "consignment"
"""The tag of one product's crates at a dock."""


class Dock:
    """The hall's back door that is nearest to its racks or, if it has none, such a front door."""

    saved = ("crates",)

    def __init__(self, zone: Zone) -> None:
        self.zone, site = zone, zone.site
        doors = blocks(site.marked[Tile.BACK_DOOR] or site.marked[Tile.DOOR])
        self.cells: list[Cell] = min(doors, key=lambda door: math.dist(door[0], site.racks[0]))
        inside = [cell for cell in zone.floor.beside(self.cells) if cell not in self.cells]
        self.fronts = inside or self.cells
        self.crates = Level(zone.world)
        """Of all products."""
        zone.world.keep(zone.own("dock"), self)


class Consignment(Entity):
    """The full crates for one shelf that wait at the dock."""

    saved = ("crates", "delivered")

    def __init__(self, dock: Dock, shelf: Shelf) -> None:
        name = dock.zone.own(f"{shelf.product} delivery")
        super().__init__(name, centre(dock.fronts[0]), dock.zone.tags(CONSIGNMENT))
        self.dock, self.shelf, self.product = dock, shelf, shelf.product
        self.crates = self.delivered = 0
        """`delivered` counts all the items that have ever come."""
        self.facts["crates"] = 0
        shelf.pallet.facts.update(consignment=name, crates_wanted=0)

    @property
    def stock(self) -> int:
        return self.crates * self.shelf.crate

    def receive(self, crates: int) -> None:
        self.delivered += crates * self.shelf.crate
        self._add(crates)

    def move_crate_to(self, load: list[tuple[Shelf, int]]) -> None:
        load.append((self.shelf, self.shelf.crate))
        self._add(-1)

    def _add(self, crates: int) -> None:
        self.crates += crates
        self.facts["crates"] = self.crates
        self.dock.crates.change_by(crates)
