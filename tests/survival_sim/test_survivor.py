import pytest

from goap.files import structure
from survival_sim.config.scenario import Scenario
from tests.survival_sim.varying import PLANNERS, mirrored, run

pytestmark = pytest.mark.parametrize("planner", PLANNERS)

KINDS = {
    "apple": {"kind": "food", "benefits": {"hunger": 60}},
    "last apple": {"kind": "food", "benefits": {"hunger": 60}, "portions": 1},
    "bush": {"kind": "food", "benefits": {"hunger": 60}, "portions": 1, "regrow_seconds": 30},
    "crumb": {"kind": "food", "benefits": {"hunger": 10}},
    "toadstool": {
        "kind": "food",
        "benefits": {"hunger": 60},
        "harms": {"health": 30, "thirst": 20},
    },
    "fish": {"kind": "food", "benefits": {"hunger": 40}, "cooked": {"benefits": {"hunger": 90}}},
    "well": {"kind": "drink", "benefits": {"thirst": 70}},
    "hut": {"kind": "shelter", "seconds": 10, "benefits": {"tiredness": 70}},
}
STILL = {"hunger": 0, "thirst": 0, "tiredness": 0}


def meadow(objects=(), *, others=(), ground=("." * 40,) * 7, **subject):
    return structure(
        {
            "map": "\n".join(ground),
            "kinds": KINDS,
            "objects": [{"kind": kind, "position": list(cell)} for kind, cell in objects],
            "agents": [{"name": "Ada", "position": [2, 3], **subject}, *others],
        },
        Scenario,
    )


def eaten(survivor):
    return [entry["object"] for entry in survivor.consumed]


def started(events, agent="Ada"):
    return [e["action"] for e in events if e["event"] == "start" and e["agent"] == agent]


def test_hunger_rises_faster_than_thirst(planner):
    facts = run(meadow(), planner, seconds=20)[0].survivors[0].facts
    assert facts["hunger"] > facts["thirst"] > facts["tiredness"] > 20


def test_starving_kills(planner):
    sim, events = run(meadow(hunger=99, health=10), planner, seconds=30)
    ada = sim.report()["agents"][0]
    assert (ada["alive"], ada["health"], ada["cause_of_death"]) == (False, 0, "hunger")
    assert 10 < ada["died_at"] < 15 and "Ada" not in sim.world
    assert max(event["t"] for event in events) <= ada["died_at"] + 0.01


def test_health_mends_unless_a_need_is_critical(planner):
    def health(hunger):
        scenario = meadow(hunger=hunger, health=50, rates=STILL)
        return run(scenario, planner, seconds=20)[0].survivors[0].facts["health"]

    assert health(10) == pytest.approx(55, abs=0.3)
    assert health(90) == 50


def test_consuming_applies_benefits_and_harms(planner):
    scenario = meadow([("toadstool", (5, 3))], hunger=70, rates=STILL)
    facts = run(scenario, planner, seconds=4.5)[0].survivors[0].facts
    assert (facts["hunger"], facts["thirst"], facts["health"]) == (10, 40, 70)


def test_poison_that_would_kill_is_left_alone(planner):
    sim, _ = run(meadow([("toadstool", (5, 3))], hunger=90, health=20), planner, seconds=10)
    assert sim.survivors[0].alive and not sim.survivors[0].consumed


@pytest.mark.parametrize("worse", ["toadstool", "crumb"])
def test_better_food_is_worth_a_longer_walk(planner, worse):
    sim, _ = run(meadow([(worse, (4, 3)), ("apple", (12, 3))], hunger=60), planner, seconds=12)
    assert eaten(sim.survivors[0]) == ["apple 1"]


def test_with_no_fire_it_eats_raw(planner):
    sim, events = run(meadow([("fish", (5, 3))], hunger=60), planner, seconds=10)
    assert started(events)[:2] == ["gather", "eat_raw_fish"]
    assert eaten(sim.survivors[0]) == ["fish 1"]


def test_it_sleeps_in_a_shelter_or_else_rough(planner):
    assert started(run(meadow([("hut", (9, 3))], tiredness=70), planner, seconds=1)[1]) == ["sleep"]
    assert started(run(meadow(tiredness=70), planner, seconds=1)[1]) == ["sleep_rough"]


@pytest.mark.parametrize(
    ("kind", "need", "search"), [("apple", "hunger", "find_food"), ("well", "thirst", "find_drink")]
)
def test_it_searches_for_what_it_has_not_seen(planner, kind, need, search):
    scenario = meadow([(kind, (37, 1))], **{need: 60})
    for seed in range(4):
        flipped = mirrored(scenario, across=seed % 2 == 1)
        sim, events = run(flipped, planner, seed=seed, seconds=45)
        assert started(events)[0] == search
        assert eaten(sim.survivors[0]) == [f"{kind} 1"]


@pytest.mark.parametrize(
    ("wall", "is_seen"), [("#", False), ("T", False), ("~", True), ("o", True)]
)
def test_only_rock_and_trees_hide_things(planner, wall, is_seen):
    ground = [f"....{wall}......"] * 6 + ["." * 11]
    _, events = run(meadow([("apple", (7, 3))], ground=ground, hunger=60), planner, seconds=0.1)
    assert started(events) == ["eat" if is_seen else "find_food"]


def test_it_does_not_see_behind_itself(planner):
    _, events = run(meadow([("apple", (4, 3))], facing=180, hunger=60), planner, seconds=0.1)
    assert started(events) == ["find_food"]


def test_food_across_the_water_is_not_gone_for(planner):
    ground = ["....~......"] * 7
    sim, events = run(meadow([("apple", (7, 3))], ground=ground, hunger=60), planner, seconds=40)
    assert sim.survivors[0].memory["food"] and "eat" not in started(events)


def test_with_nowhere_left_to_look_it_goes_hungry_and_keeps_to_that(planner):
    _, events = run(meadow(ground=["...."] * 4, position=[0, 2], hunger=60), planner, seconds=40)
    assert started(events) == ["find_food", "starve"]  # after a look at what is behind it


def test_a_hopeless_search_does_not_keep_it_from_food(planner):
    sim, _ = run(meadow([("apple", (5, 3))], hunger=60, thirst=85), planner, seconds=40)
    assert eaten(sim.survivors[0])[:1] == ["apple 1"]


def test_it_remembers_the_five_most_useful(planner):
    food = [("crumb", (x, 3)) for x in range(4, 9)] + [("apple", (12, 3))]
    ada = run(meadow(food), planner, seconds=0.1)[0].survivors[0]
    remembered = {place.name for place in ada.memory["food"]}
    assert remembered == {"apple 1", "crumb 1", "crumb 2", "crumb 3", "crumb 4"}


def test_a_memory_is_stale_until_its_place_is_seen(planner):
    ground = ["....." + "~" + "." * 6, *["....." + "~" + "#" * 5 + "."] * 5, "." * 12]
    bram = {"name": "Bram", "position": [8, 0], "facing": 180, "hunger": 60}
    scenario = meadow(
        [("last apple", (6, 0))], others=[bram], ground=ground, position=[4, 0], hunger=60
    )
    sim, events = run(scenario, planner, seconds=20)
    ada, bram = sim.survivors
    gave_up = next(e for e in events if e["event"] == "abort" and e["agent"] == "Ada")
    assert (eaten(ada), eaten(bram)) == ([], ["last apple 1"])
    assert gave_up["action"] == "eat" and gave_up["t"] > bram.consumed[0]["t"] + 2
    assert ada.memory["food"] == ()


def test_the_last_portion_feeds_one(planner):
    bram = {"name": "Bram", "position": [2, 3], "hunger": 60}
    sim, _ = run(meadow([("last apple", (5, 3))], others=[bram], hunger=60), planner, seconds=10)
    assert sum(len(survivor.consumed) for survivor in sim.survivors) == 1


def test_food_grows_back(planner):
    scenario = meadow([("bush", (5, 3))], hunger=60, rates=STILL)
    portions = [run(scenario, planner, seconds=t)[0].resources[0].portions for t in (1, 30, 40, 80)]
    assert portions == [1, 0, 1, 1]
