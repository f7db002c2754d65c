"""Every later release must open the files in format_1, so they are never edited."""

import tomllib

import pytest

from goap import AStarPlanner, load_problem
from goap.files import structure
from shop_sim.settings import ShopSettings, load_shop
from survival_sim.config.scenario import Scenario, load_scenario
from tests.files.formats import SAVED, read_grid, read_plugin, read_trace, text_of


def assert_holds(loaded, written):
    """Everything that was written is there, among the defaults."""
    if isinstance(written, dict):
        for key, value in written.items():
            assert_holds(loaded[key], value)
    elif isinstance(written, list):
        for each, value in zip(loaded, written, strict=True):
            assert_holds(each, value)
    else:
        assert loaded == written


@pytest.mark.parametrize("name", ["problem.toml", "problem.json"])
def test_a_problem(name):
    problem = load_problem(SAVED / name)
    assert problem == load_problem(SAVED / "problem.toml")
    assert [(goal.name, goal.priority) for goal in problem.goals] == [("warm hut", 2), ("stock", 0)]
    assert [(need.fact, need.rate, need.critical) for need in problem.needs] == [("cold", 0.5, 80)]
    assert set(problem.bounds) == {"wood", "cold"}
    found = AStarPlanner().plan(problem)
    steps = ["get_axe", "walk to the forêt", "chop", "chop", "light"]
    assert ([step.name for step in found.steps], found.cost) == (steps, 12.5)


@pytest.mark.parametrize(
    ("name", "load"), [("shop.toml", load_shop), ("scenario.toml", load_scenario)]
)
def test_a_demo_s_file(name, load):
    written = tomllib.loads(text_of(name))
    del written["format"]
    if "map_file" in written:
        written["map"] = text_of(written.pop("map_file"))
    assert_holds(load(SAVED / name).as_data(), written)


@pytest.mark.parametrize(
    ("name", "key", "cls", "meddlings"),
    [
        ("shop.jsonl", "settings", ShopSettings, "spill empty_shelf crowd hire dismiss manager"),
        ("survival.jsonl", "scenario", Scenario, "food wall predator"),
    ],
)
def test_a_trace(name, key, cls, meddlings):
    header, events, cut_at = read_trace(SAVED / name)
    assert (len(events), cut_at) == (text_of(name).count("\n") - 1, None)
    assert [event["what"] for event in events if event["event"] == "meddle"] == meddlings.split()
    assert_holds(structure(header[key], cls).as_data(), header[key])


@pytest.mark.parametrize("name", ["plain.map", "moving_ai.map"])
def test_a_map(name):
    rows = ["".join(".@"[blocked] for blocked in row) for row in read_grid(SAVED / name)]
    assert rows == ["......", ".@@@..", "...@.."]


def test_a_plugin():
    assert read_plugin(SAVED / "plugin.py") == ["bonne", "journée"]
