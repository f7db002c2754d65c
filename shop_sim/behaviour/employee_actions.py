"""What an employee can do. Nothing here says when or in what order: the planner finds that.

    Serve       TakeTill, CallCustomer, Scan, TakePayment
    Restock     FetchCrate, or TakeTrolley and LoadTrolley; then FillShelf
    Clean       TakeMop and Mop, or TakeScrubber and Scrub; CheckFloor ends a round early
    Rest        Rest
    Free hands  CloseTill, ReturnGoods or FinishDelivery, PutAway

Costs are seconds, and the planner adds the walk to each target. So a crate by hand beats the
trolley for a small order, and the mop beats the far-off scrubber for a small mess.
"""

from collections.abc import Sequence
from typing import Any

from goap import Point, State, Task, Wording, add, at_least, less_than, one_of, same_as, subtract
from shop_sim.hall import Hall
from shop_sim.people.employee import NOTHING, Employee
from shop_sim.store.checkout import Till
from shop_sim.store.shelves import Pallet, Shelf
from shop_sim.store.spills import Spill
from shop_sim.store.tools import Tool

Facts = dict[str, Any]

FREE_HANDS = {
    "has_till": False,
    "has_trolley": False,
    "has_mop": False,
    "has_scrubber": False,
    "cargo": NOTHING,
}


class Work(Task):
    """An action that costs the seconds that it takes."""

    reads: tuple[str, ...] = ()

    def __init__(self, seconds: float, **settings: Any) -> None:
        super().__init__(cost=seconds, duration=seconds, **settings)


class TakeTool(Work):
    wording = Wording("take {target}", going="fetching {target}")

    def targets(self, employee: Employee) -> Sequence[Tool]:
        return employee.hall.worth_taking(employee, employee.known(str(self.target)))


# Serve the queue: take a free till, call the next customer, scan, take payment.


class TakeTill(Work):
    wording = Wording("open {target}", going="going to {target}")
    target = "till"
    pre = FREE_HANDS
    keeps = "till"

    def targets(self, employee: Employee) -> Sequence[Till]:
        """A cashier sees only their own till, so a change in the others causes no replanning."""
        if "till" in employee.inventory:
            return [employee.till]
        return employee.hall.worth_taking(employee, employee.hall.tills)

    def on_finish(self, employee: Employee, till: Till) -> None:
        till.open(employee)


class AtTheTill(Work):
    """A customer is served to the end, or else keeps their turn in the queue."""

    def destination(self, employee: Employee, _: None) -> Point:
        return employee.till.position

    def interruptible(self, employee: Employee, _: None) -> bool:
        return "customer" not in employee.inventory

    def on_abort(self, employee: Employee, _: None, cause: str) -> None:
        if "till" in employee.inventory:
            employee.till.stop_calling()
            employee.till.send_back()


class CallCustomer(AtTheTill):
    wording = Wording("call the next customer")
    pre = {"has_till": True}
    until = {"has_customer": True, "goods_on_counter": True}

    def on_start(self, employee: Employee, _: None) -> None:
        employee.till.call()

    def on_finish(self, employee: Employee, _: None) -> None:
        employee.till.stop_calling()


class Scan(AtTheTill):
    wording = Wording("scan the shopping")
    pre = {"goods_on_counter": True}
    effects = {"scanned": True}

    def time_taken(self, employee: Employee, _: None) -> float:
        return float(employee.inventory["customer"].scanning_time)


class TakePayment(AtTheTill):
    wording = Wording("take payment")
    pre = {"scanned": True}
    effects = {"served": True, "has_customer": False, "goods_on_counter": False, "scanned": False}

    def time_taken(self, employee: Employee, _: None) -> float:
        return float(employee.inventory["customer"].paying_time)

    def on_finish(self, employee: Employee, _: None) -> None:
        employee.till.settle()
        employee.sales += 1
        employee.hall.on_employee_free()


# Restock: fetch goods from the storeroom, by hand or on the trolley, and fill the shelf.

_GOODS_TO_TAKE = {"cargo": one_of(NOTHING, "{target}"), "{target}.crates": at_least(1)}


class FetchCrate(Work):
    wording = Wording(
        "pick up a crate of {target.product}", going="going to the storeroom for {target.product}"
    )
    target = "pallet"
    pre = {**FREE_HANDS, **_GOODS_TO_TAKE, "crates": 0}
    # An order never exceeds the pallet, so plans need not count the pallet down.
    effects = {"cargo": "{target}", "crates": add(1)}

    def targets(self, employee: Employee) -> list[Pallet]:
        return [shelf.pallet for shelf in employee.shelves_to_fill]

    def destination(self, employee: Employee, pallet: Pallet) -> Point:
        return pallet.place_for(employee)

    def on_finish(self, employee: Employee, pallet: Pallet) -> None:
        pallet.move_crate_to(employee.load)


class TakeTrolley(TakeTool):
    target = "trolley"
    pre = FREE_HANDS
    keeps = "trolley"


class LoadTrolley(FetchCrate):
    wording = Wording(
        "load a crate of {target.product}", going="wheeling the trolley to the storeroom"
    )

    def __init__(self, seconds: float, room: int) -> None:
        pre = {"has_trolley": True, **_GOODS_TO_TAKE, "crates": less_than(room)}
        super().__init__(seconds, pre=pre)


class FillShelf(Work):
    wording = Wording(
        "shelve a crate of {target.product}", going="taking {target.product} to its shelf"
    )
    target = "shelf"
    pre = {
        "cargo": same_as("{target}.pallet"),
        "crates": at_least(1),
        "{target}.crates_wanted": at_least(1),
    }
    effects: Facts = {"crates": subtract(1), "{target}.crates_wanted": subtract(1)}

    def targets(self, employee: Employee) -> list[Shelf]:
        return employee.shelves_to_fill

    def destination(self, employee: Employee, shelf: Shelf) -> Point:
        return shelf.place_for(employee)

    def on_finish(self, employee: Employee, shelf: Shelf) -> None:
        shelf.fill(employee.unload_crate())
        if not employee.load:
            employee.hall.on_employee_free()


# Clean: fetch a tool, then clean spill after spill. The tool stays in hand.


class TakeMop(TakeTool):
    target = "mop"
    pre = FREE_HANDS
    keeps = "mop"


class TakeScrubber(TakeTool):
    target = "scrubber"
    pre = FREE_HANDS
    keeps = "scrubber"


class Mop(Task):
    wording = Wording("mop up a spill")
    target = "spill"
    reserves = True
    reads = ()
    pre = {"has_mop": True, "{target}.dirty": True}
    effects = {"{target}.dirty": False, "spills_cleaned": add(1)}

    def __init__(self, hall: Hall, seconds_per_unit: float) -> None:
        spills = hall.sales_floor.spills_fact
        effects = {**self.effects, spills: subtract(1)}
        writes = "spills_cleaned", spills  # so that a new spill disturbs only the cleaners
        super().__init__(effects=effects, writes=writes, min_cost=seconds_per_unit)
        self.seconds_per_unit = seconds_per_unit

    def targets(self, employee: Employee) -> list[Spill]:
        job = employee.hall.cleaning
        return job.spills_for(employee) if job.is_open_to(employee) else []

    def cost(self, state: State, spill: Spill) -> float:
        return spill.size * self.seconds_per_unit

    duration = cost

    def destination(self, employee: Employee, spill: Spill) -> Point:
        return employee.hall.zone.standing.take(employee, [spill.cell])

    def on_finish(self, employee: Employee, spill: Spill) -> None:
        employee.world.remove(spill)
        employee.hall.on_employee_free()


class Scrub(Mop):
    wording = Wording("scrub away a spill")
    pre = {"has_scrubber": True, "{target}.dirty": True}


class CheckFloor(Work):
    """Ends a round of cleaning early, once there are fewer spills than cleaners, or none."""

    wording = Wording("check the floor")

    def __init__(self, hall: Hall, **settings: Any) -> None:
        reads = hall.sales_floor.spills_fact, hall.cleaning.wanted_fact
        super().__init__(1, reads=reads, **settings)

    def when(self, state: State, _: None) -> bool:
        spills, cleaners_wanted = (state[fact] for fact in self.reads)
        return bool(spills < max(1, cleaners_wanted))


# Rest: go to the break room.


class Rest(Task):
    wording = Wording("rest", going="going to the break room")
    target = "break room"
    pre = {"has_till": False, "has_trolley": False, "cargo": NOTHING}
    effects = {"rested": True}

    def destination(self, employee: Employee, _: object) -> Point:
        return employee.seat


# Free the hands. These get into a plan only when other work needs them.


class CloseTill(Work):
    wording = Wording("close the till")
    pre = {"has_till": True, "has_customer": False}
    effects = {"has_till": False}

    def on_finish(self, employee: Employee, _: None) -> None:
        employee.till.close()


class ReturnGoods(Task):
    """Takes the load back. Its cost includes the walk of fetching the goods again later."""

    wording = Wording("put the {target.product} back in the storeroom")
    target = "pallet"
    pre = {"cargo": "{target}"}
    effects = {"cargo": NOTHING, "crates": 0}
    reads = ()

    def cost(self, state: State, pallet: Pallet) -> float:
        return self.min_cost + pallet.shelf.trip

    def targets(self, employee: Employee) -> list[Pallet]:
        return [shelf.pallet for shelf, _ in employee.load[:1]]

    def destination(self, employee: Employee, pallet: Pallet) -> Point:
        return pallet.place_for(employee)

    def on_finish(self, employee: Employee, _: Pallet) -> None:
        employee.return_load()


class FinishDelivery(FillShelf):
    """Shelves the whole load. Its cost leaves out the filling, which is needed in any case."""

    pre = {"cargo": same_as("{target}.pallet")}
    effects = {"cargo": NOTHING, "crates": 0}
    seconds_per_crate = 0.0

    def targets(self, employee: Employee) -> list[Shelf]:
        return [shelf for shelf, _ in employee.load[:1]]

    def time_taken(self, employee: Employee, _: Shelf) -> float:
        return len(employee.load) * self.seconds_per_crate

    def on_finish(self, employee: Employee, shelf: Shelf) -> None:
        while employee.load:
            super().on_finish(employee, shelf)


class PutAway(Work):
    wording = Wording("put {target} away")
    target = "tool"

    def targets(self, employee: Employee) -> list[Tool]:
        return [] if employee.tool is None else [employee.tool]

    def pre(self, tool: Tool) -> Facts:
        return {f"has_{tool.kind}": True, "cargo": NOTHING}

    def effects(self, tool: Tool) -> Facts:
        return {f"has_{tool.kind}": False}


def employee_actions(hall: Hall) -> list[Task]:
    """The actions with one shop's timings, for the employees of a hall to share."""
    settings = hall.zone.settings
    seconds, full_round = settings.durations, settings.thresholds.spills_per_round
    return [
        TakeTill(seconds.open_till),
        CallCustomer(1),
        Scan(seconds.scan_item * settings.customers.mean_items),
        TakePayment(seconds.payment),
        CloseTill(seconds.close_till),
        FetchCrate(seconds.fetch_crate),
        TakeTrolley(seconds.take_trolley),
        LoadTrolley(seconds.fetch_crate, room=settings.staff.trolley_crates),
        FillShelf(seconds.fill_shelf),
        ReturnGoods(duration=seconds.fetch_crate, min_cost=seconds.fetch_crate),
        FinishDelivery(seconds.fetch_crate, seconds_per_crate=seconds.fill_shelf),
        TakeMop(seconds.take_mop),
        TakeScrubber(seconds.take_scrubber),
        Mop(hall, seconds.mop),
        Scrub(hall, seconds.scrub),
        CheckFloor(hall, effects={"spills_cleaned": full_round}),
        PutAway(seconds.put_away),
        Rest(duration=seconds.rest),
    ]
