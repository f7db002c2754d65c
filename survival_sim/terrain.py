"""The ground: what can be walked on, seen through and hidden behind."""

from __future__ import annotations

from enum import Enum

from goap import InputError, Point
from goap.grid import Cell, Grid

MAX_SIDE = 512


class Tile(Enum):
    GRASS = "."
    SAND = ","
    WATER = "~"
    ROCK = "#"
    TREE = "T"
    COVER = "o"


_TILES = {tile.value: tile for tile in Tile}


def centre(cell: Cell) -> Point:
    return cell[0] + 0.5, cell[1] + 0.5


class Terrain:
    """`tiles[y][x]`, and a grid each of the cells that block `walking` and `sight`."""

    def __init__(self, text: str) -> None:
        self.tiles = _parse(text)
        self.width, self.height = len(self.tiles[0]), len(self.tiles)
        self.changes = 0
        """How many walls have been built, so that a picture can tell when it is out of date."""
        self.cover = self.cells(Tile.COVER)
        """The cells of low cover, which stop walkers and shots but not sight."""
        tall = self.cells(Tile.ROCK, Tile.TREE)
        self.sight = Grid(self.width, self.height, tall)
        self.walking = Grid(self.width, self.height, (*tall, *self.cover, *self.cells(Tile.WATER)))

    def cells(self, *tiles: Tile) -> tuple[Cell, ...]:
        """The cells that hold any of these tiles, row by row."""
        return tuple(
            (x, y)
            for y, row in enumerate(self.tiles)
            for x, tile in enumerate(row)
            if tile in tiles
        )

    def build_wall(self, cell: Cell) -> None:
        """Turn an open cell to rock."""
        (x, y), rows = cell, self.tiles
        self.tiles = (*rows[:y], (*rows[y][:x], Tile.ROCK, *rows[y][x + 1 :]), *rows[y + 1 :])
        self.walking.block(x, y)
        self.sight.block(x, y)
        self.changes += 1

    def objection_to(self, cell: Cell) -> str | None:
        """Why nothing can stand in this cell, if nothing can."""
        x, y = cell
        if not (0 <= x < self.width and 0 <= y < self.height):
            return f"[{x}, {y}] is off the {self.width} x {self.height} map"
        if self.walking.is_blocked(x, y):
            tile = self.tiles[y][x]
            return f"[{x}, {y}] must be grass or sand, not {tile.name.lower()} ({tile.value})"
        return None


def _parse(text: str) -> tuple[tuple[Tile, ...], ...]:
    rows = [line.strip() for line in text.strip().splitlines()]
    if not rows:
        raise InputError("the map is empty")
    if max(len(rows), len(rows[0])) > MAX_SIDE:
        size = f"{len(rows[0])} x {len(rows)}"
        raise InputError(f"a map is at most {MAX_SIDE} x {MAX_SIDE}, not {size}")
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            cause = f"has {len(row)} cells, but the first row has {len(rows[0])}"
            raise InputError(cause, place=f"row {number}")
        for column, symbol in enumerate(row, 1):
            if symbol not in _TILES:
                cause = f"{symbol!r} is not one of {' '.join(_TILES)}"
                raise InputError(cause, place=f"row {number}, column {column}")
    return tuple(tuple(_TILES[symbol] for symbol in row) for row in rows)
