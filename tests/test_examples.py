import json
import os
import runpy
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest
from click.testing import CliRunner

from goap import Action, Goal, Problem
from goap.testing import check_planner

EXAMPLES = Path(__file__).parent.parent / "examples"
TextbookPlanner = runpy.run_path(str(EXAMPLES / "textbook_planner.py"))["TextbookPlanner"]


def output_of(name, capsys):
    runpy.run_path(str(EXAMPLES / name), run_name="__main__")
    return capsys.readouterr().out


def test_the_textbook_planner_prefers_the_key_to_force(capsys):
    assert output_of("textbook_planner.py", capsys) == "fetch_key, unlock (cost 3)\n"


def test_the_textbook_planner_is_complete_and_cheapest():
    check_planner(TextbookPlanner, optimal=True)


def test_counting_unmet_conditions_is_sound_but_not_cheapest():
    class Counting(TextbookPlanner):
        def heuristic(self, problem, goal, state):
            return sum(not wanted.holds(state[fact]) for fact, wanted in goal.conditions.items())

    actions = [
        Action("fetch_key", effects={"has_key": True}, cost=0.1),
        Action("unlock", pre={"has_key": True}, effects={"inside": True}, cost=0.1),
        Action("break_door", effects={"inside": True}),
    ]
    door = [Problem({}, Goal("enter", {"inside": True}), actions)]
    check_planner(TextbookPlanner, problems=door)
    check_planner(Counting, optimal=False, problems=door)
    with pytest.raises(AssertionError, match="fails the property 'cheapest'"):
        check_planner(Counting, problems=door)


def test_the_guard_patrols_arms_itself_chases_and_patrols_again(capsys):
    before, after = output_of("guard.py", capsys).split("fetch_sword(sword), attack(intruder)")
    assert before.count("patrol(gate), patrol(tower)") >= 2
    assert "patrol(gate), patrol(tower)" in after
    assert "driven off" in after


def test_the_pizza_is_ordered_or_baked_as_money_and_time_allow(capsys):
    bake, order = "buy_ingredients, make_dough, bake, eat", "phone_pizzeria, wait_for_delivery, eat"
    assert output_of("pizza.py", capsys).splitlines() == [
        f"A free evening: {bake} (cost {6 + 60 * 0.1:g})",
        f"A busy evening: {order} (cost {18 + 30})",
        f"Busy but short of money: {bake} (cost {6 + 60})",
        f"The film starts soon: {order} (cost {18 + 30 * 0.1:g})",
        "Short of both: no pizza",
    ]


def test_an_axe_is_crafted_for_four_fences_but_not_for_one(capsys):
    one, four = output_of("crafting.py", capsys).splitlines()
    assert one.endswith("27 s: gather_log x2, make_fence x1, saw_planks x2")
    assert four.endswith(
        "66 s: chop_log x6, gather_log x1, make_axe x1, make_fence x4, saw_planks x7"
    )


def report_with_plugin(demo, *options, hash_seed=None):
    plugin = EXAMPLES / demo.replace("_sim", "_plugin.py")
    arguments = ["--json", "--plugin", str(plugin), *options]
    if hash_seed is None:
        result = CliRunner().invoke(import_module(f"{demo}.cli").main, arguments)
        assert result.exit_code == 0, result.stderr
        return json.loads(result.stdout)
    command = [sys.executable, "-m", demo, *arguments]
    environment = {**os.environ, "PYTHONHASHSEED": hash_seed}
    run = subprocess.run(command, capture_output=True, check=True, env=environment, timeout=120)
    return json.loads(run.stdout)


@pytest.mark.parametrize("planner", ["astar", "needs"])
def test_the_shops_plants_are_watered_again_after_ten_minutes(planner):
    report = report_with_plugin("shop_sim", "--minutes", "14", "--planner", planner)
    assert report["objects"] == {"plant": 2, "tap": 1}
    assert report["actions"]["fill_can"] >= report["actions"]["water_plant"] == 4
    assert report["served"] > 0


@pytest.mark.parametrize("planner", ["astar", "needs"])
def test_the_castaways_feed_the_beacon_again_when_it_has_burnt_out(planner):
    report = report_with_plugin("survival_sim", "--seconds", "230", "--planner", planner)
    fed, gathered = (
        sum(agent["actions"][action] for agent in report["agents"])
        for action in ("feed_beacon", "gather_wood")
    )
    assert fed == 2 and gathered >= 4


@pytest.mark.parametrize(
    "run", [("shop_sim", "--minutes", "3"), ("survival_sim", "--seconds", "30")]
)
def test_a_plugin_gives_the_same_run_under_any_hash_seed(run):
    assert report_with_plugin(*run, hash_seed="1") == report_with_plugin(*run, hash_seed="2")
