"""How much is ordered: enough to bring each product up to a level."""

import math
from collections import Counter
from collections.abc import Sequence

from shop_sim.deliveries.dock import Consignment
from shop_sim.hall import Hall
from shop_sim.settings import ShopSettings
from shop_sim.store.shelves import Shelf


def items_per_customer(settings: ShopSettings, halls: Sequence[Hall]) -> dict[Shelf, float]:
    """The mean that is wanted from each shelf, for each customer of the whole shop."""
    doors_served: Counter[Shelf] = Counter()
    for hall in halls:
        doors_served.update(dict.fromkeys(hall.shelf_of.values(), len(hall.doors)))
    doors = sum(len(hall.doors) for hall in halls)
    popularity = sum(product.popularity for product in settings.products.values())
    share = {name: each.popularity / popularity for name, each in settings.products.items()}
    return {
        shelf: settings.customers.mean_items * share[shelf.product] * served / doors
        for shelf, served in doors_served.items()
    }


def crates_to_order(hall: Hall, consignment: Consignment, demand: float) -> int:
    """`demand` is the items that should be wanted before the next delivery."""
    shelf, deliveries = consignment.shelf, hall.zone.settings.deliveries
    level = deliveries.order_up_to.get(shelf.product, deliveries.cover * (shelf.room + demand))
    in_hand = sum(n for worker in hall.employees for each, n in worker.load if each is shelf)
    held = shelf.stock + shelf.pallet.stock + consignment.stock + in_hand
    return max(0, math.ceil((level - held) / shelf.crate))
