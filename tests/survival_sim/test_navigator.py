"""The estimated length of a walk, and which waypoints can be reached."""

import math

from hypothesis import given

from goap.grid import Walkways
from survival_sim.config.terrain import Terrain
from survival_sim.land.navigator import ApproximateNavigator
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


def test_only_waypoints_within_a_walk_are_offered_and_a_new_wall_counts():
    terrain = Terrain("\n".join(["." * 16 + "~" * 4 + "." * 8] * 4))
    waypoints = Waypoints(terrain)

    def offered():
        return [x // 4 for _, cells in waypoints.outward_from((0.5, 0.5)) for x, _ in cells]

    assert offered() == [0, 1, 2, 3]
    for y in range(4):
        terrain.walking.block(8, y)
    assert offered() == [0, 1]
