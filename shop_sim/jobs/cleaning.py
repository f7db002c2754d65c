"""The job of cleaning a hall's spills."""

import heapq
import math
from collections.abc import Sequence

from goap import Agent
from goap.grid import centre
from shop_sim.jobs.job import HallJob, Worker
from shop_sim.store.spills import SalesFloor, Spill
from shop_sim.store.tools import Tool


class Cleaning(HallJob):
    def __init__(self, floor: SalesFloor, staff: Sequence[Worker], tools: Sequence[Tool]) -> None:
        super().__init__(floor.zone, staff, "clean", centre(floor.zone.site.sales_floor[0]))
        self.wanted_fact = self.zone.own("cleaners_wanted")
        self.tools = [tool for tool in tools if tool.kind != "trolley"]
        self._floor = floor
        floor.on_change.append(self.review)

    def spills_for(self, cleaner: Agent) -> list[Spill]:
        """The nearest spills that nobody else has reserved: enough for a round, and one more."""
        here, is_free = cleaner.position, self.world.reservations.is_open_to
        free = (spill for spill in self._floor.spills.values() if is_free(spill, cleaner))
        count = self.zone.settings.thresholds.spills_per_round + 1
        nearest = heapq.nsmallest(count, free, key=lambda spill: math.dist(here, spill.position))
        return sorted(nearest, key=lambda spill: spill.cell)

    @property
    def importance(self) -> float:
        priorities = self.zone.settings.priorities
        return priorities.filthy_floor if self._floor.is_filthy else priorities.clean

    def distance_for(self, worker: Worker) -> float:
        """The walk to a free tool, or 0 for someone who holds one."""
        holders: list[object] = [tool.holder for tool in self.tools]
        if worker in holders:
            return 0
        free = (tool.position for tool in self.tools if tool.holder is None)
        return min(map(worker.distance_to, free), default=math.inf)

    def review(self) -> None:
        # A dirty floor wants half of the tools in use, and a filthy one two thirds: plain choices.
        # Once cleaning has begun, it goes on to the last spill.
        floor = self._floor
        is_due = self.workers or floor.cleanliness < self.zone.settings.thresholds.clean_below
        everyday = max(1, len(self.tools) // 2) if is_due else 0
        cleaners = max(everyday, math.ceil(len(self.tools) * 2 / 3) * floor.is_filthy)
        wanted = min(cleaners, len(self.tools), len(floor.spills))
        self.world.facts[self.wanted_fact] = wanted
        self.want(wanted)

    def is_in_mid_task(self, worker: Worker) -> bool:
        return worker.step is not None and worker.step.target in self._floor.spills.values()
