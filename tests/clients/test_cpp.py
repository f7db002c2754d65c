"""The C++ header and its example, compiled strictly and run against the real server."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

ROOT = Path(__file__).parent.parent.parent
CLIENT = ROOT / "clients/cpp"
SERVER = sys.executable, "-m", "goap", "serve"
WARNINGS = "-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion", "-Werror"
VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-(2**53), 2**53)
    | st.floats(allow_nan=False, allow_infinity=False, allow_subnormal=False)
    | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=10,
)


def build(source, folders):
    compiler = os.environ.get("CXX") or shutil.which("c++")
    if compiler is None or os.name != "posix":
        pytest.skip("needs a C++ compiler, as `c++` or in CXX, on a POSIX system")
    program = folders.mktemp("cpp") / source.stem
    options = "-std=c++17", "-fno-exceptions", "-fno-rtti", "-D_GLIBCXX_ASSERTIONS", *WARNINGS
    command = [*compiler.split(), *options, "-I", CLIENT, source, "-o", program]
    subprocess.run(command, check=True, timeout=300)
    return program


@pytest.fixture(scope="module")
def probe(tmp_path_factory):
    program = build(Path(__file__).with_name("probe.cpp"), tmp_path_factory)
    return lambda *arguments, text="": lines_of(program, *arguments, text=text)


def lines_of(*command, text=""):
    run = subprocess.run(command, input=text.encode(), capture_output=True, cwd=ROOT, timeout=120)
    assert run.returncode == 0, run.stderr
    return [line.decode() for line in run.stdout.splitlines()]


def test_the_guard_plans_again_when_its_sword_is_stolen(tmp_path_factory):
    assert lines_of(build(CLIENT / "guard.cpp", tmp_path_factory), *SERVER) == [
        "walk to sword",
        "stop",
        "walk to spear",
        "fetch spear",
        "walk to thief",
        "chase thief",
    ]


@settings(max_examples=60, deadline=None)
@given(value=VALUES)
def test_json_comes_back_the_same(probe, value):
    text = f"{json.dumps(value)}\n{json.dumps(value, ensure_ascii=False)}\n"
    assert [json.loads(line, parse_int=float) for line in probe("json", text=text)] == [value] * 2


def test_json_that_is_cut_short_or_too_deep_is_refused(probe):
    whole = json.dumps({"a": [1.5e-9, True, None, "\n😀"], "b": {}})
    lines = [*(whole[:end] for end in range(len(whole))), "[" * 100_000, "[1,]", "1 2", "1e"]
    assert probe("json", text="\n".join(lines) + "\n") == ["bad"] * len(lines)


def test_a_report_outlives_a_refused_frame_and_long_messages_arrive_whole(probe):
    _, started, refused, finished, world = map(json.loads, probe("session", "60000", *SERVER))
    assert started[0]["orders"][0]["action"] == "rise"
    assert refused[1].startswith("positions.ann: ")
    assert refused[2] == -32602
    assert finished[0]["orders"][0]["facts"] == {"up": True}
    assert world[0]["entities"] == ["ann"]
    assert world[0]["facts"]["note"] == "x" * 1_000_000


@pytest.mark.parametrize(
    ("timeout", "command", "cause"),
    [
        ("60000", ["no-such-goap"], "cannot start no-such-goap: No such file or directory"),
        ("60000", [sys.executable, "-c", ""], "the server has ended"),
        ("200", [sys.executable, "-c", "open(0).read()"], "the server gave no reply in 200 ms"),
    ],
)
def test_each_call_gives_the_cause_of_a_lost_server(probe, timeout, command, cause):
    assert list(map(json.loads, probe("session", timeout, *command))) == [[None, cause, 0]] * 5
