"""The ground: what can be walked on, seen through and hidden behind."""

from __future__ import annotations

from enum import Enum

from goap.grid import Cell, Grid, MapText

MAX_SIDE = 512
SIDES = ((1, 0), (-1, 0), (0, 1), (0, -1))


class TerrainType(Enum):
    GRASS = "."
    SAND = ","
    WATER = "~"
    ROCK = "#"
    TREE = "T"
    COVER = "o"


_TILES = {tile.value: tile for tile in TerrainType}


class Terrain:
    """`tiles[y][x]`, and a grid each of the cells that block `walking` and `sight`."""

    def __init__(self, text: str) -> None:
        drawn = MapText(text, "".join(_TILES), max_side=MAX_SIDE)
        self.tiles = tuple(tuple(_TILES[mark] for mark in row) for row in drawn.rows)
        self.width, self.height = drawn.width, drawn.height
        self.changes = 0
        """How many walls have been built, so that a picture can tell when it is out of date."""
        self.cover = self.cells(TerrainType.COVER)
        """The cells of low cover, which stop walkers and shots but not sight."""
        tall = self.cells(TerrainType.ROCK, TerrainType.TREE)
        self.sight = Grid(self.width, self.height, tall)
        self.walking = Grid(
            self.width, self.height, (*tall, *self.cover, *self.cells(TerrainType.WATER))
        )

    def cells(self, *tiles: TerrainType) -> tuple[Cell, ...]:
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
        self.tiles = (
            *rows[:y],
            (*rows[y][:x], TerrainType.ROCK, *rows[y][x + 1 :]),
            *rows[y + 1 :],
        )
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
