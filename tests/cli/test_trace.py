import json
import subprocess
import sys
import tracemalloc

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from goap.analysis.symptoms import find_symptoms
from goap.analysis.timeline import clock, describe
from goap.cli.main import main
from goap.files.trace import TraceFile

EVENTS = [
    (0, "Ada", "plan", {"goal": "fed", "steps": ["pick(bush)", "eat"], "cost": 4, "why": "start"}),
    (0, "Ada", "start", {"action": "pick", "target": "bush", "at": [1, 2]}),
    (2.5, None, "meddle", {"what": "wall", "at": [3, 4]}),
    (3, "Ada", "abort", {"action": "pick", "target": None, "cause": "no way"}),
    (4, "Bram", "order", {"goal": "clean", "worth": 2, "why": "dirt"}),
    (5, "Bram", "no_plan", {"goal": "clean", "reason": "budget"}),
    (70, "Ada", "sneeze", {"loud": True}),
]


def write(path, events, tail=""):
    lines = [{"seed": 1}, *({"t": t, "agent": a, "event": e, **rest} for t, a, e, rest in events)]
    path.write_text("".join(json.dumps(line) + "\n" for line in lines) + tail)
    return str(path)


@pytest.fixture
def run(tmp_path):
    def run(*options, events=EVENTS, tail=""):
        file = write(tmp_path / "run.jsonl", events, tail)
        return CliRunner().invoke(main, ["trace", file, *options])

    return run


def test_the_timeline_is_followed_by_findings(run):
    result = run()
    assert (result.exit_code, result.stderr) == (0, "")
    assert result.stdout.splitlines() == [
        "0:00.0  Ada   plans fed: pick(bush) > eat (cost 4); why: start",
        "0:00.0  Ada   starts pick(bush)",
        "0:02.5  *     meddling: wall at=[3, 4]",
        "0:03.0  Ada   aborts pick: no way",
        "0:04.0  Bram  is ordered to clean (worth 2): dirt",
        "0:05.0  Bram  finds no plan for clean: budget",
        "1:10.0  Ada   sneeze loud=true",
        "",
        "Findings:",
        "  idleness: Bram had no step under way for 66 s, having found no plan, 0:04.0 to 1:10.0",
    ]
    assert run("--findings").stdout.splitlines() == result.stdout.splitlines()[-2:]


def test_one_agent_is_shown_with_the_meddling(run):
    shown = run("--agent", "Ada").stdout
    assert "Bram" not in shown
    assert "meddling" in shown
    assert "No flitting" in shown


@pytest.mark.parametrize(("name", "hint"), [("bram", "mean 'Bram'"), ("Zed", "include 'Ada'")])
def test_an_unknown_agent_gets_a_suggestion(run, name, hint):
    result = run("--agent", name)
    assert (result.exit_code, result.stdout) == (2, "")
    assert hint in result.stderr


def test_a_cut_trace_opens_up_to_the_cut(run):
    result = run(tail='{"t": 71, "age')
    assert (result.exit_code, result.stdout) == (0, run().stdout)
    assert "cut off in line 9" in result.stderr


def test_names_stay_text(run):
    events = [(t, "\x1b[2J[b]{x}", "no_plan", {"goal": "a\nb\ud800"}) for t in (0, 99)]
    shown = run(events=events).stdout
    assert shown.count(r"\x1b[2J[b]{x}") == 3
    assert r"a\nb\ud800" in shown


def test_hours_show_only_when_there_are_some():
    assert [clock(t) for t in (59.96, 125.3, 3725.3)] == ["1:00.0", "2:05.3", "1:02:05.3"]


odd = st.sampled_from([None, True, 1e308, 10**400, float("nan"), "", "{0}", [], [[1], None], {}])
keys = st.sampled_from(["goal", "steps", "why", "cost", "action", "target", "cause", "reason"])
kinds = st.sampled_from(["plan", "no_plan", "start", "finish", "abort", "order", "meddle", "?"])


@settings(max_examples=40)
@given(st.lists(st.tuples(kinds, st.dictionaries(keys, odd)), max_size=8))
def test_missing_and_wrongly_typed_keys_are_taken_in_stride(given):
    events = [{"t": 1, "agent": "Ada", "event": kind, **rest} for kind, rest in given * 3]
    assert all(map(describe, events))
    assert all("Ada" in str(symptom) for symptom in find_symptoms(events))


def test_memory_does_not_grow_with_the_trace(tmp_path):
    def peak(count):
        cycle = [("abort", {"action": "a"})] * 3 + [("finish", {"action": "a"})]
        events = [(n, "Ada", *cycle[n % 4]) for n in range(count)]
        trace = TraceFile(write(tmp_path / "long.jsonl", events))
        tracemalloc.start()
        try:
            find_symptoms(trace.events())
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(4_000) < peak(1_000) + 50_000


@pytest.mark.skipif(sys.platform == "win32", reason="a closed pipe is another error there")
def test_a_closed_pipe_ends_cleanly(tmp_path):
    file = write(tmp_path / "long.jsonl", EVENTS[:1] * 3_000)
    command = [sys.executable, "-m", "goap", "trace", file]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait(30)) == (b"", 141)
