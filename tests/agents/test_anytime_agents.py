"""Under a shared budget an agent starts on the first plan, and the search goes on."""

from random import Random

from goap import Agent, AnytimePlanner, Entity, Goal, Task
from tests.agents.watching import events, new_world

# Going to the nearest each time zigzags along this line, where one sweep each way would do.
ZIGZAG = [1, -1.1, 3.3, -7.8, 19, -46, 112]


def patrol(nodes_per_tick=20, margin=0.1, speed=10):
    world, dice = new_world(nodes_per_tick=nodes_per_tick, planner=AnytimePlanner()), Random(0)
    spots = [(x, 0) for x in ZIGZAG] + [(-200 - dice.random(), dice.random()) for _ in range(8)]
    for number, spot in enumerate(spots):
        world.add(Entity(f"post{number}", spot, "post"))
    check = Task(
        name="check", target="post", effects=lambda post: {f"{post.name}_seen": True}, cost=0.01
    )
    goal = Goal("patrol", {f"post{number}_seen": True for number in range(len(spots))})
    guard = world.add(Agent("guard", (0, 0), speed=speed, actions=[check], goals=[goal]))
    guard.margin = margin
    return world, guard


def is_done(guard):
    return sum(name.endswith("_seen") and seen for name, seen in guard.facts.items()) == 15


def test_it_starts_on_the_first_plan_and_takes_a_cheaper_one_without_the_steps_done():
    world, guard = patrol()
    world.update(120)
    first, second, *_ = events(world, "plan")
    assert second["why"] == "the search found a cheaper plan"
    assert second["cost"] < 0.9 * first["cost"]
    assert first["steps"][0] not in second["steps"]
    assert is_done(guard)


def test_a_plan_that_is_cheaper_by_less_than_the_margin_is_left():
    world, guard = patrol(margin=0.9)
    world.update(120)
    assert len(events(world, "plan")) == 1
    assert is_done(guard)


def test_runs_repeat_however_time_is_cut():
    def run(steps):
        world, _ = patrol()
        for _ in range(steps):
            world.update(4 / steps)
        return list(world.trace.tail)

    assert run(1) == run(53)


def test_the_search_stops_when_its_agent_leaves():
    world, guard = patrol(speed=0.1)
    while guard.plan is None:
        world.update(1 / 60)
    improving = world._runtime.budget._improving
    assert len(improving) == 1
    world.remove(guard)
    world.update(0.1)
    assert not improving


def test_improving_leaves_nodes_for_an_agent_with_no_plan():
    world, _ = patrol(nodes_per_tick=200, speed=0.1)
    world.update(0.2)
    nap = Task(name="nap", effects={"rested": True}, duration=5)
    late = world.add(Agent("late", actions=[nap], goals=[Goal("rest", {"rested": True})]))
    world.update(1 / 60)
    assert world._runtime.budget._improving
    assert late.plan is not None
