"""What a manager can see and expect in one hall.

It reads the floor, the clock and the shop's usual figures. It never reads a customer's list or
patience, nor who is yet to come.
"""

import math
from bisect import bisect_right
from collections.abc import Sequence
from operator import attrgetter

from shop_sim.config.timetable import Span
from shop_sim.config.units import HOUR
from shop_sim.hall import Hall
from shop_sim.store.shelves import Shelf

SMOOTHING = 900.0
"""The time constant, in seconds, of the moving average of arrivals. A plain choice."""
PREPARATION = 1800.0
"""Seconds before the doors open at which work for that opening begins. A plain choice."""
WALK_PER_ITEM = 10
"""Cells that a customer walks for each item. A rough guess."""
TILLS_SAMPLED = 16
"""The most tills whose walks from the queue are measured for their mean. A plain choice."""


class Forecast:
    """Money is in cents, and rates are per second."""

    saved = ("_opening", "_counted", "_counted_at", "footfall", "trading_left")

    def __init__(self, hall: Hall, all_halls: Sequence[Hall]) -> None:
        settings = hall.zone.settings
        self._hall, self._world, self._timetable = hall, hall.zone.world, settings.timetable
        habits, seconds = settings.customers, settings.durations
        popularity = sum(product.popularity for product in settings.products.values())
        in_basket = {
            hall.shelf_of[name]: habits.mean_items * product.popularity / popularity
            for name, product in settings.products.items()
        }
        # Items taken for each of this hall's customers, with those taken by other halls' customers.
        self._items_each = {
            shelf: in_basket[shelf] * (_doors_served(shelf, all_halls) / len(hall.doors))
            for shelf in hall.shelves
        }
        margins = (items * (s.price - s.cost) for s, items in in_basket.items())
        self.basket_margin = max(1.0, sum(margins))
        self.sale_time = 1 + seconds.payment + seconds.scan_item * habits.mean_items
        walk = self._world.navigator.distance
        tills = hall.tills[:: math.ceil(len(hall.tills) / TILLS_SAMPLED)]
        approach = sum(walk(hall.queue.position, till.customer_spot) for till in tills)
        self.checkout_time = self.sale_time + approach / len(tills) / habits.speed
        self.shopping_time = 1 + habits.mean_items * (seconds.pick + WALK_PER_ITEM / habits.speed)
        self._share_of_doors = len(hall.doors) / sum(len(each.doors) for each in all_halls)
        self._expect(self._timetable.openings[0])

    def _expect(self, opening: Span) -> None:
        """Each opening starts from its usual rate, as a night says nothing of the morning."""
        self._opening, self._counted, self._counted_at = opening, self._hall.arrived, opening.start
        self.footfall: float = self._timetable.rate_at(opening.start) / HOUR * self._share_of_doors
        self._count_down()

    def _count_down(self) -> None:
        self.trading_left = max(0, self._opening.end + self.shopping_time / 2 - self._world.time)
        """Seconds from the last update until the last customer should be done with the shelves."""

    def update_footfall(self) -> None:
        now, arrived = self._world.time, self._hall.arrived
        if (opening := self._timetable.opening_at(now + PREPARATION)) != self._opening:
            self._expect(opening)
        if (elapsed := now - self._counted_at) > 0:
            lately = (arrived - self._counted) / elapsed
            self.footfall += (lately - self.footfall) * -math.expm1(-elapsed / SMOOTHING)
            self._counted, self._counted_at = arrived, now
        self._count_down()

    @property
    def browsing(self) -> int:
        """The customers still among the shelves."""
        return sum(
            not (c.ticket or c.facts["fed_up"] or c.facts["paid"]) for c in self._hall.customers
        )

    @property
    def opens_in(self) -> float:
        """Seconds until the doors are open: 0 if they are, and infinite after the last day."""
        now, openings = self._world.time, self._timetable.openings
        coming = bisect_right(openings, now, key=attrgetter("end"))
        return max(0, openings[coming].start - now) if coming < len(openings) else math.inf

    def share_done_in(self, seconds: float) -> float:
        """Of those who are browsing, the share that should reach the tills in this time."""
        return min(1, seconds / self.shopping_time)

    def demand(self, shelf: Shelf, seconds: float) -> float:
        """The items that should be wanted from a shelf in this time."""
        return self.footfall * self._items_each[shelf] * min(seconds, self.trading_left)

    def risk_of_running_out(self, shelf: Shelf, seconds: float) -> float:
        expected = self.demand(shelf, seconds)
        if not expected:
            return 0
        # People take several of a thing, so demand varies about twice as much as a Poisson count.
        # This is the tail of that normal distribution.
        return math.erfc((shelf.stock - expected) / (2 * math.sqrt(expected))) / 2


def _doors_served(shelf: Shelf, halls: Sequence[Hall]) -> int:
    return sum(len(hall.doors) for hall in halls if hall.shelf_of[shelf.product] is shelf)
