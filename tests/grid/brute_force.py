"""The rules of the grid in exact fractions, sharing no logic with the package; and random maps."""

from fractions import Fraction
from itertools import pairwise, product
from math import ceil, floor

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
