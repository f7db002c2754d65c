"""The estimated length of a walk, and which waypoints can be reached."""

import math
from itertools import product
from random import Random
from statistics import median

import pytest
from hypothesis import given

from goap.grid import Grid, Walkways, centre
from survival_sim import Survival, load_scenario
from survival_sim.config.terrain import Terrain
from survival_sim.land.navigator import ApproximateNavigator
from survival_sim.land.rough_ways import length_of
from survival_sim.land.waypoints import Waypoints
from tests.grid import brute_force as brute


@given(rng=brute.randoms)
def test_an_estimated_walk_is_close_to_the_true_one_and_never_below_its_least(rng):
    grid = brute.random_grid(rng)
    walking, walkways = ApproximateNavigator(grid), Walkways(grid)
    for _ in range(20):
        start, goal = brute.random_point(rng, grid), brute.random_point(rng, grid)
        estimated, true = walking.distance(start, goal), walkways.distance(start, goal)
        assert estimated >= walking.least_distance(start, goal)
        assert estimated == true == math.inf or abs(estimated - true) < 3


@given(rng=brute.randoms)
def test_points_are_joined_just_when_a_way_connects_them_and_a_new_wall_counts(rng):
    grid = brute.random_grid(rng)
    walking = ApproximateNavigator(grid)
    points = [brute.random_point(rng, grid) for _ in range(6)]
    for _ in range(4):
        for ends in product(points, points):
            assert walking.walkways.connects(*ends) == (Walkways(grid).route(*ends) is not None)
        grid.block(rng.randrange(grid.width), rng.randrange(grid.height))


@pytest.mark.parametrize("length", [9, 40, 120])
def test_a_way_round_a_wall_is_found_however_long_and_a_new_gap_counts(length):
    grid = Grid(length + 1, 3, [(x, 1) for x in range(length)])
    walking, ends = ApproximateNavigator(grid), ((0.4, 0.6), (0.6, 2.4))
    assert walking.distance(*ends) == pytest.approx(2 * length, abs=3)
    assert length_of(walking.sketch(*ends)) == pytest.approx(2 * length, abs=3)
    grid.unblock(0, 1)
    assert walking.sketch(*ends) == ends
    assert walking.distance(*ends) == math.dist(*ends)


def test_trips_across_the_island_are_judged_closely():
    grid, rng = Survival(load_scenario()).terrain.walking, Random(1)
    walking, walkways = ApproximateNavigator(grid), Walkways(grid)
    cells = [c for c in product(range(grid.width), range(grid.height)) if not grid.is_blocked(*c)]
    ratios = []
    for _ in range(300):
        start, goal = map(centre, rng.sample(cells, 2))
        if (route := walkways.route(start, goal)) is not None:
            ratios.append(walking.distance(start, goal) / length_of(route))
    assert 0.9 < min(ratios) < max(ratios) < 1.15
    assert median(ratios) == pytest.approx(1, abs=0.01)


def test_only_waypoints_within_a_walk_are_offered_and_a_new_wall_counts():
    terrain = Terrain("\n".join(["." * 16 + "~" * 4 + "." * 8] * 4))
    waypoints = Waypoints(terrain)

    def offered():
        return [x // 4 for _, cells in waypoints.outward_from((0.5, 0.5)) for x, _ in cells]

    assert offered() == [0, 1, 2, 3]
    for y in range(4):
        terrain.walking.block(8, y)
    assert offered() == [0, 1]
