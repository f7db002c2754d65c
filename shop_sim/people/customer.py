"""A customer: a shopping list, a basket, and limited patience."""

from __future__ import annotations

import math
from collections import Counter
from operator import itemgetter
from typing import Protocol

from goap import Agent, Point
from shop_sim.arrivals import Shopper
from shop_sim.hall import Hall
from shop_sim.store.ledger import CustomerVisit, Receipt
from shop_sim.store.shelves import Shelf


class Premises(Protocol):
    """What a customer, who may walk through several halls, needs of the shop."""

    doors: tuple[Point, ...]
    customers: dict[Customer, None]

    def hall_at(self, point: Point) -> Hall: ...
    def spill(self, point: Point) -> object: ...


class Customer(Agent):
    """Plans with private facts alone: a shelf is found to be bare only by going there."""

    saved = (
        *("shopper", "to_buy", "basket", "missing", "complaint"),
        *("arrived_at", "ticket", "queued_at", "waited", "bought", "spent"),
        *("_is_comparing_queues", "stop_missing", "_spill_here"),
    )

    def __init__(self, shop: Premises, name: str, shopper: Shopper) -> None:
        self.door = shop.doors[shopper.door % len(shop.doors)]
        self.hall = hall = shop.hall_at(self.door)
        self.to_buy: dict[Shelf, list[float]] = {}
        """For each item still wanted from a shelf, the least cleanliness at which it is bought."""
        for product, least_cleanliness in sorted(shopper.items, key=itemgetter(0)):
            self.to_buy.setdefault(hall.shelf_of[product], []).append(least_cleanliness)
        super().__init__(
            name,
            self.door,
            "customer",
            actions=hall.customer_actions.values(),
            goals=hall.customer_goals.values(),
            facts={
                "shelves_to_visit": len(self.to_buy),
                "substitute_cost": shopper.substitute_cost,
                "wait_cost": shopper.wait_cost,
            },
            speed=hall.zone.settings.customers.speed * shopper.pace,
        )
        self._premises, self._zone, self.shopper = shop, hall.zone, shopper
        self.basket: Counter[Shelf] = Counter()
        self.missing: Shelf | None = None
        """The bare shelf that the customer is facing."""
        self.arrived_at = hall.zone.world.time
        self.ticket, self.queued_at, self.waited = 0, math.inf, 0.0
        self.bought = self.spent = 0
        self.complaint: str | None = None
        """Why the customer gave up, or else the last reason for not buying something."""

    # At the shelves

    def stand_at(self, shelf: Shelf | None) -> Point | None:
        return None if shelf is None else shelf.place_for(self)

    def pick(self, shelf: Shelf) -> None:
        """Take the listed items that the shelf has, unless the floor is too dirty for them."""
        listed, floor = self.to_buy[shelf], self._premises.hall_at(shelf.position).sales_floor
        wanted = [least for least in listed if floor.cleanliness >= least]
        self._lose(shelf, len(listed) - len(wanted), "dirt")
        self.to_buy[shelf] = wanted[self._put_in_basket(shelf, len(wanted)) :]
        if self.to_buy[shelf]:
            self.missing = shelf
            self.facts.update(missing=True, tried_substitute=False)
        else:
            self.cross_off(shelf)

    def substitute(self, other: Shelf) -> None:
        assert self.missing is not None
        wanted = self.to_buy[self.missing]
        del wanted[: self._put_in_basket(other, len(wanted))]
        if not wanted:
            self.cross_off(self.missing)

    def cross_off(self, shelf: Shelf, cause: str = "bare shelf") -> None:
        self._lose(shelf, len(self.to_buy.pop(shelf)), cause)
        self.facts["shelves_to_visit"] = len(self.to_buy)
        if shelf is self.missing:
            self.stop_missing()
        if not self.to_buy and self.basket and self.hall.checkout_sensors:
            self._is_comparing_queues = True

    @property
    def _is_comparing_queues(self) -> bool:
        return any(sensor in self.hall.checkout_sensors for sensor in self.sensors)

    @_is_comparing_queues.setter
    def _is_comparing_queues(self, is_comparing: bool) -> None:
        if is_comparing:
            self.sensors = (*self.sensors, *self.hall.checkout_sensors)

    def stop_missing(self) -> None:
        if self.missing is not None:
            self.missing.waiting.pop(self, None)
        self.missing = None
        self.facts["missing"] = False

    def _put_in_basket(self, shelf: Shelf, wanted: int) -> int:
        taken = shelf.take(wanted)
        if taken:
            self.basket[shelf] += taken
            self.facts["has_goods"] = True
        return taken

    def _lose(self, shelf: Shelf, items: int, cause: str) -> None:
        if items:
            self._zone.ledger.lost_sales[cause] += items * shelf.price
            self.complaint = cause

    # At the checkouts

    @property
    def patience_left(self) -> float:
        """Seconds more that they will queue. Infinite if last orders come first."""
        deadline = self.queued_at + self.shopper.patience
        is_too_late = deadline > self._zone.settings.timetable.last_orders_at(self.queued_at)
        return math.inf if is_too_late else max(0, deadline - self.world.time)

    @property
    def scanning_time(self) -> float:
        return self.basket.total() * self._zone.settings.durations.scan_item

    @property
    def paying_time(self) -> float:
        return self._zone.settings.durations.payment * self.payment_factor

    @property
    def payment_factor(self) -> float:
        varies = self._zone.settings.durations.payment_spread == "exponential"
        return self.shopper.payment_factor if varies else 1

    def buy_basket(self) -> Receipt:
        items, cents, cost = self.basket.total(), 0, 0
        for shelf, count in self.basket.items():
            shelf.sold += count
            cents += count * shelf.price
            cost += count * shelf.cost
        self.basket.clear()
        self.bought, self.spent = self.bought + items, self.spent + cents
        return Receipt(
            items=items, cents=cents, cost=cost, arrived_at=self.arrived_at, waited=self.waited
        )

    def give_up(self, cause: str) -> None:
        """Drop the list and leave the queue. One who has reached a checkout still pays."""
        if self.facts["fed_up"]:
            return
        for shelf in list(self.to_buy):
            self.cross_off(shelf, cause)
        self._leave_queues()
        self.complaint = cause
        self.facts["fed_up"] = True

    def give_up_on_machines(self) -> None:
        """Nobody came to help. They try the tills, if they have any patience left."""
        self.facts["left_unhelped"] = True
        if self.waited >= self.shopper.patience:
            self.give_up("no help")

    def _leave_queues(self) -> None:
        self.hall.queue.leave(self)
        if self.hall.self_checkout_queue is not None:
            self.hall.self_checkout_queue.leave(self)

    def abandon_basket(self) -> None:
        for shelf, items in self.basket.items():
            self._lose(shelf, items, self.complaint or "sent away")
            shelf.pallet.add(items)
        self.basket.clear()

    # Coming and going

    def walk_to(self, point: Point, *, reach: float = 0) -> bool:
        """Every walk may leave dirt somewhere along the way."""
        has_way = super().walk_to(point, reach=reach)
        path, random = self.path, self.hall.sales_floor.random
        until_spill = random.expovariate(1 / self._zone.settings.dirt.walk_per_spill)
        if until_spill < sum(map(math.dist, path, path[1:])):
            self.world.after(until_spill / self.speed, self._spill_here)
        return has_way

    def _spill_here(self) -> None:
        self._premises.spill(self.position)

    def on_added(self) -> None:
        self._premises.customers[self] = self.hall.customers[self] = None
        self.hall.arrived += 1
        self._zone.ledger.add_arrival(self.arrived_at)

    def on_removed(self) -> None:
        del self._premises.customers[self], self.hall.customers[self]
        if self.to_buy or self.basket:
            self.give_up("sent away")
        if "till" in self.inventory:
            self.inventory["till"].turn_away()
        if "machine" in self.inventory:
            self.inventory["machine"].release()
        self._leave_queues()
        self.abandon_basket()
        visit = CustomerVisit(
            customer=self.name,
            arrived_at=self.arrived_at,
            left_at=self.world.time,
            outcome="served" if self.facts["paid"] else self.complaint or "wanted nothing",
            waited=self.waited,
            items_wanted=len(self.shopper.items),
            items_bought=self.bought,
            spent=self.spent,
        )
        self._zone.ledger.add_visit(visit)
