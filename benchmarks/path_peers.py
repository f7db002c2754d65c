"""Other libraries' A*, each on the cells in eight directions, never cutting a blocked corner."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from importlib.util import find_spec
from math import sqrt
from typing import Any

import networkx as nx

from goap.grid import Cell, Grid

Search = Callable[[Cell, Cell], Sequence[Cell]]

_SLANT = sqrt(2) - 1
_MOVES = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]


def installed_peers() -> dict[str, Callable[[Grid], Search]]:
    peers = {"networkx": with_networkx, "pathfinding": with_pathfinding, "tcod": with_tcod}
    return {name: prepare for name, prepare in peers.items() if find_spec(name)}


def with_networkx(grid: Grid) -> Search:
    graph: nx.Graph[Cell] = nx.Graph()
    for y in range(grid.height):
        for x in range(grid.width):
            if not grid.is_blocked(x, y):
                graph.add_node((x, y))
                for dx, dy in _MOVES[4:]:  # the rest are these, reversed
                    if _can_move(grid, x, y, dx, dy):
                        graph.add_edge((x, y), (x + dx, y + dy), weight=sqrt(dx * dx + dy * dy))
    return partial(nx.astar_path, graph, heuristic=_octile)


def with_pathfinding(grid: Grid) -> Search:
    from pathfinding.core.diagonal_movement import DiagonalMovement
    from pathfinding.core.grid import Grid as NodeGrid
    from pathfinding.finder.a_star import AStarFinder

    columns, rows = range(grid.width), range(grid.height)
    nodes = NodeGrid(matrix=[[int(not grid.is_blocked(x, y)) for x in columns] for y in rows])
    finder = AStarFinder(diagonal_movement=DiagonalMovement.only_when_no_obstacle)

    def search(start: Cell, goal: Cell) -> list[Cell]:
        path, _ = finder.find_path(nodes.node(*start), nodes.node(*goal), nodes)
        return [(node.x, node.y) for node in path]

    return search


def with_tcod(grid: Grid) -> Search:
    """Its simpler `AStar` slips between diagonal walls, so each move is given its own map."""
    import numpy as np
    from tcod.path import CustomGraph, Pathfinder

    columns, rows = range(grid.width), range(grid.height)
    graph = CustomGraph((grid.width, grid.height))
    is_open = np.array([[not grid.is_blocked(x, y) for y in rows] for x in columns], np.int8)
    for dx, dy in _MOVES:
        allowed = np.array(
            [[_can_move(grid, x, y, dx, dy) for y in rows] for x in columns], np.int8
        )
        graph.add_edge((dx, dy), 99 if dx and dy else 70, cost=is_open, condition=allowed)
    graph.set_heuristic(cardinal=70, diagonal=99)

    def search(start: Cell, goal: Cell) -> Any:
        finder = Pathfinder(graph)
        finder.add_root(start)
        return finder.path_to(goal).tolist()

    return search


def _can_move(grid: Grid, x: int, y: int, dx: int, dy: int) -> bool:
    return not any(grid.is_blocked(i, j) for i in (x, x + dx) for j in (y, y + dy))


def _octile(a: Cell, b: Cell) -> float:
    dx, dy = abs(a[0] - b[0]), abs(a[1] - b[1])
    return dx + _SLANT * dy if dx > dy else dy + _SLANT * dx
