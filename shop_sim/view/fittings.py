"""The parts of the shop that change but do not move: shelves, pallets, tills and dirt."""

import math
from collections.abc import Callable, Iterator, Mapping
from functools import partial

from goap import Point
from goap.grid import centre
from goap.view import AddedObjects, Colour, Pen, Picture, darker
from shop_sim.floor_plan import PUBLIC, Tile, blocks
from shop_sim.shop import Shop
from shop_sim.store.checkout import Till
from shop_sim.store.shelves import Shelf
from shop_sim.view import props, rooms
from shop_sim.view.clock import is_shown_open
from shop_sim.view.palette import GREEN, RED, WHITE
from shop_sim.view.rooms import Extent
from shop_sim.view.signs import Sign, place_signs

_SIGN_TEXT, _TALL_SIGN = 0.4, 0.96
_LETTERS_TO_A_CELL = 5  # of a sign, past which it is made tall enough for two lines
_WELCOME = "WELCOME"
_CHALKBOARD = (56, 62, 64)
_STOCKED, _LOW, _BARE = (128, 222, 140), (255, 196, 70), (255, 112, 96)
_WALL_TEXT = (246, 228, 204)
_CLOSED = (128, 122, 120)
_LEAST_SCALE_FOR_DETAIL = 11  # pixels to a cell, for goods, signs and footprints
_SPILL_SIZES = (0.7, 0.88, 1.05)


class Fittings:
    def __init__(self, shop: Shop, goods: Mapping[str, Picture]) -> None:
        self._shop = shop
        self._names = _place_names(shop)
        self._counters = {
            cell: Extent.of(cells) for cell, cells in rooms.find_counters(shop.floor).items()
        }
        self._goods = {name: picture.scaled(1.36) for name, picture in goods.items()}
        self._crates = {name: props.crate(picture).scaled(1.2) for name, picture in goods.items()}
        self._slots = {shelf: rooms.shelf_slots(shelf.cells) for shelf in shop.shelves}
        self._signs = place_signs(shop.floor, shop.shelves, self._other_signs())
        self._icons, self._added = goods, AddedObjects(shop, 1.15)
        puddles = [props.spill(number) for number in range(5)]
        self._spills = [[puddle.scaled(size) for size in _SPILL_SIZES] for puddle in puddles]
        self._footprints = props.footprints()

    def draw(self, pen: Pen) -> None:
        self._draw_dirt(pen)
        if pen.scale < _LEAST_SCALE_FOR_DETAIL:
            self._draw_zoomed_out(pen)
        else:
            self._draw_zoomed_in(pen)
        self._added.draw(pen)

    def signs(self, pen: Pen) -> Iterator[tuple[float, Callable[[], None]]]:
        """Each shelf's sign in view: the y above which people are behind it, and how to draw it."""
        for shelf, sign in self._signs.items() if pen.scale >= _LEAST_SCALE_FOR_DETAIL else ():
            if pen.shows((sign.middle, sign.row), sign.width):
                yield sign.row + 0.2, partial(self._draw_sign, pen, shelf)

    def _draw_zoomed_out(self, pen: Pen) -> None:
        """A bar for each shelf's stock, and one under each open till."""
        for shelf, (left, top, span) in self._signs.items():
            width = span - 0.08
            length = width * shelf.fullness if shelf.stock else width
            height = 0.45 if shelf.stock else 1.2
            pen.box(left, top, length, height, self._stock_colour(shelf))
        for till in self._shop.tills:
            if till.is_open:
                extent = self._counters[till.counter]
                pen.box(extent.middle - 0.8, extent.top + extent.height - 0.3, 1.6, 0.56, GREEN)

    def _draw_zoomed_in(self, pen: Pen) -> None:
        is_open = is_shown_open(self._shop.timetable, self._shop.world.time)
        for name, point, room in self._names:
            text = "CLOSED" if name == _WELCOME and not is_open else name
            pen.text(text, point, _SIGN_TEXT, _WALL_TEXT, room=room)
        for till in self._shop.tills:
            if pen.shows(till.counter, 3):
                self._draw_till(pen, till)
        for shelf in self._shop.shelves:
            self._draw_shelf(pen, shelf)

    def _stock_colour(self, shelf: Shelf) -> Colour:
        is_low = shelf.fullness <= self._shop.settings.thresholds.restock_below
        return _BARE if shelf.is_nearly_bare else _LOW if is_low else _STOCKED

    def _draw_shelf(self, pen: Pen, shelf: Shelf) -> None:
        slots = self._slots[shelf]
        if not pen.shows(shelf.cells[0], len(shelf.cells) + 1):
            slots = []
        for slot in slots[: math.ceil(shelf.fullness * len(slots))]:
            pen.picture(self._goods[shelf.product], slot)
        if shelf.pallet.stock:
            x, y = centre(shelf.pallet.cell)
            pen.picture(self._crates[shelf.product], (x, y - 0.03))

    def _draw_sign(self, pen: Pen, shelf: Shelf) -> None:
        """A chalkboard with the product's name, over a gauge of its stock or "sold out"."""
        sign, name = self._signs[shelf], shelf.product.replace("_", " ")
        x, top, width = sign.middle, sign.row - 0.04, sign.width - 0.08
        is_tall = not shelf.stock or len(name) > _LETTERS_TO_A_CELL * sign.width
        height, foot = _TALL_SIGN if is_tall else rooms.SIGN_HEIGHT, 0.25 if shelf.stock else 0.47
        if sign.row < shelf.cells[0][1]:  # off its shelf, so a post shows whose it is
            pen.box(x - 0.08, top + 0.5, 0.16, 0.75, _CHALKBOARD, 0.05)
        elif sign.row > shelf.cells[-1][1]:
            pen.box(x - 0.08, top - 0.2, 0.16, 0.5, _CHALKBOARD, 0.05)
        _plate(pen, x, top, width, height, _CHALKBOARD if shelf.stock else RED)
        at, room = (x, top + (height - foot) / 2), width - 0.1
        if not pen.text(name, at, _SIGN_TEXT, WHITE, room=room, height=height - foot):
            pen.picture(self._icons[shelf.product], at)
        top += height - foot
        if shelf.stock:
            left, length = x - width / 2 + 0.16, width - 0.32
            pen.box(left, top + 0.02, length, 0.13, (255, 255, 255, 60), 0.06)
            length = max(0.08, length * shelf.fullness)
            pen.box(left, top + 0.02, length, 0.13, self._stock_colour(shelf), 0.06)
        else:
            pen.box(x - room / 2, top, room, foot - 0.05, WHITE, 0.1)
            pen.text("sold out", (x, top + 0.21), 0.35, RED, room=room)

    def _till_sign_top(self, till: Till) -> float:
        extent = self._counters[till.counter]
        is_at_end = extent.top + extent.height - 1 == till.counter[1]
        return extent.top + extent.height - (0.03 if is_at_end else 0.43)  # clear of the register

    def _other_signs(self) -> Iterator[Sign]:
        for _, (x, y), room in self._names:
            yield Sign(x - room / 2, int(y), room)
        for till in self._shop.tills:
            middle, top = self._counters[till.counter].middle, self._till_sign_top(till)
            yield from (Sign(middle - 0.8, int(top + down), 1.6) for down in (0.05, 0.55))

    def _draw_till(self, pen: Pen, till: Till) -> None:
        extent, top = self._counters[till.counter], self._till_sign_top(till)
        text, colour = ("OPEN", darker(GREEN, 0.1)) if till.is_open else ("closed", _CLOSED)
        _plate(pen, extent.middle, top, 1.6, 0.56, colour)
        pen.text(text, (extent.middle, top + 0.28), 0.37, WHITE)
        if till.is_open:
            x, y = centre(till.counter)
            pen.box(x - 0.25, y - 0.26, 0.5, 0.25, (140, 244, 176), 0.03)
        if till.cashier and till.customer and till.cashier.facts.get("goods_on_counter"):
            for index, shelf in enumerate(list(till.customer.basket)[:2]):
                spot = extent.left + 0.4 + 0.2 * index, extent.top + 0.32 + 0.3 * index
                pen.picture(self._goods[shelf.product], spot)

    def _draw_dirt(self, pen: Pen) -> None:
        """Each spill, and a trail through it that darkens as the whole floor gets dirtier."""
        shop = self._shop
        dirt = round(1 - shop.cleanliness, 1)
        spills = [spill for spill in shop.spills if pen.shows(spill.position, 3)]
        for spill in spills if dirt and pen.scale >= _LEAST_SCALE_FOR_DETAIL else ():
            angle = (spill.cell[0] * 131 + spill.cell[1] * 77) % 360
            dx, dy = math.cos(math.radians(angle)), math.sin(math.radians(angle))
            for steps in (-1, 1, 2):
                x, y = spill.position[0] + steps * dx, spill.position[1] + steps * dy
                if shop.floor.tiles.get((int(x), int(y))) in PUBLIC:
                    pen.picture(self._footprints, (x, y), angle=angle, opacity=dirt)
        for spill in spills:
            x, y = spill.cell
            sizes = self._spills[(x * 3 + y * 7) % len(self._spills)]
            pen.picture(sizes[min(spill.size, len(sizes)) - 1], spill.position, opacity=0.85)


def _plate(pen: Pen, x: float, top: float, width: float, height: float, colour: Colour) -> None:
    pen.box(x - width / 2 - 0.03, top - 0.02, width + 0.06, height + 0.09, (60, 36, 20, 90), 0.17)
    pen.box(x - width / 2, top, width, height, colour, 0.14)


def _place_names(shop: Shop) -> list[tuple[str, Point, float]]:
    """Each room's name on the wall above it, and a welcome on each doormat."""
    names = []
    for room in rooms.find_rooms(shop.floor):
        top = min(y for _, y in room.cells)
        row = Extent.of(cell for cell in room.cells if cell[1] == top)
        if shop.floor.tiles.get((int(row.middle), top - 1)) is Tile.WALL:
            names.append((room.name, (row.middle, top - 0.62), row.width + 0.8))
    for mat in map(Extent.of, blocks(shop.floor.cells(Tile.DOOR))):
        if mat.width >= 3:
            names.append((_WELCOME, (mat.middle, mat.top + mat.height / 2), mat.width))
    return names
