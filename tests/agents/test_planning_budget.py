from collections import Counter

import pytest

from goap import (
    Agent,
    AStarPlanner,
    CallbackError,
    Goal,
    ModelError,
    NeedsPlanner,
    Task,
    add,
    at_least,
)
from tests.agents.watching import events, finished, new_world


def counter(world, name, limit, cost=1, **settings):
    count = Task(name="count", effects={"n": add(1)}, cost=cost, reads=["n"], **settings)
    return world.add(Agent(name, actions=[count], goals=[Goal("many", {"n": at_least(limit)})]))


def test_each_tick_expands_its_budget_and_everyone_gets_there():
    world, expansions = new_world(nodes_per_tick=25), Counter()

    def cost(state):
        if world._runtime.events.actor is None and not any(agent.plan for agent in world.agents):
            expansions[world._clock.tick] += 1
        return 1

    agents = [counter(world, f"agent {n}", 60, cost) for n in range(5)]
    world.update(5)
    assert list(expansions.values())[1:5] == [25] * 4  # the first tick also compiles
    assert max(event["t"] for event in events(world, "plan")) > 5 * 60 / 25 / 60
    assert [agent.facts["n"] for agent in agents] == [60] * 5


@pytest.mark.parametrize(("count", "tick"), [(200, 1), (400, 2), (1000, 2)])
def test_starting_a_crowd_takes_the_nodes_of_one_tick_at_most(count, tick):
    world = new_world(nodes_per_tick=200)
    for n in range(count):
        counter(world, f"agent {n}", 1)
    world.update(0.1)
    assert events(world, "plan")[0]["t"] == round(tick / 60, 3)


def test_a_long_search_does_not_hold_up_a_short_one():
    world = new_world(nodes_per_tick=40)
    counter(world, "slow", 5000), counter(world, "quick", 3)
    world.update(0.2)
    assert [event["agent"] for event in events(world, "plan")] == ["quick"]


@pytest.mark.parametrize("planner", [AStarPlanner, NeedsPlanner])
def test_runs_repeat_however_time_is_cut(planner):
    def run(steps):
        world = new_world(nodes_per_tick=7, planner=planner())
        for n in range(4):
            counter(world, f"agent {n}", 10 + n, duration=0.1)
        for _ in range(steps):
            world.update(3 / steps)
        return list(world.trace.tail)

    assert run(1) == run(77)
    assert len({event["t"] for event in run(1) if event["event"] == "plan"}) > 1


def test_a_plan_that_went_stale_while_it_was_made_is_not_followed():
    world = new_world(nodes_per_tick=1, facts={"allowed": True})
    ann = counter(world, "ann", 60, pre={"allowed": True})
    world.update(0.5)
    world.facts["allowed"] = False
    world.update(3)
    assert events(world, "start") == []
    world.facts["allowed"] = True
    world.update(5)
    assert ann.facts["n"] == 60


def test_a_check_that_changes_its_mind_in_mid_search_only_restarts_it():
    world, limits = new_world(nodes_per_tick=1), {"least": 0}
    ann = counter(world, "ann", 60, lambda _: 1, when=lambda state: state["n"] >= limits["least"])
    world.update(0.5)
    limits["least"] = 1
    world.update(3)
    assert (ann.facts["n"], len(events(world, "no_plan"))) == (False, 1)


def test_an_error_in_mid_search_names_its_agent_and_removal_cancels():
    world = new_world(nodes_per_tick=2)
    ann = counter(world, "ann", 60, lambda state: 1 / (state["n"] != 20))
    counter(world, "bob", 40)
    with pytest.raises(CallbackError, match=r"agent 'ann'.*'count'"):
        world.update(2)
    world.remove(ann)
    world.update(2)
    assert finished(world) == ["count"] * 40


def test_a_senseless_budget_is_refused():
    with pytest.raises(ModelError, match="nodes_per_tick"):
        new_world(nodes_per_tick=0)
