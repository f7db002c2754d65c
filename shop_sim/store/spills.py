"""Spills, and the cleanliness that they add up to."""

from __future__ import annotations

from collections.abc import Callable

from goap import Entity
from goap.grid import Cell, centre
from shop_sim.store.listeners import Listeners
from shop_sim.store.zone import Zone

MAX_SPILL = 100
"""The units of dirt that one cell can hold."""


class Spill(Entity):
    """`size` units of dirt on one cell."""

    saved = ("cell", "size")

    def __init__(self, zone: Zone, name: str, cell: Cell, on_gone: Callable[[Spill], None]) -> None:
        super().__init__(name, centre(cell), zone.tags("spill"))
        self.cell, self.size, self._on_gone = cell, 0, on_gone
        self.facts["dirty"] = True

    def on_removed(self) -> None:
        self._on_gone(self)


class SalesFloor:
    """The dirt in one hall."""

    saved = ("spills", "is_filthy", "_dirt")

    def __init__(self, zone: Zone) -> None:
        self.zone, self.on_change = zone, Listeners()
        self.spills_fact, self.filthy_fact = zone.own("spills"), zone.own("filthy")
        self.spills: dict[Cell, Spill] = {}
        self.is_filthy = False
        self.random = zone.world.stream(zone.own("dirt"))
        self.saturation = zone.settings.dirt.saturation * len(zone.site.sales_floor)
        self._dirt = 0
        zone.world.keep(zone.own("sales floor"), self)

    @property
    def cleanliness(self) -> float:
        return max(0, 1 - self._dirt / self.saturation)

    def spill(self, cell: Cell, size: int | None = None) -> Spill:
        """Dirty a cell. By default the size is random."""
        if size is None:
            size = self.random.randint(1, self.zone.settings.dirt.largest_spill)
        if cell not in self.spills:
            name = f"spill at {cell[0]},{cell[1]}"
            self.spills[cell] = self.zone.world.add(Spill(self.zone, name, cell, self.forget))
        spill = self.spills[cell]
        size = min(size, MAX_SPILL - spill.size)
        spill.size += size
        self._dirt += size
        self.publish()
        return spill

    def forget(self, spill: Spill) -> None:
        del self.spills[spill.cell]
        self._dirt -= spill.size
        self.publish()

    def publish(self) -> None:
        """Update the world's facts from the spills."""
        limits, facts = self.zone.settings.thresholds, self.zone.world.facts
        limit = limits.filthy_until if self.is_filthy else limits.filthy_below
        self.is_filthy = self.cleanliness < limit
        facts[self.spills_fact] = len(self.spills)
        facts[self.zone.own("cleanliness")] = round(self.cleanliness, 3)
        facts[self.filthy_fact] = self.is_filthy
        self.on_change()
