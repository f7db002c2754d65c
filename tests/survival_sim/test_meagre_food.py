"""Nobody dies beside food or drink, however little one helping gives."""

import pytest

from goap import AStarPlanner, NeedsPlanner
from goap.files import structure
from survival_sim import Survival
from survival_sim.config.scenario import Scenario
from survival_sim.simulation import MAX_NODES

both_planners = pytest.mark.parametrize("planner", [AStarPlanner, NeedsPlanner])


def camp(planner, need, kinds, rate=0.2):
    rates = {"hunger": 0, "thirst": 0, "tiredness": 0, need: rate}
    data = {
        "map": "........\n" * 4,
        "seconds": 50,
        "kinds": kinds,
        "objects": [{"kind": kind, "position": [3 + 2 * i, 1]} for i, kind in enumerate(kinds)],
        "agents": [{"name": "Ada", "position": [0, 1], need: 100, "health": 30, "rates": rates}],
    }
    scenario = structure(data, Scenario, file="camp.toml")
    return Survival(scenario, planner=planner(max_nodes=MAX_NODES)).run()["agents"][0]


@both_planners
@pytest.mark.parametrize(
    ("sort", "need", "relief"),
    [("food", "hunger", 8), ("food", "hunger", 1), ("drink", "thirst", 4)],
)
def test_small_helpings_keep_a_survivor_alive(planner, sort, need, relief):
    ada = camp(planner, need, {"bits": {"kind": sort, "benefits": {need: relief}, "seconds": 1}})
    assert ada["alive"]
    assert ada[need] < 75


@both_planners
def test_so_do_small_helpings_that_must_be_cooked(planner):
    cooked = {"benefits": {"hunger": 6}, "seconds": 1, "cook_seconds": 1}
    kinds = {"roots": {"kind": "food", "cooked": cooked}, "fire": {"kind": "fire"}}
    ada = camp(planner, "hunger", kinds)
    assert ada["alive"]
    assert ada["hunger"] < 90


@both_planners
def test_so_do_helpings_that_barely_outpace_hunger(planner):
    kinds = {"nuts": {"kind": "food", "benefits": {"hunger": 18}, "seconds": 10}}
    assert camp(planner, "hunger", kinds, rate=1.4)["alive"]


@both_planners
def test_a_fair_meal_is_still_preferred(planner):
    kinds = {
        "seeds": {"kind": "food", "benefits": {"hunger": 3}},
        "melon": {"kind": "food", "benefits": {"hunger": 45}},
    }
    assert {meal["object"] for meal in camp(planner, "hunger", kinds)["consumed"]} == {"melon 1"}


@both_planners
@pytest.mark.parametrize(("shelters", "hunger"), [(0, 100), (1, 100), (0, 98.5)])
def test_poor_sleep_does_not_put_off_a_meal(planner, shelters, hunger):
    """The meal would take tiredness past critical, and sleep barely outpaces it."""
    kinds = {
        "stew": {"kind": "food", "benefits": {"hunger": 100}, "seconds": 10},
        "ditch": {"kind": "shelter", "benefits": {"tiredness": 15}, "seconds": 10},
    }
    rates = {"hunger": 0.2, "thirst": 0, "tiredness": 1.25}
    ada = {"name": "Ada", "position": [0, 1], "hunger": hunger, "tiredness": 72, "health": 25}
    data = {
        "map": "........\n" * 4,
        "seconds": 30,
        "kinds": kinds,
        "objects": [{"kind": kind, "position": [2, 1]} for kind in list(kinds)[: 1 + shelters]],
        "agents": [{**ada, "rates": rates}],
    }
    report = Survival(structure(data, Scenario), planner=planner(max_nodes=MAX_NODES)).run()
    assert report["agents"][0]["alive"]
    assert report["agents"][0]["consumed"][0]["t"] < 18
