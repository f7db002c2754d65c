"""The job of staffing a hall's tills."""

import math
from collections.abc import Sequence

from goap.agents import Timer
from shop_sim.jobs.job import HallJob, Worker
from shop_sim.store.checkout import Queue
from shop_sim.store.zone import Zone


class Serving(HallJob):
    """A longer queue wants more cashiers at once. A shorter one releases them one by one."""

    saved = ("_linger", "_release_one")
    role = "serve"

    def __init__(self, zone: Zone, staff: Sequence[Worker], queue: Queue) -> None:
        super().__init__(zone, staff, "serve", queue.position)
        self.cashiers_fact = zone.own("cashiers")
        self._queue = queue
        self._linger: Timer | None = None
        queue.on_change.append(self.review)

    @property
    def importance(self) -> float:
        priorities = self.zone.settings.priorities
        return priorities.long_queue if len(self.workers) > 1 else priorities.only_till

    def distance_for(self, worker: Worker) -> float:
        return 0 if "till" in worker.inventory else super().distance_for(worker)

    def least_distance_for(self, worker: Worker) -> float:
        return 0 if "till" in worker.inventory else super().least_distance_for(worker)

    def review(self) -> None:
        if self.is_managed:
            self._stop_lingering()
            self.want(len(self.workers))
        else:
            self._follow_the_queue()
        self.world.facts[self.zone.own("cashiers_wanted")] = self.wanted
        self.world.facts[self.cashiers_fact] = len(self.workers)

    def _follow_the_queue(self) -> None:
        limits, tills = self.zone.settings.thresholds, len(self.zone.site.tills)
        for_queue = math.ceil(len(self._queue) / limits.queue_per_cashier)
        needed = min(max(for_queue, limits.min_cashiers), limits.max_cashiers, tills)
        if needed >= self.wanted:
            self._stop_lingering()
        elif self._linger is None:
            self._linger = self.world.after(limits.till_linger, self._release_one)
        self.want(max(needed, self.wanted))

    def _stop_lingering(self) -> None:
        if self._linger is not None:
            self._linger.cancel()
            self._linger = None

    def _release_one(self) -> None:
        self._linger = None
        self.wanted -= 1
        self.review()
