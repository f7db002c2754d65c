import math

import pytest

from goap import Agent, World
from goap.grid import Grid
from goap.view import Spacing


def test_two_who_meet_head_on_pass_side_by_side_and_return_to_their_line():
    world = World()
    ada, bo = world.add(Agent("ada", (0, 0))), world.add(Agent("bo", (6, 0)))
    ada.walk_to((6, 0)), bo.walk_to((0, 0))
    spacing, before = Spacing(world, 1), ada.position
    for _ in range(200):
        world.update(0.05)
        spot = spacing.spot(ada)
        assert math.dist(spot, spacing.spot(bo)) > 0.95 and math.dist(spot, before) < 0.3
        before = spot
    assert before == ada.position == (6, 0)


def test_in_a_corridor_they_line_up_and_keep_off_a_fixture():
    world = World()
    agents = [world.add(Agent(name, (3.5, 0.5))) for name in "ab"]
    spacing = Spacing(world, 1, grid=Grid(7, 1, []), fixtures=lambda: [(2.5, 0.5)])
    for _ in range(5):
        world.update(0.1)
        one, other = map(spacing.spot, agents)
    assert 0 < one[1] < 1 and 0 < other[1] < 1
    assert min(math.dist(one, other), *(math.dist(p, (2.5, 0.5)) for p in (one, other))) > 0.9
    spacing.view = None
    assert spacing.spot(agents[0]) == pytest.approx((3.5, 0.5))
