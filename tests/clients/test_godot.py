"""The add-on and its sample, in the real engine with the real server."""

import json
import re
import subprocess
import sys
import time
from pathlib import Path

import pytest

from benchmarks import serve
from benchmarks.godot import MISSING, ROOT, Project, find_godot

CASES = Path(__file__).with_name("cases.gd")


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    godot = find_godot() or pytest.skip(MISSING)
    return Project(godot, tmp_path_factory.mktemp("godot"), CASES, ROOT / "benchmarks/serve.gd")


@pytest.fixture
def play(project):
    def seen_in(case):
        output = project.run("--max-fps", "60", "--script", "cases.gd", "--", case, timeout=20)
        return json.loads(re.search(rf"^SEEN {case} (.*)", output, re.M)[1])

    return seen_in


def test_guards_patrol_fetch_plan_again_after_a_theft_and_chase(project):
    output = project.run("--fixed-fps", "60", "--quit-after", "1500")
    assert "ERROR" not in output
    assert "WARNING" not in output
    lines = iter(output.splitlines())
    for event in [
        "Bob finishes check_tower",
        "Bob finishes check_well",
        "Bob goes to Sword",
        "Thief steals Sword",
        "Bob goes to Axe",
        "Ann finishes fetch at Spear",
        "Ann goes to Thief",
        "Ann finishes chase at Thief",
        "Bob finishes check_stable",
        "Bob goes to",  # a second round
    ]:
        assert any(line.startswith(event) for line in lines), f"no {event!r} in turn:\n{output}"


def test_numbers_and_names_come_through_whole_in_three_dimensions(play):
    assert play("values") == {
        "same_point": True,
        "same_target": True,
        "exact": 0.3333333432674408,
        "types": {"weight": "float", "armed": "bool", "coins": "int"},
        "sword": {"taken": True},
        "bell": 1,
        "log": [],
    }


def test_a_blocked_agent_goes_elsewhere_and_says_why(play):
    goes_far, why = play("blocked_without_lockstep")
    assert goes_far
    assert "far" in why


def test_a_bad_change_loses_only_itself(play):
    seen = play("bad_changes")
    flat, armed = seen["log"]
    assert "points in this world have 2 numbers" in flat
    assert armed.startswith("update.ann.facts.armed: ")
    assert seen["mood"] == "calm"


def test_messages_larger_than_a_pipe_and_names_that_repeat(play):
    assert play("large_messages") == [1500, "crate of a long name, " * 3 + "é1500", []]


def test_entities_come_and_go_within_a_frame(play):
    seen = play("coming_and_going")
    assert seen == {"walks": True, "names": ["sword", "ann"], "log": ["it has left the world"]}


def test_a_paused_game_is_saved_and_restored_in_mid_action(play):
    seen = play("saved_while_paused")
    assert seen.pop("elapsed") == pytest.approx(0.5, abs=0.3)
    assert seen.pop("mood") is None
    names = ["well", "sword", "ann", "later"]
    assert seen == {"still": True, "results": [False, True], "weight": 0.5, "y": 0, "names": names}


def test_the_game_outlives_its_server(play):
    seen = play("killed")
    assert "has ended" in seen["failed"]
    assert seen == {"failed": seen["failed"], "walks": False, "why": seen["failed"]}


@pytest.mark.parametrize(
    ("case", "words"),
    [
        ("missing", "`no-such-goap serve`"),
        ("crashed", "No module named 'no_such_module'"),
        ("hung", "no reply in 0.3 s"),
        ("chatty", "no reply: Welcome"),
        ("bad_domain", "did you mean 'effects'"),
        ("no_domain", "no domain file 'res://gone.toml'"),
    ],
)
def test_a_failed_start_gives_its_cause(play, case, words):
    assert words in play(case)


@pytest.mark.skipif(sys.platform != "linux", reason="looks for processes as Linux does")
class TestOnLinux:
    def test_the_server_ends_with_its_node(self, play):
        assert play("left") is True

    def test_the_server_ends_when_the_game_is_killed(self, project):
        command = project.command("--script", "cases.gd", "--quit-after", "9000", "--", "endless")
        with subprocess.Popen(command, env=project.environment, stdout=subprocess.PIPE) as game:
            server = next(int(line.split()[1]) for line in game.stdout if b"SERVER" in line)
            was_running = is_running(server)
            game.kill()
        deadline = time.monotonic() + 20
        while is_running(server) and time.monotonic() < deadline:
            time.sleep(0.05)
        assert was_running
        assert not is_running(server)

    def test_the_benchmark_divides_the_time(self, project):
        patrol, alarm = serve.measure(project, agents=5, seconds=1, lockstep=True)
        assert patrol["replies"] == pytest.approx(60, abs=3)
        assert 0 < alarm["runtime"] < alarm["server"]
        assert alarm["orders"] >= 5
        assert serve.row(alarm).startswith("| Alarm, lockstep | ")


def is_running(process):
    try:
        return ") Z " not in Path(f"/proc/{process}/stat").read_text()
    except OSError:
        return False


def test_the_manuals_script_compiles(project):
    manual = (ROOT / "docs/engines.md").read_text(encoding="utf-8")
    (project.folder / "manual.gd").write_text(re.search(r"```gdscript\n(.*?)```", manual, re.S)[1])
    assert "ERROR" not in project.run("--check-only", "--script", "manual.gd")


def test_a_script_error_is_noticed(project):
    script = "extends SceneTree\nfunc _initialize():\n\tquit()\n\tget('nothing').nothing()\n"
    (project.folder / "broken.gd").write_text(script)
    with pytest.raises(RuntimeError, match="SCRIPT ERROR"):
        project.run("--script", "broken.gd")
