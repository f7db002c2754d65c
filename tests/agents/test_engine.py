"""A game engine that owns the bodies, with the habits that real ones have."""

import copy
import math
import pickle

import pytest

from goap import Agent, EngineNavigator, Entity, Goal, GoapError, Task, World
from goap.testing import check_world

FRAME = 1 / 60


class Engine:
    """Flies in straight lines while `is_running`, and stops `short_by` short of its reach."""

    def __init__(self, short_by=0):
        self.calls, self.walks, self.short_by, self.is_running = [], {}, short_by, True

    def move(self, agent, goal, reach):
        self.calls.append(("move", goal))
        self.walks[agent] = goal, reach

    def stop(self, agent):
        self.calls.append("stop")
        del self.walks[agent]

    def frame(self):
        for agent, (goal, reach) in list(self.walks.items()) if self.is_running else ():
            here, gap = agent.position, math.dist(agent.position, goal)
            if gap <= reach + self.short_by + 1e-9:
                agent.arrived()
                del self.walks[agent]
            else:
                share = min(1, agent.speed * FRAME / gap)
                agent.position = [a + (b - a) * share for a, b in zip(here, goal, strict=True)]


class Eat(Task):
    target = "food"
    effects = {"fed": True}
    duration = 1


NEAR, FAR = (4, 0, 3), (-6, 0, 8)


def level(engine, task=Eat, **options):
    options = {"move": engine.move, "stop": engine.stop, **options}
    world = World(navigator=EngineNavigator(**options))
    world.add(Entity("near", NEAR, "food"))
    world.add(Entity("far", FAR, "food"))
    ann = world.add(Agent("ann", (0, 0, 0), actions=[task], goals=Goal("eat", {"fed": True})))
    ann.speed = 5
    world.every(FRAME, engine.frame)
    return world, ann


def ends(world):
    events = [e for e in world.trace.tail if e["event"] in ("finish", "abort")]
    return [(e["target"], e.get("cause", "finish")) for e in events]


def test_a_walk_is_ordered_once_and_work_starts_as_it_is_reported():
    world, ann = level(engine := Engine())
    world.update(0.5)
    assert ann.is_walking
    assert ann.path == (ann.position, NEAR)
    assert world.near(ann.position, 0.01) == [ann]
    world.update(1.6)
    assert ends(world) == [("near", "finish")]
    assert engine.calls == [("move", NEAR)]


def test_it_faces_the_way_that_the_engine_takes_it():
    world, ann = level(Engine())
    world.remove(world["near"])
    world.update(0.5)
    assert ann.facing == 180


def test_the_engine_may_report_from_inside_move():
    def jump(agent, goal, reach):
        if goal == NEAR:
            agent.blocked("no ladder")
        else:
            agent.position = goal
            agent.arrived()

    world, _ = level(engine := Engine(), move=jump)
    world.update(1.2)
    assert ends(world) == [("near", "no ladder"), ("far", "finish")]
    assert engine.calls == []


def test_a_blocked_walk_fails_once_and_another_target_is_tried():
    world, ann = level(engine := Engine())
    world.update(0.2)
    ann.blocked("a crate")
    ann.blocked("again")
    ann.arrived()
    ann.facing = 90
    world.update(5)
    assert ends(world) == [("near", "a crate"), ("far", "finish")]
    assert engine.calls == [("move", NEAR), ("move", FAR)]


def test_reports_from_inside_stop_and_with_no_walk_do_nothing():
    def stop(agent):
        agent.blocked("aborted")
        agent.arrived()

    world, ann = level(Engine(), stop=stop)
    ann.arrived()
    ann.blocked()
    world.update(0.2)
    ann.interrupt()
    world.update(3)
    assert ends(world) == [("near", "interrupted"), ("near", "finish")]


def test_a_late_arrival_is_not_taken_for_the_next_walk():
    world, ann = level(engine := Engine())
    world.update(0.9)
    world.remove(world["near"])
    for _ in range(4):
        world.update(2 * FRAME)
        ann.arrived()
    assert engine.calls[:3] == [("move", NEAR), "stop", ("move", FAR)]
    world.update(4)
    assert ends(world) == [("near", "near is gone"), ("far", "finish")]
    assert ann.position == pytest.approx(FAR)


def test_an_engine_that_can_get_no_nearer_is_believed_when_it_says_so_again():
    world, ann = level(engine := Engine())
    world.update(0.1)
    ann.interrupt()
    engine.short_by = 5
    world.update(1.3)
    assert ends(world) == [("near", "interrupted"), ("near", "finish")]


def test_a_report_on_an_old_order_does_nothing():
    world, ann = level(Engine())
    world.update(0.2)
    old = ann.navigator.order_of(ann)
    ann.interrupt()
    world.update(0.1)
    old.blocked("late")
    old.arrived()
    world.update(0.1)
    assert ann.is_walking
    ann.navigator.order_of(ann).blocked("now")
    world.update(0.1)
    assert ends(world) == [("near", "interrupted"), ("near", "now")]


def test_a_target_that_moves_is_aimed_at_again_without_a_stop():
    world, _ = level(engine := Engine())
    world.update(0.2)
    world["near"].position = (4, 2, 3)
    world.update(3)
    assert engine.calls == [("move", NEAR), ("move", (4, 2, 3))]
    assert ends(world) == [("near", "finish")]


def test_jitter_of_both_bodies_disturbs_neither_the_walk_nor_the_work():
    world, ann = level(engine := Engine(short_by=2))

    def shake():
        for body in (ann, world["near"]):
            x, y, z = body.position
            body.position = x, y, z + world.random.uniform(-0.002, 0.002)

    world.update(FRAME)
    world.every(FRAME, shake)
    world.update(2)
    assert ends(world) == [("near", "finish")]
    assert engine.calls == [("move", NEAR)]


def test_being_thrown_away_from_its_work_aborts_it():
    world, ann = level(Engine())
    world.update(1.5)
    ann.position = (9, 9, 9)
    world.update(0.1)
    assert ends(world) == [("near", "it was moved out of reach")]


@pytest.mark.parametrize(
    ("halt", "go"),
    [
        (Agent.pause, Agent.resume),
        (lambda agent: setattr(agent, "speed", 0), lambda agent: setattr(agent, "speed", 5)),
    ],
)
def test_a_halt_stops_the_engine_and_the_walk_is_then_ordered_again(halt, go):
    world, ann = level(engine := Engine())
    world.update(0.2)
    ann.speed = 6
    halt(ann)
    ann.arrived()
    ann.position = (1, 1, 1)
    world.update(0.5)
    assert engine.calls == [("move", NEAR), "stop"]
    go(ann)
    world.update(2)
    assert engine.calls[2:] == [("move", NEAR)]
    assert ends(world) == [("near", "finish")]


def test_removal_stops_the_engine():
    world, ann = level(engine := Engine())
    world.update(0.2)
    world.remove(ann)
    ann.arrived()
    world.update(2)
    assert engine.calls == [("move", NEAR), "stop"]
    assert ann.navigator.order_of(ann) is None


@pytest.mark.parametrize("none", [None, math.inf])
def test_a_target_with_no_route_is_not_walked_to(none):
    world, _ = level(engine := Engine(), distance=lambda a, b: none if b == NEAR else 30)
    world.update(4)
    assert engine.calls == [("move", FAR)]


def test_nothing_is_ordered_for_what_is_within_reach():
    world, _ = level(engine := Engine(), type("Eat", (Eat,), {"reach": 5}))
    world.update(1.1)
    assert (engine.calls, ends(world)) == ([], [("near", "finish")])


@pytest.mark.parametrize("bad", [-1, math.nan, "far"])
def test_a_bad_distance_is_named(bad):
    world, _ = level(Engine(), distance=lambda a, b: bad)
    with pytest.raises(GoapError, match="the navigator's distance must be"):
        world.update(1)


def test_a_fault_in_move_aborts_the_step():
    world, ann = level(Engine(), move=lambda *_: 1 / 0, stop=lambda agent: None)
    with pytest.raises(GoapError, match=r"agent 'ann', action.*division by zero"):
        world.update(1)
    assert not ann.is_walking


def test_other_games_keep_the_names_of_the_reports():
    class Flags:
        blocked = "mine"

    class Guard(Agent, Flags):
        pass

    ann, bob = World().add(Agent("ann")), World().add(Guard("bob", arrived=3))
    assert not hasattr(ann, "arrived")
    assert not hasattr(Agent("cy"), "blocked")
    assert (bob.arrived, bob.blocked) == (3, "mine")


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda w: pickle.loads(pickle.dumps(w))])
def test_a_copy_in_mid_walk_has_its_own_engine(clone):
    world, ann = level(Engine())
    world.update(0.5)
    twin = clone(world)
    twin.update(2)
    assert ann.is_walking
    world.update(2)
    assert twin.trace.tail == world.trace.tail
    assert ends(twin) == [("near", "finish")]


def test_the_laws_hold_under_an_engine():
    def shift(world):
        for food in world.tagged("food"):
            food.position = [world.random.uniform(-9, 9) for _ in "xyz"]

    check_world(lambda: level(Engine())[0], changes=[shift], seconds=5, examples=25)


def test_another_agent_is_chased_and_caught():
    world, ann = level(engine := Engine(), type("Eat", (Eat,), {"reach": 1, "duration": 0}))
    for food in world.tagged("food"):
        world.remove(food)
    hare = world.add(Agent("hare", (5, 0, 0), "food", speed=2))
    hare.walk_to((5, 40, 9))
    world.update(4)
    assert ends(world) == [("hare", "finish")]
    assert list(engine.walks) == [hare]
    assert not ann.is_walking
