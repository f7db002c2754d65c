"""However a command is stopped, it says so in one line and leaves the user's files whole."""

import csv
import errno
import io
import json
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor
from pathlib import Path

import pytest
from click.testing import CliRunner

from goap import InputError
from goap.cli.main import main as goap
from goap.files import text_output
from shop_sim.cli import main as shop
from shop_sim.experiment.executors import local_pool
from shop_sim.experiment.plot import write_plot
from shop_sim.experiment.runs import Outcome
from shop_sim.experiment.summary import summarise
from shop_sim.experiment.tables import print_summaries, write_csv
from shop_sim.experiment.variants import Variant
from shop_sim.settings import load_shop
from shop_sim.shop import Shop
from survival_sim.cli import main as survival

COMMANDS = {"goap": goap, "shop-sim": shop, "survival-sim": survival}
SHOP = "shop-sim --headless --minutes 0.2 --employees 1 --arrivals 0"
SURVIVAL = "survival-sim --headless --seconds 1 --agents 1"
NAME = '=[red]"x"[/b] <script> $\\frac$ :smile:'
ESCAPE = "\x1b[2J"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    problem = {"goal": {NAME: True}, "actions": {NAME: {"effects": {NAME: True}}}}
    Path("p.json").write_text(json.dumps(problem))
    Path("m.map").write_text("..\n..\n")
    header = {"format": 1, "seed": 1}
    event = {"t": 0, "agent": NAME + ESCAPE, "event": "no_plan", "goal": NAME, "reason": "budget"}
    Path("t.jsonl").write_text(f"{json.dumps(header)}\n{json.dumps(event)}\n")


def run(line):
    command, *arguments = line.split()
    return CliRunner().invoke(COMMANDS[command], arguments, catch_exceptions=False)


def with_hook(line, statement, name="act"):
    """The command with a plugin whose action, taken at once, runs `statement`."""
    source = f"""
import signal
from goap import Goal, Task

def hook(agent, target):
    {statement}

def setup(run):
    task = Task(name={name!r}, effects={{"acted": True}}, on_finish=hook)
    for agent in run.world.agents:
        agent.actions.add(task)
        agent.goals.push(Goal("acted", {{"acted": True}}))
"""
    Path("hook.py").write_text(source, encoding="utf-8")
    return f"{line} --plugin hook.py"


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


@pytest.mark.parametrize(
    ("name", "code", "word"), [("SIGINT", 130, "interrupted"), ("SIGTERM", 143, "terminated")]
)
@pytest.mark.parametrize(
    "line", [f"{SHOP} --report old.html --customers old.csv", SURVIVAL], ids=["shop", "survival"]
)
def test_a_signal_in_mid_hook_leaves_every_file_as_it_was(line, name, code, word):
    line = with_hook(f"{line} --trace old.jsonl", f"signal.raise_signal(signal.{name})")
    for old in ("old.html", "old.csv", "old.jsonl"):
        Path(old).write_text("precious")
    before = files()
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job has none
    try:
        ended = run(line)
    finally:
        signal.signal(signal.SIGINT, handler)
    assert (ended.exit_code, ended.stderr.splitlines()[-1]) == (code, word)
    assert files() == before
    assert signal.getsignal(signal.SIGTERM) is signal.SIG_DFL


def test_a_command_runs_off_the_main_thread():
    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(run, "goap plan p.json").result().exit_code == 0


class Failing(io.RawIOBase):
    def __init__(self, number):
        self.number = number

    def writable(self):
        return True

    def write(self, data):
        if self.number and data:
            raise OSError(self.number, os.strerror(self.number))
        return len(data)


def run_with_failing_output(line, number, monkeypatch):
    command, *arguments = line.split()
    raw, said = Failing(number), io.StringIO()
    with monkeypatch.context() as patch, io.TextIOWrapper(io.BufferedWriter(raw), "utf-8") as out:
        patch.setattr(sys, "stdout", out)
        patch.setattr(sys, "stderr", said)
        patch.setattr(raw, "fileno", lambda: -1)
        patch.setattr(os, "dup2", lambda *_: setattr(raw, "number", None))  # to the null device
        try:
            code = COMMANDS[command].main(arguments, standalone_mode=False)
        finally:
            raw.number = None
    return code, [line for line in said.getvalue().splitlines() if "Simulating" not in line]


@pytest.mark.parametrize(
    "line",
    [
        *(f"goap {verb} p.json" for verb in ("plan", "explain", "check", "graph")),
        *("goap path m.map 0,0 1,1", "goap trace t.jsonl", "goap --version", "goap plan --help"),
        *(SHOP, f"{SHOP} --json", SURVIVAL, "shop-sim experiment --help"),
    ],
)
def test_a_closed_pipe_is_silent_and_a_full_disk_is_one_line(line, monkeypatch):
    assert run_with_failing_output(line, errno.EPIPE, monkeypatch) == (141, [])
    complaint = f"error: the output cannot be written ({os.strerror(errno.ENOSPC)})"
    assert run_with_failing_output(line, errno.ENOSPC, monkeypatch) == (2, [complaint])


def test_a_pipe_that_closes_on_a_printing_hook_is_no_fault_of_the_hook(monkeypatch):
    line = with_hook(SHOP, "print('hello', flush=True)")
    assert run_with_failing_output(line, errno.EPIPE, monkeypatch) == (141, [])


@pytest.mark.parametrize("size", [10, 100_000], ids=["on closing", "in mid-run"])
def test_a_disk_that_fills_names_the_file_and_keeps_the_old_one(size, monkeypatch):
    Path("old.csv").write_text("precious")
    before = files()
    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", lambda *_: io.BufferedWriter(Failing(errno.ENOSPC)))
        refusal = pytest.raises(InputError, match=r"^old\.csv: cannot be written")
        with refusal, text_output("old.csv") as stream, text_output("other.csv"):
            stream.write("x" * size)
    assert files().items() >= before.items() and not any("draft" in name for name in files())


@pytest.mark.parametrize(
    "line",
    [
        "goap graph p.json -o X.dot",
        "goap path m.map 0,0 1,1 --png X.png",
        *(f"shop-sim --{option}" for option in ("report X.html", "customers X.csv")),
        *(
            f"{demo} --{option}"
            for demo in ("shop-sim", "survival-sim")
            for option in ("trace X.jsonl", "screenshot X.png", "record X.gif")
        ),
        *(f"shop-sim experiment --{it}" for it in ("csv X.csv", "plot X.png", "journal X.jsonl")),
    ],
)
def test_every_output_is_checked_before_the_run(line):
    before = files()
    ended = run(line.replace("X", "missing/out"))
    (said,) = ended.stderr.splitlines()
    assert (ended.exit_code, ended.stdout) == (2, "")
    assert said.endswith("the folder missing does not exist") and files() == before


@pytest.mark.parametrize(
    "line", ["goap plan p.json", "goap explain p.json", "goap trace t.jsonl", SHOP, SURVIVAL]
)
def test_names_stay_text_in_the_terminal(line, monkeypatch):
    monkeypatch.setenv("COLUMNS", "400")
    if not line.startswith("goap"):
        line = with_hook(line, "pass", NAME + ESCAPE)
    shown = run(line).output
    assert NAME in shown and "\x1b" not in shown


def test_names_stay_text_in_an_error():
    said = run(with_hook(SHOP, f"raise ValueError({NAME + ESCAPE!r})")).stderr.splitlines()[-1]
    assert said.endswith(f"action 'act': ValueError: {NAME}\\x1b[2J")


def test_names_stay_text_in_an_experiments_results(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "400")
    settings = load_shop(None).overridden(minutes=0)
    reports, names = (Shop(settings).run(),), [r"$\frac$", NAME + ESCAPE, " =1+1"]
    outcomes = [Outcome(Variant(settings=settings, choices={"k": n}), reports) for n in names]
    print_summaries(summarise(outcomes), [1])
    shown = capsys.readouterr().out
    assert NAME in shown and "\x1b" not in shown
    write_csv(outcomes, "runs.csv")
    with Path("runs.csv").open(encoding="utf-8", newline="") as file:
        assert [row["k"] for row in csv.DictReader(file)][1:] == [f"'{n}" for n in names[1:]]
    write_plot(summarise(outcomes), 1, "runs.png")
    assert Path("runs.png").read_bytes().startswith(b"\x89PNG")


def test_workers_that_end_with_cancelled_runs_in_the_queue_leave_no_traceback(monkeypatch):
    monkeypatch.setattr(threading, "excepthook", (crashes := []).append)
    with local_pool(1) as pool:
        runs = [pool.submit(os._exit, 1) for _ in range(10)]
        assert runs[-2].cancel()
        assert isinstance(runs[-1].exception(timeout=60), BrokenExecutor)
    assert not crashes


@pytest.mark.parametrize("line", [SHOP, SURVIVAL])
@pytest.mark.parametrize("fault", ["MemoryError", f"OSError({errno.ENOMEM}, 'No memory')"])
def test_running_out_of_memory_in_a_hook_is_not_bad_input(line, fault):
    result = run(with_hook(line, f"raise {fault}"))
    assert result.exit_code == 3
    assert result.stderr.splitlines()[-1].startswith("error: out of memory (hook.py: line 6: ")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_a_search_that_runs_out_of_memory_says_so_and_does_not_mean_no_plan():
    flips = {f"set {n}": {"effects": {f"lamp {n}": True}} for n in range(40)}
    goal = {f"lamp {n}": True for n in range(40)}
    Path("wide.json").write_text(json.dumps({"goal": goal, "actions": flips}))
    script = """
import resource
from goap.cli.main import main
size = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (size + 10_000_000,) * 2)
main(["plan", "wide.json", "--planner", "exhaustive", "--max-nodes", "100000000"])
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=120)
    # Python may first complain that it had no room to close a generator.
    assert done.returncode == 3 and done.stderr.endswith(b"error: out of memory\n")
