"""A* (Hart, Nilsson and Raphael, 1968) over the 8-connected corners, by octile distance."""

from heapq import heappop, heappush

from goap.grid.geometry import Corner
from goap.grid.grid import Grid
from goap.grid.pathfinders.lattice import DIAGONAL, STRAIGHT, Lattice


def astar(grid: Grid, start: Corner, goal: Corner) -> list[Corner]:
    lattice = grid.table(Lattice)
    shapes, stride = lattice.shapes, grid.row_stride
    source, target = grid.index_of(*start), grid.index_of(*goal)
    goal_row, goal_column = divmod(target, stride)
    slant = DIAGONAL - STRAIGHT

    costs = {source: 0}
    parents: dict[int, int] = {}
    frontier: list[tuple[int, int, int]] = []  # estimate, minus the cost (deepest first), corner
    corner, cost, steps = source, 0, lattice.first_steps
    while corner != target:
        if cost == costs[corner]:
            for offset, step_cost in steps[shapes[corner]]:
                neighbour, new_cost = corner + offset, cost + step_cost
                if new_cost < costs.get(neighbour, new_cost + 1):
                    costs[neighbour] = new_cost
                    parents[neighbour] = corner
                    dx = abs(neighbour % stride - goal_column)
                    dy = abs(neighbour // stride - goal_row)
                    to_go = dx * STRAIGHT + dy * slant if dx > dy else dy * STRAIGHT + dx * slant
                    heappush(frontier, (new_cost + to_go, -new_cost, neighbour))
        _, minus_cost, corner = heappop(frontier)
        cost, steps = -minus_cost, lattice.steps
    return lattice.trace(parents, target)
