"""What the tills can do, by arithmetic. It gives first guesses and limits, never a verdict."""

import math

import attrs

from shop_sim.config.units import HOUR
from shop_sim.floor_plan import Tile
from shop_sim.settings import ShopSettings


@attrs.frozen(kw_only=True)
class Capacity:
    tills: int
    seconds_each: float
    """The mean time for which a customer takes up a till."""
    most_staff: int
    """With more than this, someone has nothing to do however many customers come."""

    @classmethod
    def of(cls, settings: ShopSettings) -> "Capacity":
        floor, durations = settings.floor(), settings.durations
        tills = sum(len(hall.tills) for hall in floor.halls)
        others = tills + len(floor.cells(Tile.SELF_CHECKOUT))
        return cls(
            tills=tills,
            seconds_each=durations.payment + durations.scan_item * settings.customers.mean_items,
            most_staff=tills + max(3 * len(floor.halls), math.ceil(0.75 * others)),
        )

    def load(self, rate: float) -> float:
        """The tills that so many customers an hour would keep busy."""
        return rate * self.seconds_each / HOUR
