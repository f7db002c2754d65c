import pytest

from goap.files import structure
from survival_sim.config.scenario import Scenario
from tests.survival_sim.varying import PLANNERS, run

pytestmark = pytest.mark.parametrize("planner", PLANNERS)

MOAT = "....~....\n" * 3
DATES = {"dates": {"kind": "food", "benefits": {"hunger": 50}}}


def creature(name, x, y, **traits):
    return {"name": name, "position": [x, y], **traits}


def play(planner, ground, *agents, dates=(), predators=(), seconds=30):
    data = {
        "map": ground,
        "kinds": DATES,
        "objects": [{"kind": "dates", "position": list(cell)} for cell in dates],
        "agents": list(agents),
        "predators": list(predators),
    }
    return run(structure(data, Scenario), planner, seconds=seconds)


def starts(events, name):
    return [e["action"] for e in events if (e["agent"], e["event"]) == (name, "start")]


def test_a_map_of_one_cell_can_be_lived_on(planner):
    sim, _ = play(planner, ".", creature("Ada", 0, 0, hunger=60), dates=[(0, 0)])
    assert sim.survivors[0].consumed


def test_with_food_only_across_water_she_goes_hungry_and_dies_of_it(planner):
    sim, events = play(planner, MOAT, creature("Ada", 0, 0, hunger=99, health=9), dates=[(6, 1)])
    assert set(starts(events, "Ada")) == {"find_food", "starve"}
    assert sim.survivors[0].cause_of_death == "hunger"


def test_a_wolf_across_water_keeps_nobody_from_a_meal(planner):
    ada, wolf = creature("Ada", 0, 0, hunger=55), creature("wolf", 5, 1)
    sim, events = play(planner, MOAT, ada, dates=[(3, 1)], predators=[wolf], seconds=8)
    assert sim.survivors[0].consumed
    assert "run_away" not in starts(events, "Ada")


@pytest.mark.parametrize("weapon", ["melee", "ranged"])
def test_across_water_only_an_archer_is_feared_and_can_kill(planner, weapon):
    giant = creature("Ada", 1, 1, strength=3, weapons=[weapon])
    sim, events = play(planner, MOAT, giant, creature("Bo", 6, 1, team="others", facing=180))
    assert sim.survivors[1].cause_of_death == ("Ada" if weapon == "ranged" else None)
    assert ("run_away" in starts(events, "Bo")) == (weapon == "ranged")


def test_an_archer_walks_to_the_bank_for_a_shot_across_water(planner):
    archer = creature("Ada", 0, 0, strength=3, weapons=["ranged"], sight=20, aim=1)
    foe = creature("Bo", 14, 0, team="others", speed=0.5)
    sim, events = play(planner, "..........~~~..", archer, foe, seconds=12)
    assert starts(events, "Ada")[:2] == ["stand_ground", "attack_ranged"]
    assert sim.survivors[1].cause_of_death == "Ada"


def test_the_cornered_do_not_keep_trying_to_run(planner):
    archer = creature("Bo", 2, 0, team="others", weapons=["ranged"], aim=0)
    _, events = play(planner, ".~.", creature("Ada", 0, 0, weapons=[]), archer)
    assert starts(events, "Ada").count("run_away") == 1
