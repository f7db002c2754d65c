"""Predators that bar the way to what survivors need."""

import copy
import math
from itertools import groupby

import attrs
import pytest

from survival_sim.combat import risk
from survival_sim.combat.actions import AgainstFoe
from survival_sim.combat.trips import DEADLY
from survival_sim.config.scenario import AgentSpec, ObjectSpec, PredatorSpec, load_scenario
from survival_sim.simulation import Survival
from tests.survival_sim.varying import PLANNERS, run, with_subject

BASE = load_scenario("danger")
PLAIN = ["." * 30] * 19
BOW, SPEAR, NOTHING = ("ranged",), ("melee",), ()
LION = PredatorSpec(name="lion", position=(19, 9), range=0)

both_planners = pytest.mark.parametrize("planner", PLANNERS)


def waterhole(*weapons, predators=(LION,), rows=PLAIN, well=(20, 9), sip=5, **traits):
    """One thirsty traveller for each of `weapons`, in sight of the only well."""
    traits = {"thirst": 60, "hunger": 0, "tiredness": 0, "sight": 20, **traits}
    agents = [
        AgentSpec(name=f"P{n}", position=(8 - n, 9 + n), weapons=carried, **traits)
        for n, carried in enumerate(weapons)
    ]
    spring = attrs.evolve(BASE.kinds["spring"], seconds=sip)
    return attrs.evolve(
        BASE,
        map="\n".join(rows),
        kinds={**BASE.kinds, "spring": spring},
        objects=(ObjectSpec(name="well", kind="spring", position=well),),
        agents=tuple(agents),
        predators=tuple(predators),
    )


def lion(**changes):
    return attrs.evolve(LION, **changes)


def have_drunk(sim):
    return [bool(each.consumed) for each in sim.survivors]


def healths(sim):
    return [each.facts["health"] for each in sim.survivors]


def done(sim, action):
    return [each.action_counts[action] for each in sim.survivors]


@both_planners
@pytest.mark.parametrize(
    "pride",
    [[lion(strength=9, speed=4)], [lion(range=3)], [LION, lion(name="mate", position=(21, 11))]],
    ids=["fierce", "roaming", "two"],
)
def test_a_timid_archer_clears_the_well_while_the_others_wait(planner, pride):
    scenario = waterhole(BOW, SPEAR, NOTHING, predators=pride, bravery=0, aim=1, facing=0)
    sim, _ = run(scenario, planner, seconds=55)
    assert all(have_drunk(sim))
    assert healths(sim) == [100] * 3
    assert not any(each.alive for each in sim.predators)


def test_an_archer_who_is_not_thirsty_answers_a_comrade():
    scenario = waterhole(NOTHING, BOW, aim=1)
    thirsty, archer = scenario.agents
    agents = thirsty, attrs.evolve(archer, thirst=0)
    sim, _ = run(attrs.evolve(scenario, agents=agents), "needs", seconds=35)
    assert have_drunk(sim) == [True, False]


def test_a_predator_that_bars_nothing_is_left_alone():
    sim, _ = run(waterhole(BOW, well=(12, 3)), "needs", seconds=25)
    assert have_drunk(sim) == [True]
    assert sim.predators[0].facts["health"] == 100


def test_archers_shoot_and_run_from_one_that_sees_farther_than_they_shoot():
    keen = attrs.evolve(BASE.combat, predator_sight=10)
    sim, _ = run(attrs.evolve(waterhole(BOW, BOW), combat=keen), "needs", seconds=50)
    assert all(have_drunk(sim))


@both_planners
def test_three_gang_up_on_what_none_would_fight_alone(planner):
    sim, _ = run(waterhole(SPEAR, SPEAR, SPEAR, thirst=70), planner, seconds=40)
    assert all(have_drunk(sim))
    assert all(done(sim, "attack_melee"))
    alone, _ = run(waterhole(SPEAR, thirst=70), planner, seconds=40)
    assert done(alone, "attack_melee") == [0]


@both_planners
@pytest.mark.parametrize(("sip", "survives"), [(2, True), (9, False)])
def test_even_the_timid_dash_in_the_end_but_never_to_their_death(planner, sip, survives):
    sim, events = run(waterhole(NOTHING, sip=sip, bravery=0, thirst=93), planner, seconds=35)
    assert have_drunk(sim) == [survives]
    assert sim.survivors[0].alive
    assert sum(e["event"] == "start" and e["action"] == "drink" for e in events) == survives


@both_planners
def test_those_who_are_not_thirsty_distract_it_while_one_drinks(planner):
    scenario = with_subject(waterhole(*[NOTHING] * 4, thirst=0), thirst=76)
    sim, _ = run(scenario, planner, seconds=35)
    assert have_drunk(sim) == [True, False, False, False]
    assert any(done(sim, "distract"))
    assert all(healths(sim))


@both_planners
@pytest.mark.parametrize(("strength", "passes"), [(1.5, True), (9, False)])
def test_with_all_safe_ground_searched_it_passes_a_guard_unless_that_kills(
    planner, strength, passes
):
    wall, gap = "." * 12 + "###" + "." * 15, "." * 30
    rows = [wall] * 8 + [gap] * 3 + [wall] * 8
    guard = lion(position=(13, 8), speed=1, strength=strength)
    scenario = waterhole(NOTHING, predators=[guard], rows=rows, well=(27, 1), thirst=70, sight=12)
    scenario = with_subject(scenario, position=(3, 9))
    sim, _ = run(scenario, planner, seconds=70)
    assert have_drunk(sim) == [passes]
    assert all(healths(sim))


@both_planners
def test_the_unarmed_share_a_dash_that_would_kill_one(planner):
    sim, _ = run(waterhole(*[NOTHING] * 4, thirst=76), planner, seconds=35)
    assert sum(have_drunk(sim)) >= 3
    assert all(healths(sim))


@both_planners
@pytest.mark.parametrize("has_river", [False, True])
def test_it_walks_round_a_guard_even_by_a_far_ford(planner, has_river):
    river = ["." * 15 + ("." if y in (1, 9) else "~") + "." * 14 for y in range(19)]
    guard = lion(position=(16, 9), strength=9, speed=4)
    rows = river if has_river else PLAIN
    scenario = waterhole(NOTHING, predators=[guard], rows=rows, well=(24, 9))
    sim, events = run(scenario, planner, seconds=20)
    assert have_drunk(sim) == [True]
    assert not any(e.get("action") in ("bite", "run_away") for e in events)


def test_it_turns_aside_when_told_that_a_predator_has_moved_into_its_way():
    far_off = lion(position=(30, 37), range=3, speed=0.1, strength=9)
    rows = ["." * 60] * 40
    sim = Survival(waterhole(NOTHING, NOTHING, predators=[far_off], rows=rows, well=(50, 9)))
    (walker, scout), [predator] = sim.survivors, sim.predators
    sim.update(0.1)
    scout.pause()
    walker.memory.notice(sim.resources[0])
    walker.memory.notice(predator)
    walker.reconsider()
    sim.update(1)
    assert walker.step.name == "drink" and len(walker.path) == 2
    predator.position = (38.5, 9.5)
    scout.memory.notice(predator)
    assert walker.memory.hear(scout.memory["creature"][0])
    sim.update(0.6)
    assert walker.step.name == "drink" and len(walker.path) > 2


def test_the_way_round_is_priced_as_the_longer_walk():
    sim = Survival(waterhole(NOTHING, predators=[lion(position=(16, 9))], well=(24, 9)))
    sim.update(0.6)
    walker = sim.survivors[0]
    walker.walk_to(walker.position)
    # Two tangents and an arc, round a circle of five to seven cells, less the straight 16.
    assert 1.5 < risk(walker, (24.5, 9.5)) < 4


def test_a_guard_behind_a_wall_is_no_danger():
    rows = [row if y != 7 else "." * 12 + "#" * 18 for y, row in enumerate(PLAIN)]
    sim, events = run(waterhole(NOTHING, rows=rows, well=(19, 6)), "needs", seconds=25)
    assert any(e["event"] == "see" and e["target"] == "lion" for e in events)
    assert have_drunk(sim) == [True]
    assert done(sim, "run_away") == [0]


def test_cover_that_a_predator_watches_is_not_run_for():
    rows = [row if y != 9 else "." * 12 + "o" + "." * 17 for y, row in enumerate(PLAIN)]
    duel = waterhole(BOW, rows=rows, predators=[], thirst=0, bravery=1, facing=20)
    rival = AgentSpec(name="Rex", team="rivals", position=(18, 9), weapons=BOW, speed=0.5)
    duel = attrs.evolve(duel, agents=(*duel.agents, rival))
    for predators, takes_cover in (((), True), ((lion(position=(13, 13)),), False)):
        _, events = run(attrs.evolve(duel, predators=predators), "needs", seconds=4)
        started = [e["action"] for e in events if (e["agent"], e["event"]) == ("P0", "start")]
        assert ("take_cover" in started) == takes_cover


def test_an_attack_can_be_ordered_and_goes_on_in_a_copy():
    sim = Survival(waterhole(BOW, BOW, thirst=0, facing=180, aim=1))
    sim.update(0.1)
    sim.combat.hunts.call(sim.survivors, sim.predators[0], level=70, seconds=30)
    sim.update(3)
    twin = copy.deepcopy(sim)
    for each in (sim, twin):
        each.update(15)
    assert sim.predators[0].died_at == twin.predators[0].died_at < math.inf


@both_planners
def test_with_all_safe_ground_searched_they_hunt_one_that_roams_before_the_rest(planner):
    rows = ["." * 19 + ("." if y == 9 else "#") + "." * 10 for y in range(19)]
    weak = lion(range=2, strength=0.6)
    scenario = waterhole(SPEAR, SPEAR, SPEAR, predators=[weak], rows=rows, well=(20, 2), thirst=72)
    sim, _ = run(scenario, planner, seconds=90)
    assert all(have_drunk(sim))


@both_planners
def test_one_who_dares_to_search_past_one_that_roams_does_not_turn_to_and_fro(planner):
    rows = ["." * 19 + ("." if y == 9 else "#") + "." * 10 for y in range(19)]
    scenario = waterhole(NOTHING, predators=[lion(range=2)], rows=rows, well=(20, 2), thirst=72)
    sim = Survival(scenario, planner=PLANNERS[planner]())
    (seeker,), daring = sim.survivors, []
    state = sim.combat.assessments[seeker]
    while seeker.alive and not seeker.memory["drink"] and sim.world.time < 90:
        sim.update(0.5)
        daring.append(state.dares_to_search)
    assert [dares for dares, _ in groupby(daring)] == [False, True]


def test_an_attack_that_is_ruled_out_can_still_be_priced():
    """The step under way is priced again whenever another plan might beat it."""
    sim = Survival(waterhole(NOTHING))
    sim.update(1)
    (unarmed,) = sim.survivors
    (foe,) = unarmed.memory["creature"]
    attacks = [task for task in sim.combat.actions if isinstance(task, AgainstFoe)]
    assert [task.cost({"at": None}, foe) for task in attacks] == [DEADLY] * 3
