"""Breaches of the laws that take an unusual setting or order of events."""

import pytest

from goap import Agent, Entity, Goal, GridNavigator, Task, World, add, at_least
from goap.grid import Grid
from goap.testing import LawChecker
from tests.agents.watching import events, new_world

DONE = Goal("done", {"done": True})


def loot(**settings):
    def targets(agent):
        return [chest for chest in agent.known("chest") if chest.is_full]

    return Task(name="loot", target="chest", effects={"done": True}, targets=targets, **settings)


def test_a_target_withdrawn_during_a_long_search_is_not_started_on():
    world = new_world(nodes_per_tick=1)
    chest = world.add(Entity("chest", (3, 0), "chest", is_full=True))
    count = Task(name="count", pre={"done": True}, effects={"gold": add(1)})
    world.add(Agent("ann", actions=[loot(), count], goals=Goal("rich", {"gold": at_least(8)})))
    with LawChecker(world) as checker:
        checker.update(2 / 60)
        assert not events(world, "plan")
        chest.is_full = False
        checker.update(2)
    assert events(world, "plan") and not events(world, "start")


def test_a_target_withdrawn_by_on_plan_is_not_started_on():
    class Clumsy(Agent):
        def on_plan(self, goal):
            self.world["chest"].is_full = False

    world = new_world()
    world.add(Entity("chest", (3, 0), "chest", is_full=True))
    world.add(Clumsy("ann", actions=[loot()], goals=DONE))
    with LawChecker(world) as checker:
        checker.update(2)
    assert events(world, "plan") and not events(world, "start")


@pytest.mark.parametrize("has_other_prey", [True, False])
def test_a_chase_that_refuses_interruption_is_given_up_only_for_another_plan(has_other_prey):
    world = World()
    hare = world.add(Entity("hare", (4, 0), "prey"))
    if has_other_prey:
        world.add(Entity("hen", (0, 6), "prey"))
    catch = Task(name="catch", target="prey", effects={"done": True}, interruptible=False)
    fox = world.add(Agent("fox", actions=[catch], goals=DONE))
    world.every(0.1, lambda: setattr(hare, "position", (hare.position[0] + 0.12, 0)))
    with LawChecker(world) as checker:
        checker.update(40)
    assert fox.facts.get("done", False) == has_other_prey
    assert len(events(world, "abort")) == has_other_prey


@pytest.mark.parametrize("reach_by", ["walk", "sight"])
def test_a_wall_across_the_place_of_arrival_does_not_put_everything_within_reach(reach_by):
    grid = Grid(12, 1)
    world = new_world(navigator=GridNavigator(grid))
    bench = world.add(Entity("bench", (2.5, 0.5), "bench"))
    settings = {"target": "bench", "reach": 2, "reach_by": reach_by, "interruptible": False}
    work = Task(name="work", effects={"done": True}, duration=2, **settings)
    ann = world.add(Agent("ann", (0.5, 0.5), actions=[work], goals=DONE))
    world.update(1)
    grid.block(1, 0)
    world.ground_changed()
    bench.position = (11.5, 0.5)
    world.update(5)
    assert not ann.facts.get("done")
