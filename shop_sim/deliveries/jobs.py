"""The jobs of carrying deliveries from the dock to the storeroom, one for each product."""

from collections.abc import Sequence
from functools import partial

from goap import Goal, State, Wording, at_most
from shop_sim.behaviour.reasons import not_to_do
from shop_sim.deliveries.dock import Consignment
from shop_sim.jobs.job import HallJob, Worker
from shop_sim.store.listeners import Listeners
from shop_sim.store.tools import Tool
from shop_sim.store.zone import Zone

BETWEEN_ORDERS = 0.05
"""Seconds in which the worker finds the goal met, before the next order unsets it."""


class PuttingAway(HallJob):
    """Each order is at most one trolley's load, so its worker is soon free for other work."""

    saved = ("_is_between_orders", "_reopen")
    role = "restock"

    def __init__(self, consignment: Consignment, staff: Sequence[Worker]) -> None:
        self.consignment, self.shelf = consignment, consignment.shelf
        name = f"put away {self.shelf.product}"
        super().__init__(self.shelf.zone, staff, name, consignment.position)
        self.on_review, self._is_between_orders = Listeners(), False
        self.shelf.on_change.append(self._follow_the_stock)

    @property
    def importance(self) -> float:
        """Spare-time work until the storeroom runs low, and urgent once the shelf does too."""
        shelf, rank = self.shelf, self.zone.settings.priorities
        if shelf.is_nearly_bare and not shelf.pallet.stock:
            return rank.bare_shelf
        return rank.storeroom_low if shelf.pallet.stock < shelf.room else rank.delivery

    def _priority(self, state: State) -> float:
        rank = self.zone.settings.priorities
        urgency: float = state[f"{self.consignment.name}.urgency"]
        if state["job"] == self.name:
            return max(urgency, rank.delivery + rank.goods_in_hand * bool(state["crates"]))
        return urgency

    @property
    def goal(self) -> Goal:
        done = {f"{self.shelf.pallet.name}.crates_wanted": at_most(0)}
        wording = Wording(
            self.name,
            reason="a delivery has come",
            otherwise=partial(not_to_do, self, "no crates need moving yet"),
        )
        return Goal(self.name, done, self._priority, when=self.is_open, wording=wording)

    def review(self) -> None:
        self.on_review()

    def offer(self, crates: int) -> None:
        """Ask for up to so many to be put away. An order is fixed once someone has taken it."""
        if self._is_between_orders:
            crates = 0
        if not self.workers:
            self.shelf.pallet.facts["crates_wanted"] = min(crates, self.consignment.crates)
            self.consignment.facts["urgency"] = self.importance
        self.want(1 if crates else 0)

    def end_order(self, worker: Worker) -> None:
        self._is_between_orders = True
        worker.take_up(None)
        self.world.after(BETWEEN_ORDERS, self._reopen)

    def _reopen(self) -> None:
        self._is_between_orders = False
        self.review()

    def _follow_the_stock(self) -> None:
        if self.consignment.crates and self.importance != self.consignment.facts["urgency"]:
            self.review()


class Unloading:
    """Offers a hall's most urgent jobs of putting away, to at most `workers` people at once."""

    def __init__(self, jobs: Sequence[PuttingAway], tools: Sequence[Tool], zone: Zone) -> None:
        self._jobs, self._settings = jobs, zone.settings
        self._trolleys = [tool for tool in tools if tool.kind == "trolley"]
        for job in jobs:
            job.on_review.append(self.review)
        self.review()

    def review(self) -> None:
        taken = [job for job in self._jobs if job.workers]
        waiting = [job for job in self._jobs if job.consignment.crates and not job.workers]
        waiting.sort(key=lambda job: (-job.importance, job.shelf.pallet.stock / job.shelf.room))
        offered = {*taken, *waiting[: max(0, self._settings.deliveries.workers - len(taken))]}
        # By hand, a larger order saves no walking.
        load = self._settings.staff.trolley_crates if self._is_trolley_spare() else 1
        for job in self._jobs:
            job.offer(load if job in offered else 0)

    def _is_trolley_spare(self) -> bool:
        holders = (trolley.holder for trolley in self._trolleys)
        return any(holder is None or holder.facts["job"] is None for holder in holders)
