from math import sqrt

import pytest
from hypothesis import given

from goap.errors import InputError
from goap.grid import ALGORITHMS, Grid, find_path
from tests.grid import brute_force as brute


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@given(rng=brute.randoms)
def test_a_legal_path_is_found_exactly_when_one_exists(algorithm, rng):
    grid = brute.random_grid(rng)
    for _ in range(10):
        start, goal = brute.random_corner(rng, grid), brute.random_corner(rng, grid)
        if not (brute.open_cells(grid, start) and brute.open_cells(grid, goal)):
            with pytest.raises(InputError, match="inside a wall"):
                find_path(grid, start, goal, algorithm=algorithm)
            continue
        rough = find_path(grid, start, goal, algorithm=algorithm, smooth=False)
        smooth = find_path(grid, start, goal, algorithm=algorithm)
        if not brute.connected(grid, start, goal):
            assert rough is smooth is None
            continue
        for path in rough, smooth:
            assert (path.points[0], path.points[-1]) == (start, goal)
            assert brute.is_legal(grid, path.points)
        assert smooth.length <= rough.length + 1e-9
        assert all(len(brute.open_cells(grid, bend)) == 3 for bend in smooth.points[1:-1])
        grid.block(rng.randrange(grid.width), rng.randrange(grid.height))


def test_unsmoothed_astar_is_shortest_in_eight_directions():
    path = find_path(Grid(9, 9), (0, 0), (9, 4), algorithm="astar", smooth=False)
    assert path.length == pytest.approx(5 + 4 * sqrt(2))


def test_a_path_follows_cells_that_are_blocked_and_opened():
    grid = Grid.from_text(".@.\n...\n.@.")
    assert find_path(grid, (0, 0), (3, 0)).points == ((0, 0), (1, 1), (2, 1), (3, 0))
    grid.block(1, 1)
    assert find_path(grid, (0, 0), (3, 0)) is None
    grid.unblock(1, 0)
    assert find_path(grid, (0, 0), (3, 0)).length == 3


@pytest.mark.parametrize(
    ("goal", "message"),
    [((4, 0), r"goal \(4, 0\) is off the map"), ((0.5, 1), "whole numbers"), (3, "whole numbers")],
)
def test_a_bad_end_is_named(goal, message):
    with pytest.raises(InputError, match=message):
        find_path(Grid(3, 3), (0, 0), goal)


def test_an_unknown_algorithm_gets_a_suggestion():
    with pytest.raises(InputError, match="did you mean 'astar'"):
        find_path(Grid(3, 3), (0, 0), (1, 1), algorithm="a_star")
