"""The shop's deliveries: they are ordered, arrive, and are accounted for."""

from collections.abc import Sequence
from functools import partial
from statistics import fmean
from typing import Any

from goap import World
from shop_sim.config.units import MINUTE
from shop_sim.deliveries.actions import delivery_actions
from shop_sim.deliveries.dock import Consignment, Dock
from shop_sim.deliveries.jobs import PuttingAway, Unloading
from shop_sim.deliveries.ordering import crates_to_order, items_per_customer
from shop_sim.deliveries.schedule import delivery_times
from shop_sim.deliveries.stockouts import Stockouts
from shop_sim.hall import Hall
from shop_sim.settings import ShopSettings
from shop_sim.store.shelves import Shelf


class Supply:
    """In a run with no deliveries, it adds nothing to the world or to anyone's plans."""

    saved = ("_arrived", "_crates", "_deliver")

    def __init__(self, world: World, halls: Sequence[Hall], settings: ShopSettings) -> None:
        self._world, self._timetable = world, settings.timetable
        self._times = delivery_times(settings)
        self._ends = [*self._times[1:], settings.closing_time]
        self._items_each = items_per_customer(settings, halls)
        self._stockouts = {shelf: Stockouts(shelf) for hall in halls for shelf in hall.shelves}
        self._arrived = self._crates = 0
        self.docks: list[Dock] = []
        self.consignments: dict[Shelf, Consignment] = {}
        self._unloading = {hall: self._equip(hall) for hall in halls if self._times}
        self._await(0)

    def _equip(self, hall: Hall) -> Unloading:
        zone, dock = hall.zone, Dock(hall.zone)
        self.docks.append(dock)
        jobs = []
        for shelf in hall.shelves:
            consignment = self.consignments[shelf] = self._world.add(Consignment(dock, shelf))
            jobs.append(job := PuttingAway(consignment, hall.employees))
            hall.jobs[job.name], hall.employee_goals[job.name] = job, job.goal
        for action in delivery_actions(zone.settings):
            action.target = zone.own(str(action.target))
            hall.employee_actions[action.name] = action
        return Unloading(jobs, hall.tools, zone)

    def _await(self, number: int) -> None:
        if number < len(self._times):
            delay = max(0, self._times[number] - self._world.time)
            self._world.after(delay, partial(self._deliver, number))

    def _deliver(self, number: int) -> None:
        customers = self._timetable.customers_between(self._times[number], self._ends[number])
        crates = 0
        for hall, unloading in self._unloading.items():
            for shelf in hall.shelves:
                consignment = self.consignments[shelf]
                order = crates_to_order(hall, consignment, customers * self._items_each[shelf])
                consignment.receive(order)
                crates += order
            unloading.review()
        if crates:
            self._arrived, self._crates = self._arrived + 1, self._crates + crates
            self._world.record("delivery", crates=crates)
        self._await(number + 1)

    def report(self) -> dict[str, Any]:
        shelves: dict[str, list[Shelf]] = {}
        for shelf in self._stockouts:
            shelves.setdefault(shelf.product, []).append(shelf)
        stock = {product: self._stock_figures(each) for product, each in shelves.items()}
        waited = sum(dock.crates.area for dock in self.docks)
        return {
            "on_shelf_availability": round(self._availability, 4),
            "deliveries": self._arrived,
            "crates_delivered": self._crates,
            "crates_waiting": sum(each.crates for each in self.consignments.values()),
            "mean_crate_wait": round(waited / max(1, self._crates), 2),
            "stock": stock,
            "ran_out": [name for name, figures in stock.items() if figures["sold_out_minutes"]],
        }

    @property
    def _availability(self) -> float:
        """The mean share of the opening hours so far in which a shelf had goods."""
        if seconds := self._timetable.seconds_open(0, self._world.time):
            return 1 - fmean(each.seconds[0] for each in self._stockouts.values()) / seconds
        return fmean(shelf.stock > 0 for shelf in self._stockouts)

    def _stock_figures(self, shelves: Sequence[Shelf]) -> dict[str, float]:
        """Of one product: items in all halls, and minutes as the mean of its shelves."""
        opening, sold = sum(s.opening_goods for s in shelves), sum(s.sold for s in shelves)
        delivered = sum(self.consignments[s].delivered for s in shelves if s in self.consignments)
        bare, sold_out = zip(*(self._stockouts[shelf].seconds for shelf in shelves), strict=True)
        return {
            "opening": opening,
            "delivered": delivered,
            "sold": sold,
            "left": opening + delivered - sold,
            "bare_minutes": round(fmean(bare) / MINUTE, 2),
            "sold_out_minutes": round(fmean(sold_out) / MINUTE, 2),
        }
