"""The shop as the window shows it."""

from __future__ import annotations

from collections.abc import Callable

import attrs

from goap import Agent, Point
from goap.grid import Cell
from goap.view import Chart, Figure, Key, Label, LegendEntry, Mosaic, Pen, Picture, Scene
from shop_sim.jobs.recurring import RecurringJob
from shop_sim.meddling import meddle
from shop_sim.people.employee import Employee
from shop_sim.shop import Shop
from shop_sim.view import captions, clock, props
from shop_sim.view.backdrop import backdrop
from shop_sim.view.crowd import Crowd
from shop_sim.view.deliveries import Docks
from shop_sim.view.fittings import Fittings
from shop_sim.view.groceries import grocery
from shop_sim.view.palette import UNIFORM
from shop_sim.view.people import Appearance, person
from shop_sim.view.self_checkouts import SelfCheckouts

_LIGHTS_OFF = (10, 24, 84, 130)


class ShopScene(Scene):
    title = "The shop: every errand is a plan"
    speed = 5
    agent_radius = 0.58

    def __init__(self, shop: Shop, earlier: ShopScene | None = None) -> None:
        """The backdrop of an `earlier` scene of the same run is reused, so a rewind is quick."""
        self.shop, self.world = shop, shop.world
        self.size = shop.floor.width, shop.floor.height
        goods = {name: grocery(name) for name in dict.fromkeys(s.product for s in shop.shelves)}
        self.backdrop: Mosaic = earlier.backdrop if earlier else backdrop(shop.floor)
        self._fittings, self._crowd = Fittings(shop, goods), Crowd(shop, goods)
        self._docks = Docks(shop, goods)
        self._self_checkouts = SelfCheckouts(shop, goods)
        self.charts = _charts(shop)
        self.legend = _legend()
        self.keys = _keys(shop)

    def update(self, dt: float) -> None:
        self.shop.update(dt)

    def is_over(self) -> bool:
        return self.shop.is_over

    def draw(self, pen: Pen, selected: Agent | None) -> None:
        self._crowd.limit_spacing_to_view(pen)
        self.backdrop.draw(pen)
        self._fittings.draw(pen)
        self._docks.draw(pen)
        self._self_checkouts.draw(pen)

    def draw_front(self, pen: Pen, selected: Agent | None) -> None:
        self._crowd.draw(pen, self._fittings.signs(pen))
        if not self.shop.employees and self.quiet_for():
            pen.box(0, 0, *self.size, _LIGHTS_OFF)

    def quiet_for(self) -> float:
        return clock.quiet_for(self.shop)

    def clock_text(self) -> str:
        return clock.time_text(self.shop.timetable, self.world.time)

    def status_text(self) -> str:
        staff = "managed" if self.shop.manager.is_on else "staff"
        people = f"{len(self.shop.customers)} inside, {len(self.shop.employees)} {staff}"
        return f"{clock.doors_text(self.shop.timetable, self.world.time)}\n{people}"

    def figures(self) -> list[Figure]:
        ledger = self.shop.ledger
        minutes, seconds = divmod(round(ledger.mean_wait), 60)
        return [
            Figure("Served", f"{ledger.served:,}"),
            Figure("Lost", f"{ledger.lost:,}"),
            Figure("Mean wait", f"{minutes}:{seconds:02}"),
            Figure("Revenue", _money(ledger.revenue)),
            Figure("Profit", _money(ledger.profit)),
            Figure("Lost sales", _money(ledger.lost_sales.total())),
        ]

    def spot(self, agent: Agent) -> Point:
        return self._crowd.spot(agent)

    def label(self, agent: Agent) -> Label | None:
        label = captions.caption(agent)
        if not (self.shop.timetable.duties and isinstance(agent, Employee)):
            return label
        if label is None:
            return Label(agent.name, colour=UNIFORM, rank=2)
        return attrs.evolve(label, text=f"{agent.name}: {label.text}")

    def describe(self, agent: Agent) -> str:
        return captions.describe(agent, self.shop.manager)

    def portrait(self, agent: Agent) -> Picture:
        return self._crowd.portrait(agent)

    def default_selection(self) -> Agent | None:
        """Prefer an employee on a plugin's job, then on any job but a till, then a long plan."""

        def interest(employee: Employee) -> tuple[bool, bool, int]:
            steps = 0 if employee.plan is None else len(employee.plan.steps)
            job = employee.job
            return isinstance(job, RecurringJob), job not in (None, employee.hall.serving), steps

        return max(self.shop.employees, key=interest, default=None)


def _keys(shop: Shop) -> list[Key]:
    def at(what: str) -> Callable[[Cell], str]:
        return lambda cell: meddle(shop, what, at=list(cell))

    def dismiss(agent: Agent) -> str:
        return meddle(shop, "dismiss", name=agent.name)

    def switch_manager() -> str:
        return meddle(shop, "manager", on=not shop.manager.is_on)

    return [
        Key("S", "Spill something", at("spill"), on="cell", button="Spill"),
        Key("E", "Empty the nearest shelf", at("empty_shelf"), on="cell", button="Empty a shelf"),
        Key("C", "Send in a crowd", lambda: meddle(shop, "crowd"), button="Crowd"),
        Key("A", "Hire an employee", lambda: meddle(shop, "hire"), button="Hire"),
        Key("D", "Dismiss the selected employee", dismiss, on="agent", button="Dismiss"),
        Key("M", "Turn the manager on or off", switch_manager, button="Manager"),
    ]


def _money(cents: int) -> str:
    return f"{round(cents / 100):,}".replace("-", "−")


def _charts(shop: Shop) -> list[Chart]:
    def stocked() -> float:
        return sum(shelf.fullness for shelf in shop.shelves) / len(shop.shelves)

    return [
        Chart("Queue", lambda: shop.queuing, top=5, colour=(255, 140, 120)),
        Chart("Tills open", lambda: shop.tills_open, top=len(shop.tills), colour=(104, 211, 165)),
        Chart("Shelves full", stocked, format="{:.0%}", colour=(206, 164, 250)),
        Chart("Floor clean", lambda: shop.cleanliness, format="{:.0%}", colour=(116, 188, 250)),
    ]


def _legend() -> list[LegendEntry]:
    return [
        LegendEntry(person(Appearance.drawn_from(1, staff=True), 0), "employee"),
        LegendEntry(person(Appearance.drawn_from(2, staff=False), 0), "customer"),
        LegendEntry(props.crate(), "crate"),
        LegendEntry(props.trolley(), "trolley"),
        LegendEntry(props.mop(), "mop"),
        LegendEntry(props.scrubber(), "scrubber"),
        LegendEntry(props.spill(1), "spill"),
        LegendEntry(props.bag(), "paid"),
        LegendEntry(props.hourglass(), "impatient"),
    ]
