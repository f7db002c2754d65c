"""Agents whose tasks have conditional effects."""

import pickle

from goap import Agent, Entity, Goal, Task, add, at_least, only_if, subtract
from tests.agents.watching import finished, new_world


class Unlock(Task):
    effects = {"unlocked": True}
    duration = 1


class Push(Task):
    effects = {"open": only_if({"unlocked": True}, True), "pushes": add(1)}
    duration = 1


class Shake(Task):
    target = "tree"
    effects = {
        "apples": only_if({"{target}.ripe": True}, add(1)),
        "{target}.ripe": False,
        "{target}.leaves": only_if({"{target}.leaves": at_least(1)}, subtract(1)),
    }


def at_a_door(**facts):
    world = new_world(facts=facts)
    world.add(Agent("ann", actions=[Push, Unlock], goals=[Goal("in", {"open": True})]))
    return world


def test_an_agent_meets_an_effects_conditions_first_and_so_does_its_copy():
    world = at_a_door(unlocked=False, open=False)
    world.update(0.5)
    for each in (pickle.loads(pickle.dumps(world)), world):
        each.update(5)
        assert finished(each) == ["unlock", "push"]
        assert each.facts["open"] is True


def test_it_plans_again_when_an_effect_would_no_longer_apply():
    world = at_a_door(unlocked=True, open=False)
    world.update(0.5)
    world.facts["unlocked"] = False
    world.update(5)
    assert finished(world) == ["unlock", "push"]


def test_it_finds_the_one_far_thing_for_which_the_effect_applies():
    world = new_world()
    for number in range(30):
        facts = {"ripe": number == 25, "leaves": 2}
        world.add(Entity(f"tree{number}", (number, 0), "tree", facts=facts))
    ann = world.add(Agent("ann", actions=[Shake], goals=[Goal("fed", {"apples": 1})], speed=10))
    world.update(10)
    assert finished(world) == ["shake"]
    assert (ann.facts["apples"], world["tree25"].facts) == (1, {"ripe": False, "leaves": 1})
