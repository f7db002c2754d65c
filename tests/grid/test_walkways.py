from itertools import pairwise, product
from math import dist, inf, nan

import pytest
from hypothesis import given

from goap.errors import InputError
from goap.grid import Grid, Walkways
from goap.grid.distances import CellDistances
from goap.grid.geometry import length_of
from tests.grid import brute_force as brute
from tests.grid.brute_force import room_around


def along(a, b, share):
    return a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share


@pytest.mark.parametrize("clearance", [0, 0.3, 0.49])
@given(rng=brute.randoms)
def test_a_legal_route_joins_any_two_connected_points(clearance, rng):
    grid = brute.random_grid(rng)
    walkways = Walkways(grid, clearance=clearance)
    for _ in range(10):
        start, goal = brute.random_point(rng, grid), brute.random_point(rng, grid)
        route, distance = walkways.route(start, goal), walkways.distance(start, goal)
        if brute.connected(grid, start, goal):
            assert (route[0], route[-1]) == (start, goal)
            assert brute.is_legal(grid, route)
            assert dist(start, goal) - 1e-9 <= distance < inf
        else:
            assert (route, distance) == (None, inf)


@given(rng=brute.randoms)
def test_routes_keep_clear_of_walls_even_when_taken_up_midway(rng):
    grid = brute.random_grid(rng)
    walkways = Walkways(grid)
    for _ in range(6):
        start, goal = brute.random_centre(rng, grid), brute.random_centre(rng, grid)
        if start != goal and (route := walkways.route(start, goal)):
            assert room_around(grid, route) > 0.299
            midway = along(*rng.choice(list(pairwise(route))), rng.random())
            resumed = walkways.route(midway, brute.random_centre(rng, grid))
            assert resumed is None or room_around(grid, resumed) > 0.299


def test_distance_is_close_to_the_length_of_the_route():
    walkways = Walkways(Grid(30, 20, [(x, y) for x in (8, 15, 22) for y in range(3, 16)]))
    for start, y in product([(1.5, 9.5), (3.2, 12.9)], range(20)):
        goal = 27.5, y + 0.5
        walked = length_of(walkways.route(start, goal))
        assert walkways.distance(start, goal) == pytest.approx(walked, rel=0.05)


@given(rng=brute.randoms)
def test_answers_do_not_depend_on_what_was_asked_before(rng):
    grid = brute.random_grid(rng)
    points = [brute.random_centre(rng, grid) for _ in range(3)] + [brute.random_point(rng, grid)]
    warm = Walkways(grid)
    for start, goal in product(points, points):
        cells = product(range(grid.width), range(grid.height))
        cold = Walkways(Grid(grid.width, grid.height, [c for c in cells if grid.is_blocked(*c)]))
        assert warm.distance(start, goal) == cold.distance(start, goal)
        assert warm.route(start, goal) == cold.route(start, goal)


def test_distance_fields_are_bounded_and_survive_eviction():
    grid = Grid(12, 12, [(6, y) for y in range(10)])
    small, large = CellDistances(grid, max_cells=300), CellDistances(grid)
    for a, b in product(range(12), repeat=2):
        ends = grid.index_of(0, a), grid.index_of(11, b)
        assert small.between(*ends) == large.between(*ends)
        assert small.size <= 300
    assert large.size > 300


def test_answers_follow_changes_to_the_grid():
    grid = Grid.from_text("...\n@@.\n...")
    walkways, ends = Walkways(grid), ((0.5, 0.5), (0.5, 2.5))
    assert (len(walkways.route(*ends)), walkways.distance(*ends)) == (4, 6)
    grid.block(2, 1)
    assert (walkways.route(*ends), walkways.distance(*ends)) == (None, inf)
    grid.unblock(0, 1)
    assert (walkways.route(*ends), walkways.distance(*ends)) == (ends, 2)


@pytest.mark.parametrize("point", [(1.5, 0.5), (-3, 0), (nan, 0), (0, inf)])
def test_there_is_no_way_to_or_from_an_impossible_point(point):
    walkways = Walkways(Grid.from_text(".@"))
    for ends in (point, (0.5, 0.5)), ((0.5, 0.5), point), (point, point):
        assert (walkways.route(*ends), walkways.distance(*ends)) == (None, inf)


@pytest.mark.parametrize("clearance", [-0.1, inf, nan])
def test_an_impossible_clearance_is_refused(clearance):
    with pytest.raises(InputError, match="clearance"):
        Walkways(Grid(1, 1), clearance=clearance)


def test_a_route_that_starts_beside_a_corner_goes_around_it():
    grid = Grid.from_text("...\n...\n...\n..@\n.@.\n...")
    assert room_around(grid, Walkways(grid).route((0.74, 5.305), (1.5, 0.5))) > 0.299


@given(rng=brute.randoms)
def test_a_sketch_is_a_legal_way_wherever_there_is_a_route(rng):
    grid = brute.random_grid(rng)
    walkways = Walkways(grid)
    for _ in range(10):
        start, goal = brute.random_point(rng, grid), brute.random_point(rng, grid)
        sketch = walkways.sketch(start, goal)
        assert (sketch is None) == (walkways.route(start, goal) is None)
        if sketch is not None:
            assert (sketch[0], sketch[-1]) == (start, goal)
            assert all(brute.sees(grid, a, b) for a, b in pairwise(sketch))
            assert length_of(sketch) <= walkways.distance(start, goal) + 2


def test_a_sketch_is_the_same_whatever_was_asked_before():
    text = ".....\n..@..\n....."
    start, goal = (0.5, 1.5), (4.5, 1.5)
    for before in product([(0.5, 1.5), (4.5, 1.5), (3.5, 0.5), (1.5, 2.5), (4.5, 2.5)], repeat=2):
        used = Walkways(Grid.from_text(text))
        used.distance(*before)
        assert used.sketch(start, goal) == Walkways(Grid.from_text(text)).sketch(start, goal)
