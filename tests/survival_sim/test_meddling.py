from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goap import AStarPlanner, Goal, ModelError, NeedsPlanner, Task
from goap.files import structure
from goap.grid import line_of_sight
from survival_sim import meddling
from survival_sim.config.scenario import Scenario
from survival_sim.meddling import meddle
from survival_sim.simulation import Survival

FIELD = "\n".join(["." * 14] * 5 + ["......o......."] + ["." * 14])
KINDS = {
    "toadstool": {"kind": "food", "benefits": {"hunger": 90}, "harms": {"health": 20}},
    "berries": {"kind": "food", "benefits": {"hunger": 50}},
}
BERRIES = [{"kind": "berries", "position": [11, 2]}]


def field(*, planner=None, hunger=60, **changes):
    ada = {"name": "Ada", "position": [1, 2], "hunger": hunger}
    data = {"map": FIELD, "kinds": KINDS, "agents": [ada], **changes}
    sim = Survival(structure(data, Scenario), planner=planner)
    sim.events = []
    sim.world.trace.listen(sim.events.append)
    sim.update(1)
    return sim


def events_after(sim, what, at, seconds):
    sim.events.clear()
    meddle(sim, what, at=at)
    sim.update(seconds)
    return sim.events


def goals(events):
    return [e["goal"] for e in events if e["event"] == "plan" and e["agent"] == "Ada"]


def ahead_of(agent):
    x, y = agent.path[1]
    return [int(x), int(y)]


@pytest.mark.parametrize("planner", [NeedsPlanner, AStarPlanner])
def test_dropped_food_is_wholesome_and_is_planned_for(planner):
    sim = field(planner=planner())
    assert "fed" in goals(events_after(sim, "food", ahead_of(sim.survivors[0]), 15))
    assert sim.survivors[0].consumed[0]["object"] == "berries 1"


def test_a_predator_makes_a_survivor_plan_again():
    sim = field(objects=BERRIES)
    assert {"safety", "victory"} & set(goals(events_after(sim, "predator", [7, 2], 3)))


def test_a_wall_stops_sight_and_is_walked_round():
    sim = field(objects=BERRIES)
    ada = sim.survivors[0]
    assert len(ada.path) == 2
    events = events_after(sim, "wall", (6, 2), 1 / 60)
    assert events[0] == {"t": 1, "agent": None, "event": "meddle", "what": "wall", "at": [6, 2]}
    assert (sim.terrain.rows[2][6], sim.terrain.built_walls) == ("#", [(6, 2)])
    assert not line_of_sight(sim.terrain.sight, ada.position, (11.5, 2.5))
    assert len(ada.path) > 2
    sim.update(10)
    assert ada.consumed


@pytest.mark.parametrize("planner", [NeedsPlanner, AStarPlanner])
def test_food_that_is_walled_off_is_given_up_for_a_search(planner):
    sim = field(objects=BERRIES, planner=planner())
    for y in range(6):
        meddle(sim, "wall", at=[9, y])
    events = events_after(sim, "wall", [9, 6], 30)
    assert "find_food" in {event.get("action") for event in events}
    assert not sim.survivors[0].consumed
    assert sum(event["event"] == "abort" for event in events) <= 2


def test_a_walk_taken_during_a_step_goes_round_a_wall_too():
    class Stroll(Task):
        effects = {"strolled": True}
        duration = 9

        def on_arrive(self, agent, target):
            agent.walk_to((12.5, 2.5))

    sim = field(objects=BERRIES)
    ada = sim.survivors[0]
    sim.add_action(Stroll)
    sim.add_goal(Goal("stroll", {"strolled": True}, priority=1e6))
    sim.update(0.5)
    meddle(sim, "wall", at=[8, 2])
    for _ in range(70):
        sim.update(0.1)
        assert sim.terrain.walking.open_cells_at(ada.position)
    assert ada.position == (12.5, 2.5)


def test_a_predator_cut_off_from_home_roams_where_it_is():
    sim = field(predators=[{"name": "wolf", "position": [12, 1]}])
    wolf = sim.predators[0]
    wolf.position = (12.5, 5.5)
    for cell in [(11, 0), (11, 1), (11, 2), (12, 2), (13, 2)]:
        meddle(sim, "wall", at=cell)
    assert wolf.distance_to(wolf.home) < 1


cells = st.tuples(st.integers(0, 13), st.integers(0, 6))
drops = st.tuples(st.sampled_from(["wall"] * 4 + ["food", "predator"]), cells | st.just("ahead"))


@settings(max_examples=12)
@given(st.lists(st.tuples(st.sampled_from([0, 1, 20, 60]), drops), min_size=10, max_size=30))
def test_nobody_is_ever_inside_a_wall_or_fails_in_a_loop(script):
    runner = {"name": "Bo", "position": [12, 6], "speed": 15, "weapons": ["ranged"]}
    sim = field(objects=BERRIES, agents=[{"name": "Ada", "position": [1, 2]}, runner])
    for ticks, (what, at) in script:
        if at == "ahead":
            agent = sim.world.agents[ticks % len(sim.world.agents)]
            (x, y), (to_x, to_y) = agent.position, (agent.path or [agent.position] * 2)[1]
            at = int(x) + (to_x > x) - (to_x < x), int(y) + (to_y > y) - (to_y < y)
        with suppress(ModelError):
            meddle(sim, what, at=at)
        for _ in range(ticks):
            sim.update(1 / 60)
            assert all(sim.terrain.walking.open_cells_at(a.position) for a in sim.world.agents)
    sim.update(1)
    sim.events.clear()
    sim.update(20)
    assert [e for e in sim.events if e.get("cause") == "there is no way there"] == []


@pytest.mark.parametrize(
    ("what", "at", "message"),
    [
        ("wall", [11, 2], "berries 1 is in the way"),
        ("food", [11, 2], "berries 1 is in the way"),
        ("wall", [3, 2], "Ada is in the way"),
        ("predator", [6, 5], "not cover"),
        ("wall", [-1, 0], "off the map"),
        ("food", "here", "must be a cell"),
        ("flood", [0, 0], "no meddling called 'flood'"),
    ],
)
def test_bad_meddling_is_refused_and_leaves_no_mark(what, at, message):
    sim = field(objects=BERRIES)
    sim.events.clear()
    before = sim.world.entities
    with pytest.raises(ModelError, match=message):
        meddle(sim, what, at=at)
    assert (sim.events, sim.world.entities, sim.terrain.built_walls) == ([], before, [])


def test_a_scenario_with_no_food_has_none_to_drop():
    with pytest.raises(ModelError, match="no kind of food"):
        meddle(field(kinds={}), "food", at=[0, 0])


def test_names_are_never_used_twice_and_limits_are_kept(monkeypatch):
    monkeypatch.setattr(meddling, "MAX_OBJECTS", 2)
    monkeypatch.setattr(meddling, "MAX_CREATURES", 2)
    sim = field(objects=BERRIES, predators=[{"name": "predator 1", "position": [13, 6]}])
    sim.predators[0].hurt(100, "age")
    assert meddle(sim, "food", at=[0, 0]) == "Dropped berries 2"
    assert meddle(sim, "predator", at=[0, 6]) == "Let predator 2 loose"
    for what in ("food", "predator"):
        with pytest.raises(ModelError, match="at most 2 "):
            meddle(sim, what, at=[1, 0])


def test_dropped_food_keeps_the_whole_name_of_its_kind():
    kind = "b" * 40
    sim = field(kinds={kind: KINDS["berries"]})
    events_after(sim, "food", (3, 2), 1)
    assert [thing.name for thing in sim.resources] == [f"{kind} 1"]
