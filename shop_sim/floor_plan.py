"""The floor plan: a text map, read and checked. x runs right and y down, in cells."""

import math
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from enum import Enum
from typing import NamedTuple

from goap import InputError
from goap.grid import Cell, Grid, MapText

MAX_SIDE = 400
MAX_HALLS = 200
_OVERFLOW = 40  # places in the queue beyond its marked lane; a plain choice


class Tile(Enum):
    """The map's legend. A lower-case letter or a digit is the shelf of that product."""

    WALL = "#"
    FLOOR = "."
    STAFF_FLOOR = ","
    BORDER = "|"  # open floor that divides two halls
    DOOR = "D"
    BACK_DOOR = "G"  # for goods
    FURNITURE = "="
    TILL = "T"
    CASHIER = "C"  # beside a till; the customer stands on the till's other side
    QUEUE_HEAD = "Q"
    QUEUE_LANE = "+"
    SELF_CHECKOUT = "K"  # a kiosk
    SELF_CHECKOUT_QUEUE = "W"  # its head, where people wait
    RACK = "S"  # in the storeroom
    TROLLEY = "Y"
    MOP = "M"
    SCRUBBER = "B"
    SEAT = "R"  # in the break room
    SHELF = "shelf"


_TILES = {tile.value: tile for tile in Tile if tile is not Tile.SHELF}
SOLID = frozenset({Tile.WALL, Tile.FURNITURE, Tile.TILL, Tile.SELF_CHECKOUT, Tile.RACK, Tile.SHELF})
_QUEUE_HEADS = (Tile.QUEUE_HEAD, Tile.SELF_CHECKOUT_QUEUE)
PUBLIC = frozenset({Tile.FLOOR, Tile.BORDER, Tile.QUEUE_LANE, *_QUEUE_HEADS})
_REQUIRED = (Tile.DOOR, Tile.TILL, Tile.QUEUE_HEAD, Tile.RACK, Tile.SEAT)
_STOOD_ON = (
    *(Tile.DOOR, Tile.BACK_DOOR, *_QUEUE_HEADS, Tile.SEAT),
    *(Tile.TROLLEY, Tile.MOP, Tile.SCRUBBER),
)


class TillSite(NamedTuple):
    counter: Cell
    cashier: Cell
    customer: Cell


class SelfCheckoutSite(NamedTuple):
    machine: Cell
    customer: Cell


class HallSite(NamedTuple):
    """All that is reached from one queue without crossing a border."""

    queue_line: tuple[Cell, ...]
    marked: dict[Tile, list[Cell]]
    """Its doors, seats and tools."""
    sales_floor: list[Cell]
    shelves: dict[str, tuple[Cell, ...]]
    racks: list[Cell]
    tills: list[TillSite]
    self_checkouts: list[SelfCheckoutSite]
    self_checkout_line: list[Cell]


def is_shelf_symbol(symbol: str) -> bool:
    return len(symbol) == 1 and (symbol.islower() or symbol.isdecimal())


class FloorPlan:
    """Where everything stands. `symbols` gives the letter of each product's shelf."""

    def __init__(self, text: str, symbols: Mapping[str, str]) -> None:
        legend = "".join([*_TILES, *symbols.values()])
        drawn = MapText(text, legend, max_side=MAX_SIDE)
        self.width, self.height, self._error = drawn.width, drawn.height, drawn.error
        self.tiles: dict[Cell, Tile] = {}
        self._marked: dict[str, list[Cell]] = {}
        for y, row in enumerate(drawn.rows):
            for x, mark in enumerate(row):
                self.tiles[x, y] = _TILES.get(mark, Tile.SHELF)
                self._marked.setdefault(mark, []).append((x, y))
        self._check_contents()
        solid = (cell for cell, tile in self.tiles.items() if tile in SOLID)
        self.grid = Grid(self.width, self.height, solid)
        walkable = (cell for cell, tile in self.tiles.items() if tile not in SOLID)
        self.reachable = frozenset(next(blocks([self.cells(Tile.DOOR)[0], *walkable])))
        self._check_reach()
        self.sales_floor = tuple(
            cell for cell, tile in self.tiles.items() if tile in PUBLIC and cell in self.reachable
        )
        self.hall_at = self._divide()
        """For each cell that can be reached, the index of its hall."""
        self.shelves: dict[tuple[int, str], tuple[Cell, ...]] = {}
        """By the index of the hall, and the product."""
        for name, symbol in symbols.items():
            self._find_shelves(name, symbol)
        self.racks = tuple(cell for cell in self.cells(Tile.RACK) if self.beside([cell]))
        if not self.racks:
            raise self._error(self.cells(Tile.RACK)[0], "nobody can reach the storeroom's racks")
        self.tills = tuple(map(self._till, self.cells(Tile.TILL)))
        self.self_checkouts = self._self_checkouts()
        self.queue_lines, self.self_checkout_lines = self._queue_lines()
        self.halls = self._halls()

    def cells(self, tile: Tile) -> tuple[Cell, ...]:
        """The cells with this mark, row by row."""
        return tuple(self._marked.get(tile.value, ()))

    def beside(self, cells: Iterable[Cell]) -> list[Cell]:
        """Where to stand to use something solid: the middle of its front first, then outwards."""
        cells = list(cells)
        around = [n for cell in cells for n in _neighbours(cell) if n in self.reachable]
        around = list(dict.fromkeys([n for n in around if self.tiles[n] in PUBLIC] or around))
        if not around:
            return []
        middle = sum(x for x, _ in cells) / len(cells), sum(y for _, y in cells) / len(cells)
        front = min(around, key=lambda cell: math.dist(cell, middle))
        return sorted(around, key=lambda cell: math.dist(cell, front))

    def objection_to(self, cell: Cell) -> str | None:
        """Why nothing can be put in this cell, if nothing can."""
        if cell in self.reachable:
            return None
        x, y = cell
        if (x, y) not in self.tiles:
            return f"({x}, {y}) is off the {self.width} x {self.height} map"
        tile = self.tiles[x, y]
        fault = f"solid ({_tile_name(tile)})" if tile in SOLID else "cut off from the door"
        nearest = min(sorted(self.reachable), key=lambda other: math.dist(other, (x, y)))
        return f"({x}, {y}) is {fault}; the nearest open cell is {nearest}"

    def _check_contents(self) -> None:
        for tile in _REQUIRED:
            if not self.cells(tile):
                raise InputError(f"the map has no {_tile_name(tile)}; mark one with {tile.value!r}")
        if extra := self.cells(Tile.QUEUE_HEAD)[MAX_HALLS:]:
            raise self._error(extra[0], f"there are more halls than the limit of {MAX_HALLS}")

    def _check_reach(self) -> None:
        for tile in _STOOD_ON:
            for cell in self.cells(tile):
                if cell not in self.reachable:
                    cause = f"nobody can reach this {_tile_name(tile)} from the door"
                    raise self._error(cell, cause)

    def _divide(self) -> dict[Cell, int]:
        """Borders, and what lies between them with no queue, go to the nearest hall."""
        hall_at: dict[Cell, int] = {}
        heads = self.cells(Tile.QUEUE_HEAD)
        areas = blocks([*heads, *self.reachable.difference(self.cells(Tile.BORDER))])
        for index, head in enumerate(heads):
            if head in hall_at:
                cause = "a hall has one queue, but this is a second 'Q'; divide halls with '|'"
                raise self._error(head, cause)
            hall_at.update(dict.fromkeys(sorted(next(areas)), index))
        edge = deque(hall_at)
        while len(hall_at) < len(self.reachable):
            known = edge.popleft()
            for cell in _neighbours(known):
                if cell in self.reachable and cell not in hall_at:
                    hall_at[cell] = hall_at[known]
                    edge.append(cell)
        return hall_at

    def _halls(self) -> tuple[HallSite, ...]:
        halls = tuple(
            HallSite(line, {tile: [] for tile in _STOOD_ON}, [], {}, [], [], [], [])
            for line in self.queue_lines
        )
        for tile in _STOOD_ON:
            for cell in self.cells(tile):
                halls[self.hall_at[cell]].marked[tile].append(cell)
        for cell in self.sales_floor:
            halls[self.hall_at[cell]].sales_floor.append(cell)
        for (index, product), cells in self.shelves.items():
            halls[index].shelves[product] = cells
        for cell in self.racks:
            halls[self.hall_at[self.beside([cell])[0]]].racks.append(cell)
        for till in self.tills:
            halls[self.hall_at[till.customer]].tills.append(till)
        for site in self.self_checkouts:
            halls[self.hall_at[site.customer]].self_checkouts.append(site)
        for line in self.self_checkout_lines:
            hall = halls[self.hall_at[line[0]]]
            if hall.self_checkout_line:
                cause = "a hall has one queue for its self-checkouts, but this is a second 'W'"
                raise self._error(line[0], cause)
            if not hall.self_checkouts:
                cause = "this queue's hall has no self-checkout; mark one with 'K'"
                raise self._error(line[0], cause)
            hall.self_checkout_line.extend(line)
        for hall in halls:
            if hall.self_checkouts and not hall.self_checkout_line:
                cause = "this self-checkout's hall has no queue for it; mark its head with 'W'"
                raise self._error(hall.self_checkouts[0].machine, cause)
            found = {**hall.marked, Tile.TILL: hall.tills, Tile.RACK: hall.racks}
            for tile in _REQUIRED:
                if not found[tile]:
                    cause = f"this queue's hall has no {_tile_name(tile)}; mark one with"
                    raise self._error(hall.queue_line[0], f"{cause} {tile.value!r}")
        return halls

    def _find_shelves(self, product: str, symbol: str) -> None:
        if symbol not in self._marked:
            raise InputError(f"the product {product!r} has no shelf; mark one with {symbol!r}")
        for block in blocks(self._marked[symbol]):
            cells = tuple(sorted(block, key=lambda cell: cell[::-1]))
            fronts = self.beside(cells)
            if not fronts:
                cause = f"nobody can reach the shelf of {product!r} from the door"
                raise self._error(cells[0], cause)
            if self.shelves.setdefault((self.hall_at[fronts[0]], product), cells) != cells:
                cause = f"{product!r} already has a shelf in this hall, which this is not part of"
                raise self._error(cells[0], cause)

    def _till(self, counter: Cell) -> TillSite:
        seats = [cell for cell in _neighbours(counter) if self.tiles.get(cell) is Tile.CASHIER]
        if len(seats) != 1:
            raise self._error(counter, f"a till needs one 'C' beside it, not {len(seats)}")
        (x, y), cashier = counter, seats[0]
        customer = 2 * x - cashier[0], 2 * y - cashier[1]
        for side, cell in (("cashier", cashier), ("customer", customer)):
            if cell not in self.reachable:
                raise self._error(counter, f"nobody can reach the {side}'s side of this till")
        return TillSite(counter, cashier, customer)

    def _self_checkouts(self) -> tuple[SelfCheckoutSite, ...]:
        """Each is used from the first side that is free: below, right, left or above."""
        taken = {site.customer for site in self.tills}
        sites = []
        for machine in self.cells(Tile.SELF_CHECKOUT):
            sides = (n for n in _neighbours(machine) if n in self.reachable and n not in taken)
            side = next((n for n in sides if self.tiles[n] is Tile.FLOOR), None)
            if side is None:
                cause = "a self-checkout needs a '.' of its own beside it, that people can reach"
                raise self._error(machine, cause)
            taken.add(side)
            sites.append(SelfCheckoutSite(machine, side))
        return tuple(sites)

    def _queue_lines(self) -> list[tuple[tuple[Cell, ...], ...]]:
        """Those for the tills, and those for the self-checkouts, which keep clear of them."""
        taken = {site.customer for site in self.tills}
        taken.update(site.customer for site in self.self_checkouts)
        kinds = []
        for tile in _QUEUE_HEADS:
            kinds.append(tuple(self._queue_line(head, taken) for head in self.cells(tile)))
            taken.update(*kinds[-1])
        return kinds

    def _queue_line(self, head: Cell, taken: set[Cell]) -> tuple[Cell, ...]:
        """The marked lane from its head, and then on across the floor as straight as it can."""
        line: dict[Cell, None] = {head: None}
        (x, y), (dx, dy) = head, (1, 0)
        for tile, limit in ((Tile.QUEUE_LANE, len(self.tiles)), (Tile.FLOOR, _OVERFLOW)):
            for _ in range(limit):
                ahead = [
                    cell
                    for cell in ((x + dx, y + dy), *_neighbours((x, y)))
                    if self.tiles.get(cell) is tile and cell not in line and cell not in taken
                ]
                if not ahead:
                    break
                (dx, dy), (x, y) = (ahead[0][0] - x, ahead[0][1] - y), ahead[0]
                line[x, y] = None
        return tuple(line)


def _tile_name(tile: Tile) -> str:
    return tile.name.lower().replace("_", " ")


def _neighbours(cell: Cell) -> tuple[Cell, ...]:
    x, y = cell
    return (x, y + 1), (x + 1, y), (x - 1, y), (x, y - 1)


def blocks(cells: Iterable[Cell]) -> Iterator[list[Cell]]:
    """The connected components of some cells, in the order of their first cells."""
    ordered = list(cells)
    left = set(ordered)
    for start in ordered:
        if start in left:
            left.remove(start)
            block = [start]
            for x, y in block:
                found = [c for c in ((x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)) if c in left]
                left.difference_update(found)
                block += found
            yield block
