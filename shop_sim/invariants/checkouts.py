"""The money adds up, and tills, queues and customers agree."""

from collections.abc import Iterator

from shop_sim.shop import Shop


def _money(shop: Shop) -> Iterator[str]:
    revenue, receipts = shop.ledger.revenue, sum(till.takings for till in shop.tills)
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
    _closing,
)
