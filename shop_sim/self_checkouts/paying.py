"""Two ways to the goal "pay". A customer's planner takes whichever costs them fewer seconds.

    At a till     JoinTillQueue, WaitForTill, PayAtTill
    At a machine  JoinMachineQueue, WaitForMachine, ScanGoods, PayAtMachine

Each costs its walk, the expected wait and the time for this basket, and more to someone who
prefers the other. Nobody expects to need help: WaitForHelp joins the plan when they do.
"""

from goap import ActionFailed, Point, State, Task, Wording, at_most
from shop_sim.behaviour.customer_actions import JoinQueue, Pay, WaitInLine
from shop_sim.hall import Hall
from shop_sim.people.customer import Customer
from shop_sim.self_checkouts.choosing import QueueWatch, why_a_machine, why_a_till
from shop_sim.settings import ShopSettings
from shop_sim.store.checkout import Queue

_NOT_CALLED = {"fed_up": False, "has_till": False, "has_machine": False}


class JoinEitherQueue(JoinQueue):
    """Leaves the `other` queue, if in it. To find this one too long is the end only if both are."""

    def __init__(self, hall: Hall, watch: QueueWatch, other: Queue) -> None:
        super().__init__(target=hall.zone.own(self.target), reads=(other.member_fact,))
        self._watch, self._other = watch, other
        self._switching = hall.zone.settings.self_checkouts.switching

    def cost(self, state: State, _: Queue) -> float:
        return 1 + (self._switching if state[self._other.member_fact] else 0)

    def on_start(self, customer: Customer, _: Queue) -> None:
        self._other.leave(customer)

    def on_arrive(self, customer: Customer, queue: Queue) -> None:
        if len(queue) >= customer.shopper.longest_queue:
            customer.facts.update(self._watch.compare_queues(customer))
            if customer.facts["avoids_tills"] or customer.facts["avoids_machines"]:
                raise ActionFailed("the other queue is shorter")
        super().on_arrive(customer, queue)


# At a till. These take the place, and the names, of the actions in a hall with no machines.


class JoinTillQueue(JoinEitherQueue):
    name = JoinQueue.name
    wording = Wording("join the queue for the tills", going="going to the tills", reason=why_a_till)
    pre = {**_NOT_CALLED, "in_queue": False, "avoids_tills": False}
    effects = {"in_queue": True, "in_machine_queue": False}


class WaitForTill(WaitInLine):
    name = WaitInLine.name
    reads = ("till_wait",)

    def cost(self, state: State, _: None) -> float:
        return 1 + float(state["till_wait"])


class PayAtTill(Pay):
    name = Pay.name
    reads = ("items", "machine_aversion")

    def __init__(self, settings: ShopSettings) -> None:
        super().__init__()
        self._seconds = settings.durations

    def cost(self, state: State, _: None) -> float:
        sale = state["items"] * self._seconds.scan_item + self._seconds.payment
        return float(sale + max(0, -state["machine_aversion"]))


# At a machine. The queue puts one in the customer's inventory when their turn comes.


class JoinMachineQueue(JoinEitherQueue):
    wording = Wording(
        "join the queue for the self-checkouts",
        going="going to the self-checkouts",
        reason=why_a_machine,
    )
    target = "self-checkout queue"
    effects = {"in_machine_queue": True, "in_queue": False}

    def __init__(self, hall: Hall, watch: QueueWatch) -> None:
        super().__init__(hall, watch, hall.queue)
        self.pre = {
            **_NOT_CALLED,
            "in_machine_queue": False,
            "avoids_machines": False,
            "left_unhelped": False,
            "items": at_most(hall.zone.settings.self_checkouts.max_items),
        }


class WaitForMachine(WaitInLine):
    wording = Wording("queue for a self-checkout")
    pre = {"in_machine_queue": True}
    until = {"has_machine": True, "in_machine_queue": False}
    reads = ("machine_wait",)

    def cost(self, state: State, _: None) -> float:
        return 1 + float(state["machine_wait"])


class AtTheMachine(Task):
    """A customer who is drawn away by something else gives the machine up."""

    def __init__(self, settings: ShopSettings) -> None:
        super().__init__()
        self._rules = settings.self_checkouts

    def destination(self, customer: Customer, _: None) -> Point | None:
        machine = customer.inventory.get("machine")
        return None if machine is None else machine.position

    def on_abort(self, customer: Customer, _: None, cause: str) -> None:
        if "machine" in customer.inventory:
            customer.inventory["machine"].release()


class ScanGoods(AtTheMachine):
    wording = Wording("scan the shopping")
    pre = {"has_machine": True}
    effects = {"goods_scanned": True}
    reads = ("items", "machine_aversion")

    def cost(self, state: State, _: None) -> float:
        rules = self._rules
        scanning = state["items"] * rules.scan_item + rules.help_chance * rules.help_time
        return float(scanning + max(0, state["machine_aversion"]))

    def time_taken(self, customer: Customer, _: None) -> float:
        return customer.basket.total() * self._rules.scan_item

    def on_arrive(self, customer: Customer, _: None) -> None:
        customer.inventory["machine"].allow(self.time_taken(customer, None))

    def on_finish(self, customer: Customer, _: None) -> None:
        if customer.shopper.needs_help:
            customer.inventory["machine"].call_for_help()


class WaitForHelp(AtTheMachine):
    wording = Wording("wait for help", reason="the self-checkout needs an employee")
    pre = {"needs_help": True}
    until = {"needs_help": False}


class PayAtMachine(AtTheMachine):
    wording = Wording("pay at the self-checkout")
    pre = {"goods_scanned": True, "needs_help": False}
    effects = {"paid": True}
    reads = ()

    def cost(self, state: State, _: None) -> float:
        return self._rules.payment

    def time_taken(self, customer: Customer, _: None) -> float:
        return self._rules.payment * customer.payment_factor

    def on_arrive(self, customer: Customer, _: None) -> None:
        customer.inventory["machine"].allow(self.time_taken(customer, None))

    def on_finish(self, customer: Customer, _: None) -> None:
        customer.inventory["machine"].settle()


def paying_actions(hall: Hall, watch: QueueWatch) -> list[Task]:
    settings = hall.zone.settings
    return [
        JoinTillQueue(hall, watch, watch.machine_queue),
        WaitForTill(),
        PayAtTill(settings),
        JoinMachineQueue(hall, watch),
        WaitForMachine(),
        ScanGoods(settings),
        WaitForHelp(settings),
        PayAtMachine(settings),
    ]
