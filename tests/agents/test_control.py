"""What the game may do to an agent, and to its step, from outside."""

import subprocess
import sys
import warnings
from functools import partial

import pytest

from goap import Agent, Entity, ModelError, Sensor, Task, World, action
from tests.agents.test_laws import DONE, causes, game, job
from tests.agents.watching import events, finished, new_world

TICK = 1 / 60


class TestMoving:
    def test_a_walk_waits_at_speed_zero(self):
        world, thing, ann = game(job(target="thing", reserves=True))
        world.update(2)
        ann.speed = 0
        thing.touch()
        world.update(20)
        assert ann.position == pytest.approx((2, 0), abs=0.05) and not ann.is_walking
        ann.speed = 4
        world.update(2.1)
        assert ann.facts["done"] and not causes(world)

    def test_a_turret_does_only_what_comes_within_reach(self):
        shoot = job("shoot", target="foe", reach=5, reach_by="line")
        world, _, turret = game(
            shoot, job("stroll", destination=lambda *_: (9, 9), cost=0), speed=0
        )
        foe = world.add(Agent("foe", (20, 0), "foe"))
        foe.walk_to((0, 0))
        world.update(14)
        assert not turret.facts["done"]
        world.update(3)
        assert (finished(world), turret.position) == (["shoot"], (0, 0))

    @pytest.mark.parametrize("is_a_step", [True, False])
    def test_pushed_at_every_frame_it_still_walks(self, is_a_step):
        world, _, ann = game(job(target="thing"), goals=[DONE] * is_a_step)
        ann.walk_to((10, 0))
        for _ in range(420):
            world.update(TICK)
            ann.position = (ann.position[0] + 0.2 * TICK, 0)
        assert ann.position[0] == pytest.approx(8.4, abs=0.1)

    def test_looking_is_apart_from_walking(self):
        world, thing, ann = game(goals=[], at=(5, 5))
        ann.walk_to((10, 0))
        ann.look_at(thing)
        world.update(5)
        assert ann.facing == pytest.approx(90)
        ann.look_at((0, 0))
        assert ann.facing == 180
        ann.look_at(None)
        assert ann.facing == 0

    def test_a_spin_stands_still_in_a_pause_and_ends_with_a_walk(self):
        world, _, ann = game(goals=[])
        ann.spin(-45)
        world.update(1)
        ann.pause()
        world.update(3)
        assert ann.facing == 315
        ann.resume()
        world.update(1)
        assert ann.facing == 270
        ann.walk_to((1, 0))
        ann.spin(90)  # too late, as it faces the way that it goes
        world.update(3)
        assert ann.facing == 0

    def test_a_spin_counts_from_when_it_joins_a_world(self):
        world, guard = World(), Agent("guard")
        world.update(10)
        guard.spin(10)
        world.add(guard)
        world.update(1)
        assert guard.facing == 10

    @pytest.mark.parametrize(
        "stop", [lambda a: a.spin(0), lambda a: a.look_at(None), lambda a: setattr(a, "facing", 90)]
    )
    def test_a_spin_ends_when_it_is_told_how_to_face(self, stop):
        world, _, ann = game(goals=[])
        ann.spin(90)
        world.update(1)
        stop(ann)
        world.update(1)
        assert ann.facing == 90

    def test_sensors_change_in_play(self):
        slow, steady = [], []
        sense = lambda agent: slow.append(agent.world.time)  # noqa: E731
        kept = Sensor(lambda agent: steady.append(agent.world.time), period=1)
        world, _, ann = game(sensors=[Sensor(sense, period=100), kept])
        world.update(5)
        for _ in range(50):
            ann.sensors = [Sensor(sense, period=0.5), kept]
            world.update(0.1)
        assert (len(slow), len(steady)) == (11, 11)
        ann.sensors = ()
        world.update(5)
        assert (len(slow), len(steady)) == (11, 11)


@pytest.mark.parametrize("meddle", ["period", "pause"])
def test_a_sensor_keeps_its_pace_under_constant_meddling(meddle):
    calls = []
    world, _, ann = game(sensors=[Sensor(calls.append, period=1)])
    for frame in range(600):
        world.update(TICK)
        if meddle == "period":
            ann.sensors = [Sensor(calls.append, period=1 + frame % 2 / 100)]
        else:
            ann.pause()
            ann.resume()
    assert len(calls) in (10, 11)


@pytest.mark.parametrize("when", [0, 0.5, 5, 11, 13.9])
def test_a_pause_only_puts_the_rest_off(when):
    def run(pause):
        calls = []
        work = job(target="thing", duration=4, reserves=True, patience=5)
        work.on_update = lambda agent, thing, dt: calls.append(dt)
        world, thing, ann = game(work, sensors=[lambda agent: calls.append(None)])
        world.update(when)
        if pause:
            before = ann.position, len(calls), world.reservations.holders(thing)
            ann.pause()
            ann.reconsider()
            world.update(pause)
            assert (ann.position, len(calls), world.reservations.holders(thing)) == before
            ann.resume()
        world.update(20)
        return events(world, "finish")[0]["t"] - pause, sum(filter(None, calls))

    assert run(30) == pytest.approx(run(0), abs=1.1 * TICK)


class TestEndingAStep:
    def held(self, hook="on_arrive", **settings):
        handles = []
        hold = {hook: lambda agent, *_: handles.append(agent.hold_step())}
        return (*game(job(target="thing", duration=1, **hold, **settings)), handles)

    @pytest.mark.parametrize("hook", ["on_start", "on_arrive", "on_update"])
    def test_a_held_step_lasts_until_it_is_finished(self, hook):
        world, _, ann, handles = self.held(hook)
        world.update(30)
        assert ann.snapshot().phase == "waiting"
        handles[0].finish()
        world.update(TICK)
        assert ann.facts["done"]

    def test_a_handle_cannot_end_another_step(self):
        world, _, ann, handles = self.held(retry_after=0)
        world.update(11)
        handles[0].fail("dropped it")
        world.update(1)
        handles[0].finish()
        handles[0].fail("again")
        world.update(1)
        assert (len(handles), ann.facts["done"], causes(world)) == (2, False, ["dropped it"])

    def test_a_handle_finished_on_the_way_waits_for_arrival(self):
        world, _, _, handles = self.held("on_start")
        world.update(1)
        handles[0].finish()
        world.update(12)
        assert [e["at"] for e in events(world, "finish")] == [[10, 0]]

    def test_patience_ends_a_hold(self):
        world, *_ = self.held(patience=3)
        world.update(14)
        assert [round(e["t"]) for e in events(world, "abort")] == [13]

    def test_there_must_be_a_step_to_hold(self):
        with pytest.raises(ModelError, match="no step"):
            World().add(Agent("ann")).hold_step()

    def test_finish_step_does_nothing_before_arrival(self):
        world, _, ann = game(job(target="thing", duration=5))
        world.update(1)
        ann.finish_step()
        world.update(12)
        assert not ann.facts["done"]

    def test_a_late_animation_cannot_finish_the_next_step(self):
        def animate(agent, _):
            agent.world.after(3, lambda: agent.finish_step())

        world, _, ann = game(job(duration=99, on_arrive=animate))
        world.update(2)
        ann.interrupt()
        world.update(9)
        assert [round(e["t"]) for e in events(world, "finish")] == [5]

    @pytest.mark.parametrize(("when", "done"), [(5, []), (11, ["job"])])
    def test_interruptible_while_walking(self, when, done):
        work = job(target="thing", duration=3, interruptible="while_walking")
        world, _, ann = game(work)
        world.update(when)
        ann.goals.remove(DONE)
        world.update(20)
        assert finished(world) == done


def generator(*_):
    yield


async def coroutine(*_):
    pass


async def both(*_):
    yield


@pytest.mark.parametrize("unrun", [generator, coroutine, both, partial(generator, 1)])
class TestABodyThatNeverRuns:
    @pytest.mark.parametrize("hook", ["on_start", "on_update", "on_abort", "when", "interruptible"])
    def test_in_a_task(self, unrun, hook):
        with pytest.raises(ModelError, match=f"{hook} of action 'job'.*never run"):
            job(**{hook: unrun})
        with pytest.raises(ModelError, match=f"{hook} of action 'wave'"):
            type("Wave", (Task,), {hook: unrun})()

    def test_elsewhere(self, unrun):
        late = job()
        late.on_finish = unrun
        for use in (
            lambda: World().after(1, unrun),
            lambda: Sensor(unrun),
            lambda: Agent("ann", actions=[late]),
            lambda: World().add(Entity("box", on_added=unrun)),
            lambda: game(job(), on_goal_met=unrun)[0].update(1),
        ):
            with pytest.raises(ModelError, match="never run"):
                use()


def test_the_decorator_refuses_a_generator():
    with pytest.raises(ModelError, match="never run"):
        action()(generator)


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("on_finished", "on_finish"),
        ("onStart", "on_start"),
        ("on_arrival", "on_arrive"),
        ("efects", "effects"),
        ("durration", "duration"),
    ],
)
def test_a_near_miss_is_warned_of(name, meant):
    with pytest.warns(UserWarning, match=f"did you mean '{meant}'"):
        type("Wave", (Task,), {name: 1})()


def test_a_near_miss_in_an_agent_is_warned_of():
    with pytest.warns(UserWarning, match="on_goal_met"):
        type("Guard", (Agent,), {"on_goal_meet": lambda self, goal: None})


def test_a_games_own_names_are_left_alone():
    with warnings.catch_warnings(action="error"):
        own = dict.fromkeys(["target_kind", "needs", "on_hit", "price", "sound", "on_stop"], 1)
        type("Wave", (Task,), own)()
    with pytest.warns(UserWarning, match="no meaning for 'boat'"):
        world, _, ann = game(job(target="thing", reach_by="boat"))
    world.update(11)
    assert ann.facts["done"]


def test_a_type_checker_catches_bad_settings(tmp_path):
    pytest.importorskip("mypy")
    lines = [
        "from goap import Task, action",
        "Task(cost='cheap')",
        "Task(efects={})",
        "action(efects={})",
        "class Bad(Task): cost = 'cheap'",
        "class Good(Task): cost = 2; reach_by = 'line'",
        "Task(cost=lambda state: 1, pre={'a': True}, interruptible='while_walking')",
    ]
    command = ["mypy", "--cache-dir", tmp_path, "--follow-imports=silent", "-c", "\n".join(lines)]
    run = subprocess.run(
        [sys.executable, "-m", *command, "--config-file="], capture_output=True, text=True
    )
    faulted = {int(line.split(":")[1]) for line in run.stdout.splitlines() if ": error:" in line}
    assert faulted == {2, 3, 4, 5}


class TestTimeAddsUp:
    @pytest.mark.parametrize("period", [0.02, 0.025, 0.04, 0.07, 1 / 7])
    def test_periods(self, period):
        world, calls, chained, sensed, told = new_world(), [], [], [], []

        def again():
            chained.append(world.time)
            world.after(period, again)

        world.every(period, lambda: calls.append(world.time))
        world.after(period, again)
        work = job(duration=70, update_period=period, on_update=lambda a, t, dt: told.append(dt))
        game(work, world=world, sensors=[Sensor(sensed.append, period=period)])
        world.update(70.02)
        for each in (calls, chained, sensed, told):
            assert len(each) == pytest.approx(70 / period, abs=2)
        assert sum(told) == pytest.approx(70)
        assert all(abs(t - n * period) <= TICK / 2 + 1e-9 for n, t in enumerate(calls, 1))

    @pytest.mark.parametrize("delay", [0, 1e-9, 0.008])
    @pytest.mark.parametrize("is_wrapped", [True, False])
    def test_a_timer_that_sets_itself_lets_time_pass(self, delay, is_wrapped):
        world, calls = World(), []

        def again():
            calls.append(world.time)
            assert len(calls) < 10_000
            world.after(delay, partial(again) if is_wrapped else again)

        again()
        world.update(1)
        assert len(set(calls)) == 61
