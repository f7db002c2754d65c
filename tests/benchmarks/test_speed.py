import json
import sys

import pytest
from click.testing import CliRunner

from benchmarks.speed import measuring
from benchmarks.speed.__main__ import main
from benchmarks.speed.measuring import Bench, Measurement, fault_in
from benchmarks.speed.rows import Run, combat, first_plan
from benchmarks.speed.workloads import listed_in, read, varied
from goap import ExhaustivePlanner, Problem, load_problem

LADDER = {
    "start": {f"rung_{n}": n == 0 for n in range(6)},
    "goal": {"rung_5": True},
    "actions": {
        "jump": {"cost": 9, "pre": {"rung_0": True}, "effects": {"rung_5": True}},
        **{
            f"climb_{n}": {
                "pre": {f"rung_{n}": True},
                "effects": {f"rung_{n}": False, f"rung_{n + 1}": True},
            }
            for n in range(5)
        },
    },
}
CLIMB = [f"climb_{n}" for n in range(5)]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(measuring, "ROUNDS", 1)
    monkeypatch.setattr("benchmarks.speed.__main__.find_spec", lambda name: None)
    for part, name in (("pitfalls", "combat30"), ("crafting", "ladder"), ("competition", "up-1")):
        (tmp_path / part).mkdir()
        (tmp_path / part / f"{name}.json").write_text(json.dumps(LADDER))
        (tmp_path / part / "expected.csv").write_text(f"file,cheapest_cost\n{name}.json,5\n")
    return tmp_path


def test_every_row_is_printed_without_peers(folder):
    result = CliRunner().invoke(main, [str(folder), "--starts", "4"])
    assert result.exit_code == 0
    assert result.stderr.count("Skipped") == 3
    rows = [line.split(" | ") for line in result.stdout.split("\n\n")[0].splitlines()[2:]]
    assert [row[-2] for row in rows] == ["right"] * 6
    assert [row[3] for row in rows[:5]] == ["not judged"] * 4 + ["met"]
    assert "| ladder |" in result.stdout
    assert "| up-1 |" in result.stdout


def test_a_plan_dearer_than_expected_fails_the_run(folder):
    (folder / "crafting" / "expected.csv").write_text("file,cheapest_cost\nladder.json,4\n")
    result = CliRunner().invoke(main, [str(folder), "--only", "crafting"])
    assert result.exit_code == 1
    assert "**missed**" in result.stdout
    assert "1 dearer" in result.stdout


@pytest.mark.parametrize(
    ("answer", "fault"),
    [
        ({"steps": CLIMB, "cost": 5}, None),
        ({"steps": CLIMB, "cost": 4}, "mispriced"),
        ({"steps": CLIMB[1:]}, "invalid"),
        ({"steps": CLIMB[:-1]}, "invalid"),
        ({"steps": ["jump"]}, "dearer"),
        ({"steps": None}, "not found"),
    ],
)
def test_answers_are_checked_by_replay(folder, answer, fault):
    assert fault_in(answer, load_problem(folder / "crafting" / "ladder.json"), 5) == fault


def test_starts_differ_and_carry_their_cheapest_costs(folder):
    path = folder / "pitfalls" / "combat30.json"
    workload, loaded = varied(path, 32, flip=0.5), load_problem(path)
    assert len({tuple(start.values()) for start in workload.starts}) == 32
    for start, cost in zip(workload.starts, workload.costs, strict=True):
        result = ExhaustivePlanner().plan(Problem(start, loaded.goals, loaded.actions))
        assert start["rung_5"] != read(path)["goal"]["rung_5"]
        assert cost == (result.cost if result else None)


@pytest.mark.parametrize(
    ("peer_seconds", "verdicts"),
    [(0.4, [False, False]), (0.6, [False, True]), (11, [True, True])],
)
def test_targets_are_judged_by_the_ratio(folder, monkeypatch, peer_seconds, verdicts):
    seconds = {"ours": 1, "goap-ai": peer_seconds}
    monkeypatch.setattr(Bench, "measure", lambda _, name, __: Measurement(name, seconds[name], 1))
    run = Run(folder, Bench(dict.fromkeys(seconds, "python"), 15), None, 4)
    assert [next(row(run)).met for row in (combat, first_plan)] == verdicts


def test_a_run_past_the_limit_counts_as_the_limit(folder):
    bench = Bench({"ours": sys.executable}, 1e-9)
    found = bench.measure("ours", listed_in(folder / "crafting")["ladder"])
    assert (found.stopped, found.right, found.seconds) == (True, False, 1e-9)
