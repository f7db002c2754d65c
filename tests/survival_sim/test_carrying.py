"""Stocking up before a long walk, and eating or drinking on the way."""

import copy

import pytest

from goap import InputError
from survival_sim import Survival
from survival_sim.invariants import violations
from survival_sim.simulation import MAX_NODES
from tests.survival_sim.test_needs import STILL, each_planner, field, watched
from tests.survival_sim.varying import PLANNERS

WATER = {"kind": "drink", "benefits": {"thirst": 60}}
DATES = {"kind": "food", "benefits": {"hunger": 70}}


def trek(planner, near, far, agent, length=120):
    """One who knows of both ends of a road, and stands by the `near` one."""
    walker = {"position": [1, 1], "speed": 1, **agent}
    objects = [("near", [3, 1]), ("far", [length, 1])]
    road = "\n".join(["." * (length + 2)] * 3)
    scenario = field({"near": near, "far": far}, objects, [walker], map=road)
    sim = Survival(scenario, planner=PLANNERS[planner](max_nodes=MAX_NODES))
    for resource in sim.resources:
        sim.survivors[0].memory.notice(resource)
    return sim, sim.survivors[0]


def walk(sim, seconds):
    for _ in range(seconds):
        sim.update(1)
        assert not violations(sim)


HUNGRY = {"hunger": 55, "thirst": 10, "rates": {"hunger": 0.1, "thirst": 1.2, "tiredness": 0}}
THIRSTY = {"thirst": 55, "hunger": 10, "rates": {"thirst": 0.1, "hunger": 1.2, "tiredness": 0}}


@each_planner
@pytest.mark.parametrize(
    ("near", "far", "agent"), [(WATER, DATES, HUNGRY), (DATES, WATER, THIRSTY)]
)
@pytest.mark.parametrize("capacity", [None, 1])
def test_stocking_up_gets_one_across(planner, near, far, agent, capacity):
    near = near if capacity is None else {**near, "capacity": capacity}
    sim, walker = trek(planner, {**near, "carry": 3}, far, agent)
    walk(sim, 20)
    assert sim.report()["agents"][0]["carrying"] == {"near": 3}
    walk(sim, 130)
    meals = [meal["object"] for meal in walker.consumed]
    assert meals[:2] == ["near 1"] * 2 and "far 1" in meals
    assert walker.facts["health"] == 100


@each_planner
def test_with_nothing_carried_the_same_walk_is_not_made(planner):
    sim, walker = trek(planner, WATER, DATES, HUNGRY)
    walk(sim, 150)
    assert "far 1" not in [meal["object"] for meal in walker.consumed]


@each_planner
def test_nobody_packs_for_a_short_walk(planner):
    sim, walker = trek(planner, {**WATER, "carry": 3}, DATES, HUNGRY, length=14)
    walk(sim, 17)
    assert list(walker.action_counts) == ["eat"]


@each_planner
def test_what_is_packed_comes_out_of_the_supply(planner):
    sim, walker = trek(planner, {**WATER, "carry": 3, "portions": 2}, DATES, HUNGRY)
    walk(sim, 20)
    assert walker.facts["packed_near"] == 2 - walker.action_counts["drink"] > 0
    assert sim.resources[0].is_spent and walker.goal.name == "fed"


@each_planner
def test_the_pack_is_saved_while_a_supply_is_at_hand(planner):
    sim, walker = trek(planner, {**WATER, "carry": 3}, DATES, {"thirst": 60})
    walker.facts["packed_near"] = 3
    walk(sim, 6)
    assert list(walker.action_counts) == ["drink"] and walker.facts["packed_near"] == 3


@each_planner
def test_those_who_queue_to_pack_use_their_turn(planner):
    well = {**WATER, "seconds": 6, "capacity": 1, "carry": 1}
    agents = [{"rates": {**STILL, "thirst": 0.1}}] * 4
    sim = watched(field({"well": well}, [("well", [6, 2])], agents), planner, 12)
    turns = [s.action_counts["wait_to_drink"] for s in sim.survivors]
    assert sum(turns) >= 2
    assert sum(s.action_counts["pack_drink"] for s in sim.survivors) >= sum(turns) - 1


@each_planner
def test_poison_is_not_packed(planner):
    sim, walker = trek(planner, {**WATER, "carry": 3, "harms": {"health": 30}}, DATES, HUNGRY)
    walk(sim, 15)
    assert not walker.facts.get("packed_near")


def test_a_copy_of_the_world_goes_on_as_it_does():
    sim, _ = trek("needs", {**WATER, "carry": 3}, DATES, HUNGRY)
    sim.update(5)
    twin = copy.deepcopy(sim)
    for each in (sim, twin):
        each.update(50)
    assert sim.report() == twin.report() and sim.survivors[0].consumed


@pytest.mark.parametrize(
    "kind",
    [
        {"kind": "shelter", "benefits": {"tiredness": 50}},
        {"kind": "food", "benefits": {"health": 50}},
        {**DATES, "cooked": {"benefits": {"hunger": 90}}},
    ],
)
def test_only_a_ready_meal_can_be_carried(kind):
    with pytest.raises(InputError, match=r"kinds\.thing\.carry: "):
        field({"thing": {**kind, "carry": 1}}, [], [{}])
