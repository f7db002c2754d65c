"""What people hold, and where they stand."""

from collections import Counter
from collections.abc import Iterator

from shop_sim.shop import Shop
from shop_sim.store.tools import TOOL_KINDS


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


def _walls(shop: Shop) -> Iterator[str]:
    for agent in shop.world.agents:
        if not shop.floor.grid.open_cells_at(agent.position):
            yield f"{agent.name} is inside something solid, at {agent.position}"


CHECKS = (
    _holders,
    _walls,
)
