"""The queue, the tills, and the hand-over between a cashier and a customer."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from goap import Entity, Point
from goap.agents import Timer
from goap.grid import centre
from shop_sim.floor_plan import TillSite
from shop_sim.jobs.job import Job

if TYPE_CHECKING:
    from shop_sim.hall import Hall
    from shop_sim.people.customer import Customer
    from shop_sim.people.employee import Employee

GRACE = 60.0
"""Seconds, beyond what the walk or the sale should take, that either side waits for the other."""


class Till(Entity):
    """`position` is the cashier's place, `counter` the till's cell, and `takings` are cents."""

    def __init__(self, hall: Hall, number: int, site: TillSite) -> None:
        super().__init__(hall.own(f"till {number}"), centre(site.cashier), hall.tags("till"))
        self.shop, self.hall = hall.shop, hall
        self.counter, self.customer_spot = site.counter, centre(site.customer)
        self.cashier: Employee | None = None
        self.customer: Customer | None = None
        self.takings = 0
        self._is_calling = False
        self._overdue = Timer(None)

    @property
    def is_open(self) -> bool:
        return self.cashier is not None

    def open(self, cashier: Employee) -> None:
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
            self.hall.queue.offer(self)

    def stop_calling(self) -> None:
        self._is_calling = False
        self.hall.queue.withdraw(self)

    def admit(self, customer: Customer) -> None:
        """Put the customer in the cashier's inventory, and the till in the customer's."""
        assert self.cashier is not None
        self.customer = customer
        self.cashier.inventory.put("customer", customer)
        customer.inventory.put("till", self)
        walk = customer.distance_to(self.customer_spot) / customer.speed
        self._overdue = self.world.after(walk + GRACE, self.turn_away)

    def greet(self) -> None:
        """The customer has reached the counter."""
        assert self.cashier is not None and self.customer is not None
        self._overdue.cancel()
        sale = self.customer.scanning_time + self.customer.paying_time
        self._overdue = self.world.after(sale + GRACE, self.send_back)
        self.cashier.facts["goods_on_counter"] = True

    def settle(self) -> None:
        """Take the money, which meets the customer's goal as well."""
        assert self.customer is not None
        self.takings += self.shop.ledger.sell(self.customer, self)
        self.customer.facts.update(paid=True, has_goods=False)
        self.turn_away()

    def send_back(self) -> None:
        """Break the sale off. The customer keeps their turn."""
        if self.customer is not None:
            self.hall.queue.rejoin(self._part())
            self._call_again()

    def turn_away(self) -> None:
        """Be done with the customer, paid or not."""
        if self.customer is not None:
            self._part()
            self._call_again()

    def _part(self) -> Customer:
        assert self.cashier is not None and self.customer is not None
        customer, self.customer = self.customer, None
        self._overdue.cancel()
        customer.inventory.take("till")
        self.cashier.inventory.take("customer")
        self.cashier.facts.update(goods_on_counter=False, scanned=False)
        return customer

    def _call_again(self) -> None:
        if self._is_calling:
            self.call()


class Queue(Entity):
    """One line for all of a hall's tills, first come, first served. Iterates from its head."""

    def __init__(self, hall: Hall) -> None:
        self.places = tuple(map(centre, hall.site.queue_line))
        super().__init__(hall.own("queue"), self.places[0], hall.tags("queue"))
        self.shop, self.hall = hall.shop, hall
        self.length_fact = hall.own("queuing")
        self.shop.world.facts[self.length_fact] = 0
        self.tickets_issued = 0
        self._line: deque[Customer] = deque()
        self._free_tills: dict[Till, None] = {}

    def __len__(self) -> int:
        return len(self._line)

    def __iter__(self) -> Iterator[Customer]:
        return iter(self._line)

    @property
    def tail(self) -> Point:
        """Where the next to come will stand."""
        return self.places[min(len(self._line), len(self.places) - 1)]

    def join(self, customer: Customer) -> None:
        self.tickets_issued += 1
        customer.ticket, customer.queued_at = self.tickets_issued, self.world.time
        self._insert(len(self._line), customer)

    def rejoin(self, customer: Customer) -> None:
        """Take back a customer who was called, ahead of all who came later."""
        if customer.facts["fed_up"] or not customer.in_world:
            return
        later = (i for i, other in enumerate(self._line) if other.ticket > customer.ticket)
        self._insert(next(later, len(self._line)), customer)

    def leave(self, customer: Customer) -> None:
        if customer.facts["in_queue"]:
            self._move_up(self._take_out(customer))

    def offer(self, till: Till) -> None:
        self._free_tills[till] = None
        if self._line:
            self._move_up(0)

    def withdraw(self, till: Till) -> None:
        self._free_tills.pop(till, None)

    def _insert(self, index: int, customer: Customer) -> None:
        self._line.insert(index, customer)
        customer.facts["in_queue"] = True
        self._move_up(index)

    def _take_out(self, customer: Customer) -> int:
        index = self._line.index(customer)
        del self._line[index]
        customer.facts["in_queue"] = False
        customer.waited = self.world.time - customer.queued_at
        return index

    def _move_up(self, first: int) -> None:
        """Send the head to any free till, and everyone from `first` on to their new place."""
        while self._line and self._free_tills:
            till, customer = next(iter(self._free_tills)), self._line[0]
            self.withdraw(till)
            first = self._take_out(customer)
            till.admit(customer)
        for customer, place in islice(zip(self._line, self.places, strict=False), first, None):
            customer.walk_to(place)
        facts = self.world.facts
        in_other_halls = facts["queuing"] - facts[self.length_fact]
        facts[self.length_fact] = len(self._line)
        facts["queuing"] = in_other_halls + len(self._line)
        self.shop.ledger.longest_queue = max(self.shop.ledger.longest_queue, len(self._line))
        self.hall.serving.review()


class Serving(Job):
    """A longer queue wants more cashiers at once. A shorter one lets them go one by one."""

    def __init__(self, hall: Hall) -> None:
        super().__init__(hall.shop, "serve", hall.queue.position, hall)
        self.hall, self.cashiers_fact = hall, hall.own("cashiers")
        self._linger: Timer | None = None

    @property
    def importance(self) -> float:
        priorities = self.shop.settings.priorities
        return priorities.long_queue if len(self.workers) > 1 else priorities.only_till

    def distance_for(self, employee: Employee) -> float:
        return 0 if "till" in employee.inventory else super().distance_for(employee)

    def review(self) -> None:
        if self.is_managed:
            self._stop_lingering()
            self.want(len(self.workers))
        else:
            self._follow_the_queue()
        self.shop.world.facts[self.hall.own("cashiers_wanted")] = self.wanted
        self.shop.world.facts[self.cashiers_fact] = len(self.workers)

    def _follow_the_queue(self) -> None:
        limits = self.shop.settings.thresholds
        for_queue = math.ceil(len(self.hall.queue) / limits.queue_per_cashier)
        needed = min(max(for_queue, limits.min_cashiers), limits.max_cashiers, len(self.hall.tills))
        if needed >= self.wanted:
            self._stop_lingering()
        elif self._linger is None:
            self._linger = self.shop.world.after(limits.till_linger, self._let_one_go)
        self.want(max(needed, self.wanted))

    def _stop_lingering(self) -> None:
        if self._linger is not None:
            self._linger.cancel()
            self._linger = None

    def _let_one_go(self) -> None:
        self._linger = None
        self.wanted -= 1
        self.review()
