"""Dijkstra's algorithm (Dijkstra, 1959) over the 8-connected corners: A* with no heuristic."""

from heapq import heappop, heappush

from goap.grid.geometry import Corner
from goap.grid.grid import Grid
from goap.grid.pathfinders.lattice import Lattice


def dijkstra(grid: Grid, start: Corner, goal: Corner) -> list[Corner]:
    lattice = grid.table(Lattice)
    source, target = grid.index_of(*start), grid.index_of(*goal)

    costs = {source: 0}
    parents: dict[int, int] = {}
    frontier: list[tuple[int, int]] = []
    cost, corner, steps = 0, source, lattice.first_steps
    while corner != target:
        if cost == costs[corner]:
            for offset, step_cost in steps[lattice.shapes[corner]]:
                neighbour, new_cost = corner + offset, cost + step_cost
                if new_cost < costs.get(neighbour, new_cost + 1):
                    costs[neighbour] = new_cost
                    parents[neighbour] = corner
                    heappush(frontier, (new_cost, neighbour))
        cost, corner = heappop(frontier)
        steps = lattice.steps
    return lattice.trace(parents, target)
