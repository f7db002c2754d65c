"""Poison, remedies, capacity, and the needs that scenarios and plugins add."""

import json
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goap import InputError, ModelError
from goap.files import structure
from survival_sim import Survival
from survival_sim.config.scenario import Scenario
from survival_sim.invariants import violations
from survival_sim.simulation import MAX_NODES
from tests.survival_sim.varying import PLANNERS, run

each_planner = pytest.mark.parametrize("planner", PLANNERS)
STILL = {"hunger": 0, "thirst": 0, "tiredness": 0}
WELL = {"kind": "drink", "seconds": 10, "benefits": {"thirst": 80}}


def field(kinds, objects, agents, **more):
    data = {
        "map": "\n".join(["." * 24] * 10),
        "kinds": kinds,
        "objects": [{"kind": kind, "position": cell} for kind, cell in objects],
        "agents": [{"name": f"P{n}", "position": [2, 1 + n], **a} for n, a in enumerate(agents)],
        **more,
    }
    return structure(data, Scenario)


def watched(scenario, planner, seconds):
    sim = Survival(scenario, planner=PLANNERS[planner](max_nodes=MAX_NODES))
    for _ in range(2 * seconds):
        sim.update(0.5)
        assert not violations(sim)
    return sim


@each_planner
@settings(max_examples=15)
@given(st.integers(1, 100), st.integers(1, 100), st.integers(5, 80), st.booleans())
def test_nobody_dies_of_what_they_knew_would_kill_them(planner, health, harm, relief, is_raw):
    toadstool = {"kind": "food", "benefits": {"hunger": relief}, "harms": {"health": harm}}
    if is_raw:
        toadstool["cooked"] = {"benefits": {"hunger": 90}}
    agent = {"hunger": 97, "health": health, "rates": {"thirst": 0}}
    scenario = field({"toadstool": toadstool}, [("toadstool", [9, 1])], [agent])
    sim, _ = run(scenario, planner, seconds=40)
    assert sim.survivors[0].cause_of_death in (None, "hunger")


@each_planner
def test_the_wounded_look_further_for_wholesome_food(planner):
    kinds = {
        "toadstool": {"kind": "food", "benefits": {"hunger": 80}, "harms": {"health": 25}},
        "berries": {"kind": "food", "benefits": {"hunger": 50}},
    }

    def first_meal(health):
        agent = {"hunger": 55, "health": health, "sight": 6, "rates": STILL}
        scenario = field(kinds, [("toadstool", [5, 1]), ("berries", [22, 8])], [agent])
        return run(scenario, planner, seconds=90)[0].survivors[0].consumed[0]["object"]

    assert (first_meal(100), first_meal(45)) == ("toadstool 1", "berries 1")


@each_planner
@pytest.mark.parametrize("sort", ["food", "drink", "shelter", "fire", "other"])
def test_anything_may_be_a_remedy(planner, sort):
    kinds = {"cure": {"kind": sort, "benefits": {"health": 80}}}
    scenario = field(kinds, [("cure", [6, 1])], [{"health": 10}], body={"mending": 0})
    assert run(scenario, planner, seconds=10)[0].survivors[0].facts["health"] == 90


def test_many_bushes_do_not_push_the_only_herb_out_of_memory():
    kinds = {
        "bush": {"kind": "food", "benefits": {"hunger": 90}},
        "herb": {"kind": "food", "benefits": {"health": 30}},
    }
    objects = [("herb", [20, 2]), *(("bush", [4 + n, 1]) for n in range(7))]
    sim = Survival(field(kinds, objects, [{}]))
    ada = sim.survivors[0]
    for resource in sim.resources:
        ada.memory.notice(resource)
    assert sorted(place.kind_name for place in ada.memory["food"]) == [*["bush"] * 4, "herb"]


@each_planner
@pytest.mark.parametrize("capacity", [1, 2])
def test_they_take_turns_where_there_is_room_for_few(planner, capacity):
    agents = [{"thirst": 60, "rates": STILL}] * 6
    scenario = field({"well": {**WELL, "capacity": capacity}}, [("well", [9, 4])], agents)
    sim = watched(scenario, planner, 70)
    times = sorted(drink["t"] for survivor in sim.survivors for drink in survivor.consumed)
    assert len(times) == 6
    assert all(10 <= later - first < 11 for first, later in pairwise(times[::capacity]))


@each_planner
def test_a_long_queue_sends_some_elsewhere(planner):
    agents = [{"thirst": 60, "rates": STILL, "sight": 30}] * 6
    wells = [("well", [7, 4]), ("well", [21, 4])]
    sim = watched(field({"well": {**WELL, "capacity": 1}}, wells, agents), planner, 55)
    assert all(survivor.consumed for survivor in sim.survivors)
    assert {s.consumed[0]["object"] for s in sim.survivors} == {"well 1", "well 2"}


def test_the_turn_of_one_who_dies_passes_on():
    agents = [{"thirst": 60, "rates": STILL}] * 2
    sim = watched(field({"well": {**WELL, "capacity": 1}}, [("well", [5, 1])], agents), "needs", 5)
    first, second = sim.survivors
    assert (first.step.name, second.step.name) == ("drink", "wait_to_drink")
    first.hurt(100, "lightning")
    sim.update(11)
    assert second.consumed


WARMTH = [{"rate": 1.5, "critical": 70}, {"rate": -1.5, "critical": 30}]
BRAZIER = {"kind": "fire", "seconds": 4, "benefits": {"warmth": 60}}


@each_planner
@pytest.mark.parametrize("warmth", WARMTH)
@pytest.mark.parametrize(("fires", "kills"), [(1, True), (0, True), (0, False)])
def test_a_scenarios_own_need_is_seen_to_or_kills(planner, warmth, fires, kills):
    needs, objects = {"warmth": {**warmth, "kills": kills}}, [("brazier", [20, 8])] * fires
    scenario = field({"brazier": BRAZIER}, objects, [{"rates": STILL}], needs=needs)
    report = watched(scenario, planner, 170).report()
    ada = report["agents"][0]
    assert ada["cause_of_death"] == ("warmth" if kills and not fires else None)
    worst = 100 if warmth["rate"] > 0 else 0
    assert report["needs"] == ["warmth"] and (ada["warmth"] == worst) == (not fires)


@each_planner
def test_a_need_with_no_remedy_does_not_keep_anyone_from_water(planner):
    agent = {"joy": 100, "thirst": 70, "rates": STILL}
    scenario = field({"well": WELL}, [("well", [6, 1])], [agent], needs={"joy": {"rate": 1}})
    assert run(scenario, planner, seconds=15)[0].survivors[0].consumed


def test_each_may_have_its_own_level_and_rate_and_a_trace_keeps_them():
    agents = [{"warmth": 90, "rates": {"warmth": -2}}, {}]
    scenario = field({}, [], agents, needs={"warmth": {"rate": -1, "start": 75}})
    assert structure(json.loads(json.dumps(scenario.as_data())), Scenario) == scenario
    sim, _ = run(scenario, "needs", seconds=5)
    assert [s.facts["warmth"] for s in sim.survivors] == pytest.approx([80, 70], abs=2)


@each_planner
def test_a_plugin_adds_a_need_and_its_remedy_in_mid_run(planner):
    sim = watched(field({}, [], [{"rates": STILL}]), planner, 5)
    sim.add_need("warmth", rate=-2, critical=20, kills=True)
    sim.add_kind("brazier", **BRAZIER)
    sim.add_object("brazier", (12, 5))
    sim.update(120)
    ada = sim.survivors[0]
    assert ada.facts["health"] == 100 and ada.action_counts["use_fire"] >= 3


def test_a_need_that_nobody_adds_is_refused():
    with pytest.raises(InputError, match=r"kinds\.brazier\.benefits\.warmth: unknown key"):
        Survival(field({"brazier": BRAZIER}, [], [{}]))
    sim = Survival(field({}, [], [{}]))
    with pytest.raises(ModelError, match=r"add_need\('cold'\): kils: unknown key; did you mean"):
        sim.add_need("cold", 1, kils=True)
    with pytest.raises(ModelError, match=r"add_kind\('brazier'\): benefits\.warmth"):
        sim.add_kind("brazier", **BRAZIER)
    assert "cold" not in sim.drives and not sim.kinds
