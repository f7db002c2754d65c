"""Every number of a shop. Times are in seconds and distances in cells, unless named otherwise.

The defaults are plain choices for a plausible shop, except where a benchmark is named.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, Literal

import attrs

from goap import InputError
from goap.files import (
    MAX_NAME,
    did_you_mean,
    inline_map,
    read_document,
    require,
    require_name,
    structure,
    up_to,
    within,
)
from shop_sim.config.days import MAX_DAYS, Calendar, as_date
from shop_sim.config.deliveries import Deliveries
from shop_sim.config.footfall import MAX_ARRIVALS, Footfall, Interval
from shop_sim.config.self_checkouts import SelfCheckouts
from shop_sim.config.shifts import MAX_SHIFTS, Shift
from shop_sim.config.timetable import Timetable
from shop_sim.config.units import DAY, HOUR, MILLION, cents
from shop_sim.floor_plan import FloorPlan, Tile, is_shelf_symbol

DEFAULT_SHOP = Path(__file__).parent / "data" / "default.toml"

MAX_MINUTES = 100_000
MAX_EMPLOYEES = 1_000
MAX_PRODUCTS = 200
_ASCII_SYMBOLS = 36
MAX_INSIDE = 5_000
"""Customers. While there are this many, nobody else comes in."""


@attrs.frozen(kw_only=True)
class Product:
    symbol: str
    """The lower-case letter or digit that marks its shelf on the map."""
    price: float = within(0, MILLION)
    cost: float = within(0, MILLION)
    room: int = within(1, MILLION, 48)
    on_shelf: int | None = within(0, MILLION, None)
    """Items on the shelf at opening time. By default it is full."""
    in_store: int = within(0, 1000 * MILLION, 1000)
    crate: int = within(1, MILLION, 12)
    popularity: float = within(0, MILLION, 10)
    substitute: str | None = None

    def __attrs_post_init__(self) -> None:
        cause = f"must be one lower-case letter or digit, not {self.symbol[:MAX_NAME]!r}"
        require(is_shelf_symbol(self.symbol), "symbol", cause)
        for place, money in (("price", self.price), ("cost", self.cost)):
            is_whole = abs(money * 100 - cents(money)) < 1e-6
            require(is_whole, place, f"must be in whole cents, not {money}")
        fits = (self.on_shelf or 0) <= self.room
        require(fits, "on_shelf", f"is more than the shelf's room of {self.room}")


@attrs.frozen(kw_only=True)
class Staff:
    employees: int = within(0, MAX_EMPLOYEES, 5)
    wage: float = within(0, MILLION, 18)
    """For an hour."""
    speed: float = within(0.1, MILLION, 1.5)
    trolley_crates: int = within(1, 8, 4)
    overrun: float = within(0, HOUR, 600)
    """How long past a break's start, or a shift's end, a cashier still calls the next customer."""


@attrs.frozen(kw_only=True)
class Customers:
    arrivals: tuple[float, ...] = up_to(10_000, (55, 85, 120, 230, 165, 80, 105, 175))
    """Customers an hour, for each hour of the day. The list repeats if the day is longer."""
    early: float = within(0, HOUR, 240)
    """People gather at the door for this long before it opens, at the first hour's rate."""
    speed: float = within(0.1, MILLION, 1.1)
    median_items: float = within(1, 100, 3.2)
    mean_items: float = within(1, 100, 4.5)
    patience: float = within(0, 1000 * MILLION, 360)
    """For the queue. Customers vary from half of this to one and a half times it."""
    longest_queue: int = within(1, MILLION, 14)
    """A queue of this length is refused. Customers vary as for `patience`."""
    shelf_patience: float = within(0, HOUR, 60)
    substitute_share: float = within(0, 1, 0.35)
    """The share of customers who would rather take a substitute than go without."""
    wait_share: float = within(0, 1, 0.2)
    """The share who would rather wait at a bare shelf than go without."""
    dirt_aversion: float = within(0, 1, 0.35)
    """The share of a list that is left unbought when cleanliness is 0."""

    def __attrs_post_init__(self) -> None:
        require(bool(self.arrivals), "arrivals", "needs a rate for at least one hour")
        for rate in self.arrivals:
            cause = f"each rate must be from 0 to {MAX_ARRIVALS:,} an hour, not {rate}"
            require(0 <= rate <= MAX_ARRIVALS, "arrivals", cause)
        cause = f"must be at least median_items, which is {self.median_items}"
        require(self.mean_items >= self.median_items, "mean_items", cause)


@attrs.frozen(kw_only=True)
class Dirt:
    walk_per_spill: float = within(1, 1000 * MILLION, 260)
    """How far customers walk, on average, for each spill."""
    largest_spill: int = within(1, 100, 3)
    """A spill is from 1 to this many units of dirt."""
    saturation: float = within(0.001, 100, 0.12)
    """The units of dirt for each cell of the sales floor at which cleanliness is 0."""
    opening_spills: int = within(0, 1000, 4)


@attrs.frozen(kw_only=True)
class Durations:
    open_till: float = within(0, HOUR, 4)
    close_till: float = within(0, HOUR, 4)
    scan_item: float = within(0, HOUR, 3)
    payment: float = within(0, HOUR, 40)
    payment_spread: Literal["fixed", "exponential"] = "fixed"
    fetch_crate: float = within(0, HOUR, 4)
    take_trolley: float = within(0, HOUR, 14)
    fill_shelf: float = within(0, HOUR, 22)
    """For each crate."""
    take_mop: float = within(0, HOUR, 3)
    take_scrubber: float = within(0, HOUR, 15)
    mop: float = within(0, HOUR, 11)
    """For each unit of dirt, as is `scrub`."""
    scrub: float = within(0, HOUR, 4)
    put_away: float = within(0, HOUR, 2)
    rest: float = within(1, HOUR, 120)
    pick: float = within(0, HOUR, 12)
    """A customer's time at a shelf."""
    last_orders: float = within(0, 24 * HOUR, 1800)
    """How long after closing time customers who have not reached a till are sent home."""


@attrs.frozen(kw_only=True)
class Thresholds:
    """When there is work to do."""

    min_cashiers: int = within(0, MAX_EMPLOYEES, 1)
    max_cashiers: int = within(0, MAX_EMPLOYEES, MAX_EMPLOYEES)
    queue_per_cashier: float = within(0.1, MILLION, 3)
    """Customers queuing for each cashier wanted. Set by `benchmarks.manager sweep`."""
    till_linger: float = within(0, HOUR, 60)
    """How long the queue must stay short before a till closes."""
    restock_below: float = within(0, 1, 0.5)
    """A share of the shelf's room, as is `nearly_bare`."""
    nearly_bare: float = within(0, 1, 0.1)
    clean_below: float = within(0, 1, 0.92)
    """A cleanliness, as are the next two."""
    filthy_below: float = within(0, 1, 0.5)
    filthy_until: float = within(0, 1, 0.7)
    spills_per_round: int = within(1, 5, 3)
    """How many spills a cleaner plans for at once."""

    def __attrs_post_init__(self) -> None:
        cause = f"must be at least min_cashiers, which is {self.min_cashiers}"
        require(self.max_cashiers >= self.min_cashiers, "max_cashiers", cause)
        cause = f"must be at least filthy_below, which is {self.filthy_below}"
        require(self.filthy_until >= self.filthy_below, "filthy_until", cause)


@attrs.frozen(kw_only=True)
class Priorities:
    """Which work comes first. Rest has priority 0."""

    delivery: float = within(1, 1000, 8)
    """Putting one away."""
    clean: float = within(1, 1000, 10)
    restock: float = within(1, 1000, 20)
    goods_in_hand: float = within(0, 1000, 25)
    """Added to restocking once the goods are fetched."""
    idle_till: float = within(1, 1000, 30)
    storeroom_low: float = within(1, 1000, 36)
    """Putting away goods of which the storeroom has less than would fill the shelf."""
    serve: float = within(1, 1000, 40)
    per_customer_queuing: float = within(0, 1000, 4)
    """Added to `serve`, up to `long_queue`."""
    bare_shelf: float = within(1, 1000, 55)
    long_queue: float = within(1, 1000, 75)
    filthy_floor: float = within(1, 1000, 100)
    only_till: float = within(1, 1000, 120)
    """Serving a queue that nobody else is serving."""


@attrs.frozen(kw_only=True)
class Management:
    """`stint`, `tolerance` and all from `serving_on` down were tuned with `benchmarks.manager`."""

    on: bool = True
    """Whether a manager hands out the work, in place of `Thresholds` and `Priorities`."""
    period: float = within(1, HOUR, 10)
    """How often the manager reviews each hall."""
    stint: float = within(1, HOUR, 90)
    """How long an order is expected to last. A change of work must repay its cost in this time."""
    till_notice: float = within(0, HOUR, 30)
    """How far ahead baskets on their way count as queuing."""
    tolerance: float = within(0.01, 10, 1.2)
    """The share of the usual patience, or longest queue, at which a till earns its most."""
    till_linger: float = within(0, HOUR, 120)
    """How long cashiers who are not needed stay at their tills, if there is no other work."""
    first_sale: float = within(0, HOUR, 240)
    """How long a cashier who has yet to serve anyone is kept from other work."""
    serving_on: float = within(0, 100, 1.6)
    """The least that a manned till is worth while anyone queues, as a share of its takings."""
    shelf_notice: float = within(0, HOUR, 70)
    """How long before a shelf would run out its goods should arrive."""
    stocking_ahead: float = within(0, 1, 0.3)
    """The share of its margin that a refill is worth before there is any risk."""
    stocking_on: float = within(1, 100, 4)
    """How many times as much a refill is worth to whoever already has the trolley out."""
    dirt_horizon: float = within(0, 24 * HOUR, 300)
    """How long a spill is expected to lie if it is left."""
    cleaning_on: float = within(1, 100, 30)
    """How many times as much cleaning is worth once it has begun."""


@attrs.frozen(kw_only=True)
class ShopSettings:
    map: str = attrs.field(repr=False)
    """The floor as text. `shop_sim.floor_plan.Tile` has the legend."""
    products: dict[str, Product] = up_to(MAX_PRODUCTS)  # noqa: RUF009
    minutes: float = within(0, MAX_MINUTES, 480)
    """How long the doors are open on each day."""
    days: int = within(1, MAX_DAYS, 1)
    opening_hour: int = within(0, 23, 9)
    footfall: Footfall | None = None
    """In place of the three above, and of the customers' `arrivals` and `early`."""
    rota: tuple[Shift, ...] = up_to(MAX_SHIFTS, ())
    """In place of `staff.employees`."""
    staff: Staff = Staff()
    customers: Customers = Customers()
    dirt: Dirt = Dirt()
    deliveries: Deliveries = attrs.Factory(Deliveries)
    self_checkouts: SelfCheckouts = attrs.Factory(SelfCheckouts)
    durations: Durations = Durations()
    thresholds: Thresholds = Thresholds()
    priorities: Priorities = Priorities()
    manager: Management = Management()

    def __attrs_post_init__(self) -> None:
        require(bool(self.products), "products", "a shop needs at least one product")
        owners: dict[str, str] = {}
        for name, product in self.products.items():
            require_name(name, "products")
            owner = owners.setdefault(product.symbol, name)
            cause = f"{product.symbol!r} is already the symbol of {owner!r}"
            if len(self.products) > _ASCII_SYMBOLS:
                cause += "; lower-case letters of any alphabet will do, such as 'é' or 'ж'"
            require(owner == name, f"products.{name}.symbol", cause)
            others = [other for other in self.products if other != name]
            if product.substitute is not None and product.substitute not in others:
                hint = did_you_mean(product.substitute[:MAX_NAME], others)
                cause = f"there is no other product named {product.substitute[:MAX_NAME]!r}{hint}"
                raise InputError(cause, place=f"products.{name}.substitute")
        for name in self.deliveries.order_up_to:
            if name not in self.products:
                hint = did_you_mean(name[:MAX_NAME], list(self.products))
                cause = f"there is no product named {name[:MAX_NAME]!r}{hint}"
                raise InputError(cause, place="deliveries.order_up_to")
        sells = any(product.popularity for product in self.products.values())
        require(sells, "products", "at least one product needs a popularity above 0")
        can_sell = self.thresholds.max_cashiers > 0 or Tile.SELF_CHECKOUT.value in self.map
        cause = "must be at least 1, as the map has no self-checkouts"
        require(can_sell, "thresholds.max_cashiers", cause)
        cause = f"must be at most {DAY // 60:,}, as there are several days"
        require(self.days == 1 or self.minutes * 60 <= DAY, "minutes", cause)

    @cached_property
    def timetable(self) -> Timetable:
        """Without dates in the footfall, the run starts on the rota's first date, if it has one."""
        footfall = self.footfall
        first_date = footfall.calendar.first_date if footfall else None
        dates = filter(None, (as_date(shift.day) for shift in self.rota))
        calendar = Calendar(first_date or min(dates, default=None))
        intervals = footfall.intervals if footfall else tuple(self._hourly_intervals())
        return Timetable(calendar, intervals, self.rota, self.durations.last_orders)

    def _hourly_intervals(self) -> Iterator[Interval]:
        rates, length = self.customers.arrivals, self.minutes * 60
        for day in range(self.days):
            opens = day * DAY + self.opening_hour * HOUR
            for hour in range(max(1, math.ceil(length / HOUR))):
                end = opens + min(length, (hour + 1) * HOUR)
                yield opens + hour * HOUR, end, rates[hour % len(rates)]

    @property
    def closing_time(self) -> float:
        """When the doors close for the last time, in whole seconds from the start."""
        return self.timetable.openings[-1].end

    @property
    def last_orders(self) -> float:
        """When those who have not reached a till are sent home, for the last time."""
        return self.closing_time + self.durations.last_orders

    def overridden(
        self,
        *,
        minutes: float | None = None,
        employees: int | None = None,
        arrivals: float | None = None,
        manager: bool | None = None,
        days: int | None = None,
        footfall: Footfall | None = None,
        rota: Sequence[Shift] | None = None,
    ) -> ShopSettings:
        """A copy with these changed. `arrivals` is a constant rate, in customers an hour.

        With a footfall, `days` and `minutes` cut it short, counting from when the doors first open.
        """
        changes: dict[str, Any] = {}
        if footfall := footfall or self.footfall:
            opens = footfall.intervals[0][0]
            last_day = math.inf if days is None else (opens // DAY + days) * DAY
            last_minute = math.inf if minutes is None else opens + max(minutes * 60, 1)
            changes["footfall"] = footfall.between(0, min(last_day, last_minute))
        else:
            given = {"minutes": minutes, "days": days}
            changes |= {name: value for name, value in given.items() if value is not None}
        if rota is not None:
            changes["rota"] = tuple(rota)
        if employees is not None:
            changes["staff"] = attrs.evolve(self.staff, employees=employees)
        if arrivals is not None:
            changes["customers"] = attrs.evolve(self.customers, arrivals=(arrivals,), early=0)
        if manager is not None:
            changes["manager"] = attrs.evolve(self.manager, on=manager)
        return attrs.evolve(self, **changes)

    def as_data(self) -> dict[str, Any]:
        """Plain data, from which `goap.files.structure` makes these settings again."""
        return attrs.asdict(self, filter=lambda _, value: value is not None)

    def floor(self) -> FloorPlan:
        return FloorPlan(
            self.map, {name: product.symbol for name, product in self.products.items()}
        )


def load_shop(path: str | PathLike[str] | None = None) -> ShopSettings:
    """Read and check a shop file. Without a map or products, it has the default shop's."""
    return read_shop(path)[0]


def read_shop(path: str | PathLike[str] | None) -> tuple[ShopSettings, list[Path]]:
    """The settings, and the files that they came from, which no output may replace."""
    file = DEFAULT_SHOP if path is None else path
    data = read_document(file)
    if not data:
        raise InputError("the file has no settings in it", file=file)
    map_file = inline_map(data, file)
    if "map" not in data or "products" not in data:
        default = read_document(DEFAULT_SHOP)
        inline_map(default, DEFAULT_SHOP)
        data = {**default, **data}
    settings = structure(data, ShopSettings, file=file)
    try:
        settings.timetable  # noqa: B018
    except InputError as error:
        raise InputError(error.cause, file=file, place=error.place) from None
    try:
        settings.floor()
    except InputError as error:
        place = error.place if map_file else ", ".join(filter(None, ("map", error.place)))
        raise InputError(error.cause, file=map_file or file, place=place) from None
    return settings, [Path(each) for each in (file, map_file) if each is not None]
