import copy

import pytest

from goap import InputError
from goap.analysis import why
from goap.files import structure
from survival_sim import Survival
from survival_sim.config.scenario import Scenario
from survival_sim.invariants import violations
from survival_sim.team.fetching import fetching
from tests.survival_sim.varying import PLANNERS, run

BERRIES = {"kind": "food", "benefits": {"hunger": 60}}
TOADSTOOL = {"kind": "food", "harms": {"health": 100, "thirst": 100}}
RICH = {"kind": "food", "benefits": {"hunger": 100}, "harms": {"health": 40}, "seconds": 0}
MEAT = {**TOADSTOOL, "cooked": {"benefits": {"hunger": 80}}, "portions": 1}
CRUMBS = {"kind": "food", "benefits": {"hunger": 2, "health": 50}, "seconds": 60}

both_planners = pytest.mark.parametrize("planner", PLANNERS)


def unknown(kind):
    return {**kind, "known": False}


def meadow(*things, others=(), needs=None, **ada):
    """Each thing is a name, a kind and its columns. Ada is at the west end, facing them."""
    ada = {"name": "Ada", "position": [0, 1], "hunger": 60, "thirst": 0, "sight": 40, **ada}
    data = {
        "seconds": 40,
        "map": "\n".join(["." * 40] * 3),
        "needs": needs or {},
        "kinds": {name: kind for name, kind, *_ in things},
        "objects": [{"kind": name, "position": [x, 1]} for name, _, *xs in things for x in xs],
        "agents": [ada, *others],
    }
    return structure(data, Scenario)


def learned(events):
    return [(event["agent"], event["kind"]) for event in events if event["event"] == "learn"]


def meals(survivor):
    return [meal["object"] for meal in survivor.consumed]


@both_planners
def test_she_tries_each_kind_once_survives_the_worst_and_eats_the_good(planner):
    scenario = meadow(("red", unknown(TOADSTOOL), 3, 5), ("blue", unknown(BERRIES), 12))
    sim, events = run(scenario, planner)
    (ada,) = sim.survivors
    assert learned(events) == [("Ada", "red"), ("Ada", "blue")]
    assert meals(ada) == ["blue 1"] and 80 < ada.facts["health"] < 91
    assert [place.name for place in ada.memory["food"]] == ["blue 1"]
    assert violations(sim) == []


@both_planners
@pytest.mark.parametrize("truth", [TOADSTOOL, RICH, MEAT, CRUMBS])
def test_until_she_has_tried_it_the_truth_changes_nothing(planner, truth):
    """There are more things than she can remember, so their ratings count too."""

    def story(kind):
        things = ("red", unknown(kind), 6, 9, 12, 15), ("blue", unknown(BERRIES), 7, 10, 13)
        _, events = run(meadow(*things, hunger=44), planner)
        return events[: [event["event"] for event in events].index("learn")]

    assert story(truth) == story(BERRIES)


@both_planners
def test_she_walks_far_for_what_she_knows_rather_than_try(planner):
    scenario = meadow(("red", unknown(RICH), 1), ("blue", BERRIES, 38), speed=1)
    sim, events = run(scenario, planner, seconds=48)
    assert learned(events) == [] and meals(sim.survivors[0]) == ["blue 1"]


@both_planners
def test_she_tries_something_new_rather_than_eat_known_poison(planner):
    sim, _ = run(meadow(("red", RICH, 3), ("blue", unknown(BERRIES), 12)), planner)
    assert meals(sim.survivors[0]) == ["blue 1"]


@both_planners
def test_the_frail_do_not_try(planner):
    scenario = meadow(("red", unknown(TOADSTOOL), 3), health=28, hunger=85)
    sim, events = run(scenario, planner, seconds=30)
    assert learned(events) == [] and sim.survivors[0].facts["health"] == 28


@both_planners
def test_she_tells_her_team_and_no_other(planner):
    later = {"position": [0, 0], "hunger": 42, "thirst": 0, "weapons": []}
    others = [{"name": "Bo", **later}, {"name": "Cy", "team": "strangers", **later}]
    things = ("red", unknown(TOADSTOOL), 3), ("blue", unknown(BERRIES), 6)
    sim, events = run(meadow(*things, others=others, weapons=[]), planner, seconds=60)
    assert {name for name, _ in learned(events)} == {"Ada", "Cy"}
    assert next(event["told"] for event in events if event["event"] == "learn") == ["Bo"]
    bo = sim.survivors[1]
    assert meals(bo) == ["blue 1"] and bo.facts["health"] == 100


@both_planners
@pytest.mark.parametrize("sort", ["fire", "other", "drink"])
def test_any_sort_may_be_tried_for_a_need_of_the_scenarios(planner, sort):
    kind = {"kind": sort, "benefits": {"warmth": 70}, "capacity": 1, "portions": 1, "known": False}
    needs = {"warmth": {"rate": -0.5, "kills": True}}
    sim, events = run(meadow(("thing", kind, 4), needs=needs, hunger=0, warmth=28), planner)
    assert learned(events) == [("Ada", "thing")] and sim.survivors[0].facts["warmth"] > 60
    assert violations(sim) == []


def test_a_try_has_a_reason_and_a_copy_goes_on_alike():
    sim = Survival(meadow(("red", unknown(TOADSTOOL), 3), ("blue", unknown(BERRIES), 6)))
    sim.update(3)
    assert why(sim.survivors[0]).now == "Trying a little of red 1: nobody knows yet what it does."
    assert copy.deepcopy(sim).run() == sim.run()


def test_a_plugin_may_add_an_unknown_kind():
    sim = Survival(meadow())
    sim.add_kind("figs", **unknown(BERRIES))
    sim.add_object("figs", (5, 1))
    assert sim.run()["agents"][0]["actions"]["try_food_for_hunger"] == 1


def test_known_must_be_true_or_false():
    with pytest.raises(InputError, match=r"kinds\.red\.known"):
        meadow(("red", {**BERRIES, "known": "no"}, 3))


def test_a_leader_has_nothing_fetched_of_a_kind_that_nobody_has_tried():
    figs = unknown({"kind": "food", "benefits": {"hunger": 50}, "carry": 1})
    sim, _ = run(meadow(("figs", figs, 39), leader=True), "needs", seconds=1)
    (ada,) = sim.survivors
    assert not list(fetching(ada, [ada], sim.kinds))
    ada.knowledge.learn("figs", ada)
    assert list(fetching(ada, [ada], sim.kinds))
