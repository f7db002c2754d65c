from itertools import product
from math import inf

import pytest
from hypothesis import given

from goap.grid import Grid, Walkways, distances
from goap.grid.distances import CellDistances
from tests.grid import brute_force as brute


@pytest.fixture
def searches(monkeypatch):
    """The root of each search that is begun."""
    roots = []

    class Recorded(distances._DistanceField):
        def __init__(self, root):
            super().__init__(root)
            roots.append(root)

    monkeypatch.setattr(distances, "_DistanceField", Recorded)
    return roots


def two_rooms():
    """Joined by a door at (20, 19)."""
    return Grid(40, 20, [(20, y) for y in range(19)])


@given(rng=brute.randoms)
def test_nothing_stale_survives_a_change(rng):
    grid = brute.random_grid(rng)
    cells = list(product(range(grid.width), range(grid.height)))
    points = [brute.random_centre(rng, grid) for _ in range(3)]
    used = Walkways(grid)
    for _ in range(5):
        fresh = Walkways(Grid(grid.width, grid.height, [c for c in cells if grid.is_blocked(*c)]))
        for ends in product(points, points):
            assert used.distance(*ends) == fresh.distance(*ends)
        assert used.route(*points[:2]) == fresh.route(*points[:2])
        for cell in rng.choices(cells, k=rng.randint(1, 2)):
            (grid.unblock if grid.is_blocked(*cell) else grid.block)(*cell)


def test_a_change_drops_only_the_searches_that_came_near_it(searches):
    grid = two_rooms()
    walkways, ends = Walkways(grid), ((19.5, 15.5), (21.5, 15.5))
    assert walkways.distance(*ends) == 10
    grid.block(2, 2)
    assert (walkways.distance(*ends), len(searches)) == (10, 1)
    grid.unblock(20, 17)
    assert (walkways.distance(*ends), len(searches)) == (6, 2)


@pytest.mark.parametrize("way", [1, -1], ids=["many targets", "many agents"])
def test_many_distances_share_a_search(searches, way):
    walkways = Walkways(two_rooms())
    for x, y in product(range(22, 40), range(10)):
        assert 20 < walkways.distance(*((2.5, 2.5), (x + 0.5, y + 0.5))[::way]) < inf
    assert 1 <= len(searches) <= 2


def test_a_goal_that_is_cut_off_needs_no_search(searches):
    grid = two_rooms()
    grid.block(20, 19)
    assert Walkways(grid).distance((2.5, 2.5), (30.5, 2.5)) == inf
    assert searches == []


def connected_cells(rng, grid, most):
    points = [brute.random_centre(rng, grid) for _ in range(most)]
    return [
        grid.index_of(int(x), int(y)) for x, y in points if brute.connected(grid, points[0], (x, y))
    ]


@given(rng=brute.randoms)
def test_walks_between_cells_are_symmetric_and_gain_nothing_by_a_stop(rng):
    grid = brute.random_grid(rng)
    cells = connected_cells(rng, grid, 5)
    between = CellDistances(grid).between
    for a, b, c in product(cells, repeat=3):
        assert between(a, c) == CellDistances(grid).between(c, a)
        assert between(a, c) <= between(a, b) + between(b, c) + 1e-9


@given(rng=brute.randoms)
def test_bends_owe_nothing_to_the_distances_and_bends_asked_for_before(rng):
    grid = brute.random_grid(rng)
    cells = connected_cells(rng, grid, 8)
    used = CellDistances(grid)
    for start, goal in product(cells, cells[:2]):
        used.between(rng.choice(cells), goal)
        assert used.bends_between(start, goal) == CellDistances(grid).bends_between(start, goal)
    assert used.size == sum(field.size for field in used._fields.values())
