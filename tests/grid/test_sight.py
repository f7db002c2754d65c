from itertools import product
from math import inf, nan

import pytest
from hypothesis import given

from goap.grid import Grid, line_of_sight
from goap.grid.sight import centres_see
from tests.grid.brute_force import random_corner, random_grid, random_point, randoms, sees


@pytest.mark.parametrize("pick", [random_corner, random_point])
@given(rng=randoms)
def test_sight_agrees_with_exact_fractions(pick, rng):
    grid = random_grid(rng)
    for _ in range(30):
        a, b = pick(rng, grid), pick(rng, grid)
        assert line_of_sight(grid, a, b) == line_of_sight(grid, b, a) == sees(grid, a, b), (a, b)


@pytest.mark.parametrize("end", [(2, 0), (1, 0), (2, 1)])
def test_a_line_may_end_at_a_diagonal_gap_but_not_pass_it(end):
    grid = Grid.from_text("@.\n.@")
    opposite = 2 - end[0], 2 - end[1]
    assert line_of_sight(grid, end, (1, 1))
    assert line_of_sight(grid, (1, 1), opposite)
    assert not line_of_sight(grid, end, opposite)


def test_a_line_may_run_along_a_wall_but_not_between_two():
    grid = Grid.from_text(".@.\n.@.\n...")
    assert line_of_sight(grid, (1, 0), (1, 3))
    assert not line_of_sight(grid, (0, 1), (3, 1))
    assert not line_of_sight(grid, (0, 0), (3, 0))


@pytest.mark.parametrize("x", [-1, 3.01, inf, nan])
def test_nothing_off_the_map_is_seen(x):
    assert not line_of_sight(Grid(3, 3), (1, 1), (x, 1))


@given(rng=randoms)
def test_centres_see_as_any_other_points_do_even_after_a_change(rng):
    width, height = rng.randint(1, 30), rng.randint(1, 30)
    cells = [(x, y) for x in range(width) for y in range(height)]
    grid = Grid(width, height, rng.sample(cells, len(cells) // rng.choice((4, 30))))
    for _ in range(60):
        a, b = rng.choices(cells, k=2)
        grid.unblock(*a)
        grid.unblock(*b)
        centres = [(x + 0.5, y + 0.5) for x, y in (a, b)]
        assert centres_see(grid, a, b) == line_of_sight(grid, *centres), (a, b)


def test_centres_see_a_change_at_the_far_end_of_any_line():
    grid = Grid(70, 70)
    for x, y, length, sign in product((31, 32), (31, 32), (20, 21), (-1, 1)):
        for dx, dy in (sign, 0), (0, sign), (sign, sign):
            end, before = ((x + n * dx, y + n * dy) for n in (length, length - 1))
            assert centres_see(grid, (x, y), end)
            for cell in end, before:
                grid.block(*cell)
                assert not centres_see(grid, (x, y), end)
                grid.unblock(*cell)
