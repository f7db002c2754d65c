"""Sample the shop every few seconds, and keep the readings in a fixed amount of memory."""

from bisect import bisect_right
from collections import Counter, defaultdict
from enum import Enum
from typing import NamedTuple

from shop_sim.deliveries.jobs import PuttingAway
from shop_sim.people.employee import Employee
from shop_sim.self_checkouts.helping import Helping
from shop_sim.shop import Shop

PERIOD = 2
"""Seconds between samples."""
MAX_POINTS = 360
"""Even, so that points can be merged in pairs."""
_NOT_WORK = ("rest", "start work", "go on break", "change halls", "go home")


class Activity(Enum):
    SERVING = "Serving"
    AT_TILL = "At an idle till"
    HELPING = "Helping at self-checkouts"
    RESTOCKING = "Restocking"
    DELIVERIES = "Putting deliveries away"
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


class Stretch(NamedTuple):
    """A time of unbroken recording, and the seconds that were recorded before it."""

    start: float
    end: float
    position: float


class DayRecording:
    """It only reads, so the run is the same with it or without.

    It skips the time in which the doors are shut, no customer is inside and nobody is at work.
    """

    def __init__(self, shop: Shop) -> None:
        self.shop = shop
        self.stretches = [Stretch(shop.world.time, shop.world.time, 0)]
        self._is_paused = False
        self.queue, self.tills_open, self.cleanliness = TimeSeries(), TimeSeries(), TimeSeries()
        self.revenue, self.profit = TimeSeries(), TimeSeries()
        self.stock = {shelf: TimeSeries() for shelf in shop.shelves}
        self.seconds_spent: defaultdict[str, Counter[Activity]] = defaultdict(Counter)
        self.managed = {shop.manager.is_on}
        """Both True and False if the manager was turned on or off on the way."""
        self._activity_of = _activities_by_goal(shop)
        self._read_levels()
        self._timer = shop.world.every(PERIOD, self._sample, saved=False)

    def stop(self) -> None:
        self._timer.cancel()

    @property
    def length(self) -> float:
        """The seconds recorded."""
        return max(PERIOD, self.position(self.stretches[-1].end))

    def position(self, time: float) -> float:
        """The seconds that had been recorded by that time."""
        index = bisect_right(self.stretches, time, key=lambda stretch: stretch.start)
        start, end, position = self.stretches[max(0, index - 1)]
        return position + max(0, min(time, end) - start)

    def _sample(self) -> None:
        shop, now, last = self.shop, self.shop.world.time, self.stretches[-1]
        at_work = [employee for employee in shop.employees if employee.is_paid]
        was_paused, self._is_paused = (
            self._is_paused,
            not (shop.is_open or shop.customers or at_work),
        )
        if self._is_paused:
            return
        if was_paused:
            self.stretches.append(Stretch(now - PERIOD, now, self.position(last.end)))
        else:
            self.stretches[-1] = last._replace(end=now)
        self._read_levels()
        self.managed.add(shop.manager.is_on)
        for employee in at_work:
            self.seconds_spent[employee.name][self._activity(employee)] += PERIOD

    def _read_levels(self) -> None:
        shop = self.shop
        self.queue.add(shop.queuing)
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
        if goal is None or (goal.name in _NOT_WORK and not is_tidying):
            return Activity.RESTING
        if employee.is_walking:
            return Activity.WALKING
        if is_tidying:
            return Activity.RESTOCKING if "trolley" in employee.inventory else Activity.CLEANING
        return self._activity_of.get(goal.name, Activity.OTHER)


def _activities_by_goal(shop: Shop) -> dict[str, Activity]:
    activities = {"serve": Activity.AT_TILL, "clean": Activity.CLEANING}
    for hall in shop.halls:
        activities |= {job.name: Activity.RESTOCKING for job in hall.restocking.values()}
        for job in hall.jobs.values():
            if isinstance(job, PuttingAway | Helping):
                is_help = isinstance(job, Helping)
                activities[job.name] = Activity.HELPING if is_help else Activity.DELIVERIES
    return activities
