"""Which changes among many things earn a second look."""

import pytest

from goap import AStarPlanner, Entity, Goal, State
from tests.agents.test_things import hauler, item, stocked, yard
from tests.agents.watching import Counting, reasons


@pytest.fixture
def walking():
    """Ann sets off, slowly, for the nearest of 30 logs."""
    world = yard(logs=30, planner=Counting(AStarPlanner()))
    world["log29"].facts["loose"] = False
    ann = hauler(world, stocked(1))
    ann.speed = 0.1
    world.update(2)
    assert (ann.step.target.name, world.planner.calls) == ("log0", 1)
    return world


@pytest.mark.parametrize(
    "change",
    [
        lambda world: world.add(item("far", (500, 0), "wood")),
        lambda world: world["log2"].facts.update(loose=False),
        lambda world: world.remove(world["log2"]),
        lambda world: world["log2"].touch(),
        lambda world: world.add(Entity("far pile", (500, 0), "pile", facts={"takes": "wood"})),
    ],
)
def test_a_change_that_cannot_help_starts_no_search(walking, change):
    change(walking)
    walking.update(3)
    assert walking.planner.calls == 1


@pytest.mark.parametrize(
    "change",
    [
        lambda world: world.add(item("near", (1, 0), "wood")),
        lambda world: setattr(world["log20"], "position", (1, 0)),
    ],
)
def test_a_log_that_turns_up_near_by_is_taken_instead(walking, change):
    change(walking)
    walking.update(2)
    assert walking["ann"].step.target.position == (1, 0)
    assert reasons(walking)[-1] == "a cheaper way opened"


def test_a_near_log_that_comes_loose_is_taken_instead(walking):
    walking["log29"].position = (1, 0)
    walking.update(2)
    assert walking["ann"].step.target.name == "log0"
    walking["log29"].facts["loose"] = True
    walking.update(2)
    assert walking["ann"].step.target.name == "log29"


def test_a_goal_is_met_once_the_last_thing_that_kept_it_unmet_has_gone():
    world = yard(logs=20)
    tidy = Goal("tidy", {"{item}.stored": True}, for_all={"item": "item"})
    ann = hauler(world, tidy, actions=())
    for log in world.tagged("item"):
        world.update(1)
        assert not ann.goals.is_met(tidy, State({}))
        world.remove(log)
    assert ann.goals.is_met(tidy, State({}))
