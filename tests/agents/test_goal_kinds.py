"""Agents with goals that have alternatives, needs that fall, and NumPy values."""

import io
import json

import numpy as np
import pytest

from goap import Agent, Entity, Goal, Need, NeedsPlanner, Task, Trace, World, add, at_least, one_of

TEA = Task(name="tea", pre={"has_tea": True}, effects={"had_tea": True}, duration=1)
COFFEE = Task(name="coffee", pre={"has_coffee": True}, effects={"had_coffee": True}, duration=1)
DRINKS = [{"had_tea": True}, {"had_coffee": True}]


def finished(world):
    return [event["action"] for event in world.trace.tail if event["event"] == "finish"]


def test_it_wakes_for_any_alternative_and_repeats_the_one_that_it_met():
    world = World()
    goal = Goal.any_of("drink", DRINKS, repeat=True)
    ann = world.add(Agent("ann", actions=[TEA, COFFEE], goals=goal))
    world.update(5)
    assert "has_tea" in ann.snapshot().goals[0].cause
    ann.facts["has_coffee"] = True
    world.update(3.9)
    assert finished(world) == ["coffee"] * 3


def test_a_pushed_goal_is_met_by_any_alternative():
    world = World()
    ann = world.add(Agent("ann", facts={"has_tea": True}, actions=[TEA, COFFEE]))
    ann.goals.push(Goal.any_of("drink", DRINKS))
    world.update(0.5)
    ann.facts["had_coffee"] = True
    world.update(2)
    assert (finished(world), len(ann.goals)) == ([], 0)


@pytest.mark.parametrize("planner", [None, NeedsPlanner()])
def test_it_charges_before_work_that_would_drain_it(planner):
    world, battery = World(), Need("battery", rate=-1, critical=20)
    work = Task(name="work", effects={"done": True}, duration=30)
    charge = Task(name="charge", effects={"battery": 100}, duration=2)
    goals = [Goal("done", {"done": True}, 9), battery.goal("charged", above=10)]
    options = {"facts": {"battery": 40}, "needs": [battery], "planner": planner}
    world.add(Agent("robot", actions=[work, charge], goals=goals, **options))
    world.update(40)
    assert finished(world) == ["charge", "work"]


def test_numpy_scalars_become_plain_values():
    stream = io.StringIO()
    world = World(trace=Trace(stream))
    world.add(Entity(np.str_("oak"), np.array([3, 4], np.float32), np.str_("tree")))
    fell = Task(
        name="fell",
        target="tree",
        pre={"near": np.True_, "tool": one_of(np.array(["axe"])), "damp": 0.1},
        effects={"wood": add(np.int8(2)), "felled": np.True_},
        cost=lambda state, tree: np.float32(0.5),
        duration=np.int64(1),
    )
    ann = Agent(
        "ann",
        facts={"tool": np.str_("axe"), "damp": np.float32(0.1)},
        actions=[fell],
        goals=Goal("wood", {"wood": at_least(np.uint8(2))}, lambda state: np.True_),
        needs=[Need("rest", np.float32(-1), np.int32(-99))],
        sensors=[lambda agent: {"near": np.float32(1) < 2}],
        speed=np.float32(2),
    )
    world.add(ann)
    world.update(5)
    world.record("count", trees=np.int64(3), any=np.True_)
    assert (ann.facts["wood"], ann.facts["felled"]) == (2, True)
    assert {type(value) for value in (*ann.facts.values(), *ann.position)} <= {
        bool,
        int,
        float,
        str,
    }
    events = {e["event"]: e for e in map(json.loads, stream.getvalue().splitlines()[1:])}
    assert (events["plan"]["cost"], events["count"]["trees"], events["count"]["any"]) == (
        3,
        3,
        True,
    )
