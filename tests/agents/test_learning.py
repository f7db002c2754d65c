import copy
import math
import pickle

import pytest

from goap import (
    ActionFailed,
    Agent,
    AStarPlanner,
    CallbackError,
    Entity,
    Goal,
    GridNavigator,
    ModelError,
    NeedsPlanner,
    Task,
    World,
)
from goap.agents import Estimate, Experience
from goap.agents.knowledge.experience import MOST_RECORDS, Outcome
from goap.grid import Grid

DONE = {"done": True}


class Open(Task):
    target = "door"
    effects = DONE
    duration = 1
    retry_after = 0

    def time_taken(self, agent, door):
        return getattr(door, "seconds", None)

    def on_finish(self, agent, door):
        if getattr(door, "is_locked", False):
            raise ActionFailed("it is locked")
        agent.charge_step(getattr(door, "toll", 0))


def worker(*tasks, things=(), world=None, name="ann", **options):
    world = world or World(seed=1)
    for thing in things:
        world.add(thing)
    options.setdefault("experience", Experience())
    goal = Goal("work", DONE, repeat=True)
    return world, world.add(Agent(name, (0.5, 0.5), actions=tasks, goals=goal, **options))


def doors(**near):
    return [Entity("near", (1.5, 0.5), "door", **near), Entity("far", (6.5, 0.5), "door")]


@pytest.mark.parametrize("planner", [AStarPlanner, NeedsPlanner])
@pytest.mark.parametrize("flaw", [{"seconds": 15}, {"toll": 20}, {"is_locked": True}])
def test_it_leaves_a_bad_target_only_if_it_learns(planner, flaw):
    for experience, chosen in ((Experience(), "far"), (None, "near"), (250, "near")):
        world, ann = worker(Open, things=doors(**flaw), planner=planner(), experience=experience)
        world.update(40.5)
        assert ann.step.target.name == chosen
        assert ann.experience is experience and bool(ann.snapshot().learned) == (chosen == "far")


def test_a_true_task_teaches_nothing():
    world, ann = worker(Task(name="blink", effects=DONE))
    world.update(1)
    assert ann.experience.estimate("blink").tries > 20
    assert ann.experience.estimate("blink").changes_nothing


@pytest.mark.parametrize("chance", [0.5, lambda state: 0.5])
def test_misses_that_were_declared_are_not_priced_twice(chance):
    world, ann = worker(Task(name="toss", effects=DONE, cost=3, chance=chance))
    world.update(15)
    estimate = ann.experience.estimate("toss")
    assert estimate.failures > 100 and estimate.reliability == pytest.approx(1, abs=0.1)
    problem = ann.introspect().problem([Goal("more", DONE)])
    (toss,) = problem.actions
    assert toss.cost_in(problem.state) == pytest.approx(3 / (0.5 * estimate.reliability))


def test_it_finds_a_rate_of_failure_that_was_not_declared():
    def jam(agent, _):
        if agent.world.random.random() < 0.75:
            raise ActionFailed("it jammed")

    world, ann = worker(Task(name="fire", effects=DONE, on_finish=jam, retry_after=0))
    world.update(15)
    assert ann.experience.estimate("fire").reliability == pytest.approx(0.25, abs=0.06)


def test_a_learned_duration_goes_into_plans_but_not_into_the_step():
    def hurry(agent, _):
        if agent.world.time < 1:
            agent.finish_step()

    task = Task(name="saw", effects=DONE, cost=lambda s: 10, min_cost=10, duration=10)
    task.on_arrive = hurry
    world, ann = worker(task)
    world.update(2)
    tries = ann.experience.estimate("saw").tries
    assert ann.step.duration < 1 and ann.step.cost < 1
    world.update(8.5)
    assert ann.experience.estimate("saw").tries == tries
    world.update(1)
    assert ann.experience.estimate("saw").tries == tries + 1


@pytest.mark.parametrize(
    "upset",
    [
        lambda world, ann: ann.interrupt(),
        lambda world, ann: ann.goals.remove("work"),
        lambda world, ann: ann.facts.update(awake=False),
        lambda world, ann: world.remove(ann.step.target),
        lambda world, ann: setattr(ann, "position", (30, 0)),
        lambda world, ann: world.remove(ann),
    ],
)
def test_an_action_is_not_blamed_for_what_is_done_to_it(upset):
    task = Open(pre={"awake": True})
    world, ann = worker(task, things=doors(seconds=9), facts={"awake": True})
    world.update(5)
    upset(world, ann)
    world.update(0.5)
    assert any(event["event"] == "abort" for event in world.trace.tail)
    assert ann.experience.estimates() == {}


def test_nor_for_a_wall_a_bug_or_a_pause():
    navigator = GridNavigator(Grid(8, 1))
    world, ann = worker(Open, things=doors()[1:], world=World(navigator=navigator))
    world.update(1)
    navigator.grid.block(4, 0)
    world.ground_changed()
    world.update(9)
    assert ann.step is None and ann.experience.estimates() == {}

    world, ann = worker(Task(name="divide", effects=DONE, on_finish=lambda *_: 1 / 0))
    with pytest.raises(CallbackError):
        world.update(1)
    assert ann.experience.estimates() == {}

    world, ann = worker(Task(name="saw", effects=DONE, duration=2))
    world.update(1)
    ann.pause()
    world.update(30)
    ann.resume()
    world.update(1.5)
    assert ann.experience.estimates() == {"saw": Estimate(tries=1)}


def test_running_out_of_patience_is_a_failure():
    world, ann = worker(Task(name="wait", until=DONE, patience=4))
    world.update(5)
    assert ann.experience.estimates() == {"wait": Estimate(1, 1, 2, 2, 0.5)}


def test_it_looks_beyond_the_nearest_few_once_they_prove_bad():
    row = [Entity(f"door {n}", (n + 1, 0.5), "door", toll=900 * (n < 40)) for n in range(90)]
    world, ann = worker(Open, things=row, speed=20)
    world.update(60)
    assert ann.step.target.name == "door 40"


def test_a_lifted_task_is_corrected_too():
    task = Open(params={"tool": "tool"}, pre={"{tool}.sharp": True})
    task.cost = lambda state, door, tool: tool.wear
    saw = Entity("saw", (0, 0), "tool", facts={"sharp": True}, wear=2)
    world, ann = worker(task, things=[*doors(toll=20), saw])
    world.update(3)
    assert ann.step.target.name == "far"
    problem = ann.introspect().problem([Goal("more", DONE)])
    assert sorted(action.cost_in(problem.state) for action in problem.actions) == [2, 12]


def test_a_shared_experience_teaches_others_about_a_kind():
    experience = Experience(by="kind")
    world, _ = worker(Open, things=doors(toll=20, kind="oak"), experience=experience)
    world.update(3)
    saved = pickle.dumps(experience)
    assert b"Entity" not in saved
    elsewhere = [Entity("gate", (1.5, 0.5), "door", kind="oak"), doors()[1]]
    world, bob = worker(Open, things=elsewhere, experience=pickle.loads(saved), name="bob")
    world.update(0.5)
    assert bob.step.target.name == "far"


def test_with_a_half_life_it_tries_again():
    for half_life, chosen in ((math.inf, "near"), (10, "far")):
        slow = Task(name="far", effects=DONE, cost=1, duration=1)
        slow.time_taken = lambda agent, _: 20 if agent.world.time < 1 else 1
        sure = Task(name="near", effects=DONE, cost=3, duration=3)
        world, ann = worker(slow, sure, experience=Experience(half_life=half_life))
        world.update(22)
        assert ann.step.name == "near"
        world.update(80)
        assert ann.step.name == chosen


def test_a_copied_world_learns_alike():
    world, _ = worker(Open, things=doors(is_locked=True))
    world.update(2.5)
    worlds = [world, copy.deepcopy(world), pickle.loads(pickle.dumps(world))]
    for each in worlds:
        each.update(20)
    first, *others = (each.agents[0].snapshot().learned for each in worlds)
    assert first["open(near)"].failures > 1 and others == [first, first]


def test_records_are_bounded():
    experience = Experience()
    for number in range(MOST_RECORDS + 1):
        experience.add("go", Entity(str(number)), Outcome(True, 1, 0, 0), 0)
    assert len(experience.estimates()) == MOST_RECORDS and "go(0)" not in experience.estimates()


@pytest.mark.parametrize("bad", [{"prior": 0}, {"prior": "1"}, {"half_life": -1}, {"by": len}])
def test_bad_options_are_named(bad):
    with pytest.raises(ModelError, match=next(iter(bad))):
        Experience(**bad)
