from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goap.errors import InputError
from goap.grid import Grid, find_path
from goap.grid.pathfinders.block_astar.patterns import PatternDatabase
from tests.grid.brute_force import connected, is_legal, open_cells, random_corner, random_grid


def queries(rng, grid):
    pairs = [(random_corner(rng, grid), random_corner(rng, grid)) for _ in range(8)]
    return [pair for pair in pairs if all(open_cells(grid, end) for end in pair)]


def search(grid, start, goal, block):
    return find_path(grid, start, goal, algorithm="block_astar", block=block, smooth=False)


@pytest.mark.parametrize("block", [(1, 1), (2, 3), (4, 4), (5, 2), (8, 8), (16, 12)])
@settings(max_examples=50)
@given(seed=st.integers(0, 10**9))
def test_a_legal_path_is_found_exactly_when_one_exists(block, seed):
    rng = Random(seed)
    grid = random_grid(rng)
    for start, goal in queries(rng, grid):
        path = search(grid, start, goal, block)
        assert (path is not None) == bool(connected(grid, start, goal))
        if path:
            assert (path.points[0], path.points[-1]) == (start, goal)
            assert is_legal(grid, path.points)
            # One block that covers the map gives the exact shortest.
            assert search(grid, start, goal, (16, 12)).length <= path.length + 1e-6


@settings(max_examples=40)
@given(seed=st.integers(0, 10**9))
def test_a_used_and_changed_grid_answers_like_a_fresh_one(seed):
    rng = Random(seed)
    grid = random_grid(rng)
    for _ in range(2):
        cells = [(x, y) for x in range(grid.width) for y in range(grid.height)]
        for start, goal in queries(rng, grid):
            fresh = Grid(grid.width, grid.height, [c for c in cells if grid.is_blocked(*c)])
            assert search(grid, start, goal, (3, 4)) == search(fresh, start, goal, (3, 4))
        grid.block(*rng.choice(cells))


def test_the_database_drops_its_oldest_patterns():
    database = PatternDatabase(Grid(8, 8), max_distances=1000)
    first = database.pattern((3, 3, bytes(9)))
    assert database.pattern((3, 3, bytes(9))) is first
    for n in range(9):
        database.pattern((3, 3, bytes(cell == n for cell in range(9))))
        assert database.weight <= 1000
    assert database.pattern((3, 3, bytes(9))) is not first


@pytest.mark.parametrize("block", [(0, 4), (4, 33), (4,), 4, (2.5, 4), "88"])
def test_a_bad_block_size_is_refused(block):
    with pytest.raises(InputError, match="a width and a height"):
        search(Grid(4, 4), (0, 0), (1, 1), block)
