"""Employees and customers, with what they carry."""

import math
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from operator import itemgetter
from zlib import crc32

from goap import Agent, Point
from goap.view import Pen, Picture, Spacing
from shop_sim.people.customer import Customer
from shop_sim.people.employee import Employee
from shop_sim.shop import Shop
from shop_sim.view import props
from shop_sim.view.people import Appearance, person

SCALE = 1.12
_ROOM = 0.85  # cells between two figures: a little over their width
_APPEARANCES = 18  # each needs its own textures
_IMPATIENT = 0.25  # the share of patience left at which it shows
_REACH = 2  # cells from a person to the far end of what they hold
_LEAST_SCALE_FOR_LOADS = 11  # pixels to a cell
_ON_TROLLEY = ((-0.17, -0.03), (0.25, -0.03), (-0.17, -0.33), (0.25, -0.33))


class Crowd:
    def __init__(self, shop: Shop, goods: Mapping[str, Picture]) -> None:
        self._shop = shop
        self._spacing = Spacing(shop.world, _ROOM, grid=shop.floor.grid)
        self.spot = self._spacing.spot
        self._people: dict[tuple[bool, int, int], Picture] = {}
        self._goods = {name: picture.scaled(0.66) for name, picture in goods.items()}
        self._crates = {name: props.crate(picture) for name, picture in goods.items()}
        self._stacked = {name: crate.scaled(0.72) for name, crate in self._crates.items()}
        self._tools = {
            (paint.__name__, side): paint(side)
            for paint in (props.trolley, props.mop, props.scrubber)
            for side in (-1, 1)
        }
        self._basket, self._bag, self._hourglass = props.basket(), props.bag(), props.hourglass()

    def portrait(self, agent: Agent, gaze: int = 0) -> Picture:
        staff, number = isinstance(agent, Employee), crc32(agent.name.encode()) % _APPEARANCES
        if (staff, number, gaze) not in self._people:
            appearance = Appearance.drawn_from(number, staff=staff)
            self._people[staff, number, gaze] = person(appearance, gaze).scaled(SCALE)
        return self._people[staff, number, gaze]

    def limit_spacing_to_view(self, pen: Pen) -> None:
        self._spacing.view = None if pen.scale < _LEAST_SCALE_FOR_LOADS else pen.view

    def draw(self, pen: Pen, signs: Iterable[tuple[float, Callable[[], None]]]) -> None:
        """From the back to the front, among `signs`, each of which comes with its y."""
        layers = list(signs)
        for agent in self._shop.world.agents:
            x, y = self.spot(agent)
            if pen.shows((x, y), _REACH):
                layers.append((y, partial(self._draw_person, pen, agent, x, y)))
        for _, draw in sorted(layers, key=itemgetter(0)):
            draw()
        # Free tools are drawn last, so that nobody hides them.
        for tool in self._shop.tools:
            if tool.holder is None:
                pen.picture(self._tools[tool.kind, 1], tool.position)

    def _draw_person(self, pen: Pen, agent: Agent, x: float, y: float) -> None:
        if pen.scale < _LEAST_SCALE_FOR_LOADS:
            pen.picture(self.portrait(agent), (x, y))
            return
        gaze = self._gaze(agent)
        if agent.is_walking:
            y -= 0.05 * abs(math.sin(2.5 * (x + y)))
        pen.picture(self.portrait(agent, gaze), (x, y))
        if isinstance(agent, Employee):
            self._draw_load(pen, agent, (x, y), gaze or 1)
        elif isinstance(agent, Customer):
            self._draw_shopping(pen, agent, (x, y), gaze or 1)

    def _gaze(self, agent: Agent) -> int:
        """Left, ahead or right: across the counter at a till, and else the way last walked."""
        across = math.cos(math.radians(agent.facing))
        till = agent.inventory.get("till")
        if till is not None and not agent.is_walking:
            across = till.counter[0] + 0.5 - agent.position[0]
        return (across > 0.3) - (across < -0.3)

    def _draw_load(self, pen: Pen, employee: Employee, at: Point, side: int) -> None:
        (x, y), tool = at, employee.tool
        if tool is None:
            for shelf, _ in employee.load[:1]:
                pen.picture(self._crates[shelf.product], (x + 0.3 * side, y + 0.24))
            return
        reach = 0.48 if tool.kind == "mop" else 0.85
        if employee.step and employee.step.name in ("mop", "scrub") and not employee.is_walking:
            reach += 0.08 * math.sin(2 * employee.world.time)
        if not employee.is_walking and self._shop.floor.grid.is_blocked(int(x + side), int(y)):
            side = -side  # parked in the aisle, not in the shelf
        x, y = x + reach * side, y + 0.1
        pen.picture(self._tools[tool.kind, side], (x, y))
        for (shelf, _), (dx, dy) in zip(employee.load, _ON_TROLLEY, strict=False):
            pen.picture(self._stacked[shelf.product], (x + dx * side, y + dy))

    def _draw_shopping(self, pen: Pen, customer: Customer, at: Point, side: int) -> None:
        x, y = at[0] + 0.3 * side, at[1] + 0.3
        if customer.facts.get("paid"):
            pen.picture(self._bag, (x, y))
        elif customer.basket or not customer.facts.get("fed_up"):
            for shelf, dx in zip(customer.basket, (-0.1, 0.1), strict=False):
                pen.picture(self._goods[shelf.product], (x + dx, y - 0.1))
            pen.picture(self._basket, (x, y))
        is_queuing = customer.facts.get("in_queue")
        if is_queuing and customer.patience_left < _IMPATIENT * customer.shopper.patience:
            pen.picture(self._hourglass, (at[0] + 0.3, at[1] - 0.58))
