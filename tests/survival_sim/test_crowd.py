"""Crowds: how they are made, and that each survivor's work does not grow with their size."""

import math
import sys
from collections import Counter

import attrs
import pytest

from goap import Goal, InputError, Task
from goap.files import MAX_NAME, structure
from survival_sim import Survival
from survival_sim.body import survivor
from survival_sim.config.kinds import Amounts, Kind
from survival_sim.config.scenario import MAX_CREATURES, AgentSpec, Scenario, load_scenario
from survival_sim.config.terrain import Terrain
from survival_sim.crowd import with_agents
from survival_sim.meddling import meddle
from survival_sim.simulation import WAKES_PER_TICK

ISLAND = load_scenario("island")
# Open at its edges, so that its copies make one plain with no sea to keep survivors apart.
PLAIN = attrs.evolve(
    ISLAND,
    map="\n".join(["." * 20] * 9 + ["......####.........."] + ["." * 20] * 6),
    agents=[AgentSpec(name="Ada", position=(10, 4), hunger=45)],
    objects=[attrs.evolve(ISLAND.objects[0], position=(7, 12))],
    predators=[attrs.evolve(ISLAND.predators[0], position=(18, 14), range=0)],
)


def test_fewer_are_the_first_few_in_the_same_world():
    assert with_agents(ISLAND, 2) == attrs.evolve(ISLAND, agents=ISLAND.agents[:2])
    assert with_agents(ISLAND, 5) == ISLAND


@pytest.mark.parametrize("count", [0, -1, MAX_CREATURES + 1, 2.5, True])
def test_a_count_out_of_range_is_refused(count):
    with pytest.raises(InputError, match="from 1 to 2,000 agents"):
        with_agents(ISLAND, count)


@pytest.mark.parametrize("name", ["island", "war", "danger", "foresight"])
def test_a_crowd_keeps_the_teams_and_everybody_can_reach_food(name):
    scenario = attrs.evolve(load_scenario(name), plain_crowd=False)
    crowd = with_agents(scenario, 61)
    assert len(crowd.agents) == 61 and crowd.agents[: len(scenario.agents)] == scenario.agents
    assert {spec.team for spec in crowd.agents} == {spec.team for spec in scenario.agents}
    assert len({spec.bravery for spec in crowd.agents}) > 10
    assert crowd == with_agents(scenario, 61) == structure(crowd.as_data(), Scenario)
    sim = Survival(crowd)
    foods = sim.world.tagged("food")
    assert all(any(each.can_reach(food.position) for food in foods) for each in sim.survivors)
    assert crowd.senses.period == 1 and max(each.sight.radius for each in sim.survivors) == 10


def test_a_plain_crowd_leaves_out_what_suits_only_a_few():
    def extras(scenario):
        kinds, agents = scenario.kinds.values(), scenario.agents
        return [
            any(spec.leader for spec in agents),
            any(spec.thirst > 50 or spec.health < 100 for spec in agents),
            any(kind.carry for kind in kinds),
            any(kind.capacity for kind in kinds),
            any(not kind.known for kind in kinds),
        ]

    def spread(crowd):
        return len({(x % 64 // 8, y % 48 // 8) for x, y in (s.position for s in crowd.agents)})

    as_given = with_agents(attrs.evolve(ISLAND, plain_crowd=False), 200)
    assert all(extras(with_agents(ISLAND, 20))) and all(extras(as_given))
    assert not any(extras(with_agents(ISLAND, 21)))
    assert spread(with_agents(ISLAND, 200)) > spread(as_given)


def test_a_hundred_and_a_thousand_live_at_equal_density():
    def plenty(crowd):
        ground = Terrain(crowd.map).cells("grass", "sand")
        return [len(part) / len(crowd.agents) for part in (ground, crowd.objects, crowd.predators)]

    few, many = with_agents(ISLAND, 100), with_agents(ISLAND, 1000)
    assert plenty(few) == plenty(many) and few.kinds == many.kinds
    assert few.kinds["berries"].portions == 5 * ISLAND.kinds["berries"].portions


def test_long_and_taken_names_stay_apart_on_a_map_too_long_to_copy_sideways():
    names = ["x" * MAX_NAME, "x" * (MAX_NAME - 2) + " 2"]
    cast = tuple(AgentSpec(name=name, position=(0, 0)) for name in names)
    crowd = with_agents(Scenario(map="." * 300, agents=cast), 30)
    assert len({spec.name for spec in crowd.agents}) == 30
    assert Terrain(crowd.map).width == 300


def _calls_for_each_survivor(count):
    sim, calls = Survival(with_agents(PLAIN, count)), Counter()
    sim.update(1.5)
    sys.setprofile(lambda frame, event, _: calls.update((event,)))
    try:
        sim.update(2)
    finally:
        sys.setprofile(None)
    return calls["call"] / count


def test_a_survivor_does_no_more_work_in_a_larger_crowd():
    assert _calls_for_each_survivor(150) < 1.3 * _calls_for_each_survivor(45)


def test_a_crowd_starts_and_answers_a_far_wall_a_few_at_a_time():
    sim, ticks = Survival(with_agents(PLAIN, 60)), {"start": Counter(), "the ground changed": []}

    def follow(event):
        if event.get("why") == "start":
            ticks["start"][event["t"]] += 1
        elif event.get("why") == "the ground changed":
            ticks["the ground changed"].append(event["t"])

    sim.world.trace.listen(follow)
    sim.update(1)
    assert max(ticks["start"].values()) <= WAKES_PER_TICK
    assert all(each.plan for each in sim.survivors)
    meddle(sim, "wall", at=[0, 15])
    sim.update(1)
    answers = Counter(ticks["the ground changed"])
    assert answers.total() > 40 and max(answers.values()) < 10


def test_a_crowd_that_all_thinks_again_at_once_takes_turns_but_is_soon_done():
    sim, ticks = Survival(with_agents(PLAIN, 60)), Counter()
    sim.update(1)
    sim.world.trace.listen(lambda event: event.get("why") == "alarm" and ticks.update([event["t"]]))
    for each in sim.survivors:
        each.reconsider("alarm")
    sim.update(1)
    assert ticks.total() > 40  # a few are in steps that may not be interrupted
    assert max(ticks.values()) < 10 and max(ticks) < 1.5


def sleepers(count):
    """The first of them has just lain down, facing east, for longer than any test."""
    ada = AgentSpec(name="Ada", position=(2, 3), facing=0, hunger=0, thirst=0)
    others = [attrs.evolve(ada, name=f"other {n}", position=(n, 40)) for n in range(1, count)]
    scenario = attrs.evolve(
        PLAIN,
        map="\n".join(["." * 30] * 41),
        agents=[ada, *others],
        predators=[],
        senses=attrs.evolve(PLAIN.senses, period=1),
    )
    sim = Survival(scenario)
    ada = sim.survivors[0]
    ada.actions.add(Task(name="doze", effects={"dozed": True}, duration=99, interruptible=False))
    ada.goals.push(Goal("doze", {"dozed": True}))
    sim.update(3)
    assert (ada.step.action.name, ada.facing) == ("doze", 0)
    return sim, ada


@pytest.mark.parametrize(
    ("count", "what", "tag", "seconds"),
    [(20, "food", "food", 1), (21, "food", "food", 13), (21, "predator", "creature", 1)],
)
def test_one_of_a_crowd_passes_over_the_same_view_unless_a_creature_comes(
    count, what, tag, seconds
):
    sim, ada = sleepers(count)
    known, began = len(ada.memory[tag]), sim.world.time
    meddle(sim, what, at=[10, 3])
    while len(ada.memory[tag]) == known and sim.world.time < 30:
        sim.update(1)
    assert sim.world.time - began == pytest.approx(seconds, abs=1)


@pytest.mark.parametrize("count", [20, 21])
def test_one_that_senses_nothing_still_suffers_thirst(count):
    sim, ada = sleepers(count)
    ada.sensors, ada.facts["thirst"] = (), 100
    sim.update(12)
    assert ada.facts["health"] == 88


def test_what_a_survivor_keeps_does_not_grow_with_the_hours(monkeypatch):
    monkeypatch.setattr(survivor, "MEALS_KEPT", 2)
    glutton = attrs.evolve(PLAIN.agents[0], position=(5, 12), hunger=100)
    snack = Kind(kind="food", benefits=Amounts(hunger=30))
    sim = Survival(attrs.evolve(PLAIN, agents=[glutton], kinds={"berries": snack}, seconds=150))
    report = sim.run()["agents"][0]
    assert len(report["consumed"]) == 2 < sim.survivors[0].consumed_counts["food"]


def test_waypoints_come_in_rings_that_miss_none():
    waypoints, point, found = Survival(ISLAND).survivor_template.waypoints, (30.2, 17.9), []
    everywhere = list(waypoints._by_square.values())
    for beyond, cells in waypoints.outward_from(point):
        found += cells
        rest = set(everywhere) - set(found)
        assert all(math.dist(point, (x + 0.5, y + 0.5)) >= beyond for x, y in rest)
        if beyond > 64:
            break
    assert sorted(found) == sorted(everywhere)
