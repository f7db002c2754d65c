"""What a customer can tell by looking at the two queues. The planner then does the choosing."""

from typing import Any

from shop_sim.hall import Hall
from shop_sim.people.customer import Customer
from shop_sim.store.checkout import Queue

# Plain choices, in seconds.
GLANCE_PERIOD = 5.0
TILL_OPENING = 30.0
"""How long a customer expects it to take for someone to come and open the first till."""
NO_SERVICE = 100_000.0
"""The wait expected at tills that nobody can open."""
ROUNDED_TO = 5
"""Expected waits are rough, so that they seldom change and their plans can be reused."""


class QueueWatch:
    def __init__(self, hall: Hall, machine_queue: Queue) -> None:
        self._hall, self.machine_queue, settings = hall, machine_queue, hall.zone.settings
        items, seconds = settings.customers.mean_items, settings.durations
        self._rules = rules = settings.self_checkouts
        self._till_sale = seconds.payment + seconds.scan_item * items
        scanning = rules.scan_item * min(items, rules.max_items)
        self._machine_sale = rules.payment + scanning + rules.help_chance * rules.help_time

    def compare_queues(self, customer: Customer) -> dict[str, Any]:
        """The sensor of a customer who has finished with the shelves."""
        facts = customer.facts
        if facts["has_till"] or facts["has_machine"] or not facts["has_goods"]:
            return {}
        tills_will_do, machines_will_do = (
            self.tills_will_do(customer),
            self.machines_will_do(customer),
        )
        seen = {
            "items": customer.basket.total(),
            "machine_aversion": round(customer.shopper.machine_aversion),
            "till_wait": _rounded(self._till_wait(customer)),
            "machine_wait": _rounded(self._machine_wait(customer)),
            # Never both, so that there is always a plan, if only to go and see.
            "avoids_tills": machines_will_do and not tills_will_do,
            "avoids_machines": tills_will_do and not machines_will_do,
        }
        # A step under way keeps its planned cost, so a wait that grows needs a fresh plan.
        for queue, wait in ((self._hall.queue, "till_wait"), (self.machine_queue, "machine_wait")):
            if facts[queue.member_fact] and seen[wait] > facts[wait]:
                customer.reconsider("the queue has slowed down")
        return seen

    def tills_will_do(self, customer: Customer) -> bool:
        return self._can_open_a_till() and _is_short_enough(self._hall.queue, customer)

    def machines_will_do(self, customer: Customer) -> bool:
        is_allowed = customer.basket.total() <= self._rules.max_items
        is_willing = not customer.facts["left_unhelped"]
        return is_allowed and is_willing and _is_short_enough(self.machine_queue, customer)

    def _can_open_a_till(self) -> bool:
        hall = self._hall
        if any(till.is_open for till in hall.tills):
            return True
        is_allowed = hall.zone.settings.thresholds.max_cashiers > 0
        return is_allowed and any(worker.may_do(hall.serving) for worker in hall.employees)

    def _till_wait(self, customer: Customer) -> float:
        queue = self._hall.queue
        if tills := sum(till.is_open for till in self._hall.tills):
            return _expected_wait(queue, customer, self._till_sale / tills)
        if self._can_open_a_till():
            return TILL_OPENING + queue.ahead_of(customer) * self._till_sale
        return NO_SERVICE

    def _machine_wait(self, customer: Customer) -> float:
        working = max(1, sum(not machine.needs_help for machine in self._hall.self_checkouts))
        return _expected_wait(self.machine_queue, customer, self._machine_sale / working)


def why_a_till(customer: Customer) -> str:
    facts, items = customer.facts, customer.basket.total()
    if facts["left_unhelped"]:
        return "nobody came to help at the self-checkout"
    if items > customer.hall.zone.settings.self_checkouts.max_items:
        return f"{items} items are too many for a self-checkout"
    if facts["avoids_machines"] or facts["till_wait"] < facts["machine_wait"]:
        return "the wait for a self-checkout looks longer"
    return "they prefer a till" if facts["machine_aversion"] > 0 else "a cashier is quicker"


def why_a_machine(customer: Customer) -> str:
    facts = customer.facts
    if facts["till_wait"] == NO_SERVICE:
        return "no till is open"
    if facts["avoids_tills"] or facts["machine_wait"] < facts["till_wait"]:
        return "the wait for a till looks longer"
    return "they prefer a self-checkout" if facts["machine_aversion"] < 0 else "it is quicker"


def _expected_wait(queue: Queue, customer: Customer, between_calls: float) -> float:
    """The sales under way are on average half done."""
    return 0 if queue.has_free_checkout else (queue.ahead_of(customer) + 0.5) * between_calls


def _is_short_enough(queue: Queue, customer: Customer) -> bool:
    return bool(customer.facts[queue.member_fact]) or len(queue) < customer.shopper.longest_queue


def _rounded(seconds: float) -> int:
    return round(seconds / ROUNDED_TO) * ROUNDED_TO
