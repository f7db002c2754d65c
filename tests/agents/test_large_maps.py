"""Under a planning budget, agents on a large map wait for routes and never search at once."""

from itertools import product
from random import Random

import pytest

from goap import Agent, Entity, Goal, GridNavigator, Task, World
from goap.grid import Grid, Walkways, line_of_sight
from goap.grid.search_tree import SearchTree
from goap.grid.work import CELLS_PER_NODE
from goap.testing import check_world

SIDE, BUDGET = 70, 100
WALL = [(35, y) for y in range(SIDE - 3)]


def new_world(walls=WALL, **options):
    grid = Grid(SIDE, SIDE, walls)
    return World(navigator=GridNavigator(grid, **options), nodes_per_tick=BUDGET), grid


def add_walker(world, name="walker", at=(5.5, 5.5), **settings):
    go = Task(name="go", target="camp", effects={"home": True}, **settings)
    return world.add(Agent(name, at, speed=10, actions=[go], goals=[Goal("home", {"home": True})]))


def run(world, seconds):
    for _ in range(round(seconds * 60)):
        world.update(1 / 60)


@pytest.fixture
def searched(monkeypatch):
    """Gains the nodes of each piece of search. A search outside the budget fails the test."""
    pieces, real = [], SearchTree._expand_some

    def counted(tree):
        pieces.append(real(tree))
        return pieces[-1]

    monkeypatch.setattr(SearchTree, "_expand_some", counted)
    for name in "_find_route", "_find_distance":
        monkeypatch.setattr(Walkways, name, lambda *_: pytest.fail("it searched at once"))
    return pieces


def stormy_world(kind):
    dice = Random(2)
    rocks = [c for c in product(range(10, 60), range(SIDE)) if dice.random() < 0.03]
    options = {"wide": {"clearance": 0.8}, "four": {"moves": 4}}.get(kind, {})
    world, grid = new_world(WALL + rocks, **options)
    if kind == "mud":
        for cell in product(range(20, 30), range(50)):
            grid.set_cost(*cell, 3)
    if kind == "door":
        world.facts["open"] = True
        world.navigator.door([(35, y) for y in range(20, 24)], {"open": True})
        world.after(1.5, lambda: world.facts.update({"open": False}))
    world.add(Entity("camp", (65.5, 5.5), "camp"))
    settings = {"reach": 3, "reach_by": "sight"} if kind == "sight" else {}
    for number in range(3):
        add_walker(world, f"walker{number}", (5.5, 5.5 + 9 * number), **settings)

    def rockfall():
        if not world.agents:
            return
        for x, y in dice.choice(world.agents).path[2:3]:
            is_empty = all((int(x), int(y)) != tuple(map(int, a.position)) for a in world.agents)
            if 10 < x < 60 and abs(x - 35) > 5 and is_empty:
                grid.block(int(x), int(y))
                world.ground_changed((x, y))

    world.every(0.7, rockfall)
    return world


KINDS = "plain", "wide", "four", "mud", "door", "sight"


@pytest.mark.parametrize("kind", KINDS)
def test_walkers_arrive_inside_the_budget_and_cross_no_wall(kind, searched):
    world = stormy_world(kind)
    grid = world.navigator.grid
    for _ in range(30 * 60):
        searched.clear()
        world.update(1 / 60)
        assert sum(searched) <= BUDGET + 2 * CELLS_PER_NODE
        for agent in world.agents:
            if kind != "door" and agent.is_walking:
                assert line_of_sight(grid, *agent.path[:2])
    assert all(agent.facts.get("home") for agent in world.agents)


@pytest.mark.parametrize("kind", ["plain", "door"])
def test_the_laws_hold(kind):
    def is_on_open_ground(world):
        return kind == "door" or all(
            world.navigator.grid.open_cells_at(agent.position) for agent in world.agents
        )

    check_world(lambda: stormy_world(kind), is_on_open_ground, seconds=15, examples=4)


def test_other_questions_do_not_change_the_run():
    def positions(is_nosy):
        world = stormy_world("plain")
        for _ in range(120):
            world.update(1 / 60)
            if is_nosy:
                world.agents[0].distance_to((65.5, 5.5))
                world.agents[0].snapshot()
            yield [agent.position for agent in world.agents]

    assert list(positions(True)) == list(positions(False))


def test_a_wall_off_the_route_costs_no_search_and_no_halt(searched):
    world, grid = new_world()
    world.add(Entity("camp", (65.5, 5.5), "camp"))
    walker = add_walker(world)
    run(world, 1)
    assert searched
    searched.clear()
    grid.block(68, 68)
    world.ground_changed()
    for _ in range(30):
        world.update(1 / 60)
        assert walker.is_walking
    assert not searched


def test_a_short_cut_that_opens_is_taken(searched):
    world, grid = new_world()
    world.add(Entity("camp", (65.5, 5.5), "camp"))
    walker = add_walker(world)
    run(world, 1)
    grid.unblock(35, 8)
    world.ground_changed()
    run(world, 8)
    assert walker.facts.get("home")


def test_the_target_is_the_nearest_by_walking_and_never_one_cut_off(searched):
    ring = [(x, y) for x, y in product(range(9, 12), repeat=2) if (x, y) != (10, 10)]
    world, _ = new_world(WALL + ring)
    for name, at in ("shut_in", (10.5, 10.5)), ("behind", (37.5, 5.5)), ("far", (5.5, 50.5)):
        world.add(Entity(name, at, "camp"))
    walker = add_walker(world)
    run(world, 2)
    assert walker.step.target.name == "far"


def test_a_moving_target_is_caught(searched):
    world, _ = new_world()
    quarry = world.add(Agent("quarry", (65.5, 5.5), "camp", speed=2))
    quarry.walk_to((65.5, 65.5))
    walker = add_walker(world, reach=1)
    run(world, 18)
    assert walker.facts.get("home")


def test_walk_to_waits_for_its_route_through_a_pause(searched):
    world, _ = new_world()
    agent = world.add(Agent("stroller", (5.5, 5.5), speed=10))
    assert agent.walk_to((65.5, 5.5))
    assert not agent.is_walking
    agent.pause()
    run(world, 1)
    assert agent.position == (5.5, 5.5)
    agent.resume()
    run(world, 17)
    assert agent.position == (65.5, 5.5)
