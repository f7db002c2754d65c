"""The job of cleaning a hall's spills."""

import heapq
import math
from collections.abc import Sequence
from functools import partial

from goap import Agent, Point
from goap.grid import centre
from shop_sim.jobs.job import HallJob, Worker
from shop_sim.jobs.nearest import MOST_MEASURED, nearest
from shop_sim.store.spills import SalesFloor, Spill
from shop_sim.store.tools import Tool


class Cleaning(HallJob):
    role = "clean"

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
        close = heapq.nsmallest(count, free, key=lambda spill: math.dist(here, spill.position))
        return sorted(close, key=lambda spill: spill.cell)

    @property
    def importance(self) -> float:
        priorities = self.zone.settings.priorities
        return priorities.filthy_floor if self._floor.is_filthy else priorities.clean

    def distance_for(self, worker: Worker) -> float:
        """The walk to a free tool, or 0 for someone who holds one."""
        if not (starts := self._starts_for(worker)):
            return math.inf
        straight = partial(math.dist, worker.position)
        if len(starts) > MOST_MEASURED:  # the next might be behind a wall, and slow to measure
            return worker.distance_to(min(starts, key=straight))
        return worker.distance_to(nearest(starts, straight, worker.distance_to))

    def least_distance_for(self, worker: Worker) -> float:
        straight = partial(math.dist, worker.position)
        return min(map(straight, self._starts_for(worker)), default=math.inf)

    def _starts_for(self, worker: Worker) -> list[Point]:
        holders: list[object] = [tool.holder for tool in self.tools]
        if worker in holders:
            return [worker.position]
        return [t.position for t, holder in zip(self.tools, holders, strict=True) if holder is None]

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
