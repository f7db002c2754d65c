from math import inf, nan

import pytest
from hypothesis import given, settings
from pytest import approx

from goap.errors import InputError
from goap.grid import ALGORITHMS, Grid, Walkways, find_path
from tests.grid import brute_force as brute


@pytest.mark.parametrize(("moves", "weighted"), [(8, True), (4, True), (4, False)])
@given(rng=brute.randoms)
def test_every_algorithm_finds_the_cheapest_path(moves, weighted, rng):
    grid = brute.add_costs(rng, brute.random_grid(rng)) if weighted else brute.random_grid(rng)
    start, goal = brute.random_corner(rng, grid), brute.random_corner(rng, grid)
    if not (brute.open_cells(grid, start) and brute.open_cells(grid, goal)):
        return

    def allows(here, there):
        return (there == goal or not brute.is_pinch(grid, there)) and brute.sees(grid, here, there)

    least = brute.dijkstra(grid, start, goal, moves, allows)
    for algorithm in ALGORITHMS:
        rough = find_path(grid, start, goal, algorithm=algorithm, moves=moves, smooth=False)
        smooth = find_path(grid, start, goal, algorithm=algorithm, moves=moves)
        if least == inf:
            assert rough is smooth is None
            continue
        assert rough.cost == approx(least) and smooth.cost <= least + 1e-9
        for path in rough, smooth:
            assert (path.points[0], path.points[-1]) == (start, goal)
            assert brute.is_legal(grid, path.points)
            assert path.cost == approx(brute.cost(grid, path.points))
            assert moves == 8 or brute.is_axis_parallel(path.points)


@pytest.mark.parametrize(("moves", "weighted"), [(8, True), (4, True), (4, False)])
@given(rng=brute.randoms)
def test_no_walk_by_centres_is_cheaper_than_the_route(moves, weighted, rng):
    grid = brute.add_costs(rng, brute.random_grid(rng)) if weighted else brute.random_grid(rng)
    start, goal = brute.random_centre(rng, grid), brute.random_centre(rng, grid)
    if not brute.connected(grid, start, goal):
        return

    def allows(a, b):
        return all(brute.open_cells(grid, point) for point in (b, (a[0], b[1]), (b[0], a[1])))

    least = brute.dijkstra(grid, start, goal, moves, allows)
    route = Walkways(grid, moves=moves).route(start, goal)
    assert brute.cost(grid, route) <= least + 1e-9
    assert moves == 8 or brute.cost(grid, route) == approx(least)
    assert brute.room_around(grid, route) > 0.299


@pytest.mark.parametrize("moves", [4, 8])
@pytest.mark.parametrize("clearance", [0, 0.3])
@settings(max_examples=settings().max_examples // 2)
@given(rng=brute.randoms)
def test_between_any_points_the_distance_is_the_cost_of_a_legal_route(moves, clearance, rng):
    grid = brute.add_costs(rng, brute.random_grid(rng))
    walkways = Walkways(grid, clearance=clearance, moves=moves)
    for _ in range(6):
        start, goal = brute.random_point(rng, grid), brute.random_point(rng, grid)
        route, distance = walkways.route(start, goal), walkways.distance(start, goal)
        assert walkways.sketch(start, goal) == route
        if not brute.connected(grid, start, goal):
            assert (route, distance) == (None, inf)
            continue
        assert (route[0], route[-1]) == (start, goal) and brute.is_legal(grid, route)
        assert moves == 8 or brute.is_axis_parallel(route)
        # Within rounding of a grid line, a leg may be priced by either side.
        if all(v % 1 == 0 or 1e-9 < v % 1 < 1 - 1e-9 for v in (*start, *goal)):
            assert distance == approx(brute.cost(grid, route))


def test_answers_follow_a_change_of_cost():
    grid, ends = Grid(5, 3), ((0.5, 1.5), (4.5, 1.5))
    walkways, revision = Walkways(grid, moves=4), grid.revision
    assert walkways.distance(*ends) == 4
    grid.set_cost(2, 1, 2)
    assert (grid.cost(2, 1), walkways.distance(*ends), grid.revision) == (2, 5, revision + 1)
    grid.set_cost(2, 1, 9)
    assert walkways.distance(*ends) == 6
    grid.set_cost(2, 1, 1)
    assert walkways.route(*ends) == ends


@pytest.mark.parametrize("factor", [0, -1, inf, nan, "2", None, 10**400])
def test_an_impossible_cost_is_refused(factor):
    with pytest.raises(InputError, match=r"cost of cell \(0, 0\)"):
        Grid(1, 1, costs={(0, 0): factor})


def test_only_four_or_eight_moves_are_taken():
    with pytest.raises(InputError, match="moves must be 4 or 8, not 6"):
        find_path(Grid(1, 1), (0, 0), (1, 1), moves=6)
