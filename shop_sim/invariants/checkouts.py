"""The money adds up, and checkouts, queues and customers agree."""

from collections.abc import Iterator

from shop_sim.shop import Shop

_PLACES = ("in_queue", "in_machine_queue", "has_till", "has_machine", "paid")


def _money(shop: Shop) -> Iterator[str]:
    revenue, receipts = shop.ledger.revenue, sum(till.takings for till in shop.tills)
    receipts += sum(machine.takings for machine in shop.self_checkouts)
    sold = sum(shelf.sold * shelf.price for shelf in shop.shelves)
    if not (isinstance(revenue, int) and revenue == receipts == sold):
        yield f"revenue is {revenue} cents, the receipts {receipts} and the goods sold {sold}"


def _head_count(shop: Shop) -> Iterator[str]:
    ledger, inside = shop.ledger, len(shop.world.tagged("customer"))
    served, lost = ledger.served, ledger.lost
    if ledger.arrived != served + lost + inside:
        yield f"{ledger.arrived} arrived: {served} served, {lost} lost, {inside} inside"


def _sales(shop: Shop) -> Iterator[str]:
    for till in shop.tills:
        served = None if till.cashier is None else till.cashier.inventory.get("customer")
        if served is not till.customer or (served is not None and served not in shop.customers):
            yield f"{till.name} and its cashier disagree about who is being served"
    for customer in shop.customers:
        if "till" in customer.inventory and customer.inventory["till"].customer is not customer:
            yield f"{customer.name} holds a till that is not serving them"


def _queue(shop: Shop) -> Iterator[str]:
    for hall in shop.halls:
        tickets = [customer.ticket for customer in hall.queue]
        if tickets != sorted(set(tickets)):
            yield f"the {hall.queue.name} is out of order: {tickets}"
    if set(shop.queue) != {customer for customer in shop.customers if customer.facts["in_queue"]}:
        yield "those in the queue are not those who think that they are"


def _machines(shop: Shop) -> Iterator[str]:
    for machine in shop.self_checkouts:
        user, helper = machine.customer, machine.helper
        if user is not None and not (user.in_world and user.inventory.get("machine") is machine):
            yield f"{machine.name} is kept for a customer who does not have it"
        if machine.needs_help != (user is not None and user.facts["needs_help"]):
            yield f"{machine.name} and its customer disagree about whether help is needed"
        if helper is not None and (helper.step is None or helper.step.target is not machine):
            yield f"{machine.name} counts on {helper.name}, who is not helping there"
    for customer in shop.customers if shop.self_checkouts else ():
        held, facts = customer.inventory.get("machine"), customer.facts
        if held is not None and held.customer is not customer:
            yield f"{customer.name} holds a self-checkout that is not theirs"
        if sum(bool(facts[place]) for place in _PLACES) > 1:
            yield f"{customer.name} is at more than one queue or checkout"


def _machine_queues(shop: Shop) -> Iterator[str]:
    is_late = shop.world.time > shop.timetable.last_orders_at(shop.world.time) + 1
    for hall in shop.halls:
        if (queue := hall.self_checkout_queue) is None:
            continue
        if set(queue) != {each for each in hall.customers if each.facts[queue.member_fact]}:
            yield f"those in the {queue.name} are not those who think that they are"
        if len(queue) and any(each.in_world and not each.customer for each in hall.self_checkouts):
            yield f"the {queue.name} waits while a machine is free"
        if len(queue) and is_late:
            yield f"the {queue.name} is not empty after last orders"


def _closing(shop: Shop) -> Iterator[str]:
    if shop.is_over and shop.customers:
        yield f"the day is over, with {len(shop.customers)} customers inside"
    if shop.world.time > shop.timetable.last_orders_at(shop.world.time) + 1 and len(shop.queue):
        yield f"{len(shop.queue)} customers are still queuing after last orders"


CHECKS = (
    _money,
    _head_count,
    _sales,
    _queue,
    _machines,
    _machine_queues,
    _closing,
)
