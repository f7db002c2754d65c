"""What a customer wants, and can do about it. Costs are seconds, as for the employees."""

from goap import ActionFailed, Goal, Point, State, Task, Wording
from shop_sim.arrivals import GO_WITHOUT_COST
from shop_sim.behaviour import reasons
from shop_sim.people.customer import Customer
from shop_sim.settings import ShopSettings
from shop_sim.store.checkout import Queue
from shop_sim.store.shelves import Shelf

_ROUNDING = 0.02  # seconds: the clock rounds a deadline to its nearest tick
_MAKE_DO = Wording("make do", reason=reasons.to_make_do, otherwise="nothing is missing")
_SHOP = Wording(
    "find the next item",
    reason="{shelves_to_visit:product is|products are} still on the list",
    otherwise=reasons.not_to_shop,
)
_PAY = Wording("pay", reason=reasons.to_pay, otherwise=reasons.not_to_pay)
_GO_HOME = Wording("go home", reason=reasons.to_go_home)


def _has_to_shop(state: State) -> bool:
    return bool(state["shelves_to_visit"] > 0)


def _has_to_pay(state: State) -> bool:
    if not state["has_goods"]:
        return False
    return bool(not state["fed_up"] or state["has_till"] or state["has_machine"])


def customer_goals() -> list[Goal]:
    return [
        Goal("make do", {"missing": False}, priority=4, wording=_MAKE_DO),
        Goal("shop", {"picked": True}, 3, repeat=True, when=_has_to_shop, wording=_SHOP),
        Goal("pay", {"paid": True}, priority=2, when=_has_to_pay, wording=_PAY),
        Goal("go home", {"outside": True}, priority=1, wording=_GO_HOME),
    ]


# Collect the list, nearest shelf first.


class Pick(Task):
    wording = Wording("pick {target.product}", going="looking for {target.product}")
    target = "shelf"
    effects = {"picked": True}
    nearest = 1  # no step follows, so a farther shelf never pays

    def targets(self, customer: Customer) -> list[Shelf]:
        return list(customer.to_buy)

    def destination(self, customer: Customer, shelf: Shelf) -> Point | None:
        return customer.stand_at(shelf)

    def on_finish(self, customer: Customer, shelf: Shelf) -> None:
        customer.pick(shelf)


# Facing a bare shelf: take a substitute, wait or go without, whichever costs this customer least.


class TakeSubstitute(Task):
    wording = Wording("take {target.product} instead")
    target = "shelf"
    pre = {"missing": True, "tried_substitute": False}
    effects = {"tried_substitute": True}
    hopes = {"missing": False}  # that shelf may be bare too
    reads = ("substitute_cost",)

    def targets(self, customer: Customer) -> list[Shelf]:
        other = None if customer.missing is None else customer.missing.substitute
        return [] if other is None else [customer.hall.shelf_of[other]]

    def cost(self, state: State, _: Shelf) -> float:
        return float(state["substitute_cost"])

    def destination(self, customer: Customer, shelf: Shelf) -> Point | None:
        return customer.stand_at(shelf)

    def on_finish(self, customer: Customer, shelf: Shelf) -> None:
        customer.substitute(shelf)


class WaitForStock(Task):
    wording = Wording("wait for a refill")
    pre = {"missing": True, "tired_of_waiting": False}
    until = {"missing": False}
    reads = ("wait_cost",)
    retry_after = 0

    def cost(self, state: State, _: None) -> float:
        return float(state["wait_cost"])

    def destination(self, customer: Customer, _: None) -> Point | None:
        return customer.stand_at(customer.missing)

    def on_arrive(self, customer: Customer, _: None) -> None:
        if customer.missing is not None and not customer.missing.stock:
            customer.missing.waiting[customer] = customer.stop_missing
        else:
            customer.stop_missing()

    def on_abort(self, customer: Customer, _: None, cause: str) -> None:
        customer.facts["tired_of_waiting"] = True
        if customer.missing is not None:
            customer.missing.waiting.pop(customer, None)


class GoWithout(Task):
    pre = {"missing": True}
    effects = {"missing": False}
    cost = GO_WITHOUT_COST
    duration = 2

    def on_finish(self, customer: Customer, _: None) -> None:
        if customer.missing is not None:
            customer.cross_off(customer.missing)


# Queue and pay. Only a cashier can put a till in a customer's inventory.


class JoinQueue(Task):
    wording = Wording("join the queue for the tills", going="going to the tills")
    target = "queue"
    pre = {"in_queue": False, "fed_up": False}
    effects = {"in_queue": True}
    retry_after = 0

    def destination(self, customer: Customer, queue: Queue) -> Point:
        return queue.tail

    def on_arrive(self, customer: Customer, queue: Queue) -> None:
        if len(queue) >= customer.shopper.longest_queue:
            customer.give_up("long queue")
            raise ActionFailed("the queue is too long")

    def on_finish(self, customer: Customer, queue: Queue) -> None:
        queue.join(customer)


class WaitInLine(Task):
    wording = Wording("queue for a till")
    pre = {"in_queue": True}
    until = {"has_till": True, "in_queue": False}
    retry_after = 0

    def patience(self, customer: Customer, _: None) -> float:
        return customer.patience_left

    def on_abort(self, customer: Customer, _: None, cause: str) -> None:
        if customer.patience_left < _ROUNDING:
            customer.give_up("long wait")


class Pay(Task):
    wording = Wording("pay at the till")
    pre = {"has_till": True}
    until = {"paid": True}

    def destination(self, customer: Customer, _: None) -> Point | None:
        till = customer.inventory.get("till")
        return None if till is None else till.customer_spot

    def on_arrive(self, customer: Customer, _: None) -> None:
        if "till" in customer.inventory:
            customer.inventory["till"].greet()

    def on_abort(self, customer: Customer, _: None, cause: str) -> None:
        if "till" in customer.inventory:
            customer.inventory["till"].send_back()


# Leave, with nothing unpaid.


class AbandonBasket(Task):
    wording = Wording("put down the basket")
    pre = {"has_goods": True, "fed_up": True}
    effects = {"has_goods": False}
    duration = 1

    def on_finish(self, customer: Customer, _: None) -> None:
        customer.abandon_basket()


class Leave(Task):
    wording = Wording("leave the shop")
    target = "door"
    pre = {"has_goods": False}
    effects = {"outside": True}

    def destination(self, customer: Customer, _: object) -> Point:
        return customer.door

    def on_finish(self, customer: Customer, _: object) -> None:
        customer.world.remove(customer)


def customer_actions(settings: ShopSettings) -> list[Task]:
    """The actions with one shop's timings, for the customers of a hall to share."""
    browsing = settings.durations.pick
    return [
        Pick(cost=browsing, duration=browsing),
        TakeSubstitute(duration=browsing),
        WaitForStock(patience=settings.customers.shelf_patience),
        GoWithout(),
        JoinQueue(),
        WaitInLine(),
        Pay(),
        AbandonBasket(),
        Leave(),
    ]
