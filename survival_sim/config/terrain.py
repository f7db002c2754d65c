"""The ground: what can be walked on, seen through and hidden behind."""

from goap.grid import Cell, Grid, MapText

MAX_SIDE = 512
SIDES = ((1, 0), (-1, 0), (0, 1), (0, -1))
LEGEND = {".": "grass", ",": "sand", "~": "water", "#": "rock", "T": "tree", "o": "cover"}


class Terrain:
    """The map's `rows` of marks, and a grid each of the cells that block `walking` and `sight`."""

    saved = ("_walls",)

    def __init__(self, text: str) -> None:
        drawn = MapText(text, "".join(LEGEND), max_side=MAX_SIDE)
        self.rows, self.width, self.height = list(drawn.rows), drawn.width, drawn.height
        self.built_walls: list[Cell] = []
        self.cover = self.cells("cover")  # stops walkers and shots, but not sight
        tall = self.cells("rock", "tree")
        self.sight = Grid(self.width, self.height, tall)
        self.walking = Grid(self.width, self.height, (*tall, *self.cover, *self.cells("water")))

    def cells(self, *names: str) -> list[Cell]:
        """The cells of these sorts of ground, row by row."""
        rows = enumerate(self.rows)
        return [(x, y) for y, row in rows for x, mark in enumerate(row) if LEGEND[mark] in names]

    def build_wall(self, cell: Cell) -> None:
        """Turn an open cell to rock."""
        x, y = cell
        self.rows[y] = f"{self.rows[y][:x]}#{self.rows[y][x + 1 :]}"
        self.walking.block(x, y)
        self.sight.block(x, y)
        self.built_walls.append(cell)

    @property
    def _walls(self) -> list[Cell]:
        return list(self.built_walls)

    @_walls.setter
    def _walls(self, saved: list[Cell]) -> None:
        for cell in saved[len(self.built_walls) :]:
            self.build_wall(cell)

    def objection_to(self, cell: Cell) -> str | None:
        """Why nothing can stand in this cell, if nothing can."""
        x, y = cell
        if not (0 <= x < self.width and 0 <= y < self.height):
            return f"[{x}, {y}] is off the {self.width} x {self.height} map"
        if self.walking.is_blocked(x, y):
            mark = self.rows[y][x]
            return f"[{x}, {y}] must be grass or sand, not {LEGEND[mark]} ({mark})"
        return None
