import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from goap.cli.main import main

TEA = """
goal.tea = true
actions.boil.effects.water_hot = true
actions.brew = { pre = { water_hot = true }, effects = { tea = true } }
"""
TYPO = TEA.replace("{ water", "{ watter")


@pytest.fixture
def run(tmp_path):
    def run(command, text, *options):
        file = tmp_path / "problem.toml"
        file.write_text(text, encoding="utf-8")
        return CliRunner().invoke(main, [command, str(file), *options], catch_exceptions=False)

    return run


def test_exit_codes(run):
    assert [run("check", text).exit_code for text in (TEA, TYPO, "goal = ")] == [0, 1, 2]
    assert run("check", TYPO, "--outside", "watter_*").exit_code == 0


def test_findings_as_json(run):
    result = json.loads(run("check", TYPO, "--json").stdout)
    first = result["findings"][0]
    assert (result["ok"], first["kind"], first["suggestion"]) == (False, "typo", "water_hot")


def test_mixed_kinds_are_a_finding_that_names_both_uses(run):
    result = run("check", TEA + "start.water_hot = 3")
    assert result.exit_code == 1
    assert "start.water_hot" in result.stdout and "actions.boil.effects.water_hot" in result.stdout


@pytest.mark.parametrize("command", ["check", "plan"])
def test_names_stay_text(run, command):
    assert r"a\x1b[2J\nb" in run(command, 'goal."a\\u001b[2J\\nb" = true').stdout


def test_plan_says_why_there_is_none(run):
    why = "needs brew, which needs watter_hot; no action sets it; did you mean water_hot?"
    assert why in run("plan", TYPO).stdout
    assert why in json.loads(run("plan", TYPO, "--json").stdout)["explanation"]


def test_the_command_starts_without_the_analysis():
    script = "import sys, goap.cli.main; assert not {'networkx', 'goap.analysis'} & {*sys.modules}"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
