"""Without `wakes_on_drift`, a need wakes its agent only when that could change what it does."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from goap import (
    Agent,
    AStarPlanner,
    Goal,
    Need,
    Task,
    World,
    add,
    at_least,
    at_most,
    less_than,
    more_than,
    one_of,
)
from goap.agents.deciding.controller import Controller
from goap.agents.deciding.triggers import Triggers
from tests.agents.copying import WAYS
from tests.agents.saved_games import through_json

WARM = Goal("warm", {"cold": less_than(30)})
WARM_UP = Task(name="warm_up", effects={"cold": 0}, duration=1)


def chilled(goals=(WARM,), actions=(WARM_UP,), rate=1, level=0, wakes_on_drift=False):
    world = World()
    needs, facts = [Need("cold", rate, 1000 * rate)], {"cold": level}
    options = {} if wakes_on_drift else {"wakes_on_drift": False}
    ann = Agent("ann", goals=goals, actions=actions, needs=needs, facts=facts, **options)
    return world, world.add(ann)


@pytest.fixture
def wakes(monkeypatch):
    calls, think = [], Controller.think
    monkeypatch.setattr(Controller, "think", lambda self: (calls.append(self), think(self))[1])
    return calls


def test_it_sleeps_until_the_level_of_its_goal_and_then_acts(wakes):
    world, ann = chilled()
    world.update(2)
    wakes.clear()
    world.update(26.5)
    assert not wakes
    world.update(4)
    assert ann.facts["cold"] < 3


def test_a_change_from_outside_wakes_it_however_small(wakes):
    world, ann = chilled()
    world.update(2.5)
    wakes.clear()
    ann.facts["cold"] += 1
    world.update(0.1)
    assert wakes


def test_a_goal_added_later_brings_its_own_level():
    world, ann = chilled()
    world.update(5)
    ann.goals.add(Goal("cosy", {"cold": less_than(10)}))
    world.update(8)
    assert ann.facts["cold"] < 4


def test_a_goal_that_is_wanted_by_a_function_sees_every_change():
    world, ann = chilled([Goal("warm", {"cold": less_than(3)}, when=lambda s: s["cold"] >= 10)])
    world.update(9.5)
    assert ann.facts["cold"] > 8
    world.update(3)
    assert ann.facts["cold"] < 3


def test_by_default_drift_has_it_ask_functions_that_read_no_facts():
    bed = Goal("bed", {"abed": True}, when=lambda _: world.time > 10)
    lie_down = Task(name="lie_down", effects={"abed": True})
    world, ann = chilled([WARM, bed], [lie_down], wakes_on_drift=True)
    world.update(12)
    assert ann.facts["abed"]


def test_a_step_that_has_put_off_a_goal_is_asked_again_as_the_need_drifts():
    class Nap(Task):
        effects, duration = {"napped": True}, 60

        def interruptible(self, agent, target):
            return agent.facts["cold"] > 5

    flee = Task(name="flee", effects={"safe": True})
    world, ann = chilled([WARM, Goal("nap", {"napped": True})], [Nap, flee])
    world.update(2)
    ann.goals.add(Goal("safe", {"safe": True}, 9))
    world.update(5)
    assert ann.facts["safe"]


def test_a_goal_that_repeats_on_a_need_and_a_flag_goes_on_repeating():
    shift = Goal("shift", {"cold": less_than(50), "worked": True}, repeat=True)
    work = Task(name="work", effects={"worked": True}, duration=2)
    world, ann = chilled([shift], [WARM_UP, work], level=60)
    ann.facts["worked"] = True
    world.update(4)
    assert ann.step.action.name == "work"


def test_a_goal_that_judges_itself_sees_every_change():
    class Fussy(Goal):
        def is_met(self, state):
            return state["cold"] < 10

    world, _ = chilled([Fussy("warm", {"cold": 0})])
    world.update(12.5)
    assert world["ann"].facts["cold"] < 3


@pytest.mark.parametrize("most", [30, 100])
def test_a_level_that_is_passed_while_it_thinks_is_not_missed(most):
    world, ann = chilled(level=30 - 1e-6)
    ann.set_bounds("cold", 0, most)
    world.update(3)
    assert ann.facts["cold"] < 3


def restored(world):
    fresh, _ = chilled()
    assert fresh.restore(through_json(world.save())) == []
    return fresh


@pytest.mark.parametrize("copied", [*WAYS, restored])
def test_a_copy_sleeps_as_long(copied, wakes):
    world, _ = chilled()
    world.update(5)
    twin = copied(world)
    wakes.clear()
    twin.update(20)
    assert not wakes
    twin.update(8)
    assert twin["ann"].facts["cold"] < 4


levels = st.integers(-20, 20)
conditions = st.one_of(
    *[levels.map(kind) for kind in (at_least, at_most, more_than, less_than)],
    levels,
    st.lists(levels, min_size=1, max_size=3).map(lambda some: one_of(*some)),
)


@given(
    st.lists(st.lists(conditions, min_size=1, max_size=2), min_size=1, max_size=3),
    st.sampled_from([-3, -1, -0.5, 0.5, 1, 3]),
    levels,
    st.sampled_from([-7, 7]),
    st.booleans(),
)
def test_the_run_is_the_same_as_if_every_change_woke_it(goals, rate, level, relief, repeat):
    def trace():
        wanted = [
            Goal.any_of(
                f"goal {rank}", [{"cold": each} for each in alternatives], rank, repeat=repeat
            )
            for rank, alternatives in enumerate(goals)
        ]
        tend = Task(
            name="tend", pre={"cold": at_most(40)}, effects={"cold": add(relief)}, duration=3
        )
        world, ann = chilled(wanted, [tend], rate, level)
        ann.set_bounds("cold", -20, 20)
        world.planner, lines = AStarPlanner(max_nodes=30), []
        world.trace.listen(lambda event: lines.append(json.dumps(event, default=str)))
        world.update(25)
        return lines

    sleeping = trace()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Triggers, "_is_only_drift", lambda self, fact: False)
        assert trace() == sleeping
