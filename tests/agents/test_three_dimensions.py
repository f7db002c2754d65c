"""Points with a z, from the model to the runtime."""

import json
import math
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from goap import (
    Action,
    Agent,
    AnytimePlanner,
    AStarPlanner,
    Entity,
    ExhaustivePlanner,
    Goal,
    GoapError,
    GridNavigator,
    InputError,
    ModelError,
    NeedsPlanner,
    Problem,
    Target,
    Task,
    World,
    load_domain,
    load_problem,
)
from goap.agents import Sight
from goap.agents.runtime.nearest import NearestIndex
from goap.grid import Grid
from goap.testing import check_world

POINTS = st.tuples(*[st.integers(-30, 30)] * 3)
FED = Goal("eat", {"fed": True})


class Eat(Task):
    target = "food"
    effects = {"fed": True}
    reach = 1


def orchard():
    world = World()
    world.add(Entity("overhead", (1, 0, 20), "food"))
    world.add(Entity("low", (0, 3, 4), "food"))
    world.add(Agent("ann", actions=[Eat], goals=FED))
    return world


@pytest.mark.parametrize("planner", [AStarPlanner, AnytimePlanner, NeedsPlanner, ExhaustivePlanner])
def test_height_counts_in_a_plan(planner):
    targets = [Target("overhead", (1, 0, 20), "food"), Target("low", (0, 3, 4), "food")]
    eat = Action("eat", effects={"fed": True}, target="food")
    found = planner().plan(Problem({}, FED, [eat], targets=targets, position=(0, 0, 0)))
    assert (found.steps[0].target.name, found.cost) == ("low", 6)


@given(st.lists(POINTS, min_size=2, max_size=5), st.integers(0, 5))
def test_a_tour_is_cheapest(points, reach):
    start, *stops = points
    visits = [
        Action(f"visit{i}", effects={f"seen{i}": True}, target=Target(f"t{i}", at), reach=reach)
        for i, at in enumerate(stops)
    ]
    goal = Goal("tour", {f"seen{i}": True for i in range(len(stops))})
    problem = Problem({}, goal, visits, position=start)
    least = ExhaustivePlanner().plan(problem).cost
    assert AStarPlanner().plan(problem).cost == pytest.approx(least)
    assert AnytimePlanner().plan(problem).cost == pytest.approx(least)


def test_a_walk_climbs_and_is_traced_with_its_height():
    world = orchard()
    world.update(2.5 + 1 / 60)
    ann = world["ann"]
    assert ann.position == ann.snapshot().position == pytest.approx((0, 1.5, 2))
    assert (ann.facing, ann.path[-1]) == (90, (0, 3, 4))
    ann.look_at((-5, 1.5, 9))
    assert ann.facing == pytest.approx(180)
    world.update(2)
    assert [e["at"] for e in world.trace.tail if e["event"] == "finish"] == [[0, 2.4, 3.2]]


def test_the_laws_hold():
    def shift(world):
        for food in world.tagged("food"):
            food.position = [world.random.uniform(-5, 5) for _ in "xyz"]

    check_world(orchard, changes=[shift], seconds=10, examples=20)


@pytest.mark.parametrize("spread", [(40, 40, 40), (90, 2, 90), (0, 0, 90)])
def test_searches_by_place_agree_with_looking_at_everything(spread):
    random, world, index = Random(1), World(), NearestIndex()

    def anywhere():
        return tuple(random.uniform(-span, span) for span in spread)

    for number in range(300):
        index.add(world.add(Entity(f"e{number}", anywhere())))
    things = world.entities
    for number in range(10):
        world.add(Agent(f"a{number}", anywhere(), speed=9)).walk_to(anywhere())
    for _ in range(30):
        world.update(0.2)
        point, radius = anywhere(), random.choice([3, 12, 25, math.inf])
        close = [e for e in world.entities if math.dist(point, e.position) <= radius]
        assert [world.near(point, radius) for _ in range(3)] == [close] * 3
        in_order = sorted(things, key=lambda thing: math.dist(point, thing.position))
        assert [thing for *_, thing in index.outward_from(point)] == in_order


def test_what_is_given_no_position_starts_at_the_origin_of_its_world():
    world = World()
    flag, ann = world.add(Entity("flag")), world.add(Agent("ann"))
    ann.position = (1, 2, 3)
    assert flag.position == world.add(Agent("bob")).position == (0, 0, 0)
    assert world.near((0, 0, 0), 1) == [flag, world["bob"]]


@pytest.mark.parametrize(
    "mistake",
    [
        lambda world: world.add(Entity("flat", (1, 2))),
        lambda world: setattr(world["low"], "position", (1, 2)),
        lambda world: setattr(world["ann"], "position", (1, 2)),
        lambda world: world.near((1, 2), 5),
        lambda world: world["ann"].walk_to((1, 2)),
        lambda world: world["ann"].look_at((1, 2)),
        lambda world: world["ann"].distance_to((1, 2)),
        lambda world: Problem({}, FED, targets=[Target("t", (1, 2))], position=(0, 0, 0)),
        lambda world: Problem(
            {}, FED, [Action("a", target=Target("t", (1, 2)))], targets=world.entities
        ),
    ],
)
def test_mixed_points_are_refused_and_change_nothing(mistake):
    world = orchard()
    with pytest.raises(ModelError, match=r"is 2D, \(1, 2\), but .* is 3D"):
        mistake(world)
    assert [e.position for e in world.entities] == [(1, 0, 20), (0, 3, 4), (0, 0, 0)]


def test_a_flat_destination_names_its_action():
    world = orchard()
    world["ann"].actions["eat"].destination = lambda agent, target: (1, 2)
    with pytest.raises(GoapError, match=r"action 'eat.*the destination is 2D"):
        world.update(1)


@pytest.mark.parametrize(
    "mistake",
    [
        lambda grid: World(navigator=GridNavigator(grid)).add(Entity("e", (1, 1, 1))),
        lambda grid: World().add(Agent("a", (1, 1, 1), navigator=GridNavigator(grid))),
        lambda grid: GridNavigator(grid).distance((0, 0), (1, 1, 1)),
        lambda grid: Sight(grid).cells(Agent("a", (1, 1, 1))),
    ],
)
def test_a_grid_refuses_a_height(mistake):
    with pytest.raises(ModelError, match=r"\(1, 1, 1\), but on a grid a point must be \(x, y\)"):
        mistake(Grid.from_text("..\n.."))


def saved(tmp_path, position):
    path = tmp_path / "eat.json"
    entities = {"low": {"tags": "food", "position": [0, 3, 4]}, "stone": {}}
    actions = {"eat": {"target": "food", "effects": {"fed": True}}}
    file = {"position": position, "entities": entities, "actions": actions, "goal": {"fed": True}}
    path.write_text(json.dumps(file))
    return path


def test_files_take_three_numbers(tmp_path):
    path = saved(tmp_path, [0, 0, 0])
    assert AStarPlanner().plan(load_problem(path)).cost == 6
    assert [e.position for e in load_domain(path).entities] == [(0, 3, 4), (0, 0, 0)]


@pytest.mark.parametrize("load", [load_problem, load_domain])
@pytest.mark.parametrize(
    ("position", "message"),
    [
        ([0, 0], "entities.low.position: this has 3 numbers, but position has 2"),
        ([0, 0, 0, 0], "position: expected a list of 2 or 3 values, not of 4"),
    ],
)
def test_a_file_with_odd_points_is_refused(tmp_path, load, position, message):
    with pytest.raises(InputError, match=message):
        load(saved(tmp_path, position))
