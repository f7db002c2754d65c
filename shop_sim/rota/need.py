"""How many people each half hour needs, by simulation.

Hours with like numbers of customers need like staff, so only a few steady rates are simulated, and
the rest are read off the curve through them.
"""

import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import accumulate

import attrs

from shop_sim.config.footfall import MAX_ARRIVALS, Footfall
from shop_sim.config.units import HOUR, MILLION
from shop_sim.rota.capacity import Capacity
from shop_sim.rota.results import strain
from shop_sim.rota.rules import SLOT, ServiceLevel
from shop_sim.rota.slots import PERIOD, Headcount, Post, period_of, slots_between
from shop_sim.rota.trials import Simulator, Trial
from shop_sim.settings import ShopSettings

# Plain choices. The checks that follow put right what they get wrong.
SHARES_OF_PEAK = (0.12, 0.3, 0.5, 0.72, 1)
SEEDS_A_RATE, CUSTOMERS_A_RUN = 2, 180
RUNS_AT_ONCE = len(SHARES_OF_PEAK) * SEEDS_A_RATE
SHORTEST_RUN, LONGEST_RUN = HOUR / 2, 4 * HOUR
BUSIEST_TILL = 0.8
"""The share of their time that cashiers can be busy before the queue grows long."""


@attrs.frozen
class NeedCurve:
    """Points of customers an hour and the staff for them, in fractions of a person."""

    points: tuple[tuple[float, float], ...]

    def staff_for(self, rate: float) -> float:
        points = ((0, 0), *self.points)
        above = min(max(1, bisect_left(points, (rate,))), len(points) - 1)
        (low, fewer), (high, more) = points[above - 1 : above + 1]
        return fewer + (more - fewer) * min(1, (rate - low) / (high - low))


def slot_rates(footfall: Footfall) -> dict[int, float]:
    """For each slot in which the doors are open, the customers an hour of its half hour."""
    customers: defaultdict[int, float] = defaultdict(float)
    slots: defaultdict[int, dict[int, None]] = defaultdict(dict)
    for start, end, rate in footfall.intervals:
        for slot in slots_between(start, end):
            customers[period_of(slot)] += rate * (min(end, slot + SLOT) - max(start, slot)) / HOUR
            slots[period_of(slot)][slot] = None
    return {
        slot: customers[period] * HOUR / (len(opened) * SLOT)
        for period, opened in slots.items()
        for slot in opened
    }


def need_for(
    rates: Mapping[int, float], curve: NeedCurve, capacity: Capacity, thrift: float = 0
) -> Headcount:
    """`thrift` takes off so many times the square root of the staff, as queues scale that way."""
    need: Headcount = Counter()
    for slot, rate in rates.items():
        exact = curve.staff_for(rate)
        staff = need[Post(slot)] = max(1, math.ceil(exact - thrift * math.sqrt(exact) - 1e-9))
        cashiers = math.ceil(capacity.load(rate) / BUSIEST_TILL)
        need[Post(slot, "serve")] = max(1, min(cashiers, staff, capacity.tills))
        if staff > 1 and slot % HOUR < PERIOD:  # shelves and floors can wait for half an hour
            need[Post(slot, "restock")] = need[Post(slot, "clean")] = 1
    return need


def estimate_curve(
    settings: ShopSettings, peak: float, level: ServiceLevel, simulator: Simulator
) -> NeedCurve:
    """Find the fewest who keep the level at each of some rates up to `peak`, all at once."""
    capacity = Capacity.of(settings)
    searches = [
        _Bisection(min(share * peak, MAX_ARRIVALS), capacity, simulator.fresh_seeds(SEEDS_A_RATE))
        for share in SHARES_OF_PEAK
    ]
    while tries := [(each, staff) for each in searches if (staff := each.next_staff())]:
        trials = [Trial(_steady(settings, each.rate, staff), each.seeds) for each, staff in tries]
        results = simulator.run("Estimating the need", trials, level.p95_wait)
        for (search, staff), by_day in zip(tries, results, strict=True):
            search.strains[staff] = strain(by_day[0], level).worst
    rising = accumulate((each.exact_staff() for each in searches), max)
    return NeedCurve(tuple(zip((each.rate for each in searches), rising, strict=True)))


def _steady(settings: ShopSettings, rate: float, staff: int) -> ShopSettings:
    """A few hours at one rate, if the shop opens for so long, with stock that cannot run out."""
    opening = max(end - start for start, end in settings.timetable.openings)
    seconds = max(min(CUSTOMERS_A_RUN / rate * HOUR, LONGEST_RUN, opening), SHORTEST_RUN)
    products = {
        name: attrs.evolve(product, on_shelf=None, in_store=1000 * MILLION)
        for name, product in settings.products.items()
    }
    footfall = Footfall(intervals=((0, round(seconds), rate),))
    steady = attrs.evolve(settings, footfall=footfall, products=products, rota=())
    return steady.overridden(employees=staff)


@attrs.define
class _Bisection:
    """The search at one rate. It steps out from a guess until the answer is bracketed."""

    rate: float
    capacity: Capacity
    seeds: list[int]
    strains: dict[int, float] = attrs.Factory(dict)

    def _bracket(self) -> tuple[int, int]:
        """Too few and enough, where one more than the most that are of use is taken as enough."""
        enough = (staff for staff, each in self.strains.items() if each <= 1)
        high = min(enough, default=self.capacity.most_staff + 1)
        return max((staff for staff in self.strains if staff < high), default=0), high

    def next_staff(self) -> int | None:
        low, high = self._bracket()
        if high - low == 1:
            return None
        if not self.strains:
            guess = round(1.6 * self.capacity.load(self.rate) + 0.5)
        elif low in self.strains and high in self.strains:
            guess = (low + high) // 2
        else:
            step = math.ceil((low or high) / 10) * 2 ** max(0, len(self.strains) - 2)
            guess = low + step if low else high - step
        return min(max(guess, low + 1), high - 1)

    def exact_staff(self) -> float:
        """Where the strain would be 1, if it fell by a steady factor between the last two tries."""
        low, high = self._bracket()
        if high not in self.strains:
            return low
        if low == 0:
            return self.strains[high]
        over, under = (math.log(min(max(self.strains[n], 0.1), 100)) for n in (low, high))
        return low + over / (over - under)
