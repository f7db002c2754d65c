"""A crowd that wants the same few things: the work that it causes, and who is served."""

from collections import Counter
from random import Random

import pytest

from goap import Agent, AStarPlanner, CallbackError, Entity, Goal, Task
from goap.testing import check_world
from tests.agents.watching import Counting, events, new_world

NAP = [Task(name="nap", target="bed", effects={"rested": True}, duration=1, reserves=True)]
TAKE_AND_NAP = [
    Task(name="take", target="bed", keeps="bed"),
    Task(name="nap", pre={"has_bed": True}, effects={"rested": True, "has_bed": False}, duration=1),
]


def dormitory(guests, beds, *, capacity=1, actions=NAP, repeat=False, **options):
    world, dice = new_world(**{"nodes_per_tick": 200, **options}), Random(0)
    for number in range(beds):
        world.add(Entity(f"bed{number}", (dice.uniform(0, 9), 0), "bed", capacity=capacity))
    for number in range(guests):
        goal, place = Goal("rest", {"rested": True}, repeat=repeat), (dice.uniform(0, 9), 3)
        world.add(Agent(f"guest{number}", place, speed=10, actions=actions, goals=[goal]))
    return world


def nappers(world):
    return [event["agent"] for event in events(world, "finish") if event["action"] == "nap"]


@pytest.mark.parametrize("actions", [NAP, TAKE_AND_NAP])
@pytest.mark.parametrize("capacity", [1, 3])
def test_each_plans_once_to_queue_and_once_at_its_turn(actions, capacity):
    planner = Counting(AStarPlanner())
    world = dormitory(40, 4, capacity=capacity, actions=actions, planner=planner)
    world.update(25)
    assert sorted(nappers(world)) == sorted(agent.name for agent in world.agents)
    assert planner.calls <= 2 * 40


def test_binding_and_polling_are_spread_by_the_budget():
    binds = Counter()

    class Nap(Task):
        target, effects = "bed", {"rested": True}

        def targets(self, agent):
            binds[agent.world.time] += 1
            return []

    world = dormitory(100, 1, actions=[Nap()])
    world.update(3)
    assert max(binds.values()) <= 8
    assert binds.total() > 150  # all have planned, and the polls go on


def test_with_repeating_goals_they_are_served_in_turn_however_time_is_cut():
    def run(updates):
        world = dormitory(8, 1, repeat=True)
        for _ in range(updates):
            world.update(30 / updates)
        return nappers(world)

    order = run(1)
    assert order[:16] == [f"guest{number}" for number in range(8)] * 2
    assert order == run(45)


def test_taking_the_last_place_wakes_none_of_those_who_have_one():
    world, ranked = dormitory(0, 1, capacity=6), Counter()

    def priority(state):
        ranked[state["name"]] += 1
        return 1

    for number in range(6):
        goal, name = Goal("rest", {"rested": True}, priority), f"guest{number}"
        world.add(Agent(name, (99, 0), actions=NAP, goals=[goal], facts={"name": name}))
        ranked.clear()
        world.update(0.5)
        assert list(ranked) == [name]


def test_a_fault_in_one_turn_does_not_strand_those_behind():
    world = dormitory(12, 12, nodes_per_tick=40)
    world["guest5"].on_plan = lambda goal: 1 / 0
    with pytest.raises(CallbackError, match="guest5"):
        world.update(1)
    world.remove(world["guest5"])
    world.update(4)
    assert len(nappers(world)) == 11


@pytest.mark.parametrize("actions", [NAP, TAKE_AND_NAP])
def test_the_laws_hold_while_they_wait_for_the_budget(actions):
    def build():
        return dormitory(6, 2, actions=actions, repeat=True, nodes_per_tick=30)

    check_world(build, seconds=8, examples=4)
