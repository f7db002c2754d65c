"""No goods appear or vanish: the opening stock and the deliveries are all sold or to be found."""

from collections import Counter
from collections.abc import Iterator

from shop_sim.shop import Shop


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
        had = shelf.opening_goods
        found = shelf.pallet.stock + moving[shelf] + shelf.stock + shelf.sold
        if consignment := shop.supply.consignments.get(shelf):
            had, found = had + consignment.delivered, found + consignment.stock
            if consignment.crates < 0:
                yield f"{consignment.name} has {consignment.crates} crates"
        if found != had:
            yield f"there were {had} of {shelf.product}, but {found} are found"
        if not 0 <= shelf.stock <= shelf.room or shelf.pallet.stock < 0:
            yield f"{shelf.name} holds {shelf.stock}, and its pallet {shelf.pallet.stock}"


CHECKS = (_goods,)
