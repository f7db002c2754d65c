"""What always holds in a shop, checked from the things themselves rather than from the ledger."""

from collections import Counter
from collections.abc import Iterator

from shop_sim.shop import Shop
from shop_sim.store.tools import TOOL_KINDS


def violations(shop: Shop) -> list[str]:
    """A sentence for each rule that is broken. Ask between updates; it changes nothing."""
    checks = (_goods, _money, _head_count, _holders, _sales, _queue, _walls, _closing)
    return [violation for check in checks for violation in check(shop)]


def _goods(shop: Shop) -> Iterator[str]:
    moving: Counter[object] = Counter()
    for customer in shop.customers:
        moving.update(customer.basket)
    for employee in shop.employees:
        for shelf, items in employee.load:
            moving[shelf] += items
        if len(employee.load) != employee.facts["crates"]:
            yield f"{employee.name} has {len(employee.load)} crates, but plans with another number"
    for shelf in shop.shelves:
        found = shelf.pallet.stock + moving[shelf] + shelf.stock + shelf.sold
        if found != shelf.opening_goods:
            yield f"there were {shelf.opening_goods} of {shelf.product}, but {found} are found"
        if not 0 <= shelf.stock <= shelf.room or shelf.pallet.stock < 0:
            yield f"{shelf.name} holds {shelf.stock}, and its pallet {shelf.pallet.stock}"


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


def _holders(shop: Shop) -> Iterator[str]:
    holders: Counter[str] = Counter()
    for employee in shop.employees:
        held = [employee.inventory[k] for k in ("till", *TOOL_KINDS) if k in employee.inventory]
        holders.update(thing.name for thing in held)
        room = shop.settings.staff.trolley_crates if "trolley" in employee.inventory else not held
        if len(held) > 1 or len(employee.load) > room:
            yield f"{employee.name} holds more than two hands can"
    yield from (f"{name} has {count} holders" for name, count in holders.items() if count > 1)
    for till in shop.tills:
        holds = till.cashier in shop.employees and till.cashier.inventory.get("till") is till
        if holds != till.is_open or holds != bool(holders[till.name]):
            yield f"{till.name} and its cashier disagree about who has it"
    if shop.tills_open != sum(till.is_open for till in shop.tills):
        yield f"tills_open is {shop.tills_open}, which is not the number of open tills"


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


def _walls(shop: Shop) -> Iterator[str]:
    for agent in shop.world.agents:
        if not shop.floor.grid.open_cells_at(agent.position):
            yield f"{agent.name} is inside something solid, at {agent.position}"


def _closing(shop: Shop) -> Iterator[str]:
    if shop.is_over and shop.customers:
        yield f"the day is over, with {len(shop.customers)} customers inside"
    if shop.world.time > shop.last_orders + 1 and len(shop.queue):
        yield f"{len(shop.queue)} customers are still queuing after last orders"
