"""Any-angle search: A* in which a corner's parent may be any corner in sight of it."""

from heapq import heappop, heappush
from math import dist, inf

from goap.grid.geometry import Corner
from goap.grid.grid import Grid
from goap.grid.pathfinders.lattice import Lattice
from goap.grid.sight import line_of_sight


def theta(grid: Grid, start: Corner, goal: Corner) -> list[Corner]:
    """Theta* (Nash, Daniel, Koenig and Felner, 2007): tests sight for each neighbour generated."""
    lattice, position = grid.table(Lattice), grid.position_of
    source, target = grid.index_of(*start), grid.index_of(*goal)

    costs = {source: 0.0}
    parents: dict[int, int] = {}
    closed: set[int] = set()
    frontier = [(0.0, source)]
    while (corner := heappop(frontier)[1]) != target:
        if corner in closed:
            continue
        closed.add(corner)
        parent = parents.get(corner, source)
        here, behind = position(corner), position(parent)
        for neighbour in lattice.neighbours(corner, source, target):
            if neighbour in closed:
                continue
            there, best = position(neighbour), costs.get(neighbour, inf)
            via, cost = parent, costs[parent] + dist(behind, there)
            # If the straight line is no gain then neither is the bent one, so skip the test.
            if cost < best and not line_of_sight(grid, behind, there):
                via, cost = corner, costs[corner] + dist(here, there)
            if cost < best:
                costs[neighbour], parents[neighbour] = cost, via
                heappush(frontier, (cost + dist(there, goal), neighbour))
    return lattice.trace(parents, target)


def lazy_theta(grid: Grid, start: Corner, goal: Corner) -> list[Corner]:
    """Lazy Theta* (Nash, Koenig and Tovey, 2010): tests sight only when a corner is expanded."""
    lattice, position = grid.table(Lattice), grid.position_of
    source, target = grid.index_of(*start), grid.index_of(*goal)

    costs = {source: 0.0}
    parents: dict[int, int] = {}
    closed: set[int] = set()
    frontier = [(0.0, source)]
    while target not in closed:
        corner = heappop(frontier)[1]
        if corner in closed:
            continue
        closed.add(corner)
        here, neighbours = position(corner), lattice.neighbours(corner, source, target)
        if corner != source and not line_of_sight(grid, position(parents[corner]), here):
            costs[corner], parents[corner] = min(
                (costs[neighbour] + dist(position(neighbour), here), neighbour)
                for neighbour in neighbours
                if neighbour in closed
            )
        parent = parents.get(corner, source)
        behind = position(parent)
        for neighbour in neighbours:
            if neighbour in closed:
                continue
            there = position(neighbour)
            cost = costs[parent] + dist(behind, there)
            if cost < costs.get(neighbour, inf):
                costs[neighbour], parents[neighbour] = cost, parent
                heappush(frontier, (cost + dist(there, goal), neighbour))
    return lattice.trace(parents, target)
