"""The soak runs, and each of its checks can fail."""

import json

import pytest
from click.testing import CliRunner

from benchmarks.soak.__main__ import main
from benchmarks.soak.cases import DEMOS, Case, first_fault
from goap import ActionFailed, NoPlan, Task
from goap.files import structure
from goap.model import Reason
from shop_sim import Shop, load_shop
from survival_sim import Survival, load_scenario
from survival_sim.config.scenario import Scenario
from survival_sim.invariants import violations


def meadow(*, planner=None, **agent):
    data = {
        "map": "......\n...#..\n......",
        "seconds": 80,
        "kinds": {"figs": {"kind": "food", "benefits": {"hunger": 50}, "portions": 9}},
        "objects": [{"kind": "figs", "position": [2, 0]}],
        "agents": [{"name": "Ada", "position": [0, 0], "hunger": 100, **agent}],
    }
    sim = Survival(structure(data, Scenario, file="meadow.toml"), planner=planner)
    return sim, sim.survivors[0]


def fault_in(sim):
    return first_fault(DEMOS["shop" if isinstance(sim, Shop) else "survival"], sim)


def test_a_seed_runs_cleanly_and_is_saved_as_files_that_load(tmp_path):
    options = ["--count", "1", "--first-seed", "1", "--planner", "needs", "--save", str(tmp_path)]
    result = CliRunner().invoke(main, options)
    assert result.exit_code == 0, result.output
    assert result.output.count("1 runs, 0 with a fault") == 2
    assert load_shop(tmp_path / "shop-1-needs.json").products
    saved = tmp_path / "survival-1-needs.json"
    assert load_scenario(saved).agents
    assert json.loads(saved.read_bytes()) != json.loads(json.dumps(Case("survival", 2, "").data()))


def test_a_crash_exits_1_with_a_command_that_repeats_it(monkeypatch):
    monkeypatch.setattr(Shop, "update", lambda shop, dt: 1 / 0)
    command = Case("shop", 7, "astar").command
    result = CliRunner().invoke(main, command.split()[3:])
    assert result.exit_code == 1
    assert "ZeroDivisionError" in result.output
    assert command in result.output


def test_a_sound_world_has_no_fault():
    assert fault_in(meadow()[0]) is None


def test_a_step_that_overruns_is_caught():
    sim, ada = meadow()
    ada.actions["eat"].time_taken = lambda *_: 1000
    assert "overruns eat" in fault_in(sim)


def test_idleness_beside_a_plan_is_caught():
    class Defeatist:
        def plan(self, problem):
            return NoPlan(Reason.GAVE_UP)

    assert "does nothing, though 'fed' has a plan" in fault_in(meadow(planner=Defeatist())[0])


def test_endless_failure_is_caught():
    class Fumble(Task):
        effects, retry_after = {"hunger": 0}, 0

        def on_start(self, agent, target):
            raise ActionFailed("butterfingers")

    sim, _ = meadow()
    sim.add_action(Fumble)
    assert "again and again (fumble: butterfingers)" in fault_in(sim)


def test_starving_beside_food_is_caught():
    sim, ada = meadow(rates={"thirst": 0})
    ada.actions.remove("eat")
    assert "dying of hunger beside figs 1" in fault_in(sim)


def test_a_leap_is_caught():
    sim, ada = meadow(speed=0.1)
    sim.world.after(3, lambda: setattr(ada, "position", (5.5, 2.5)))
    assert "leapt" in fault_in(sim)


def test_a_shop_that_never_empties_is_caught():
    shop = Shop(load_shop().overridden(minutes=0, employees=0, arrivals=0))
    shop.admit().goals.remove("go home")
    assert "never empties" in fault_in(shop)


def wall_across_the_way(sim, ada):
    ada.walk_to((5.5, 0.5))
    sim.terrain.build_wall((4, 0))


@pytest.mark.parametrize(
    ("plant", "words"),
    [
        (lambda sim, ada: ada.facts.update(thirst=-1), "thirst of -1"),
        (lambda sim, ada: setattr(ada, "position", (3.5, 1.5)), "inside something solid"),
        (wall_across_the_way, "through something solid"),
        (lambda sim, ada: setattr(ada, "alive", False), "dead, but still does"),
        (lambda sim, ada: sim.world.reservations.reserve(ada, ada), "no right"),
        (lambda sim, ada: setattr(sim.resources[0], "portions", 10), "10 portions of 9"),
    ],
)
def test_a_broken_rule_of_the_survival_world_is_caught(plant, words):
    sim, ada = meadow()
    sim.update(1)
    assert violations(sim) == []
    plant(sim, ada)
    assert words in "\n".join(violations(sim))
