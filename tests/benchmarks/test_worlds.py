import json
from pathlib import Path

import attrs
import pytest
from click.testing import CliRunner

from benchmarks.worlds import __main__ as command
from benchmarks.worlds import witness
from benchmarks.worlds.generator import main_hazard, winnable_world
from survival_sim import Survival, load_scenario
from survival_sim.config.scenario import AgentSpec

ROOT = str(Path(__file__).parents[2])


def test_worlds_load_repeat_and_have_everything_within_a_walk(tmp_path):
    for seed, file in command.write_worlds(range(16), tmp_path).items():
        assert file.read_text() == json.dumps(winnable_world(seed))
        sim = Survival(load_scenario(file))
        assert main_hazard(seed) in sim.scenario.name
        assert all(one.can_reach(it.position) for one in sim.survivors for it in sim.resources)


@pytest.mark.parametrize("sort", ["food", "drink"])
def test_nobody_lasts_without_food_or_without_water(tmp_path, sort):
    scenario = load_scenario(command.write_worlds([3], tmp_path)[3])
    rest = tuple(it for it in scenario.objects if scenario.kinds[it.kind].kind != sort)
    report = Survival(attrs.evolve(scenario, objects=rest)).run()
    assert not any(agent["alive"] for agent in report["agents"])


def test_the_witness_assumes_the_real_rules(tmp_path):
    scenario = load_scenario(command.write_worlds([0], tmp_path)[0])
    body, combat, agent = scenario.body, scenario.combat, AgentSpec(name="Ada", position=(0, 0))
    assert (body.starving, agent.speed) == (witness.STARVING, witness.SPEED)
    assert combat.melee_damage * agent.strength / combat.melee_seconds == witness.BLOW
    assert combat.predator_sight == witness.PREDATOR_SIGHT


@pytest.mark.parametrize(
    ("well", "is_guarded", "health"),
    [
        ({}, False, 100),
        ({}, True, 100 - 13 - 7 - 40),  # at 100 from 50 s until the first drink ends, at 70 s
        ({"harms": {"health": 1}}, False, -100),
        ({"portions": 1}, False, -40),  # at 0 after 10 s, and at 100 from 110 s
    ],
)
def test_the_witness_counts_thirst_poison_portions_and_wounds(well, is_guarded, health):
    scenario = {
        "seconds": 250 if well else 70,
        "kinds": {"well": {"benefits": {"thirst": 99}, "seconds": 5, **well}},
        "objects": [{"kind": "well"}],
        "agents": [{"hunger": 0, "thirst": 50, "rates": {"hunger": 0.1, "thirst": 1}}],
    }
    assert witness.least_health(scenario, [witness.Stop([0], is_guarded)], 2, 40) == health


def test_a_death_is_counted_listed_and_saved(tmp_path, monkeypatch):
    doomed = {"name": "dry", "map": "..", "seconds": 9}
    doomed["agents"] = [
        {"name": "Ada", "position": [0, 0], "thirst": 100, "health": 3},
        {"name": "Bo", "position": [1, 0]},
    ]
    monkeypatch.setattr(command, "winnable_world", lambda seed: doomed)
    options = ["--count", "1", "--planner", "astar", "--deaths", "--save", str(tmp_path)]
    shown = CliRunner().invoke(command.main, [ROOT, *options]).output
    assert "| Now | astar | 1 of 2 (50.0%) | 1 of 2" in shown
    assert "| Baseline | astar | 1 of 2 (50.0%)" in shown
    assert shown.count("astar, world 0 (dry): Ada died at 3 s: thirst") == 1
    assert load_scenario(tmp_path / "world-0.json").name == "dry"
