"""Who comes, when, and for what. Nothing that happens in the shop changes it."""

import math
from collections import deque
from collections.abc import Iterable, Iterator
from random import Random
from typing import Self

import attrs

from shop_sim.config.self_checkouts import SelfCheckouts
from shop_sim.config.units import HOUR
from shop_sim.floor_plan import Tile
from shop_sim.settings import ShopSettings

# Plain choices.
MAX_ITEMS = 200
ENTRY_TIME = 20.0
"""The seconds in which those who waited for the doors to open come in."""
GO_WITHOUT_COST = 120.0
"""What going without costs a customer, in seconds of walking."""


@attrs.frozen(kw_only=True)
class Shopper:
    """All that is random about one customer. Costs are in seconds of walking."""

    items: tuple[tuple[str, float], ...]
    """Each item's product, and the cleanliness below which it is left unbought."""
    patience: float = math.inf
    longest_queue: float = math.inf
    substitute_cost: float = 2 * GO_WITHOUT_COST
    wait_cost: float = 2 * GO_WITHOUT_COST
    payment_factor: float = 1
    """An exponential variate with mean 1, for shops whose payments vary."""
    pace: float = 1
    door: int = 0
    machine_aversion: float = 0
    """What a self-checkout costs them beyond its time. Below 0, they prefer it to a till."""
    needs_help: bool = False
    """If they use a self-checkout."""


def arrival_times(settings: ShopSettings, random: Random) -> Iterator[float]:
    """Those who came early, and a Poisson process whose rate changes from interval to interval."""
    early = settings.customers.early if settings.footfall is None else 0  # its counts include them
    expected = early and settings.customers.arrivals[0] * early / HOUR
    entry, timetable = min(ENTRY_TIME, settings.minutes * 60), settings.timetable
    entries = [(time, time + entry, expected / ENTRY_TIME) for time, _ in timetable.openings]
    steady = [(start, end, rate / HOUR) for start, end, rate in timetable.intervals]
    return _PoissonProcesses(random, entries, steady)


class _PoissonProcesses:
    """Merged in order of time. Each is given as intervals: a start, an end and a rate a second.

    It is no generator, as a shop must be able to copy it.
    """

    saved = ("_intervals", "_next_times")

    def __init__(self, random: Random, *processes: Iterable[tuple[float, float, float]]) -> None:
        self._random = random
        self._intervals = [deque(each) for each in processes]
        self._next_times = [self._draw(each) for each in self._intervals]

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> float:
        if (time := min(self._next_times)) == math.inf:
            raise StopIteration
        process = self._next_times.index(time)
        self._next_times[process] = self._draw(self._intervals[process])
        return time

    def _draw(self, intervals: deque[tuple[float, float, float]]) -> float:
        while intervals:
            time, end, rate = intervals.popleft()
            if rate and (time := time + self._random.expovariate(rate)) < end:
                intervals.appendleft((time, end, rate))
                return time
        return math.inf


def draw_shopper(settings: ShopSettings, random: Random) -> Shopper:
    habits = settings.customers
    spread = math.sqrt(2 * math.log(habits.mean_items / habits.median_items))
    count = round(random.lognormvariate(math.log(habits.median_items), spread))
    weights = [product.popularity for product in settings.products.values()]
    products = random.choices(list(settings.products), weights, k=min(max(count, 1), MAX_ITEMS))

    def least_cleanliness() -> float:
        """Sales fall with the square of the dirt, so that a spill or two puts few people off."""
        draw = random.random()
        return 1 - math.sqrt(draw / habits.dirt_aversion) if habits.dirt_aversion else 0

    def cost_of_option(share: float) -> float:
        """Well below the cost of going without for this share of people, and else above it."""
        return GO_WITHOUT_COST * (random.random() / 2 + (random.random() >= share) * 1.1)

    shopper = Shopper(
        items=tuple((product, least_cleanliness()) for product in products),
        patience=habits.patience * random.uniform(0.5, 1.5),
        longest_queue=habits.longest_queue * random.uniform(0.5, 1.5),
        substitute_cost=cost_of_option(habits.substitute_share),
        wait_cost=cost_of_option(habits.wait_share),
        payment_factor=random.expovariate(1),
        pace=random.uniform(0.85, 1.15),
        door=random.randrange(1000),
    )
    has_machines = Tile.SELF_CHECKOUT.value in settings.map
    return _with_machine_habits(shopper, settings.self_checkouts) if has_machines else shopper


def _with_machine_habits(shopper: Shopper, rules: SelfCheckouts) -> Shopper:
    random = Random(shopper.pace)  # its own, so that adding machines brings the same customers
    side = -1 if random.random() < rules.liking else 1
    return attrs.evolve(
        shopper,
        machine_aversion=side * rules.preference * random.random(),
        needs_help=random.random() < rules.help_chance,
    )
