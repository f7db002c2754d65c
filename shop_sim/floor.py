"""The floor plan: a text map, read and checked. x runs right and y down, in cells."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Callable, Iterable, Mapping
from enum import Enum
from typing import NamedTuple

from goap import InputError, Point
from goap.grid import Cell, Grid

MAX_SIDE = 400
_OVERFLOW = 40  # places in the queue beyond its marked lane


class Tile(Enum):
    """The map's legend. A lower-case letter or a digit is the shelf of that product."""

    WALL = "#"
    FLOOR = "."
    STAFF_FLOOR = ","
    DOOR = "D"
    FURNITURE = "="
    TILL = "T"
    CASHIER = "C"  # beside a till; the customer stands on the till's other side
    QUEUE_HEAD = "Q"
    QUEUE_LANE = "+"
    RACK = "S"  # in the storeroom
    TROLLEY = "Y"
    MOP = "M"
    SCRUBBER = "B"
    SEAT = "R"  # in the break room
    SHELF = "shelf"


SOLID = frozenset({Tile.WALL, Tile.FURNITURE, Tile.TILL, Tile.RACK, Tile.SHELF})
PUBLIC = frozenset({Tile.FLOOR, Tile.QUEUE_HEAD, Tile.QUEUE_LANE})
_REQUIRED = (Tile.DOOR, Tile.TILL, Tile.QUEUE_HEAD, Tile.RACK, Tile.SEAT)


class TillSite(NamedTuple):
    counter: Cell
    cashier: Cell
    customer: Cell


def is_shelf_symbol(symbol: str) -> bool:
    return len(symbol) == 1 and (symbol.islower() or symbol.isdecimal())


def centre(cell: Cell) -> Point:
    return cell[0] + 0.5, cell[1] + 0.5


class Floor:
    """Where everything stands. `symbols` gives the letter of each product's shelf."""

    def __init__(self, text: str, symbols: Mapping[str, str]) -> None:
        lines = textwrap.dedent("\n".join(line.rstrip() for line in text.splitlines())).split("\n")
        self._first_line = next((i for i, line in enumerate(lines) if line), 0) + 1
        self.rows = tuple("\n".join(lines).strip("\n").split("\n"))
        self.width, self.height = len(self.rows[0]), len(self.rows)
        self._check_shape()
        self.tiles: dict[Cell, Tile] = {}
        self._marked: dict[str, list[Cell]] = {}
        self._read_tiles(set(symbols.values()))
        self._check_contents()
        solid = (cell for cell, tile in self.tiles.items() if tile in SOLID)
        self.grid = Grid(self.width, self.height, solid)
        self.reachable = _flood(self.cells(Tile.DOOR)[0], self._is_open)
        self._check_reach()
        self.sales_floor = tuple(
            cell for cell, tile in self.tiles.items() if tile in PUBLIC and cell in self.reachable
        )
        self.shelves = {name: self._shelf(name, symbol) for name, symbol in symbols.items()}
        self.racks = tuple(cell for cell in self.cells(Tile.RACK) if self.beside([cell]))
        if not self.racks:
            raise self._error(self.cells(Tile.RACK)[0], "nobody can reach the storeroom's racks")
        self.tills = tuple(map(self._till, self.cells(Tile.TILL)))
        self.queue_line = self._queue_line()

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

    def objection_to(self, cell: object) -> str | None:
        """Why nothing can be put in this cell, if nothing can."""
        match cell:
            case (int(x), int(y)):
                if (x, y) in self.reachable:
                    return None
            case _:
                return f"a cell is two whole numbers, (column, row), not {cell!r}"
        if (x, y) not in self.tiles:
            return f"({x}, {y}) is off the {self.width} x {self.height} map"
        tile = self.tiles[x, y]
        fault = f"solid ({_in_words(tile)})" if tile in SOLID else "cut off from the door"
        nearest = min(sorted(self.reachable), key=lambda other: math.dist(other, (x, y)))
        return f"({x}, {y}) is {fault}; the nearest open cell is {nearest}"

    def _is_open(self, cell: Cell) -> bool:
        return not self.grid.is_blocked(*cell)

    def _error(self, cell: Cell, cause: str) -> InputError:
        return InputError(cause, place=f"line {cell[1] + self._first_line}, column {cell[0] + 1}")

    def _check_shape(self) -> None:
        if not self.width:
            raise InputError("the map is empty")
        if max(self.width, self.height) > MAX_SIDE:
            size = f"{self.width} x {self.height}"
            raise InputError(f"a map is at most {MAX_SIDE} x {MAX_SIDE} cells, not {size}")
        for y, row in enumerate(self.rows):
            if len(row) != self.width:
                cause = f"this row has {len(row)} cells, but the first has {self.width}"
                raise self._error((min(len(row), self.width), y), cause)

    def _read_tiles(self, symbols: set[str]) -> None:
        legend = {tile.value: tile for tile in Tile if tile is not Tile.SHELF}
        for y, row in enumerate(self.rows):
            for x, mark in enumerate(row):
                if mark not in legend and mark not in symbols:
                    cause = f"{mark!r} is neither a product's symbol nor one of {' '.join(legend)}"
                    raise self._error((x, y), cause)
                self.tiles[x, y] = legend.get(mark, Tile.SHELF)
                self._marked.setdefault(mark, []).append((x, y))

    def _check_contents(self) -> None:
        for tile in _REQUIRED:
            if not self.cells(tile):
                raise InputError(f"the map has no {_in_words(tile)}; mark one with {tile.value!r}")
        if len(heads := self.cells(Tile.QUEUE_HEAD)) > 1:
            raise self._error(heads[1], "a shop has one queue, but this is a second 'Q'")

    def _check_reach(self) -> None:
        for tile in (Tile.DOOR, Tile.QUEUE_HEAD, Tile.SEAT, Tile.TROLLEY, Tile.MOP, Tile.SCRUBBER):
            for cell in self.cells(tile):
                if cell not in self.reachable:
                    cause = f"nobody can reach this {_in_words(tile)} from the door"
                    raise self._error(cell, cause)

    def _shelf(self, product: str, symbol: str) -> tuple[Cell, ...]:
        cells = self._marked.get(symbol)
        if not cells:
            raise InputError(f"the product {product!r} has no shelf; mark one with {symbol!r}")
        block = _flood(cells[0], set(cells).__contains__)
        for cell in cells:
            if cell not in block:
                raise self._error(
                    cell, f"{product!r} already has a shelf, which this is not part of"
                )
        if not self.beside(cells):
            raise self._error(cells[0], f"nobody can reach the shelf of {product!r} from the door")
        return tuple(cells)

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

    def _queue_line(self) -> tuple[Cell, ...]:
        """The marked lane from its head, and then on across the floor as straight as it can."""
        line = dict.fromkeys(self.cells(Tile.QUEUE_HEAD))
        (x, y), (dx, dy) = next(iter(line)), (1, 0)
        paying = {site.customer for site in self.tills}
        for tile, limit in ((Tile.QUEUE_LANE, len(self.tiles)), (Tile.FLOOR, _OVERFLOW)):
            for _ in range(limit):
                ahead = [
                    cell
                    for cell in ((x + dx, y + dy), *_neighbours((x, y)))
                    if self.tiles.get(cell) is tile and cell not in line and cell not in paying
                ]
                if not ahead:
                    break
                (dx, dy), (x, y) = (ahead[0][0] - x, ahead[0][1] - y), ahead[0]
                line[x, y] = None
        return tuple(line)


def _in_words(tile: Tile) -> str:
    return tile.name.lower().replace("_", " ")


def _neighbours(cell: Cell) -> tuple[Cell, ...]:
    x, y = cell
    return (x, y + 1), (x + 1, y), (x - 1, y), (x, y - 1)


def _flood(start: Cell, admits: Callable[[Cell], bool]) -> frozenset[Cell]:
    seen, edge = {start}, [start]
    while edge:
        for cell in _neighbours(edge.pop()):
            if cell not in seen and admits(cell):
                seen.add(cell)
                edge.append(cell)
    return frozenset(seen)
