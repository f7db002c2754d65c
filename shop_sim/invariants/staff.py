"""What people hold, where they stand, and that they keep to their shifts."""

import math
from collections import Counter
from collections.abc import Iterator

from shop_sim.people.status import SERVING_OUT
from shop_sim.shop import Shop
from shop_sim.store.tools import TOOL_KINDS

_TICK = 0.05  # at least the rounding of a timer, and the tick that an agent takes to react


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


def _work(shop: Shop) -> Iterator[str]:
    now = shop.world.time
    for employee in shop.employees:
        name, job, duty = employee.name, employee.job, employee.duty
        is_in_hours = duty.start - _TICK <= now <= duty.end + _TICK
        if job is not None and not (is_in_hours and employee.is_on_duty):
            yield f"{name} has the job {job.name!r} while off duty"
        if job is not None and job.role not in (None, *duty.shift.roles):
            yield f"{name} has the job {job.name!r}, which is outside their roles"
        if "customer" in employee.inventory and not employee.is_paid:
            yield f"{name} is serving a customer unpaid"
        if employee.is_paid and not (is_in_hours or employee.facts[SERVING_OUT]):
            yield f"{name} is being paid outside their shift"
        is_away = employee.step is not None and employee.step.name in ("go_on_break", "go_home")
        if is_away and (employee.load or employee.tool or "till" in employee.inventory):
            yield f"{name} has stopped work without putting everything back"


def _attendance(shop: Shop) -> Iterator[str]:
    in_halls = [worker for hall in shop.halls for worker in hall.employees]
    if Counter(in_halls) != Counter(shop.employees):
        yield "the halls' employees are not those in the building"
    paid = [employee.wage for employee in shop.employees if employee.is_paid]
    counted = shop.ledger.employees.value, shop.ledger.hourly_wages.value
    if counted != (len(paid), math.fsum(paid)):
        yield f"the ledger pays {counted[0]} people {counted[1]} an hour, but they are due {paid}"


CHECKS = (
    _holders,
    _work,
    _attendance,
    _walls,
)
