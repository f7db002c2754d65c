from itertools import product
from math import ceil, inf

import pytest
from hypothesis import given
from pytest import approx

from goap.grid import Grid, Walkways
from tests.grid import brute_force as brute


def sparse_grid(rng):
    cells = list(product(range(14), range(12)))
    grid = Grid(14, 12, rng.sample(cells, rng.randint(0, 14)))
    return brute.add_costs(rng, grid) if rng.random() < 0.4 else grid


@pytest.mark.parametrize(("gap", "clearance"), list(product((1, 2, 3, 4), (0.5, 0.6, 1, 1.5, 1.7))))
def test_a_body_passes_exactly_the_gaps_as_wide_as_itself(gap, clearance):
    grid = Grid(13, 10, [(6, y) for y in range(10) if not 3 <= y < 3 + gap])
    walkways = Walkways(grid, clearance=clearance)
    for goal in (10.5, 7.5), (7.5, 3.5):
        assert walkways.connects((2.5, 2.5), goal) == (gap >= 2 * clearance)


@given(rng=brute.randoms)
def test_a_route_exists_exactly_where_the_square_can_slide(rng):
    grid, radius = sparse_grid(rng), rng.choice([0.5, 0.55, 0.8, 1, 1.25, 1.5])
    walkways = Walkways(grid, clearance=radius, moves=rng.choice([4, 8]))
    half = ceil(2 * radius) / 2
    spots = [(x + half, y + half) for x, y in product(range(14), range(12))]
    spots = [spot for spot in spots if brute.square_fits(grid, spot, half)]
    if spots:
        start, goal = rng.choice(spots), rng.choice(spots)
        least = brute.dijkstra(grid, start, goal, 4, lambda _, there: there in spots)
        route = walkways.route(start, goal)
        assert (route is None) == (least == inf)
        assert route is None or (route[0], route[-1]) == (start, goal)
        assert not (route and grid.factors) or walkways.distance(start, goal) <= least + 1e-9


@given(rng=brute.randoms)
def test_between_any_points_the_answers_agree_and_keep_clear(rng):
    grid, radius = sparse_grid(rng), rng.choice([0.5, 0.55, 0.8, 1, 1.25, 1.5, 1e9])
    moves = rng.choice([4, 8])
    walkways = Walkways(grid, clearance=radius, moves=moves)
    for _ in range(5):
        start, goal = brute.random_point(rng, grid), brute.random_point(rng, grid)
        route, distance = walkways.route(start, goal), walkways.distance(start, goal)
        assert walkways.connects(start, goal) == (route is not None) == (distance < inf)
        if route is not None and start != goal:
            assert route[0] == start and brute.is_legal(grid, route)
            assert moves == 8 or brute.is_axis_parallel(route)
            fitting = [i for i, p in enumerate(route) if brute.square_fits(grid, p, radius)]
            assert fitting[0] <= 2 and fitting[-1] == len(route) - 1
            assert brute.room_around(grid, route[fitting[0] :], radius) > radius - 1e-6


def test_it_stops_as_near_as_it_fits_to_a_target_by_a_wall():
    grid = Grid(10, 10)
    walkways = Walkways(grid, clearance=1.2)
    assert walkways.route((5, 5), (9.5, 5))[-1] == approx((8.8, 5))
    assert walkways.route((5, 5), (0.5, 0.5))[-1] == approx((1.2, 1.2))
    assert walkways.distance((5, 5), (9.5, 5)) == approx(3.8)
    for y in range(1, 10):
        grid.block(7, y)
    assert not walkways.connects((5, 5), (9.5, 5))
