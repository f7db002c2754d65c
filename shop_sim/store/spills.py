"""Spills, the cleanliness that they add up to, and the job of cleaning them."""

from __future__ import annotations

import heapq
import math
from typing import TYPE_CHECKING

from goap import Entity
from goap.grid import Cell, centre
from shop_sim.jobs.job import Job

if TYPE_CHECKING:
    from shop_sim.hall import Hall
    from shop_sim.people.employee import Employee

MAX_SPILL = 100
"""The units of dirt that one cell can hold."""


class Spill(Entity):
    """`size` units of dirt on one cell. Its name is also a fact, true for as long as it lies."""

    def __init__(self, cleaning: Cleaning, cell: Cell) -> None:
        super().__init__(f"spill at {cell[0]},{cell[1]}", centre(cell), cleaning.hall.tags("spill"))
        self.cell, self.size = cell, 0
        self.cleaning = cleaning

    def on_added(self) -> None:
        self.world.facts[self.name] = True

    def on_removed(self) -> None:
        del self.world.facts[self.name]
        self.cleaning.forget(self)


class Cleaning(Job):
    def __init__(self, hall: Hall) -> None:
        shop, sales_floor = hall.shop, hall.site.sales_floor
        super().__init__(shop, "clean", centre(sales_floor[0]), hall)
        self.hall = hall
        self.spills_fact, self.filthy_fact = hall.own("spills"), hall.own("filthy")
        self.wanted_fact = hall.own("cleaners_wanted")
        self.spills: dict[Cell, Spill] = {}
        self.is_filthy = False
        self.random = shop.world.stream(hall.own("dirt"))
        self._dirt = 0
        self.saturation = shop.settings.dirt.saturation * len(sales_floor)
        self.tools = [tool for tool in hall.tools if tool.kind != "trolley"]

    @property
    def cleanliness(self) -> float:
        return max(0, 1 - self._dirt / self.saturation)

    def spill(self, cell: Cell, size: int | None = None) -> Spill:
        """Dirty a cell of this hall's sales floor. By default the size is random."""
        if size is None:
            size = self.random.randint(1, self.shop.settings.dirt.largest_spill)
        if cell not in self.spills:
            self.spills[cell] = self.shop.world.add(Spill(self, cell))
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

    def spills_for(self, employee: Employee) -> list[Spill]:
        """The nearest spills that nobody else is on the way to: a round's worth, and one more."""
        if not self.is_open_to(employee):
            return []
        here, reservations = employee.position, self.shop.world.reservations
        free = (spill for spill in self.spills.values() if reservations.is_open_to(spill, employee))
        count = self.shop.settings.thresholds.spills_per_round + 1
        nearest = heapq.nsmallest(count, free, key=lambda spill: math.dist(here, spill.position))
        return sorted(nearest, key=lambda spill: spill.cell)

    def publish(self) -> None:
        """Bring the world's facts into line with the spills."""
        limits, cleanliness = self.shop.settings.thresholds, self.cleanliness
        limit = limits.filthy_until if self.is_filthy else limits.filthy_below
        self.is_filthy = cleanliness < limit
        self.shop.world.facts.update(
            {
                self.spills_fact: len(self.spills),
                self.hall.own("cleanliness"): round(cleanliness, 3),
                self.filthy_fact: self.is_filthy,
            }
        )
        self.shop._count_dirt()
        self.review()

    @property
    def importance(self) -> float:
        priorities = self.shop.settings.priorities
        return priorities.filthy_floor if self.is_filthy else priorities.clean

    def distance_for(self, employee: Employee) -> float:
        """The walk to a tool, which is none for someone who holds one."""
        if any(tool.holder is employee for tool in self.tools):
            return 0
        free = (tool.position for tool in self.tools if tool.holder is None)
        return min(map(employee.distance_to, free), default=math.inf)

    def review(self) -> None:
        # Half of the tools are for every day, and whoever has started goes on to the last spill.
        is_due = self.workers or self.cleanliness < self.shop.settings.thresholds.clean_below
        everyday = max(1, len(self.tools) // 2) if is_due else 0
        cleaners = max(everyday, math.ceil(len(self.tools) * 2 / 3) * self.is_filthy)
        wanted = min(cleaners, len(self.tools), len(self.spills))
        self.shop.world.facts[self.wanted_fact] = wanted
        self.want(wanted)

    def is_in_mid_task(self, worker: Employee) -> bool:
        return worker.step is not None and worker.step.target in self.spills.values()
