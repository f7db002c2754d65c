import attrs
import pytest

from survival_sim.config.scenario import load_scenario
from tests.survival_sim.varying import PLANNERS, run, varied, with_subject

pytestmark = pytest.mark.parametrize("planner", PLANNERS)
SEEDS = range(12)


def variations(**levels):
    scenario = with_subject(load_scenario("foresight"), sight=16, **levels)
    return [varied(scenario, seed) for seed in SEEDS]


def intake(scenario, planner, seconds=60):
    sim, _ = run(scenario, planner, seconds=seconds)
    return [entry["object"] for entry in sim.survivors[0].consumed]


def test_as_shipped_it_eats_then_drinks_within_a_minute(planner):
    sim, events = run(load_scenario("foresight"), planner, seconds=60)
    assert [entry["kind"] for entry in sim.survivors[0].consumed][:2] == ["food", "drink"]
    first_plan = next(event for event in events if event["event"] == "plan")
    assert first_plan["goal"] == "watered", "the meal is foresight, not the more urgent goal"


def test_it_eats_before_a_slow_drink(planner):
    for scenario in variations():
        assert intake(scenario, planner)[:2] == ["berries", "spring"]


def test_with_hunger_low_it_drinks_first(planner):
    for scenario in variations(hunger=10):
        assert intake(scenario, planner, 48)[0] == "spring"


def test_with_a_quick_drink_it_drinks_first(planner):
    for scenario in variations():
        kinds = {**scenario.kinds, "spring": attrs.evolve(scenario.kinds["spring"], seconds=3)}
        assert intake(attrs.evolve(scenario, kinds=kinds), planner, 15)[0] == "spring"


@pytest.mark.parametrize("hunger", [55, 82])
def test_with_time_to_spare_it_cooks(planner, hunger):
    for scenario in variations(hunger=hunger, thirst=10):
        sim, _ = run(scenario, planner, seconds=40)
        ada = sim.survivors[0]
        assert [entry["object"] for entry in ada.consumed] == ["shallows"]
        assert ada.action_counts["cook_fish"] == 1
        assert ada.facts["health"] == 100


def test_with_thirst_close_it_takes_quick_food_then_drinks(planner):
    for scenario in variations(hunger=82, thirst=75):
        assert intake(scenario, planner)[:2] == ["berries", "spring"]
