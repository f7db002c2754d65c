from itertools import product
from math import dist

import pytest
from pytest import approx

from goap import Agent, Entity, Goal, GridNavigator, Task, World
from goap.grid import Grid


def corridor(factor, **options):
    """Plain for ten cells, and then at `factor` for ninety."""
    grid = Grid(100, 1, costs={(x, 0): factor for x in range(10, 100)})
    return World(navigator=GridNavigator(grid, **options))


@pytest.mark.parametrize(("factor", "reach", "moves"), list(product((4, 0.25), (0, 2), (4, 8))))
def test_a_walk_takes_as_long_as_planned_and_ends_at_its_reach(factor, reach, moves):
    class Fetch(Task):
        target, effects, duration = "well", {"water": True}, 1

    Fetch.reach = reach
    world = corridor(factor, moves=moves)
    well = world.add(Entity("well", (20.5, 0.5), "well"))
    goals = [Goal("drink", {"water": True})]
    agent = world.add(Agent("a", (0.5, 0.5), speed=2, actions=[Fetch], goals=goals))
    seconds = (9.5 + (10.5 - reach) * factor) / 2
    world.update(seconds - 0.1)
    assert agent.is_walking and agent.plan.steps[0].walk == approx(seconds)
    world.update(0.3)
    assert not agent.is_walking and dist(agent.position, well.position) == approx(reach)
    world.update(1)
    assert agent.facts["water"]


def test_a_change_of_speed_keeps_the_ground_ahead():
    world = corridor(4)
    agent = world.add(Agent("a", (0.5, 0.5)))
    agent.walk_to((20, 0.5))
    world.update(5.5)
    agent.speed = 2
    world.update(4)
    assert agent.position == approx((11, 0.5))
    agent.speed = 4
    world.update(3)
    assert agent.position == approx((14, 0.5))


def test_a_walker_on_a_fast_road_is_found_where_it_is():
    world = corridor(0.05)
    agent = world.add(Agent("a", (10.5, 0.5)))
    agent.walk_to((99.5, 0.5))
    for _ in range(8):
        assert agent in world.near(agent.position, 1)
        world.update(0.5)
    assert agent.position == approx((90.5, 0.5))


def test_a_wide_agent_does_its_task_at_a_target_by_a_wall():
    class Fetch(Task):
        target, effects, duration = "well", {"water": True}, 1

    world = World(navigator=GridNavigator(Grid(10, 10), clearance=1.5))
    world.add(Entity("well", (9.5, 5), "well"))
    agent = world.add(Agent("a", (2, 5), actions=[Fetch], goals=[Goal("drink", {"water": True})]))
    world.update(8)
    assert agent.facts["water"] and agent.position == approx((8.5, 5))
