import json
from pathlib import Path

import pytest
from click.testing import CliRunner
from PIL import Image

from goap.cli.explain import explain
from goap.cli.graph import graph

DOOR = """
goal.inside = true
actions.find_key = { cost = 2, effects = { has_key = true } }
actions.unlock = { pre = { has_key = true }, effects = { inside = true } }
actions.break_in = { cost = 5, effects = { inside = true } }
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(command, *options, text=DOOR):
        Path("door.toml").write_text(text)
        return CliRunner().invoke(command, ["door.toml", *options], catch_exceptions=False)

    return run


def test_explain(run):
    assert "has_key: False -> True, needed by unlock (2)" in run(explain).stdout
    data = json.loads(run(explain, "--why-not", "break_in", "--json").stdout)
    assert data["alternatives"] == [{"cost": 5, "steps": ["break_in"]}]
    assert data["why_not"]["extra_cost"] == 2


def test_explain_with_no_plan_or_an_unknown_action(run):
    result = run(explain, text="goal.wings = true")
    assert result.exit_code == 1 and "wings" in result.stdout
    result = run(explain, "--why-not", "unlok")
    assert result.exit_code == 2 and "did you mean 'unlock'" in result.stderr


def test_graph_formats(run):
    assert run(graph).stdout.startswith("digraph")
    assert run(graph, "--search", "--format", "mermaid").stdout.startswith("flowchart")
    for name, start in {"a.dot": "digraph", "a.mmd": "flowchart", "a.SVG": "<svg"}.items():
        run(graph, "-o", name)
        assert Path(name).read_text("utf-8").startswith(start)
    run(graph, "-o", "a.png")
    with Image.open("a.png") as picture:
        assert picture.format == "PNG"


@pytest.mark.parametrize("options", ["-o a.pdf", "-o no/a.png", "-o a.png --format dot"])
def test_a_bad_output_leaves_nothing(run, options):
    assert run(graph, *options.split()).exit_code == 2
    assert [path.name for path in Path().iterdir()] == ["door.toml"]


@pytest.mark.parametrize(
    ("goal", "options"), [('"key\\nforged"', []), ("inside", ["--why-not", "knock\nforged"])]
)
def test_a_line_break_in_a_name_starts_no_line_of_an_explanation(run, goal, options):
    text = DOOR.replace("goal.inside", f"goal.{goal}")
    text += 'actions."knock\\nforged".pre."key\\nforged" = true'
    said = run(explain, *options, text=text).stdout
    assert "key\\nforged" in said and "\nforged" not in said


def test_a_graph_that_mermaid_would_refuse_is_written_with_a_warning(run):
    ways = "".join(f"actions.way{n}.effects.out = true\n" for n in range(500))
    text = f"goal.out = true\n{ways}"
    assert "maxEdges" in run(graph, "-o", "a.mmd", text=text).stderr and Path("a.mmd").exists()
    assert not run(graph, "-o", "a.dot", text=text).stderr
