import math

import attrs
import pytest

from goap import InputError
from goap.analysis import why
from goap.files import structure
from survival_sim.config.scenario import Scenario
from survival_sim.crowd import with_agents
from survival_sim.invariants import violations
from survival_sim.simulation import MAX_NODES, Survival
from tests.survival_sim.varying import PLANNERS

both_planners = pytest.mark.parametrize("planner", PLANNERS)
KINDS = {
    "berries": {"kind": "food", "benefits": {"hunger": 60}},
    "well": {"kind": "drink", "benefits": {"thirst": 70}},
    "hut": {"kind": "shelter", "benefits": {"tiredness": 80}, "seconds": 20},
}


def person(name, x, y, **keys):
    return {"name": name, "position": [x, y], **keys}


def ada(x, y, **keys):
    return person("Ada", x, y, leader=True, **keys)


def field(*agents, objects=(), size=(40, 12), **keys):
    data = {
        "map": "\n".join(["." * size[0]] * size[1]),
        "agents": list(agents),
        "objects": [{"kind": kind, "position": [x, y]} for kind, x, y in objects],
        "kinds": KINDS,
        **keys,
    }
    return structure(data, Scenario)


def start(scenario, planner="needs"):
    return Survival(scenario, planner=PLANNERS[planner](max_nodes=MAX_NODES))


def play(sim, seconds, until=lambda: False):
    for _ in range(2 * seconds):
        sim.world.update(0.5)
        assert violations(sim) == []
        if until():
            return True
    return False


def pursues(survivor, verb):
    return survivor.goal is not None and survivor.goal.name.startswith(verb)


@pytest.mark.parametrize("is_led", [True, False])
def test_what_one_has_seen_reaches_the_rest_only_through_a_leader(is_led):
    people = person("Ada", 20, 5, leader=is_led, sight=2), person("Bram", 35, 5)
    sim = start(field(*people, objects=[("well", 38, 5)]))
    play(sim, 3)
    assert [well.told_by for well in sim.survivors[0].memory["drink"]] == ["Bram"] * is_led


def test_one_who_finds_a_thing_spent_saves_the_rest_the_walk():
    kinds = {"berries": {**KINDS["berries"], "portions": 1, "seconds": 5}}
    people = ada(2, 5, sight=2), person("Bram", 35, 5, hunger=85)
    sim = start(field(*people, objects=[("berries", 37, 5)], kinds=kinds))
    leader, bram = sim.survivors
    assert play(sim, 4, lambda: leader.memory["food"])
    assert play(sim, 10, lambda: not leader.memory["food"])
    assert bram.consumed
    assert leader.position[0] < 30


@both_planners
def test_scouts_go_different_ways_until_the_team_knows_of_food_and_water(planner):
    people = ada(19, 5, sight=6), person("Bram", 20, 5, sight=6)
    sim = start(field(*people, objects=[("well", 3, 5), ("berries", 36, 5)]), planner)
    play(sim, 1)
    first, second = (order.target for order in sim.teams["islanders"].orders.values())
    assert abs(complex(*first.position) - complex(*second.position)) > 6
    assert why(sim.survivors[1]).now == "Scouting: Ada wants food and water found."
    assert play(sim, 60, lambda: all(s.memory["food"] and s.memory["drink"] for s in sim.survivors))
    play(sim, 1)
    assert not sim.teams["islanders"].orders


@both_planners
def test_an_order_comes_before_a_mild_need_and_after_a_critical_one(planner):
    bram = person("Bram", 20, 5, tiredness=60, rates={"hunger": 0, "thirst": 0})
    sim = start(field(ada(19, 5), bram, objects=[("hut", 24, 5)], size=(70, 12)), planner)
    bram = sim.survivors[1]
    play(sim, 2)
    assert pursues(bram, "scout")
    bram.facts["tiredness"] = 81  # at its weight, still less urgent than an order
    assert play(sim, 2, lambda: pursues(bram, "rested"))


@both_planners
@pytest.mark.parametrize("is_wolf_known", [True, False])
def test_a_sleeper_is_guarded_while_a_danger_is_known(planner, is_wolf_known):
    things = [("hut", 6, 5), ("well", 8, 3), ("berries", 8, 7)]
    people = ada(2, 5, sight=30), person("Bram", 5, 5, tiredness=85)
    wolves = [person("wolf", 28, 5, range=0)] * is_wolf_known
    sim = start(field(*people, objects=things, predators=wolves), planner)
    leader, bram = sim.survivors
    play(sim, 12)
    assert pursues(leader, "guard Bram") == is_wolf_known
    if is_wolf_known:
        assert leader.distance_to(bram.position) < 3.5
        assert "Ada, who leads, wants a watch kept while Bram sleeps" in why(leader).now
        assert play(sim, 15, lambda: leader.action_counts["stand_guard"])


@both_planners
def test_water_is_fetched_for_one_who_is_far_from_it(planner):
    kinds = {**KINDS, "well": {**KINDS["well"], "carry": 1}}
    people = ada(8, 2), person("Bram", 2, 5), person("Cleo", 35, 5, thirst=70, speed=0.2)
    things = [("well", 4, 5), ("berries", 10, 2)]
    sim = start(field(*people, objects=things, kinds=kinds), planner)
    *others, cleo = sim.survivors
    assert play(sim, 20, lambda: any(pursues(each, "fetch water for Cleo") for each in others))
    (runner,) = (each for each in others if pursues(each, "fetch"))
    assert "wants water brought to Cleo" in why(runner).now
    assert play(sim, 40, lambda: cleo.consumed)
    assert cleo.consumed[0]["object"] == "well 1"
    assert cleo.position[0] > 20
    assert runner.action_counts["hand_over_well"] == 1


def skirmish():
    """Each red archer is nearest to a different enemy, and one of those is wounded."""
    archer = {"weapons": ["ranged"], "bravery": 0.9}
    blue = {"team": "blue", "facing": 180, "speed": 0.1, **archer}
    return field(
        ada(10, 4, **archer),
        person("Bram", 10, 7, **archer),
        person("Cleo", 10, 5, **{**archer, "bravery": 1}),
        person("Finn", 17, 4, **blue),
        person("Gus", 17, 7, health=50, **blue),
    )


@both_planners
def test_they_attack_the_weakest_together(planner):
    sim = start(skirmish(), planner)
    play(sim, 2)
    assert [survivor.goal.name for survivor in sim.survivors[:3]] == ["attack Gus"] * 3
    assert "Ada has called for an attack on Gus together" in why(sim.survivors[1]).now
    assert play(sim, 10, lambda: not sim.survivors[4].alive)
    assert sim.survivors[3].facts["health"] > 50


def test_the_bravest_takes_over_from_a_dead_leader_until_none_is_left():
    sim = start(skirmish())
    (leader, bram, cleo, *_), team = sim.survivors, sim.teams["islanders"]
    play(sim, 1)
    leader.hurt(100, "a fall")
    play(sim, 2)
    assert team.leader is cleo
    assert "Cleo has called" in why(bram).now
    bram.hurt(100, "a fall")
    cleo.hurt(100, "a fall")
    play(sim, 1)
    assert (team.leader, team.orders) == (None, {})


def test_a_team_has_one_leader_even_as_a_crowd():
    with pytest.raises(InputError, match=r"agents\[1\].leader.*already has a leader, 'Ada'"):
        field(ada(0, 0), person("Bram", 1, 1, leader=True))
    crowd = with_agents(attrs.evolve(field(ada(0, 0)), seconds=1), 30)
    assert sum(spec.leader for spec in crowd.agents) == 1


@both_planners
def test_a_team_closes_ranks_and_then_goes_after_an_enemy_that_will_not_come(planner):
    ours = ada(6, 1, sight=30), person("Bram", 4, 10, sight=30), person("Cleo", 2, 5, sight=30)
    sentry = person("Zed", 24, 5, team="raiders", speed=0.1, sight=2)
    sim = start(field(*ours, sentry), planner)
    team, enemy = sim.survivors[:3], sim.survivors[3]
    play(sim, 6)
    assert all(pursues(member, "rally against Zed") for member in team)
    assert "Ada wants everyone together" in str(why(team[1]))
    assert max(math.dist(a.position, b.position) for a in team for b in team) < 4
    assert play(sim, 30, until=lambda: not enemy.alive)
