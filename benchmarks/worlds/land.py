"""Ground as a lattice of rooms. The line between the middles of two joined rooms is open."""

import math
from itertools import pairwise, product
from random import Random

import attrs
import networkx as nx

from goap.grid import Cell

Room = tuple[int, int]


@attrs.frozen
class Land:
    rooms: "nx.Graph[Room]"
    pitch: int
    """Cells from one room to the next, the wall between them included."""
    marks: dict[Cell, str]

    def middle(self, room: Room) -> Cell:
        return room[0] * self.pitch + self.pitch // 2, room[1] * self.pitch + self.pitch // 2

    def cells(self, room: Room) -> list[Cell]:
        inside = product(range(1, self.pitch), repeat=2)
        return [(room[0] * self.pitch + x, room[1] * self.pitch + y) for x, y in inside]

    def beyond(self, cell: Cell, distance: float) -> "nx.Graph[Room]":
        """The rooms that are wholly farther than `distance`, with the ways between them."""
        clear = self.rooms.copy()
        for room in self.rooms:
            if any(math.dist(cell, each) <= distance for each in self.cells(room)):
                clear.remove_node(room)
        return clear

    def text(self) -> str:
        right, bottom = max(self.marks)
        rows = ("".join(self.marks[x, y] for x in range(right + 1)) for y in range(bottom + 1))
        return "\n".join(rows)


def open_land(random: Random) -> Land:
    """Every room is joined to its neighbours, with trees, rocks and ponds scattered between."""
    rooms = nx.grid_2d_graph(random.randint(7, 10), random.randint(4, 6))
    density = random.uniform(0, 0.4)
    cells = _all_cells(rooms, 4)
    marks = {cell: random.choice("TT#~") if random.random() < density else "." for cell in cells}
    return _cleared(Land(rooms, 4, marks))


def maze(random: Random) -> Land:
    """One way between any two rooms, which are 1, 2 or 3 cells wide."""
    pitch = random.randint(2, 4)
    lattice = nx.grid_2d_graph(random.randint(20, 28) // pitch, random.randint(14, 20) // pitch)
    ways = list(lattice.edges)
    random.shuffle(ways)
    rooms = nx.Graph(nx.dfs_edges(nx.Graph(ways)))
    return _cleared(Land(rooms, pitch, dict.fromkeys(_all_cells(rooms, pitch), "#")))


def tour(rooms: "nx.Graph[Room]", start: Room) -> list[Room]:
    """A walk through every room, depth first, that ends beside `start`."""
    legs = pairwise([*nx.dfs_preorder_nodes(rooms, start), start])
    return [room for leg in legs for room in nx.shortest_path(rooms, *leg)[:-1]]


def _all_cells(rooms: "nx.Graph[Room]", pitch: int) -> list[Cell]:
    across, down = (range((last + 1) * pitch + 1) for last in max(rooms))
    return list(product(across, down))


def _cleared(land: Land) -> Land:
    for room in land.rooms:
        land.marks.update(dict.fromkeys(land.cells(room), "."))
    for way in land.rooms.edges:
        (x0, y0), (x1, y1) = sorted(map(land.middle, way))
        land.marks.update(dict.fromkeys(product(range(x0, x1 + 1), range(y0, y1 + 1)), "."))
    return land
