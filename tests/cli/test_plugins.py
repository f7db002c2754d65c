import json
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from shop_sim.cli import main as shop_sim
from survival_sim.cli import main as survival_sim

JOB = """\
from goap import *
class Dust(Task):
    target = "shelf"
    {}
def setup(shop):
    shop.add_job(Dust, priority=500)
"""
GOAL = "from goap import *\ndef setup(sim):\n    pass\n    sim.add_goal({})\n"
NOTHING = "def setup(simulation):\n    pass\n"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(demo, source, *more):
    if source is not None:
        Path("mine.py").write_bytes(source if isinstance(source, bytes) else source.encode())
    length = ["--minutes", "2"] if demo is shop_sim else ["--seconds", "3"]
    return CliRunner().invoke(demo, ["--json", *length, "--plugin", "mine.py", *more])


def complaint(result):
    assert (result.exit_code, result.stdout) == (2, ""), result.exception
    (line,) = [line for line in result.stderr.splitlines() if not line.startswith("Simulating")]
    return line


@pytest.mark.parametrize(
    ("source", "place", "cause"),
    [
        (None, "", "no such file"),
        (b"\x00\x01\x02\x03\x04", "", ""),
        ("", "", "must define setup"),
        ("\ndef set_up(shop): pass", "line 2: ", "rename 'set_up'"),
        ("\ndef setup(): pass", "line 2: ", "one argument"),
        ("async def setup(shop): pass", "line 1: ", "plain function"),
        ("setup = 3", "line 1: ", "plain function"),
        ("\ndef setup(shop)\n", "line 2: ", "SyntaxError"),
        ("\n\nreturn\n", "line 3: ", "SyntaxError"),
        ("\nimport no_such_module", "line 2: ", "No module named 'no_such_module'"),
        ("import sys\nsys.exit(0)", "line 2: ", "SystemExit"),
        ("import json\ndef f():\n  json.loads('')\ndef setup(s):\n  f()", "line 3: ", "JSON"),
        ("def setup(shop):\n  shop.world.after(9, lambda: 1 / 0)", "line 2: ", "ZeroDivision"),
        ("def f(x): pass\ndef setup(shop):\n  shop.world.after(9, f)", "line 1: ", "missing 1"),
        ("def setup(shop):\n  shop.add_employee_action(3)", "line 2: ", "Task or Action"),
        ("def setup(shop):\n  shop.add_customer_goal('rich')", "line 2: ", "expected a Goal"),
        ("def setup(shop):\n  shop.add_object('urn', (0, 5))", "line 2: ", "open cell is (1, 5)"),
        ("def setup(shop):\n  shop.add_object('urn', (99, 5))", "line 2: ", "off the"),
        ("def setup(shop):\n  shop.add_object('urn', (1.5, 5))", "line 2: ", "whole numbers"),
        ("def setup(shop):\n  shop.add_object('till', (1, 5))", "line 2: ", "uses the tag"),
        (JOB.format("target = None"), "line 6: ", "needs a target"),
        (JOB.format("cost = -1"), "line 4: ", "cost"),
        (JOB.format("pre = ['has_mop']"), "line 4: ", "dict of facts"),
        (JOB.format("effects = 7"), "line 4: ", "dict of facts"),
        (JOB.format("pre = {'cargo': 3}"), "line 4: ", "cargo"),
        (JOB.format("def cost(self, state, shelf): return 'dear'"), "line 4: ", "'dear'"),
        (JOB.format("def cost(self, state, shelf): return shelf.dust"), "line 4: ", "'dust'"),
        (JOB.format("def when(self, state, shelf): return 1 / 0"), "line 4: ", "ZeroDivision"),
        (JOB.format("def targets(self, employee): return 1 / 0"), "line 4: ", "ZeroDivision"),
        (JOB.format("def on_finish(self, employee, shelf): [][0]"), "line 4: ", "IndexError"),
        (JOB.format("def on_finish(self): pass"), "line 4: ", "positional argument"),
    ],
)
def test_a_fault_in_a_shop_plugin_is_one_line_with_its_place(source, place, cause):
    line = complaint(run(shop_sim, source))
    assert line.startswith(f"error: mine.py: {place}")
    assert cause in line


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (GOAL.format("Goal('rich', ['gold'])"), "conditions"),
        (GOAL.format("Goal('rich', {'gold': True}, lambda state: 1 / 0)"), "ZeroDivision"),
        (GOAL.format("Goal('rich', {'gold': True}, lambda state: 'high')"), "'high'"),
        (GOAL.format("sim.add_object('raft', (0, 0))"), "not water"),
        (GOAL.format("sim.add_object('food', (29, 15))"), "berries"),
    ],
)
def test_a_fault_in_a_survival_plugin_is_one_line_with_its_place(source, cause):
    line = complaint(run(survival_sim, source))
    assert line.startswith("error: mine.py: line 4: ")
    assert cause in line


def test_the_plugin_at_fault_is_the_one_named(tmp_path):
    (tmp_path / "other.py").write_text(JOB.format("cost = -1"))
    assert "other.py: line 4" in complaint(run(shop_sim, NOTHING, "--plugin", "other.py"))


def test_a_plugin_is_neither_run_twice_nor_overwritten(tmp_path):
    assert "twice" in complaint(run(shop_sim, NOTHING, "--plugin", "./mine.py"))
    assert "already uses" in complaint(run(shop_sim, NOTHING, "--trace", "mine.py"))
    assert (tmp_path / "mine.py").read_text("utf-8") == NOTHING


@pytest.mark.parametrize("demo", [shop_sim, survival_sim])
def test_the_trace_header_has_the_names_of_the_plugins_and_no_paths(demo, tmp_path):
    (tmp_path / "other.py").write_text(NOTHING)
    run(demo, NOTHING, "--plugin", str(tmp_path / "other.py"), "--trace", "run.jsonl")
    header = json.loads((tmp_path / "run.jsonl").read_text("utf-8").splitlines()[0])
    assert header["plugins"] == ["mine.py", "other.py"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_plugin_is_an_ordinary_module_however_it_was_saved(encoding):
    source = (
        "from __future__ import annotations\r\nimport dataclasses\r\n"
        "@dataclasses.dataclass\r\nclass Café:\r\n    tag: str = 'café'\r\n"
        "def setup(shop):\r\n    shop.add_object(Café().tag, (1, 5))\r\n"
        "if __name__ == '__main__':\r\n    raise SystemExit\r\n"
    )
    assert json.loads(run(shop_sim, source.encode(encoding)).stdout)["objects"] == {"café": 1}
    assert not [name for name in sys.modules if "mine.py" in name]


@pytest.mark.parametrize("demo", [shop_sim, survival_sim])
def test_what_a_plugin_prints_stays_out_of_the_json(demo):
    source = "print('one')\ndef setup(sim):\n    print('two')\n"
    result = run(demo, source + "    sim.world.after(1, lambda: print('three'))\n")
    assert json.loads(result.stdout)["seed"] == 1
    assert {"one", "two", "three"} <= set(result.stderr.splitlines())
