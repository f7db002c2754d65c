"""A machine at which customers scan and pay by themselves, and sometimes need an employee."""

from __future__ import annotations

from collections.abc import Callable

from goap import Agent, Entity
from goap.agents import Timer
from goap.grid import centre
from shop_sim.floor_plan import SelfCheckoutSite
from shop_sim.store.checkout import GRACE, Buyer, Queue, sell_basket
from shop_sim.store.listeners import Listeners
from shop_sim.store.zone import Zone


class SelfCheckout(Entity):
    """`position` is the customer's place, `cell` the machine's, and `takings` are cents."""

    saved = (
        *("takings", "customer", "helper", "needs_help", "_waiting_since", "_patience_left"),
        *("_timeout", "release", "_give_up_on_help"),
    )

    def __init__(self, zone: Zone, queue: Queue, number: int, site: SelfCheckoutSite) -> None:
        name, tags = zone.own(f"self-checkout {number}"), zone.tags("self-checkout")
        super().__init__(name, centre(site.customer), tags)
        self._ledger, self._queue, self._settings = zone.ledger, queue, zone.settings.self_checkouts
        self.cell, self.takings = site.machine, 0
        self.customer: Buyer | None = None
        self.helper: Agent | None = None
        """The employee who is at the machine, helping."""
        self.needs_help = False
        self.on_need_change = Listeners()
        self._waiting_since: float | None = None
        self._patience_left = 0.0
        self._timeout: Timer | None = None

    def on_added(self) -> None:
        self._queue.offer(self)

    def on_removed(self) -> None:
        self.release()
        self._queue.withdraw(self)

    # The sale

    def admit(self, customer: Buyer) -> None:
        self.customer = customer
        customer.inventory.put("machine", self)
        self.allow(customer.distance_to(self.position) / customer.speed)

    def allow(self, seconds: float) -> None:
        """Keep the machine for the customer's next step, but not for ever if they wander off."""
        self._set_timeout(seconds + GRACE, self.release)

    def settle(self) -> None:
        assert self.customer is not None
        self.takings += sell_basket(self.customer, self.name, self._ledger)
        self._ledger.self_checkouts.served += 1
        self.release()

    def release(self) -> None:
        """Let the customer go, paid or not, and take the next."""
        if self.customer is None:
            return
        self._stop_waiting()
        self._cancel_timeout()
        self._set_need(False)
        customer, self.customer = self.customer, None
        customer.inventory.take("machine")
        customer.facts["goods_scanned"] = False
        self._queue.offer(self)

    # Help

    def call_for_help(self) -> None:
        self._ledger.self_checkouts.needed_help += 1
        self._patience_left = self._settings.help_patience
        self._start_waiting()
        self._set_need(True)

    def begin_help(self, helper: Agent) -> None:
        """Nobody runs out of patience while they are being helped."""
        self.helper = helper
        self._stop_waiting()
        self._cancel_timeout()

    def break_off_help(self, helper: Agent) -> None:
        if helper is self.helper:
            self.helper = None
            self._start_waiting()

    def finish_help(self) -> None:
        self._ledger.self_checkouts.helped += 1
        self.allow(0)
        self._set_need(False)

    def _set_need(self, needs_help: bool) -> None:
        assert self.customer is not None
        if needs_help != self.needs_help:
            self.needs_help = self.customer.facts["needs_help"] = needs_help
            self.helper = None
            self.touch()
            self.on_need_change()

    def _start_waiting(self) -> None:
        self._waiting_since = self.world.time
        self._set_timeout(max(0, self._patience_left), self._give_up_on_help)

    def _stop_waiting(self) -> None:
        if self.customer is not None and self._waiting_since is not None:
            waited, self._waiting_since = self.world.time - self._waiting_since, None
            self.customer.waited += waited
            self._patience_left -= waited

    def _give_up_on_help(self) -> None:
        assert self.customer is not None
        customer = self.customer
        self.release()
        customer.give_up_on_machines()

    def _set_timeout(self, seconds: float, then: Callable[[], None]) -> None:
        self._cancel_timeout()
        self._timeout = self.world.after(seconds, then)

    def _cancel_timeout(self) -> None:
        if self._timeout is not None:
            self._timeout.cancel()
