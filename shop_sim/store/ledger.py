"""The shop's accounts: running totals for the whole run, and a tally for each hour."""

import math
from collections import Counter
from collections.abc import Callable

import attrs

from goap import World
from shop_sim.config.timetable import Timetable
from shop_sim.config.units import HOUR
from shop_sim.store.levels import HourlyLevel, Level
from shop_sim.store.periods import Periods


@attrs.frozen(kw_only=True)
class Receipt:
    """One sale. `cost` is what the shop paid for the goods, in cents."""

    items: int
    cents: int
    cost: int
    arrived_at: float
    waited: float


@attrs.frozen(kw_only=True)
class CustomerVisit:
    """One customer's time in the shop. `outcome` is "served", or why they were lost."""

    customer: str
    arrived_at: float
    left_at: float
    outcome: str
    waited: float
    items_wanted: int
    items_bought: int
    spent: int


@attrs.define(kw_only=True)
class SelfCheckoutCounts:
    """Customers who paid at a machine, who called for an employee, and to whom one came."""

    saved = ("served", "needed_help", "helped")

    served: int = 0
    needed_help: int = 0
    helped: int = 0


class Ledger:
    """Money is in cents and waits are in seconds."""

    saved = (
        *("arrived", "served", "lost", "revenue", "cost_of_goods", "items_sold"),
        *("lost_customers", "lost_sales", "self_checkouts", "actions", "plans", "longest_queue"),
        *("cleanliness", "bare_shelves", "employees", "hourly_wages", "periods"),
        *("_waits", "_total_wait"),
    )

    def __init__(self, world: World, timetable: Timetable) -> None:
        self.arrived = self.served = self.lost = 0
        """Served and lost customers are counted as they leave."""
        self.revenue = self.cost_of_goods = self.items_sold = 0
        self.lost_customers: Counter[str] = Counter()
        self.lost_sales: Counter[str] = Counter()
        """The price of what was wanted but not bought, by cause."""
        self.self_checkouts = SelfCheckoutCounts()
        self.actions: Counter[str] = Counter()
        self.plans = self.longest_queue = 0
        self.cleanliness = Level(world, 1)
        self.bare_shelves = Level(world)
        self.employees = HourlyLevel(world)
        """Those at work, and not on a break."""
        self.hourly_wages = HourlyLevel(world)
        """Of all who are being paid, in whole units."""
        self.on_visit: list[Callable[[CustomerVisit], object]] = []
        """Listeners, each called as a customer leaves."""
        self.periods = Periods(world, timetable, self.employees, self.hourly_wages)
        self._waits: Counter[int] = Counter()  # of those who paid, in tenths of a second
        self._total_wait = 0.0

    @property
    def wages(self) -> int:
        return round(self.hourly_wages.area / HOUR * 100)

    @property
    def profit(self) -> int:
        return self.revenue - self.cost_of_goods - self.wages

    @property
    def mean_wait(self) -> float:
        return self._total_wait / max(1, self._waits.total())

    def wait_percentile(self, percent: float) -> float:
        rank = math.ceil(self._waits.total() * percent / 100)
        for tenths, customers in sorted(self._waits.items()):
            rank -= customers
            if rank <= 0:
                return tenths / 10
        return 0.0

    def by_period(self) -> dict[str, object]:
        return {"hours": self.periods.hour_rows(), "days": self.periods.day_rows()}

    def add_arrival(self, time: float) -> None:
        self.arrived += 1
        self.periods.tally_at(time).arrived += 1

    def add_sale(self, receipt: Receipt) -> None:
        self.revenue += receipt.cents
        self.cost_of_goods += receipt.cost
        self.items_sold += receipt.items
        self._waits[round(receipt.waited * 10)] += 1
        self._total_wait += receipt.waited
        tally = self.periods.tally_at(receipt.arrived_at)
        tally.revenue += receipt.cents
        tally.cost_of_goods += receipt.cost
        tally.waits.append(receipt.waited)

    def add_visit(self, visit: CustomerVisit) -> None:
        tally = self.periods.tally_at(visit.arrived_at)
        if visit.outcome == "served":
            self.served += 1
            tally.served += 1
        else:
            self.lost += 1
            tally.lost += 1
            self.lost_customers[visit.outcome] += 1
        for listener in self.on_visit:
            listener(visit)
