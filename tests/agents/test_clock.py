import io
import json
import math
import os
import subprocess
import sys
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goap import Agent, Entity, Goal, ModelError, Need, Sensor, Task, Trace, World, at_most


def busy_world(stream):
    """Three agents who compete for two wells, and notice rain at random."""
    world = World(seed=3, trace=Trace(stream))
    for index, position in enumerate([(0, 5), (7, 1)]):
        world.add(Entity(f"well {index}", position, "well"))
    drink = Task(name="drink", target="well", reserves=True, effects={"thirst": 0}, duration=1.3)
    hide = Task(name="hide", hopes={"rain": False}, duration=0.7)
    for index in range(3):
        world.add(
            Agent(
                f"agent {index}",
                (index, 0),
                actions=[drink, hide],
                goals=[Goal("dry", {"rain": False}, 5), Goal("slaked", {"thirst": at_most(3)})],
                needs=[Need("thirst", 1 + index / 3, 50)],
                sensors=[Sensor(lambda a: {"rain": a.world.random.random() < 0.1}, period=0.9)],
                speed=2.5,
            )
        )
    return world


def traced(cuts, inspect=False):
    stream = io.StringIO()
    world = busy_world(stream)
    for dt in cuts:
        world.update(dt)
        if inspect:
            for agent in world.agents:
                agent.snapshot()
    return stream.getvalue(), [agent.position for agent in world.agents]


@settings(max_examples=20)
@given(st.lists(st.floats(0, 20), max_size=30))
def test_how_time_is_cut_changes_nothing(moments):
    moments = [0, *sorted(moments), 20]
    cuts = [later - earlier for earlier, later in pairwise(moments)]
    assert traced(cuts) == traced([20])


def test_inspecting_changes_nothing():
    assert traced([0.1] * 200, inspect=True) == traced([20])
    assert traced([20])[0].count('"finish"') > 10


def test_the_hash_seed_changes_nothing():
    code = "from tests.agents.test_clock import traced; print(traced([30]))"
    outputs = {
        subprocess.run(
            [sys.executable, "-c", code],
            env={**os.environ, "PYTHONHASHSEED": seed},
            capture_output=True,
            check=True,
        ).stdout
        for seed in ("1", "2")
    }
    assert len(outputs) == 1


def test_the_trace_is_a_header_and_then_events():
    header, *rest = map(json.loads, traced([10])[0].splitlines())
    assert (header["format"], header["seed"]) == (1, 3)
    assert all({"t", "agent", "event"} <= event.keys() for event in rest)
    plan = next(event for event in rest if event["event"] == "plan")
    assert {"goal", "steps", "cost", "why"} <= plan.keys()
    start = next(event for event in rest if event["event"] == "start" and event["target"])
    assert start["action"] == "drink" and len(start["at"]) == 2


def test_only_a_tail_of_the_trace_is_kept():
    world = busy_world(None)
    world.update(300)
    assert len(world.trace.tail) == 200


def test_thirds_add_up_to_a_second():
    world = World()
    for _ in range(3):
        world.update(1 / 3)
    assert world.time == 1


def test_ties_run_in_the_order_scheduled():
    world, order = World(), []
    for name in "cab":
        world.after(1, lambda name=name: order.append(name))
    world.update(1)
    assert order == list("cab")


def test_a_change_from_outside_waits_for_the_next_tick():
    world, times = World(), []
    world.update(1)
    world.after(0, lambda: times.append(world._clock.tick))
    world.update(0)
    assert times == []
    world.update(1)
    assert times == [61]


def test_a_cancelled_timer_stops():
    world, times = World(), []
    timer = world.every(2, lambda: times.append(world.time))
    world.update(5)
    timer.cancel()
    world.update(5)
    assert times == [2, 4]


def test_sensors_keep_their_period_and_are_staggered():
    world, looks = World(), {}
    look = Sensor(lambda a: looks.setdefault(a.name, []).append(world._clock.tick), period=1)
    for index in range(8):
        world.add(Agent(str(index), sensors=[look]))
    world.update(4)
    assert all(ticks[3] - ticks[2] == 60 for ticks in looks.values())
    assert len({ticks[2] for ticks in looks.values()}) == 8


@pytest.mark.parametrize("dt", [-1, math.nan, math.inf, "1"])
def test_a_senseless_time_step_is_refused(dt):
    with pytest.raises(ModelError, match="time step"):
        World().update(dt)


def test_named_streams_do_not_disturb_each_other():
    first, second = World(seed=4), World(seed=4)
    first.random.random()
    assert first.stream("arrivals").random() == second.stream("arrivals").random()
    assert first.stream("arrivals").random() != first.stream("spills").random()
