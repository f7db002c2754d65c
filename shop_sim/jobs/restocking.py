"""The job of keeping one shelf filled."""

from collections.abc import Sequence

from shop_sim.jobs.job import HallJob, Worker
from shop_sim.store.shelves import Shelf

MAX_ORDER = 8
"""The most crates in one order. A plain choice, which keeps the plan short."""


class Restocking(HallJob):
    """The order's size follows the stock until someone takes the job. Then it is fixed."""

    role = "restock"

    def __init__(self, shelf: Shelf, staff: Sequence[Worker]) -> None:
        super().__init__(shelf.zone, staff, f"restock {shelf.product}", shelf.pallet.position)
        self.shelf = shelf
        shelf.on_change.append(self.review)

    @property
    def importance(self) -> float:
        priorities = self.zone.settings.priorities
        return priorities.bare_shelf if self.shelf.is_nearly_bare else priorities.restock

    def review(self) -> None:
        if self.workers or self.is_managed:
            self.want(1 if self.workers else 0)
            return
        shelf, crates = self.shelf, 0
        if shelf.fullness <= self.zone.settings.thresholds.restock_below or shelf.is_nearly_bare:
            gap = max(0, shelf.room - shelf.stock - self.items_on_their_way())
            crates = min(gap // shelf.crate, shelf.pallet.crates)
        self.order(crates)
        self.want(min(crates, 1))

    @property
    def crates(self) -> int:
        """Those of the order that are still to be shelved."""
        return int(self.shelf.facts["crates_wanted"])

    def order(self, crates: int) -> None:
        """Set the size of the job for whoever takes it next."""
        self.shelf.facts["crates_wanted"] = min(crates, MAX_ORDER)

    def items_on_their_way(self) -> int:
        """Those still carried by someone who has been called to other work."""
        items = 0
        for worker in self.staff:
            if worker.load and worker.facts["cargo"] == self.shelf.pallet.name:
                items += sum(count for _, count in worker.load)
        return items
