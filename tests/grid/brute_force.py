"""The rules of the grid in exact fractions, sharing no logic with the package; and random maps."""

from fractions import Fraction
from heapq import heappop, heappush
from itertools import pairwise, product
from math import ceil, dist, floor, inf

from hypothesis import strategies as st

from goap.grid import Grid


def open_cells(grid, point):
    columns, rows = ({floor(value), ceil(value) - 1} for value in point)
    return {cell for cell in product(columns, rows) if not grid.is_blocked(*cell)}


def is_pinch(grid, point):
    cells = open_cells(grid, point)
    return len(cells) == len({x for x, _ in cells}) == len({y for _, y in cells}) == 2


def sees(grid, a, b):
    """Cut the segment at every grid line, and look at each cut and each piece."""
    a, b = tuple(map(Fraction, a)), tuple(map(Fraction, b))
    if a == b:
        return bool(open_cells(grid, a))
    cuts = {Fraction(0), Fraction(1)}
    for p, q in zip(a, b, strict=True):
        if p != q:
            cuts |= {(n - p) / (q - p) for n in range(ceil(min(p, q)), floor(max(p, q)) + 1)}
    cuts = sorted(cuts)

    def at(t):
        return tuple(p + (q - p) * t for p, q in zip(a, b, strict=True))

    pieces_are_open = all(open_cells(grid, at((s + t) / 2)) for s, t in pairwise(cuts))
    return pieces_are_open and not any(is_pinch(grid, at(t)) for t in cuts[1:-1])


def is_legal(grid, points):
    turns_at_pinch = any(is_pinch(grid, point) for point in points[1:-1])
    return not turns_at_pinch and all(sees(grid, a, b) for a, b in pairwise(points))


def connected(grid, a, b):
    reached = open_cells(grid, a)
    waiting = list(reached)
    while waiting:
        x, y = waiting.pop()
        for cell in (x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1):
            if cell not in reached and not grid.is_blocked(*cell):
                reached.add(cell)
                waiting.append(cell)
    return bool(reached & open_cells(grid, b))


def random_grid(rng):
    width, height = rng.randint(1, 13), rng.randint(1, 11)
    density = rng.choice([0.1, 0.2, 0.3, 0.45])
    cells = product(range(width), range(height))
    return Grid(width, height, [cell for cell in cells if rng.random() < density])


def random_corner(rng, grid):
    return rng.randint(0, grid.width), rng.randint(0, grid.height)


def random_centre(rng, grid):
    return rng.randrange(grid.width) + 0.5, rng.randrange(grid.height) + 0.5


def random_point(rng, grid):
    """Often on a grid line or a hair from one, and now and then off the map."""
    offsets = [0, 0, 0, 0.5, 0.5, 0.25, 0.3, -0.3, 1e-15, -1e-15, rng.random(), rng.random()]
    return tuple(value + rng.choice(offsets) for value in random_corner(rng, grid))


randoms = st.randoms(use_true_random=True)


def add_costs(rng, grid):
    factors = rng.choice([(0.25, 0.5), (2, 3, 50), (0.1, 0.7, 1.5, 9)])
    share = rng.choice([0.1, 0.5, 1])
    for cell in product(range(grid.width), range(grid.height)):
        if rng.random() < share or cell == (0, 0):
            grid.set_cost(*cell, rng.choice(factors))
    return grid


def cost(grid, points):
    """Cut each segment at every grid line. A piece pays for the cheapest open cell at it."""
    total = 0
    for ends in pairwise(points):
        a, b = (tuple(map(Fraction, end)) for end in ends)
        cuts = {0, 1}
        for p, q in zip(a, b, strict=True):
            if p != q:
                cuts |= {(n - p) / (q - p) for n in range(ceil(min(p, q)), floor(max(p, q)) + 1)}
        for s, t in pairwise(sorted(cuts)):
            middle = tuple(p + (q - p) * (s + t) / 2 for p, q in zip(a, b, strict=True))
            total += dist(a, b) * (t - s) * min(grid.cost(*c) for c in open_cells(grid, middle))
    return total


def dijkstra(grid, start, goal, moves, allows):
    """The least cost in steps of one cell, of those that `allows(here, there)`."""
    steps = [s for s in product((-1, 0, 1), repeat=2) if any(s) and (moves == 8 or not all(s))]
    frontier, done = [(0, start)], set()
    while frontier:
        paid, here = heappop(frontier)
        if here == goal:
            return paid
        if here not in done:
            done.add(here)
            for there in ((here[0] + dx, here[1] + dy) for dx, dy in steps):
                if there not in done and allows(here, there):
                    heappush(frontier, (paid + cost(grid, (here, there)), there))
    return inf


def square_fits(grid, point, radius):
    columns, rows = (range(floor(v - radius + 1e-7), ceil(v + radius - 1e-7)) for v in point)
    return not any(grid.is_blocked(*cell) for cell in product(columns, rows))


def room_around(grid, route, most=1):
    """The least distance to a wall, up to `most`, sampled along the route."""
    least, near = most, range(-ceil(most), ceil(most) + 1)
    for (a, b), step in product(pairwise(route), range(21)):
        x, y = (p + (q - p) * step / 20 for p, q in zip(a, b, strict=True))
        for column, row in product((int(x) + d for d in near), (int(y) + d for d in near)):
            if grid.is_blocked(column, row):
                nearest = min(max(x, column), column + 1), min(max(y, row), row + 1)
                least = min(least, dist((x, y), nearest))
    return least


def is_axis_parallel(points):
    return all(a[0] == b[0] or a[1] == b[1] for a, b in pairwise(points))
