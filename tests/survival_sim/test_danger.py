import math
from itertools import pairwise

import attrs
import pytest

from survival_sim.combat import risk
from survival_sim.config.scenario import ObjectSpec, PredatorSpec, load_scenario
from survival_sim.simulation import Survival
from tests.survival_sim.varying import PLANNERS, run, varied, with_subject, without

DANGER = load_scenario("danger")
NO_OTHER_FOOD = without(DANGER, "berries")
SEEDS = range(4)

both_planners = pytest.mark.parametrize("planner", PLANNERS)


def meals(sim):
    return [meal for meal in sim.survivors[0].consumed if meal["kind"] == "food"]


def deeds(events, kind, until=math.inf):
    return [e for e in events if (e["agent"], e["event"]) == ("Ada", kind) and e["t"] <= until]


def started(events, until=math.inf):
    return [event["action"] for event in deeds(events, "start", until)]


def reversals(events, until):
    """How often one leg of Ada's walk turns more than 120 degrees from the leg before."""
    stops = [e["at"] for e in events if e["agent"] == "Ada" and "at" in e and e["t"] <= until]
    legs = [(b[0] - a[0], b[1] - a[1]) for a, b in pairwise(stops) if math.dist(a, b) > 1]
    return sum(
        u[0] * v[0] + u[1] * v[1] < -0.5 * math.hypot(*u) * math.hypot(*v)
        for u, v in pairwise(legs)
    )


def tries_for_the_melons(events):
    return [e["t"] for e in deeds(events, "start") if e["target"] == "melons"]


@both_planners
def test_as_shipped_she_sets_off_meets_the_wolf_runs_and_eats_the_other_food(planner):
    sim, events = run(DANGER, planner, seconds=60)
    assert started(events)[:3] == ["eat", "run_away", "eat"]
    (sighting,) = [e["t"] for e in deeds(events, "see") if e["target"] == "wolf"]
    assert tries_for_the_melons(events)[0] + 2 < sighting
    assert {meal["object"] for meal in meals(sim)} == {"berries"}
    assert sim.survivors[0].facts["health"] == 100


@both_planners
def test_with_no_wolf_the_melons_are_the_better_food(planner):
    sim, _ = run(attrs.evolve(DANGER, predators=()), planner, seconds=30)
    assert meals(sim)[0]["object"] == "melons"


@both_planners
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("traits", [{}, {"bravery": 0.9, "hunger": 85}], ids=["usual", "bold"])
def test_she_goes_to_other_food_without_running_to_and_fro(planner, seed, traits):
    sim, events = run(varied(with_subject(DANGER, **traits), seed), planner, seed=seed, seconds=25)
    first = meals(sim)[0]
    assert first["object"] == "berries"
    assert reversals(events, first["t"]) <= 2
    assert len(tries_for_the_melons(events)) == 1


@both_planners
@pytest.mark.parametrize("seed", SEEDS)
def test_the_brave_and_starving_take_the_risk(planner, seed):
    scenario = varied(with_subject(NO_OTHER_FOOD, bravery=0.9, hunger=85), seed)
    sim, events = run(scenario, planner, seed=seed, seconds=25)
    first = meals(sim)[0]
    assert first["object"] == "melons"
    assert reversals(events, first["t"]) <= 2
    assert "find_food" not in started(events, first["t"])


@both_planners
@pytest.mark.parametrize("seed", SEEDS)
def test_the_timid_search_and_keep_to_that(planner, seed):
    scenario = varied(with_subject(NO_OTHER_FOOD, bravery=0.1, hunger=75), seed)
    sim, events = run(scenario, planner, seed=seed, seconds=50)
    assert not meals(sim)
    assert started(events).count("find_food") >= 3
    assert started(events).count("run_away") <= 1
    assert len(tries_for_the_melons(events)) == 1


@both_planners
def test_hunger_outgrows_a_middling_fear_once_and_for_all(planner):
    sim, events = run(with_subject(NO_OTHER_FOOD, bravery=0.7), planner, seconds=110)
    first = meals(sim)[0]
    before = started(events, first["t"] - 0.1)
    assert first["object"] == "melons"
    assert "find_food" in before
    assert before.count("run_away") <= 1


def test_running_away_makes_the_lure_dearer_even_once_the_danger_is_forgotten():
    sim, _ = run(DANGER, "needs", seconds=12)
    ada, melons, berries = sim.survivors[0], sim.world["melons"], sim.world["berries"]
    assert ada.facts["wary"]
    calm, wary = (risk(ada, melons.position, {"wary": wary}) for wary in (False, True))
    assert 0 < calm < wary
    ada.memory.forget(*ada.memory["creature"])
    assert risk(ada, melons.position, {"wary": False}) == 0 < risk(ada, melons.position)
    assert risk(ada, berries.position) == 0


@both_planners
def test_a_danger_that_has_not_been_seen_changes_nothing(planner):
    _, with_wolf = run(DANGER, planner, seconds=6)
    _, alone = run(attrs.evolve(DANGER, predators=()), planner, seconds=6)
    sighting = next(e["t"] for e in deeds(with_wolf, "see") if e["target"] == "wolf")
    assert deeds(with_wolf, "plan", sighting - 0.1) == deeds(alone, "plan", sighting - 0.1) != []


def test_five_dangers_are_kept_and_the_least_threatening_is_pushed_out():
    pack = [
        PredatorSpec(name=f"wolf {n}", position=(8 + n, 28), strength=2 if n else 0.1, range=0)
        for n in range(6)
    ]
    sim = Survival(attrs.evolve(with_subject(DANGER, facing=180), predators=tuple(pack)))
    sim.update(0.1)
    remembered = {danger.name for danger in sim.survivors[0].memory["creature"]}
    assert remembered == {f"wolf {n}" for n in range(1, 6)}


@both_planners
def test_a_fast_predator_chases_bites_and_kills(planner):
    lion = PredatorSpec(name="lion", position=(17, 27), strength=3, speed=4, range=20)
    sim, _ = run(attrs.evolve(DANGER, predators=(lion,)), planner, seconds=15)
    assert sim.survivors[0].cause_of_death == "lion"


@both_planners
def test_a_weak_predator_is_killed_by_a_strong_survivor(planner):
    fox = PredatorSpec(name="fox", position=(23, 29), strength=0.3, range=0)
    scenario = attrs.evolve(with_subject(DANGER, strength=2, hunger=10), predators=(fox,))
    sim, events = run(scenario, planner, seconds=15)
    assert not sim.predators[0].alive
    assert "run_away" not in started(events)


@pytest.mark.parametrize("range_", [0, 6])
def test_a_predator_roams_within_its_range(range_):
    wolf = PredatorSpec(name="wolf", position=(42, 22), range=range_)
    spring = ObjectSpec(kind="spring", position=(21, 33))
    _, events = run(attrs.evolve(DANGER, predators=(wolf,), objects=(spring,)), "needs", seconds=20)
    strayed = [math.dist(e["at"], wolf.point) for e in events if e.get("action") == "roam"]
    assert range_ / 3 <= max(strayed) <= range_
