"""The queues, the tills, and the hand-over between a cashier and a customer."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Iterator, MutableMapping, Sequence
from itertools import islice
from typing import Any, Protocol

from goap import Agent, Entity, Point
from goap.agents import Timer
from goap.grid import Cell, centre
from shop_sim.floor_plan import TillSite
from shop_sim.store.ledger import Ledger, Receipt
from shop_sim.store.listeners import Listeners
from shop_sim.store.shelves import Shelf
from shop_sim.store.spots import Person
from shop_sim.store.zone import Zone

GRACE = 60.0
"""Seconds that a walk to the till, or a sale, may overrun before it is ended. A plain choice."""


class Buyer(Person, Protocol):
    """What checkouts and queues need of a customer."""

    basket: Counter[Shelf]
    speed: float
    ticket: int
    queued_at: float
    waited: float

    @property
    def facts(self) -> MutableMapping[str, Any]: ...
    @property
    def scanning_time(self) -> float: ...
    @property
    def paying_time(self) -> float: ...
    @property
    def inventory(self) -> Any: ...
    def distance_to(self, point: Point) -> float: ...
    def walk_to(self, point: Point) -> bool: ...
    def interrupt(self, cause: str) -> None: ...
    def record(self, event: str, **details: Any) -> None: ...
    def buy_basket(self) -> Receipt: ...
    def give_up_on_machines(self) -> None: ...


class Checkout(Protocol):
    """A till or a self-checkout, as its queue sees it."""

    def admit(self, customer: Buyer) -> None: ...


def sell_basket(customer: Buyer, checkout: str, ledger: Ledger) -> int:
    """Take the money, which meets the customer's goal. Returns the cents."""
    receipt = customer.buy_basket()
    ledger.add_sale(receipt)
    customer.record("receipt", till=checkout, items=receipt.items, cents=receipt.cents)
    customer.facts.update(paid=True, has_goods=False)
    return receipt.cents


class Till(Entity):
    """`position` is the cashier's place, `counter` the till's cell, and `takings` are cents."""

    saved = ("cashier", "customer", "takings", "_is_calling", "_timeout", "turn_away", "send_back")

    def __init__(self, zone: Zone, queue: Queue, number: int, site: TillSite) -> None:
        super().__init__(zone.own(f"till {number}"), centre(site.cashier), zone.tags("till"))
        self._ledger, self._queue = zone.ledger, queue
        self.counter, self.customer_spot = site.counter, centre(site.customer)
        self.cashier: Agent | None = None
        self.customer: Buyer | None = None
        self.takings = 0
        self._is_calling = False
        self._timeout: Timer | None = None

    @property
    def is_open(self) -> bool:
        return self.cashier is not None

    def open(self, cashier: Agent) -> None:
        self.cashier = cashier
        self.world.facts["tills_open"] += 1

    def close(self) -> None:
        if self.cashier is not None:
            self.stop_calling()
            self.send_back()
            self.cashier = None
            self.world.facts["tills_open"] -= 1

    def on_removed(self) -> None:
        self.close()

    def call(self) -> None:
        """Call the head of the queue, now or as soon as there is one."""
        self._is_calling = True
        if self.customer is None:
            self._queue.offer(self)

    def stop_calling(self) -> None:
        self._is_calling = False
        self._queue.withdraw(self)

    def admit(self, customer: Buyer) -> None:
        """Put the customer in the cashier's inventory, and the till in the customer's."""
        assert self.cashier is not None
        self.customer = customer
        self.cashier.inventory.put("customer", customer)
        customer.inventory.put("till", self)
        walk = customer.distance_to(self.customer_spot) / customer.speed
        self._timeout = self.world.after(walk + GRACE, self.turn_away)

    def greet(self) -> None:
        """The customer has reached the counter."""
        assert self.cashier is not None and self.customer is not None
        self._cancel_timeout()
        sale = self.customer.scanning_time + self.customer.paying_time
        self._timeout = self.world.after(sale + GRACE, self.send_back)
        self.cashier.facts["goods_on_counter"] = True

    def settle(self) -> None:
        assert self.customer is not None
        self.takings += sell_basket(self.customer, self.name, self._ledger)
        self.turn_away()

    def send_back(self) -> None:
        """Break the sale off. The customer keeps their turn."""
        if self.customer is not None:
            self._queue.rejoin(customer := self._release_customer())
            self._call_again()
            if "till" in customer.inventory:  # called at once, so no fact of theirs has changed
                customer.interrupt("the sale was broken off")

    def turn_away(self) -> None:
        """Release the customer, paid or not."""
        if self.customer is not None:
            self._release_customer()
            self._call_again()

    def _release_customer(self) -> Buyer:
        assert self.cashier is not None and self.customer is not None
        customer, self.customer = self.customer, None
        self._cancel_timeout()
        customer.inventory.take("till")
        self.cashier.inventory.take("customer")
        self.cashier.facts.update(goods_on_counter=False, scanned=False)
        return customer

    def _cancel_timeout(self) -> None:
        if self._timeout is not None:
            self._timeout.cancel()

    def _call_again(self) -> None:
        if self._is_calling:
            self.call()


class Queue(Entity):
    """One line for several checkouts, first come, first served. Iterates from its head.

    `member_fact` is true of those who are in it.
    """

    saved = ("tickets_issued", "_line", "_free_checkouts")

    def __init__(self, zone: Zone, name: str, cells: Sequence[Cell], member_fact: str) -> None:
        self.places, self.member_fact = tuple(map(centre, cells)), member_fact
        super().__init__(zone.own(name), self.places[0], zone.tags(name))
        self._ledger, self.on_change = zone.ledger, Listeners()
        self._standing, self._last_cell = zone.standing, cells[-1]
        zone.standing.add_queue(self, cells)
        self.tickets_issued = 0
        self._line: deque[Buyer] = deque()
        self._free_checkouts: dict[Checkout, None] = {}

    def __len__(self) -> int:
        return len(self._line)

    def __iter__(self) -> Iterator[Buyer]:
        return iter(self._line)

    @property
    def tail(self) -> Point:
        """Where the next to come will stand."""
        return self.places[min(len(self._line), len(self.places) - 1)]

    @property
    def has_free_checkout(self) -> bool:
        return bool(self._free_checkouts)

    def ahead_of(self, customer: Buyer) -> int:
        """How many are in front of them, or would be if they joined now."""
        return self._line.index(customer) if customer.facts[self.member_fact] else len(self._line)

    def join(self, customer: Buyer) -> None:
        """Any time that they have waited elsewhere counts as waited here."""
        self.tickets_issued += 1
        customer.ticket, customer.queued_at = self.tickets_issued, self.world.time - customer.waited
        self._insert(len(self._line), customer)

    def rejoin(self, customer: Buyer) -> None:
        """Take back a customer who was called, ahead of all who came later."""
        if customer.facts["fed_up"] or not customer.in_world:
            return
        later = (i for i, other in enumerate(self._line) if other.ticket > customer.ticket)
        self._insert(next(later, len(self._line)), customer)

    def leave(self, customer: Buyer) -> None:
        if customer.facts[self.member_fact]:
            self._move_up(self._take_out(customer))

    def offer(self, checkout: Checkout) -> None:
        self._free_checkouts[checkout] = None
        if self._line:
            self._move_up(0)

    def withdraw(self, checkout: Checkout) -> None:
        self._free_checkouts.pop(checkout, None)

    def _insert(self, index: int, customer: Buyer) -> None:
        self._line.insert(index, customer)
        customer.facts[self.member_fact] = True
        self._move_up(index)
        if len(self._line) > len(self.places):  # the line has nowhere to go, so they gather round
            extra = self._line[min(max(index, len(self.places)), len(self._line) - 1)]
            extra.walk_to(self._standing.take(extra, [self._last_cell]))

    def _take_out(self, customer: Buyer) -> int:
        index = self._line.index(customer)
        del self._line[index]
        customer.facts[self.member_fact] = False
        customer.waited = self.world.time - customer.queued_at
        return index

    def _move_up(self, first: int) -> None:
        """Send the head to any free checkout, and everyone from `first` on to a new place."""
        while self._line and self._free_checkouts:
            checkout, customer = next(iter(self._free_checkouts)), self._line[0]
            self.withdraw(checkout)
            first = self._take_out(customer)
            checkout.admit(customer)
        for customer, place in islice(zip(self._line, self.places, strict=False), first, None):
            customer.walk_to(place)
        self._publish()
        self._ledger.longest_queue = max(self._ledger.longest_queue, len(self._line))
        self.on_change()

    def _publish(self) -> None:
        """Called before the listeners are."""


class TillQueue(Queue):
    """The line for a hall's tills. Its length is a fact of the world, which employees go by."""

    def __init__(self, zone: Zone) -> None:
        super().__init__(zone, "queue", zone.site.queue_line, "in_queue")
        self.length_fact = zone.own("queuing")

    def on_added(self) -> None:
        self.world.facts[self.length_fact] = 0

    def _publish(self) -> None:
        facts = self.world.facts
        in_other_halls = facts["queuing"] - facts[self.length_fact]
        facts[self.length_fact] = len(self._line)
        facts["queuing"] = in_other_halls + len(self._line)
