"""Needs and bounds that an agent is given after it is made."""

import pytest

from goap import Agent, ModelError, Need, Task, World, subtract

COLD = Need("cold", 2, 80)


def running(**settings):
    world = World()
    agent = world.add(Agent("ann", **settings))
    world.update(10.5)
    return world, agent


def test_a_first_need_starts_from_its_level_now():
    world, ann = running()
    ann.add_need(COLD, 30)
    world.update(10)
    assert ann.facts["cold"] == pytest.approx(50, abs=2)


def test_one_added_before_joining_starts_on_joining():
    world, _ = running()
    bob = Agent("bob")
    bob.add_need(COLD, 30)
    world.add(bob)
    world.update(10)
    assert bob.facts["cold"] == pytest.approx(50, abs=2)


def test_it_replaces_a_need_on_the_same_fact_and_leaves_the_others():
    hunger, thaw = Need("hunger", 1, 80), Need("cold", -1, 10)
    world, ann = running(needs=[COLD, hunger])
    ann.add_need(thaw, 60)
    world.update(10)
    assert ann.needs == (hunger, thaw)
    assert (ann.facts["hunger"], ann.facts["cold"]) == pytest.approx((20.5, 50), abs=1)


def test_it_goes_on_after_the_agent_leaves_and_comes_back():
    world, ann = running()
    ann.add_need(COLD)
    world.remove(ann)
    world.update(20)
    world.add(ann)
    world.update(10)
    assert ann.facts["cold"] == pytest.approx(20, abs=2)


def test_its_goal_is_planned_for():
    world, ann = running(actions=[Task(name="warm_up", effects={"cold": subtract(60)}, duration=1)])
    ann.add_need(COLD, 70)
    ann.goals.add(COLD.goal("warm", below=30))
    world.update(3)
    assert ann.facts["cold"] < 20


def test_bounds_set_in_mid_run_clamp_it():
    world, ann = running()
    ann.add_need(COLD, 90)
    ann.set_bounds("cold", 0, 100)
    world.update(20)
    assert ann.facts["cold"] == 100


def test_a_level_that_is_no_number_changes_nothing():
    _, ann = running()
    with pytest.raises(ModelError, match="the level of need 'cold'"):
        ann.add_need(COLD, "chilly")
    assert not ann.needs and "cold" not in ann.facts
