"""Stuns, animations and changes of pace that come at awkward moments."""

import pytest

from goap import Agent, GridNavigator, Sensor, World
from goap.grid import Grid
from tests.agents.test_laws import DONE, causes, game, job
from tests.agents.watching import events, finished, new_world


@pytest.mark.parametrize("where", [{"target": "thing"}, {"destination": lambda *_: (10, 0)}])
def test_a_step_paused_as_it_starts_still_walks(where):
    world, _, ann = game(job(on_start=lambda agent, _: agent.pause(), **where))
    world.update(3)
    ann.resume()
    world.update(11)
    assert [(e["t"], e["at"]) for e in events(world, "finish")] == [(13.033, [10, 0])]


def test_a_new_wall_is_heeded_when_the_speed_changes_in_the_same_frame():
    grid = Grid(7, 3)
    world = World(navigator=GridNavigator(grid))
    _, _, ann = game(job(target="thing"), at=(6.5, 0.5), world=world, position=(0.5, 0.5))
    world.update(1)
    grid.block(3, 0)
    world.ground_changed()
    ann.speed = 2
    world.update(0.1)
    assert max(y for _, y in ann.path) > 1


@pytest.mark.parametrize("speed", [0, 0.01])
def test_patience_runs_out_on_a_slowed_walk(speed):
    world, _, ann = game(job(target="thing", patience=2))
    world.update(1)
    ann.speed = speed
    world.update(10.9)
    assert not causes(world)
    world.update(0.2)
    assert causes(world) == ["it took too long to get there"]


def test_a_turret_takes_up_a_target_that_comes_back():
    world, thing, turret = game(job(target="thing", reach=3, duration=1), at=(2, 0), speed=0)
    world.update(0.5)
    thing.position = (9, 0)
    world.update(1)
    thing.position = (2, 0)
    world.update(2.5)
    assert causes(world) == ["its target is out of reach"] and turret.facts["done"]


@pytest.mark.parametrize("timer", ["after", "every"])
@pytest.mark.parametrize("hook", ["on_start", "time_taken", "on_finish"])
def test_no_timer_of_one_step_finishes_the_next(hook, timer):
    def animate(agent, _):
        getattr(agent.world, timer)(2, agent.finish_step)

    first = job("first", effects={"ready": True}, duration=1, **{hook: animate})
    world, _, _ = game(first, job(pre={"ready": True}, duration=10))
    world.update(9)
    assert finished(world) == ["first"]


def test_a_stray_finish_step_leaves_a_held_step_alone():
    handles = []
    world, _, ann = game(job(on_arrive=lambda agent, _: handles.append(agent.hold_step())))
    world.update(1)
    ann.finish_step()
    world.update(1)
    assert not finished(world)
    handles[0].finish()
    world.update(0.1)
    assert finished(world) == ["job"]


def test_a_speed_set_on_the_class_still_changes_in_mid_walk():
    class Guard(Agent):
        speed = 2

        def __init__(self):
            walk = job(destination=lambda *_: (20, 0))
            super().__init__("guard", actions=[walk], goals=[DONE], speed=self.speed)

    world = new_world()
    guard = world.add(Guard())
    world.update(1)
    guard.speed = 4
    world.update(1)
    assert Guard.speed == 2 and guard.position[0] == pytest.approx(6, abs=0.1)


def test_sensors_stay_as_the_game_set_them():
    world, ann, calls = new_world(), Agent("ann"), []
    ann.sensors = []
    ann.sensors.append(Sensor(calls.append, period=1))
    world.add(ann)
    world.update(1)
    with pytest.warns(UserWarning, match="senses as before"):
        ann.sensors = {"eyes": "blue"}
    before = len(calls)
    world.update(3)
    assert ann.sensors == {"eyes": "blue"} and len(calls) == before + 3
