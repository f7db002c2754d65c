"""Rooms and pieces of furniture, found in a floor plan by what they hold."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from goap import Point
from goap.grid import Cell
from shop_sim.floor_plan import FloorPlan, Tile, blocks

STOREROOM, BREAK_ROOM, CUPBOARD, BACK_ROOM = "STOREROOM", "BREAK ROOM", "CLEANING", "STAFF ONLY"
SIGN_HEIGHT = 0.8
_PITCH = 0.66  # cells from one item on a shelf to the next
_ROOM_OF = {
    Tile.RACK: STOREROOM,
    Tile.SEAT: BREAK_ROOM,
    Tile.MOP: CUPBOARD,
    Tile.SCRUBBER: CUPBOARD,
}
_STAFF_TILES = {*_ROOM_OF, Tile.STAFF_FLOOR, Tile.TROLLEY, Tile.FURNITURE}


class Extent(NamedTuple):
    """The smallest rectangle round some cells."""

    left: int
    top: int
    width: int
    height: int

    @classmethod
    def of(cls, cells: Iterable[Cell]) -> Extent:
        xs, ys = zip(*cells, strict=True)
        return cls(min(xs), min(ys), max(xs) - min(xs) + 1, max(ys) - min(ys) + 1)

    @property
    def middle(self) -> float:
        return self.left + self.width / 2


class Room(NamedTuple):
    name: str
    cells: list[Cell]


def find_rooms(floor: FloorPlan) -> list[Room]:
    """The parts of the shop that are for the staff alone."""
    rooms = []
    for cells in blocks(cell for cell, tile in floor.tiles.items() if tile in _STAFF_TILES):
        tiles = {floor.tiles[cell] for cell in cells}
        if Tile.STAFF_FLOOR in tiles:
            name = next((name for tile, name in _ROOM_OF.items() if tile in tiles), BACK_ROOM)
            rooms.append(Room(name, cells))
    return rooms


def find_counters(floor: FloorPlan) -> dict[Cell, list[Cell]]:
    """For each till's cell, its counter: that cell and any furniture at its two ends."""
    counters = {}
    for (x, y), cashier, _ in floor.tills:
        dx, dy = cashier[1] - y, cashier[0] - x
        ends = [(x + dx, y + dy), (x - dx, y - dy)]
        counters[x, y] = [(x, y), *(end for end in ends if floor.tiles.get(end) is Tile.FURNITURE)]
    return counters


def shelf_slots(cells: Sequence[Cell]) -> list[Point]:
    """Where the goods stand on a shelf, in the order that they fill it: from the bottom up."""
    extent, block = Extent.of(cells), set(cells)
    headroom = min(SIGN_HEIGHT, extent.height / 2)
    left, width = extent.left + 0.1, extent.width - 0.2
    top, height = extent.top + headroom, extent.height - headroom - 0.1
    columns, rows = max(1, round(width / _PITCH)), max(1, round(height / _PITCH))
    lattice = (
        (left + (column + 0.5) * width / columns, top + (row + 0.5) * height / rows)
        for row in reversed(range(rows))
        for column in range(columns)
    )
    return [(x, y) for x, y in lattice if (int(x), int(y)) in block]
