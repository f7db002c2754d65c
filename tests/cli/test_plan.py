import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from goap.cli.main import main
from goap.cli.planners import PLANNERS

FIREWOOD = """
goal.wood.at_least = 3
actions.get_axe = { cost = 2, effects = { has_axe = true } }
actions.chop = { cost = 4, pre = { has_axe = true }, effects = { wood = { add = 1 } } }
"""


@pytest.fixture
def file(tmp_path):
    return tmp_path / "problem.toml"


@pytest.fixture
def plan(file):
    def run(text, *options):
        file.write_text(text, encoding="utf-8")
        return CliRunner().invoke(main, ["plan", str(file), *options], catch_exceptions=False)

    return run


@pytest.mark.parametrize("planner", PLANNERS)
def test_a_plan_as_json(plan, planner):
    run = plan(FIREWOOD, "--json", "--planner", planner)
    result = json.loads(run.stdout)
    assert (run.exit_code, result["found"], result["cost"]) == (0, True, 14)
    assert result["steps"] == ["get_axe", "chop", "chop", "chop"]
    assert result["expanded"] > 0 and result["seconds"] > 0


def test_a_plan_for_reading(plan):
    lines = plan(FIREWOOD).stdout.splitlines()
    assert lines[:3] == ["Plan: 4 steps, cost 14", "   1. get_axe  2", "   2. chop     4"]
    assert "already met" in plan("goal.x = false").stdout


def test_a_goal_that_was_passed_over_is_named(plan):
    goals = "goals.a = {priority = 2, conditions.x = 1}\ngoals.b.conditions.y = 1\n"
    lines = plan(goals + "actions.do.effects.y = 1").stdout.splitlines()
    assert lines[:2] == ["No plan for a (unreachable).", "Plan for b: 1 step, cost 1"]


@pytest.mark.parametrize(
    ("text", "options", "reason"),
    [
        ("goal.x = true", [], "unreachable"),
        (FIREWOOD, ["--max-nodes", "1"], "budget"),
        (FIREWOOD, ["--timeout", "1e-9", "--planner", "exhaustive"], "budget"),
    ],
)
def test_no_plan_exits_with_1(plan, text, options, reason):
    run = plan(text, "--json", *options)
    result = json.loads(run.stdout)
    assert (run.exit_code, result["found"], result["reason"]) == (1, False, reason)
    assert result["explanation"] in plan(text, *options).stdout


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("goal = ", []),
        ('"a\\nb" = 1', []),
        *((FIREWOOD, ["--timeout", value]) for value in ("nan", "inf", "0", "1,5")),
        *((FIREWOOD, ["--max-nodes", value]) for value in ("0", "x")),
        (FIREWOOD, ["--planner", "best"]),
        (FIREWOOD, ["--jsno"]),
    ],
)
def test_bad_input_is_one_line_and_exit_2(plan, text, options):
    run = plan(text, *options)
    assert (run.exit_code, run.stdout, len(run.stderr.splitlines())) == (2, "", 1)


def test_names_stay_text_on_an_ascii_terminal(file):
    file.write_text('goal.x = true\nactions."[red]\\u001b[2J斧".effects.x = true', encoding="utf-8")
    environment = {**os.environ, "PYTHONIOENCODING": "ascii"}
    command = [sys.executable, "-m", "goap", "plan", file]
    run = subprocess.run(command, capture_output=True, env=environment, check=True)
    assert rb"[red]\x1b[2J\u65a7" in run.stdout


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX pipes")
def test_a_closed_pipe_ends_quietly(file):
    file.write_text(FIREWOOD)
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "goap", "plan", file]
    run = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (run.returncode, run.stderr) == (141, b"")
