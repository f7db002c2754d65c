"""Self-checkouts, each with a light: green when free, amber in use, and red when help is needed."""

from collections.abc import Mapping

from goap import Point
from goap.grid import Cell, centre
from goap.view import Colour, Pen, Picture, Sketch, darker, lighter
from shop_sim.floor_plan import FloorPlan, Tile
from shop_sim.shop import Shop
from shop_sim.store.self_checkout import SelfCheckout
from shop_sim.view.palette import BLUE, GREEN, INK, RED, SHADOW, STEEL, WHITE, YELLOW

_LIGHT = (0.36, -0.6)  # from the middle of the machine's cell
_SIGN_WIDTH = 3.6
_LEAST_SCALE_FOR_SIGNS = 11  # pixels to a cell
_BLINK = 4.0  # simulated seconds, which is under one at the window's usual speed


class SelfCheckouts:
    def __init__(self, shop: Shop, goods: Mapping[str, Picture]) -> None:
        self._machines, self._world, self._goods = shop.self_checkouts, shop.world, goods
        self._pictures: dict[Colour, Picture] = {}
        self._signs = [_place_sign(shop.floor, line[0]) for line in shop.floor.self_checkout_lines]
        if self._machines:
            self._pictures = {light: _machine(light) for light in (GREEN, YELLOW, RED)}
            self._alarm = _alarm()

    def draw(self, pen: Pen) -> None:
        for sign in self._signs if pen.scale >= _LEAST_SCALE_FOR_SIGNS else ():
            pen.text("SELF-CHECKOUT", sign, 0.36, darker(GREEN, 0.25), room=_SIGN_WIDTH)
        for machine in self._machines:
            if machine.in_world and pen.shows(machine.cell, 2):
                self._draw_machine(pen, machine)

    def _draw_machine(self, pen: Pen, machine: SelfCheckout) -> None:
        (x, y), customer = centre(machine.cell), machine.customer
        light = RED if machine.needs_help else GREEN if customer is None else YELLOW
        pen.picture(self._pictures[light], (x, y))
        if customer is not None and customer.facts["goods_scanned"] and customer.basket:
            pen.picture(self._goods[next(iter(customer.basket)).product], (x - 0.2, y + 0.12))
        if machine.needs_help:
            is_dim = machine.helper is None and self._world.time % _BLINK > _BLINK * 0.6
            pen.picture(self._alarm, (x + _LIGHT[0], y + _LIGHT[1]), opacity=0.55 if is_dim else 1)


def _place_sign(floor: FloorPlan, head: Cell) -> Point:
    """On the floor along the lane, or else by its head."""
    x, y = head
    along = sum(d for d in (-1, 1) if floor.tiles.get((x + d, y)) is Tile.QUEUE_LANE)
    is_lane_below = floor.tiles.get((x, y + 1)) is Tile.QUEUE_LANE
    return x + 0.5 + along * (_SIGN_WIDTH - 1) / 2, y - 0.45 if is_lane_below else y + 1.35


def _machine(light: Colour) -> Picture:
    sketch, (x, y) = Sketch.centred(1.2, 1.7), _LIGHT
    sketch.oval(0, 0.48, 0.52, 0.1, SHADOW)
    sketch.line([(x, y), (x, 0)], darker(STEEL, 0.4), 0.06)
    sketch.box(-0.48, -0.08, 0.96, 0.6, darker(STEEL, 0.3), 0.1)
    sketch.box(-0.48, -0.14, 0.96, 0.54, lighter(STEEL, 0.55), 0.1)
    sketch.box(-0.42, -0.56, 0.62, 0.52, INK, 0.07)
    sketch.box(-0.36, -0.5, 0.5, 0.38, lighter(RED if light == RED else BLUE, 0.45), 0.03)
    for row, width in enumerate((0.34, 0.24, 0.3)):
        sketch.box(-0.3, -0.44 + 0.1 * row, width, 0.045, WHITE)
    sketch.box(-0.38, 0.04, 0.46, 0.27, (74, 78, 88), 0.04)
    sketch.line([(-0.31, 0.175), (0.01, 0.175)], lighter(RED, 0.2), 0.03)
    sketch.box(0.18, 0.04, 0.2, 0.27, INK, 0.04)
    sketch.box(0.215, 0.08, 0.13, 0.07, lighter(GREEN), 0.01)
    sketch.disc(x, y, 0.16, darker(light, 0.4))
    sketch.disc(x, y, 0.125, light)
    sketch.disc(x - 0.04, y - 0.04, 0.04, lighter(light, 0.7))
    return sketch.picture()


def _alarm() -> Picture:
    sketch = Sketch.centred(1.1, 1.1)
    sketch.disc(0, 0, 0.5, (*RED, 80))
    sketch.disc(0, 0, 0.3, WHITE)
    sketch.disc(0, 0, 0.26, RED)
    sketch.line([(0, -0.14), (0, 0.03)], WHITE, 0.08)
    sketch.disc(0, 0.14, 0.045, WHITE)
    return sketch.picture()
