from math import dist

import pytest
from hypothesis import given

from goap.errors import InputError
from goap.grid import ALGORITHMS, Grid, Walkways, find_path, paths
from tests.grid import brute_force as brute


@given(rng=brute.randoms)
def test_dijkstra_and_astar_find_equally_short_paths(rng):
    grid = brute.random_grid(rng)
    for _ in range(5):
        ends = brute.random_corner(rng, grid), brute.random_corner(rng, grid)
        if brute.connected(grid, *ends):
            blind = find_path(grid, *ends, algorithm="dijkstra", smooth=False)
            aimed = find_path(grid, *ends, algorithm="astar", smooth=False)
            assert blind.length == pytest.approx(aimed.length)


@pytest.mark.parametrize("algorithm", ["theta", "lazy_theta"])
def test_the_thetas_take_any_angle_without_smoothing(algorithm):
    grid = Grid(15, 9, [(7, y) for y in range(6)])
    path = find_path(grid, (0, 1), (15, 2), algorithm=algorithm, smooth=False)
    assert path.length == pytest.approx(dist((0, 1), (7, 6)) + 1 + dist((8, 6), (15, 2)))


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("smooth", [True, False])
def test_a_path_may_end_at_a_diagonal_gap_but_goes_around_it(algorithm, smooth):
    grid = Grid.from_text("....\n.@..\n..@.\n....")
    for ends in ((1, 3), (3, 1)), ((2, 2), (0, 0)), ((4, 4), (2, 2)):
        path = find_path(grid, *ends, algorithm=algorithm, smooth=smooth)
        assert brute.is_legal(grid, path.points)
        assert (path.points[0], path.points[-1]) == ends


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_every_algorithm_can_route_a_body(algorithm):
    walkways = Walkways(Grid.from_text("...\n@@.\n..."), algorithm=algorithm)
    assert walkways.route((0.5, 0.5), (0.5, 2.5))[1:-1] == ((2.3, 0.7), (2.3, 2.3))


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize(
    ("start", "message"),
    [((0, 0), r"start \(0, 0\) is inside a wall"), ((-1, 1), r"start \(-1, 1\) is off the map")],
)
def test_a_bad_start_is_named(algorithm, start, message):
    with pytest.raises(InputError, match=message):
        find_path(Grid.from_text("@.\n.."), start, (2, 2), algorithm=algorithm)


def test_a_goal_that_is_cut_off_needs_no_search(monkeypatch):
    monkeypatch.setattr(paths, "pathfinder_named", lambda _: lambda *_: pytest.fail("searched"))
    assert find_path(Grid.from_text(".@.\n.@."), (0, 0), (3, 2)) is None
