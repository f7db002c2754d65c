"""Region labels that are repaired, and routes that are found in pieces."""

from itertools import pairwise, product
from random import Random

import pytest

from goap.grid import Grid, Walkways, centre, line_of_sight
from goap.grid.regions import Regions
from goap.grid.sliced_routes import SlicedRoutes


def cluttered(side, share, dice):
    return Grid(side, side, [c for c in product(range(side), repeat=2) if dice.random() < share])


def flip(grid, dice):
    cell = dice.randrange(grid.width), dice.randrange(grid.height)
    (grid.unblock if grid.is_blocked(*cell) else grid.block)(*cell)


def finish(work, between=None):
    """The result, and the size of each piece."""
    pieces = []
    while True:
        try:
            pieces.append(next(work))
        except StopIteration:
            return work.route, pieces
        if between:
            between()


@pytest.mark.parametrize("seed", range(6))
def test_repaired_labels_group_the_cells_as_fresh_ones_do(seed):
    dice = Random(seed)
    grid = cluttered(dice.choice([8, 40]), 0.38, dice)
    regions = grid.table(Regions)
    for _ in range(40):
        for _ in range(dice.choice([1, 1, 5, 40])):
            flip(grid, dice)
            grid.set_cost(dice.randrange(8), dice.randrange(8), dice.choice([1, 2]))
            if dice.random() < 0.3:
                next(regions.update(), None)
        fresh = Regions(grid)
        cells = [c for c in product(range(grid.width), repeat=2) if not grid.is_blocked(*c)]
        pairs = {(regions.of(cell), fresh.of(cell)) for cell in cells}
        assert len(pairs) == len(dict(pairs)) == len({label for _, label in pairs})


def test_one_wall_is_repaired_for_a_fraction_of_the_labelling_and_a_cut_is_seen():
    grid = Grid(200, 200, [(100, y) for y in range(1, 200)])
    regions = grid.table(Regions)
    whole = sum(regions.update())
    grid.block(50, 50)
    assert sum(regions.update()) < whole / 20
    grid.block(100, 0)
    assert not regions.connect((0.5, 0.5), (199.5, 0.5))


@pytest.mark.parametrize(("clearance", "moves"), list(product([0, 0.3, 0.5, 0.9], [4, 8])))
@pytest.mark.parametrize("has_costs", [False, True])
def test_a_route_is_legal_when_it_comes_though_walls_change_meanwhile(clearance, moves, has_costs):
    dice = Random(5)
    grid = cluttered(24, 0.25 if clearance <= 0.5 else 0.05, dice)
    for _ in range(150 * has_costs):
        grid.set_cost(dice.randrange(24), dice.randrange(24), dice.choice([0.5, 4]))
    routes = SlicedRoutes(lambda: grid, clearance, moves)
    walkways, found = Walkways(grid, clearance=clearance, moves=moves), 0

    def meddle():
        if dice.random() < 0.05:
            flip(grid, dice)
            routes.catch_up()

    spots = [(dice.randrange(97) / 4, dice.randrange(97) / 4) for _ in range(7)]
    for start, goal in product(spots, repeat=2):
        route, _ = finish(routes.find(start, goal), meddle)
        assert (route is not None) == walkways.connects(start, goal)
        if route is not None:
            found += 1
            assert route.points[0] == start
            assert route.points[-1] == goal or clearance >= 0.5
            for a, b in pairwise(route.points):
                assert line_of_sight(grid, a, b)
                assert moves == 8 or a[0] == b[0] or a[1] == b[1]
    assert found > 5


def test_pieces_are_small_and_only_a_wall_on_the_route_costs_a_search():
    grid = cluttered(128, 0.15, Random(1))
    start, goal = centre((0, 0)), centre((127, 100))
    for cell in (0, 0), (127, 100):
        grid.unblock(*cell)
    routes = SlicedRoutes(lambda: grid, 0.3, 8)
    route, pieces = finish(routes.find(start, goal))
    assert max(pieces) <= 16 < len(pieces)
    assert route.cost < 1.1 * Walkways(grid).distance(start, goal)
    grid.block(3, 125)
    routes.catch_up()
    assert routes.known(start, goal).points == route.points
    grid.block(*map(int, route.points[5]))
    routes.catch_up()
    assert routes.known(start, goal) is None
