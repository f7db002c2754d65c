"""What keeps many agents from all working at once, or for nothing."""

import pytest

from goap import Agent, AStarPlanner, Entity, Goal, ModelError, Task, World
from goap.agents import GridNavigator
from goap.agents.actions.grounding import GroundingCache
from goap.grid import Grid
from tests.agents.watching import Counting


def walker(name, position):
    visit = Task(name="visit", target="flag", effects={"there": True})
    return Agent(name, position, actions=[visit], goals=Goal("arrive", {"there": True}))


def test_agents_start_in_turn_and_one_removed_meanwhile_never_does():
    world = World(wakes_per_tick=2)
    world.add(Entity("flag", (50, 0), "flag"))
    agents = [world.add(walker(f"w{number}", (0, 0))) for number in range(5)]
    world.remove(agents[2])
    world.update(1 / 60)
    assert [agent.is_walking for agent in agents] == [True, True, False, False, False]
    world.update(1 / 60)
    assert [agent.is_walking for agent in agents] == [True, True, False, True, True]


def test_one_who_is_about_to_walk_into_a_new_wall_does_not_wait_its_turn():
    grid = Grid(60, 5)
    world = World(wakes_per_tick=1, navigator=GridNavigator(grid))
    world.add(Entity("flag", (59.5, 2.5), "flag"))
    far = [world.add(walker(f"w{number}", (0.5, 2.5))) for number in range(10)]
    near = world.add(walker("near", (48.5, 2.5)))
    world.update(0.5)
    grid.block(50, 2)
    world.ground_changed(at=(50.5, 2.5))
    world.update(1 / 60)
    assert len(near.path) > 2 and len(far[-1].path) == 2
    world.update(0.5)
    assert all(len(agent.path) > 2 for agent in far)


@pytest.mark.parametrize("wakes", [0, 1.5, True])
def test_wakes_per_tick_is_a_whole_number(wakes):
    with pytest.raises(ModelError, match="wakes_per_tick"):
        World(wakes_per_tick=wakes)


@pytest.mark.parametrize(("writes", "is_asked"), [(None, True), (["fed"], False)])
def test_a_target_that_cannot_serve_the_goal_is_no_reason_to_plan(writes, is_asked):
    asked = []

    def effects(food):
        asked.append(food)
        return {"fed": True}

    world = World()
    world.add(Entity("flag", (50, 0), "flag"))
    agent = world.add(walker("w", (0, 0)))
    agent.actions.add(Task(name="eat", target="food", effects=effects, writes=writes))
    world.update(2)
    world.add(Entity("apple", (1, 1), "food"))
    world.update(2)
    assert bool(asked) is is_asked


@pytest.mark.parametrize(
    ("writes", "is_asked"), [(None, True), (["fed"], False), (["{target}.ripe"], True)]
)
def test_a_lifted_task_that_says_what_it_writes_disturbs_no_other_goal(writes, is_asked):
    asked = []

    class Eat(Task):
        target = "food"
        pre = {"{target}.ripe": True}
        effects = {"{target}.ripe": False, "fed": True}

        def targets(self, agent):
            asked.append(agent)
            return agent.known("food")

    world = World(planner=Counting(AStarPlanner()))  # which is given every task
    world.add(Entity("flag", (50, 0), "flag"))
    world.add(walker("w", (0, 0))).actions.add(Eat(writes=writes))
    world.update(2)
    asked.clear()
    world.add(Entity("apple", (1, 1), "food", facts={"ripe": True}))
    world.update(2)
    assert bool(asked) is is_asked


def test_near_gives_only_those_that_pass_where():
    world = World()
    things = [world.add(Entity(f"t{x}", (x, 0), odd=x % 2)) for x in range(6)]
    assert world.near((0, 0), 4, where=lambda thing: thing.odd) == [things[1], things[3]]


def test_a_walk_that_is_no_steps_own_goes_round_a_new_wall_too():
    grid = Grid(9, 5)
    world = World(navigator=GridNavigator(grid))
    agent = world.add(Agent("w", (0.5, 2.5)))
    agent.walk_to((8.5, 2.5))
    grid.block(4, 2)
    world.ground_changed()
    assert len(agent.path) > 2 and agent.path[-1] == (8.5, 2.5)


def test_one_that_finds_no_way_is_no_longer_at_its_target():
    grid = Grid(9, 1)
    world = World(navigator=GridNavigator(grid))
    flag = world.add(Entity("flag", (8.5, 0.5), "flag"))
    agent = walker("w", (0.5, 0.5))
    agent.actions["visit"].reach = 7
    world.add(agent)
    world.update(2)
    assert agent.facts["at"] == "flag"
    grid.block(4, 0)
    assert not agent.walk_to(flag.position) and agent.facts["at"] is None


def test_near_leaves_out_ignored_tags_as_things_come_move_and_go():
    world = World()
    apple, friend = world.add(Entity("apple", (1, 0), "food")), Entity("Bo", (2, 0), "friend")
    assert world.near((0, 0), 4, ignoring=("friend",)) == [apple]
    world.add(friend)
    pear = world.add(Entity("pear", (40, 0), "food"))
    assert world.near((0, 0), 4) == [apple, friend]
    pear.position = 3, 0
    world.remove(apple)
    assert world.near((0, 0), 4, ignoring=("friend",)) == [pear]
    assert world.near((0, 0), 4) == [friend, pear]


def test_an_action_copied_for_another_target_is_the_one_that_would_be_built():
    task = Task(name="eat", target="food", pre={"awake": True}, effects={"fed": True}, cost=3)
    apple, pear, grounding = Entity("apple"), Entity("pear"), GroundingCache()
    grounding.action(task, apple)
    assert grounding.action(task, pear) == GroundingCache().action(task, pear)
    task.cost = 4
    assert grounding.action(task, apple).cost == 4
