"""Back doors, and the crates that wait at them."""

import math
from collections.abc import Mapping, Sequence
from itertools import chain, repeat, zip_longest

from goap import Point
from goap.grid import Cell, centre
from goap.view import Pen, Picture, Sketch, darker, lighter
from shop_sim.deliveries.dock import Consignment, Dock
from shop_sim.floor_plan import FloorPlan, Tile
from shop_sim.shop import Shop
from shop_sim.view import props
from shop_sim.view.palette import INK, STEEL, YELLOW
from shop_sim.view.rooms import Extent

_PILE = ((-0.24, 0.2), (0.24, 0.2), (-0.24, -0.04), (0.24, -0.04), (0, -0.24))  # in one cell
_SIGN_WIDTH, _SIGN_HEIGHT = 2.7, 0.56
_LEAST_SCALE_FOR_SIGNS = 11  # pixels to a cell


class Docks:
    def __init__(self, shop: Shop, goods: Mapping[str, Picture]) -> None:
        self._back_doors, self._door = shop.floor.cells(Tile.BACK_DOOR), _back_door()
        self._crates = {name: props.crate(picture).scaled(0.76) for name, picture in goods.items()}
        self._waiting: dict[Dock, list[Consignment]] = {}
        for consignment in shop.supply.consignments.values():
            self._waiting.setdefault(consignment.dock, []).append(consignment)
        self._piles = {dock: _place_pile(shop.floor, dock.cells) for dock in self._waiting}
        self._signs = {dock: _place_sign(shop.floor, pile) for dock, pile in self._piles.items()}

    def draw(self, pen: Pen) -> None:
        for cell in self._back_doors:
            pen.picture(self._door, centre(cell))
        for dock, consignments in self._waiting.items():
            if dock.crates.value and pen.shows(dock.cells[0], len(dock.cells) + _SIGN_WIDTH):
                self._draw_pile(pen, self._piles[dock], consignments)
                if pen.scale >= _LEAST_SCALE_FOR_SIGNS:
                    _draw_sign(pen, self._signs[dock], int(dock.crates.value))

    def _draw_pile(self, pen: Pen, cells: Sequence[Cell], waiting: Sequence[Consignment]) -> None:
        """As many crates as there is room for, taking the products in turn."""
        places = [(x + dx, y + dy) for dx, dy in _PILE for x, y in map(centre, cells)]
        rounds = zip_longest(*(repeat(each.product, each.crates) for each in waiting))
        products = filter(None, chain.from_iterable(rounds))
        for place, product in zip(places, products, strict=False):
            pen.picture(self._crates[product], place)


def _draw_sign(pen: Pen, at: Point, crates: int) -> None:
    x, y = at
    pen.box(x - _SIGN_WIDTH / 2, y - _SIGN_HEIGHT / 2, _SIGN_WIDTH, _SIGN_HEIGHT, YELLOW, 0.14)
    text = "1 crate" if crates == 1 else f"{crates:,} crates"
    pen.text(text, at, 0.37, INK, room=_SIGN_WIDTH - 0.1)


def _place_pile(floor: FloorPlan, door: Sequence[Cell]) -> Sequence[Cell]:
    """In a back door, but against the wall beside a front door, which customers come through."""
    if floor.tiles[door[0]] is Tile.BACK_DOOR:
        return door
    beside = ((x + dx, y + dy) for dx, dy in ((-1, 0), (1, 0), (0, -1), (0, 1)) for x, y in door)
    return [cell for cell in beside if floor.tiles.get(cell) is Tile.WALL][:1] or door


def _place_sign(floor: FloorPlan, pile: Sequence[Cell]) -> Point:
    """On the wall to the left or right of the pile, or else above it. Always on the map."""
    extent, length = Extent.of(pile), math.ceil(_SIGN_WIDTH)
    for left in (extent.left - length, extent.left + extent.width):
        if all(floor.tiles.get((left + dx, extent.top)) is Tile.WALL for dx in range(length)):
            return left + length / 2, extent.top + 0.38
    x = min(max(extent.middle, length / 2), floor.width - length / 2)
    return x, max(extent.top - 0.4, 0.38)


def _back_door() -> Picture:
    """A steel sill between striped posts."""
    sketch = Sketch.centred(1.3, 1.0)
    sketch.box(-0.5, -0.5, 1, 1, darker(STEEL, 0.15))
    for step in range(5):
        sketch.box(-0.5, -0.44 + 0.2 * step, 1, 0.07, lighter(STEEL, 0.25))
    for left in (-0.62, 0.48):
        for step in range(5):
            sketch.box(left, -0.5 + 0.2 * step, 0.14, 0.2, INK if step % 2 else YELLOW)
    return sketch.picture()
