from collections import Counter

import attrs
import pytest

from survival_sim.combat.ballistics import ShotOutcome
from survival_sim.config.scenario import AgentSpec, load_scenario
from survival_sim.simulation import Survival
from tests.survival_sim.varying import PLANNERS, run, varied

WAR = load_scenario("war")
SEEDS = range(2)
ROWS = (22, 25, 18, 29, 21)
BOTH = ("melee", "ranged")

both_planners = pytest.mark.parametrize("planner", PLANNERS)


def band(team, size, **traits):
    """Archers in a line, a short walk behind their own walls."""
    traits = {"weapons": ("ranged",), "sight": 20, **traits}
    return [
        AgentSpec(
            name=f"{team} {number}",
            team=team,
            position=(24, row) if team == "red" else (39, 47 - row),
            facing=0 if team == "red" else 180,
            **traits,
        )
        for number, row in enumerate(ROWS[:size])
    ]


def battle(red, blue, planner, seed, seconds):
    scenario = varied(attrs.evolve(WAR, agents=(*red, *blue), objects=()), seed)
    return run(scenario, planner, seed=seed, seconds=seconds)


def started(events, team):
    return Counter(e["action"] for e in events if e["event"] == "start" and team in e["agent"])


def health(sim, team):
    return sum(each.facts["health"] for each in sim.survivors if each.team == team)


@pytest.fixture(scope="module", params=PLANNERS)
def as_shipped(request):
    return run(WAR, request.param, seconds=90)


def test_as_shipped_they_take_cover_shoot_close_in_run_and_die(as_shipped):
    sim, events = as_shipped
    done = sum((survivor.action_counts for survivor in sim.survivors), Counter())
    assert all(done[a] for a in ("take_cover", "attack_ranged", "attack_melee", "run_away"))
    assert {e["outcome"] for e in events if e["event"] == "shot"} == set(ShotOutcome)
    assert not all(survivor.alive for survivor in sim.survivors)
    teams = {survivor.name: survivor.team for survivor in sim.survivors}
    attacks = [e for e in events if e["event"] == "start" and e["action"].startswith("attack")]
    assert all(teams[e["agent"]] != teams[e["target"]] for e in attacks)


def test_nobody_is_attacked_who_has_not_been_seen(as_shipped):
    _, events = as_shipped
    seen, attacks = set(), 0
    for event in events:
        if event["event"] == "see":
            seen.add((event["agent"], event["target"]))
        elif event["event"] == "start" and event["action"].startswith("attack"):
            assert (event["agent"], event["target"]) in seen
            attacks += 1
    assert attacks


@both_planners
@pytest.mark.parametrize("seed", SEEDS)
def test_the_greatest_danger_is_the_target(planner, seed):
    blue = band("blue", 2)
    strongest = seed % 2
    blue[strongest] = attrs.evolve(blue[strongest], strength=2)
    _, events = battle(band("red", 2, strength=2, bravery=0.9), blue, planner, seed, 6)
    shots = [e for e in events if e["event"] == "shot" and e["agent"].startswith("red")]
    assert {shot["target"] for shot in shots} == {f"blue {strongest}"}


@both_planners
@pytest.mark.parametrize("seed", SEEDS)
def test_equals_shoot_from_cover(planner, seed):
    _, events = battle(band("red", 2), band("blue", 2), planner, seed, 15)
    for team in ("red", "blue"):
        done = started(events, team)
        assert done["take_cover"] >= 2
        assert done["attack_ranged"] > 2 * done["stand_ground"]


@both_planners
@pytest.mark.parametrize("seed", SEEDS)
def test_the_much_stronger_shoot_in_the_open(planner, seed):
    blue = band("blue", 1, speed=0.5)  # too slow to get out of range
    for strength, takes_cover in ((1, True), (4, False)):
        _, events = battle(band("red", 1, strength=strength), blue, planner, seed, 8)
        done = started(events, "red")
        assert done["attack_ranged"]
        assert bool(done["take_cover"]) == takes_cover


@both_planners
@pytest.mark.parametrize("seed", SEEDS)
def test_it_closes_in_on_an_archer_but_not_on_a_better_swordsman(planner, seed):
    red = band("red", 1, weapons=BOTH)
    _, events = battle(red, band("blue", 1), planner, seed, 10)
    assert started(events, "red")["attack_melee"]
    _, events = battle(red, band("blue", 1, weapons=BOTH, strength=1.3, aim=0.4), planner, seed, 3)
    assert not started(events, "red")["attack_melee"]


@both_planners
@pytest.mark.parametrize("seed", SEEDS)
def test_it_flees_a_much_stronger_enemy(planner, seed):
    blue = band("blue", 1, strength=3, weapons=("melee",))
    _, events = battle(band("red", 1, weapons=("melee",)), blue, planner, seed, 10)
    assert started(events, "red")["run_away"]
    assert not started(events, "red")["attack_melee"]
    assert not started(events, "blue")["run_away"]


@both_planners
def test_a_side_that_uses_cover_beats_an_equal_side_that_does_not(planner):
    red, blue = band("red", 3, bravery=0.8), band("blue", 3, bravery=0.8, uses_cover=False)
    sims = [battle(red, blue, planner, seed, 25)[0] for seed in range(4)]  # luck can decide one
    assert sum(health(sim, "red") - health(sim, "blue") for sim in sims) > 100


@both_planners
@pytest.mark.parametrize("seed", SEEDS)
def test_the_outnumbered_flee_more_often(planner, seed):
    _, events = battle(band("red", 4), band("blue", 2), planner, seed, 10)
    assert started(events, "blue")["run_away"] / 2 > started(events, "red")["run_away"] / 4


@pytest.mark.parametrize(
    ("shooter", "mark", "share_stopped"),
    [((32, 22), (26, 22), 0.75), ((26, 22), (32, 22), 0), ((22, 23), (26, 22), 0)],
    ids=["behind the wall", "over its own wall", "from the open side"],
)
def test_cover_stops_shots_only_from_the_far_side(shooter, mark, share_stopped):
    agents = AgentSpec(name="a", position=shooter, aim=0), AgentSpec(name="b", position=mark)
    sim = Survival(attrs.evolve(WAR, agents=agents))
    stopped = 0
    for _ in range(400):
        sim.combat.attacks.shoot(*sim.survivors)
        stopped += sim.combat.attacks.shots[-1].outcome is ShotOutcome.COVER
    assert stopped / 400 == pytest.approx(share_stopped, rel=0.1)


def test_no_way_of_fighting_makes_every_walk_worth_trying_first():
    sim = Survival(WAR)
    assert not [task.name for task in sim.combat.actions if "at" in (task.reads or ())]


def test_equal_seeds_give_equal_battles():
    first, again, other = (run(WAR, "needs", seed=seed, seconds=5)[1] for seed in (1, 1, 2))
    assert first == again != other
