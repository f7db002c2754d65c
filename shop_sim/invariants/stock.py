"""No goods appear or vanish."""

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
        found = shelf.pallet.stock + moving[shelf] + shelf.stock + shelf.sold
        if found != shelf.opening_goods:
            yield f"there were {shelf.opening_goods} of {shelf.product}, but {found} are found"
        if not 0 <= shelf.stock <= shelf.room or shelf.pallet.stock < 0:
            yield f"{shelf.name} holds {shelf.stock}, and its pallet {shelf.pallet.stock}"


CHECKS = (_goods,)
