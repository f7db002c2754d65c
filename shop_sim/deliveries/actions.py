"""How an employee puts a delivery away.

    Put away    LiftCrate, or TakeTrolley and LoadDelivery; then StackCrate
    Free hands  StackLoad

Costs are seconds, so crates go by hand to a rack beside the door, and by trolley to a far one.
"""

from goap import Point, Task, Wording, add, at_least, less_than, one_of, same_as, subtract
from shop_sim.behaviour.employee_actions import FREE_HANDS, Facts, Work
from shop_sim.deliveries.dock import CONSIGNMENT, Consignment
from shop_sim.deliveries.jobs import PuttingAway
from shop_sim.people.employee import NOTHING, Employee
from shop_sim.settings import ShopSettings
from shop_sim.store.shelves import Pallet

_GOODS_TO_TAKE = {"cargo": one_of(NOTHING, "{target}"), "{target}.crates": at_least(1)}


def _open_jobs(employee: Employee) -> list[PuttingAway]:
    jobs = employee.hall.jobs.values()
    return [job for job in jobs if isinstance(job, PuttingAway) and job.is_open_to(employee)]


class LiftCrate(Work):
    wording = Wording("lift a crate of {target.product}", going="going to the back door")
    target = CONSIGNMENT
    pre = {**FREE_HANDS, **_GOODS_TO_TAKE, "crates": 0}
    # An order never exceeds what waits, so plans need not count that down.
    effects = {"cargo": "{target}", "crates": add(1)}

    def targets(self, employee: Employee) -> list[Consignment]:
        return [job.consignment for job in _open_jobs(employee)]

    def destination(self, employee: Employee, consignment: Consignment) -> Point:
        return consignment.dock.zone.standing.take(employee, consignment.dock.fronts)

    def on_finish(self, employee: Employee, consignment: Consignment) -> None:
        consignment.move_crate_to(employee.load)


class LoadDelivery(LiftCrate):
    wording = Wording(
        "load a crate of {target.product}", going="wheeling the trolley to the back door"
    )

    def __init__(self, seconds: float, room: int) -> None:
        pre = {"has_trolley": True, **_GOODS_TO_TAKE, "crates": less_than(room)}
        super().__init__(seconds, pre=pre)


class StackCrate(Work):
    wording = Wording(
        "stack a crate of {target.product}", going="taking {target.product} to the storeroom"
    )
    target = "pallet"
    pre = {
        "cargo": same_as("{target}.consignment"),
        "crates": at_least(1),
        "{target}.crates_wanted": at_least(1),
    }
    effects: Facts = {"crates": subtract(1), "{target}.crates_wanted": subtract(1)}

    def targets(self, employee: Employee) -> list[Pallet]:
        return [job.shelf.pallet for job in _open_jobs(employee)]

    def destination(self, employee: Employee, pallet: Pallet) -> Point:
        return pallet.place_for(employee)

    def on_finish(self, employee: Employee, pallet: Pallet) -> None:
        pallet.add(employee.unload_crate())
        if isinstance(employee.job, PuttingAway) and not pallet.facts["crates_wanted"]:
            employee.job.end_order(employee)
            employee.hall.on_employee_free()  # the manager has first call before the next load


class StackLoad(Work):
    """Stacks all that is in hand, for someone who is wanted elsewhere."""

    wording = Wording("stack the {target.product} in hand")
    target = "pallet"
    pre = {"cargo": same_as("{target}.consignment")}
    effects = {"cargo": NOTHING, "crates": 0}

    def targets(self, employee: Employee) -> list[Pallet]:
        return [shelf.pallet for shelf, _ in employee.load[:1]]

    def destination(self, employee: Employee, pallet: Pallet) -> Point:
        return pallet.place_for(employee)

    def time_taken(self, employee: Employee, pallet: Pallet) -> float:
        return len(employee.load) * pallet.shelf.zone.settings.durations.fetch_crate

    def on_finish(self, employee: Employee, _: Pallet) -> None:
        employee.return_load()


def delivery_actions(settings: ShopSettings) -> list[Task]:
    seconds = settings.durations.fetch_crate
    return [
        LiftCrate(seconds),
        LoadDelivery(seconds, room=settings.staff.trolley_crates),
        StackCrate(seconds),
        StackLoad(seconds),
    ]
