"""A* with a price on each step, for weighted ground and for four-way movement."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from heapq import heappop, heappush
from math import inf, sqrt

from goap.errors import InputError
from goap.grid.geometry import Corner, Point
from goap.grid.grid import Grid
from goap.grid.pathfinders.lattice import STRAIGHT, Lattice
from goap.grid.terrain import least_factor

_DIAGONAL = sqrt(2)
_PRECISION = 1e9  # estimates are rounded, so that equal ones tie and the deepest goes first
_END = -1


def checked_moves(moves: int) -> int:
    if moves not in (4, 8):
        raise InputError(f"moves must be 4 or 8, not {moves!r}")
    return moves


def cheapest_chain(
    firsts: Mapping[int, float],
    lasts: Mapping[int, float],
    steps: Callable[[int], Iterable[tuple[int, float]]],
    estimate: Callable[[int], float],
) -> list[int]:
    """The cheapest chain of indices from one of `firsts` to one of `lasts`, which must connect.

    Those two give the cost of starting or ending at each. `steps` gives (change of index, cost).
    """
    costs = dict(firsts)
    parents: dict[int, int] = {}
    closed: set[int] = set()
    frontier = sorted((round((c + estimate(i)) * _PRECISION), -c, i) for i, c in firsts.items())
    while (index := heappop(frontier)[2]) != _END:
        if index in closed:
            continue
        closed.add(index)
        cost = costs[index]
        if index in lasts and (total := cost + lasts[index]) < costs.get(_END, inf):
            costs[_END], parents[_END] = total, index
            heappush(frontier, (round(total * _PRECISION), -total, _END))
        for offset, step_cost in steps(index):
            neighbour, total = index + offset, cost + step_cost
            if total < costs.get(neighbour, inf) and neighbour not in closed:
                costs[neighbour], parents[neighbour] = total, index
                priority = round((total + estimate(neighbour)) * _PRECISION)
                heappush(frontier, (priority, -total, neighbour))
    chain = [parents[_END]]
    while chain[-1] in parents:
        chain.append(parents[chain[-1]])
    return chain[::-1]


def estimate_to(
    goal: Point, stride: int, moves: int, factor: float, slack: float = 0
) -> Callable[[int], float]:
    """The octile or Manhattan distance from an index, less `slack`, at the least `factor`."""
    column, row = goal[0] + 1, goal[1] + 1
    slant = 1 if moves == 4 else _DIAGONAL - 1

    def estimate(index: int) -> float:
        dx, dy = abs(index % stride - column), abs(index // stride - row)
        return ((dx + dy * slant if dx > dy else dy + dx * slant) - slack) * factor

    return estimate


def weighted_astar(grid: Grid, start: Corner, goal: Corner, moves: int) -> list[Corner]:
    """The cheapest path from corner to corner. A step along an edge takes the cheaper side."""
    lattice, stride = grid.table(Lattice), grid.row_stride
    source, target = grid.index_of(*start), grid.index_of(*goal)
    factors, walls = grid.factors, grid.wall_flags
    nw, ne, sw, se = -stride - 1, -stride, -1, 0
    sides = {1: (ne, se), -1: (nw, sw), stride: (sw, se), -stride: (nw, ne)}
    crossed = {stride + 1: se, stride - 1: sw, -stride - 1: nw, -stride + 1: ne}

    def factor(cell: int) -> float:
        return inf if walls[cell] else factors.get(cell, 1.0)

    def steps(corner: int) -> Iterator[tuple[int, float]]:
        by_shape = lattice.first_steps if corner == source else lattice.steps
        for offset, length in by_shape[lattice.shapes[corner]]:
            if length == STRAIGHT:
                left, right = sides[offset]
                yield offset, min(factor(corner + left), factor(corner + right))
            elif moves == 8:
                yield offset, _DIAGONAL * factor(corner + crossed[offset])

    estimate = estimate_to(goal, stride, moves, grid.table(least_factor))
    chain = cheapest_chain({source: 0}, {target: 0}, steps, estimate)
    return [grid.position_of(index) for index in chain]
