"""Sample the shop every few seconds, and keep the readings in a fixed amount of memory."""

from collections import Counter, defaultdict
from enum import Enum

from shop_sim.people.employee import Employee
from shop_sim.shop import Shop

PERIOD = 2
"""Seconds between samples."""
MAX_POINTS = 360
"""Even, so that points can be merged in pairs."""


class Activity(Enum):
    SERVING = "Serving"
    AT_TILL = "At an idle till"
    RESTOCKING = "Restocking"
    CLEANING = "Cleaning"
    OTHER = "Other jobs"
    WALKING = "Walking for a job"
    RESTING = "Resting"


class TimeSeries:
    """Readings, as the means of equal intervals that double in length when there are too many."""

    def __init__(self) -> None:
        self._sums: list[float] = []
        self._interval = 1
        self._count = 0

    def add(self, reading: float) -> None:
        if self._count == MAX_POINTS * self._interval:
            self._sums = [a + b for a, b in zip(self._sums[::2], self._sums[1::2], strict=True)]
            self._interval *= 2
        if self._count % self._interval == 0:
            self._sums.append(0)
        self._sums[-1] += reading
        self._count += 1

    def points(self) -> list[tuple[float, float]]:
        """For each interval, the seconds from the first reading to its middle, and its mean."""
        points = []
        for index, total in enumerate(self._sums):
            first = index * self._interval
            readings = min(self._interval, self._count - first)
            points.append(((first + (readings - 1) / 2) * PERIOD, total / readings))
        return points


class DayRecording:
    """It only reads, so the run is the same with it or without."""

    def __init__(self, shop: Shop) -> None:
        self.shop, self.began = shop, shop.world.time
        self.queue, self.tills_open, self.cleanliness = TimeSeries(), TimeSeries(), TimeSeries()
        self.revenue, self.profit = TimeSeries(), TimeSeries()
        self.stock = {shelf: TimeSeries() for shelf in shop.shelves}
        self.seconds_spent: defaultdict[str, Counter[Activity]] = defaultdict(Counter)
        self.managed = {shop.manager.is_on}
        """Both True and False if the manager was turned on or off on the way."""
        jobs = (job for hall in shop.halls for job in hall.jobs.values())
        self._restocking = {job.name for job in jobs if job.role == "restock"}
        self._read_levels()
        self._timer = shop.world.every(PERIOD, self._sample)

    def stop(self) -> None:
        self._timer.cancel()

    def _sample(self) -> None:
        self._read_levels()
        self.managed.add(self.shop.manager.is_on)
        for employee in self.shop.employees:
            self.seconds_spent[employee.name][self._activity(employee)] += PERIOD

    def _read_levels(self) -> None:
        shop = self.shop
        self.queue.add(len(shop.queue))
        self.tills_open.add(shop.tills_open)
        self.cleanliness.add(shop.cleanliness)
        self.revenue.add(shop.ledger.revenue / 100)
        self.profit.add(shop.ledger.profit / 100)
        for shelf, series in self.stock.items():
            series.add(shelf.stock)

    def _activity(self, employee: Employee) -> Activity:
        # Closing a till or putting a tool away belongs to the last job, not to the next goal.
        if "till" in employee.inventory and not employee.is_walking:
            return Activity.SERVING if employee.facts["has_customer"] else Activity.AT_TILL
        goal, step = employee.goal, employee.step
        is_tidying = step is not None and step.name == "put_away"
        if goal is None or (goal.name == "rest" and not is_tidying):
            return Activity.RESTING
        if employee.is_walking:
            return Activity.WALKING
        if is_tidying:
            return Activity.RESTOCKING if "trolley" in employee.inventory else Activity.CLEANING
        if goal.name == "serve":
            return Activity.AT_TILL
        if goal.name in self._restocking:
            return Activity.RESTOCKING
        return Activity.CLEANING if goal.name == "clean" else Activity.OTHER
