"""Peak memory of searches that run into their default budgets: `python -m benchmarks.memory`.

Each case runs in a process of its own, and the figure is that whole process at its largest.
`command` is `goap plan`, which also reads the file and explains the failure.
"""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from io import StringIO
from pathlib import Path
from typing import Any

import attrs
import click

from goap import Problem, State, load_problem
from goap.cli.main import main as goap_command
from goap.cli.planners import PLANNERS, make_planner

LIMIT_MB = 1000
Document = dict[str, Any]


def counters(count: int) -> Document:
    """Endless states: steps towards a far number, beside counters that it depends on."""
    names = [f"n{number}" for number in range(count)]
    actions: Document = {f"raise_{name}": {"effects": {name: {"add": 1}}} for name in names}
    actions |= {f"lower_{name}": {"effects": {name: {"add": -1}}} for name in names}
    begun = {name: {"at_least": 1} for name in names}
    actions["up"] = {"pre": begun, "effects": {"x": {"add": 2}}}
    actions["down"] = {"effects": {"x": {"add": -2}}}
    return {"goal": {"x": 10_000_000}, "actions": actions}


def wide(facts: int) -> Document:
    """Few actions, but thousands of numbers that one of them changes and the goal tests."""
    document = counters(3)
    names = [f"w{number}" for number in range(facts)]
    document["start"] = dict.fromkeys(names, 1000.5)
    document["goal"] |= {name: {"at_least": 1} for name in names}
    document["actions"]["churn"] = {"effects": {name: {"add": 0.5} for name in names}}
    return document


def switches(facts: int, actions: int) -> Document:
    """Each action turns one boolean on and another off, and half of them must end up on."""
    moves = {}
    for number in range(actions):
        on, turn = number % facts, number // facts
        effects = {f"s{on}": True, f"s{(on + turn + 1) % facts}": False}
        moves[f"a{number}"] = {"effects": effects}
    for half in (0, 1):
        wanted = {f"s{number}": True for number in range(half, facts, 2)}
        moves[f"finish{half}"] = {"pre": wanted, "effects": {"done": True}}
    return {"goal": {"done": True}, "actions": moves}


def chain(facts: int) -> Document:
    """Each boolean waits for the one before it, so every one is a landmark."""
    actions = {
        f"a{number}": {"pre": {f"s{number}": True}, "effects": {f"s{number + 1}": True}}
        for number in reversed(range(facts))
    }
    return {"start": {"s0": True}, "goal": {f"s{facts}": True}, "actions": actions}


def thresholds(actions: int) -> Document:
    """Every action has its own condition on one counter, and adds to it."""
    moves = {
        f"a{number}": {"pre": {"x": {"at_least": number}}, "effects": {"x": {"add": 1}}}
        for number in range(actions)
    }
    return {"goal": {"x": {"at_least": 10_000_000}}, "actions": moves}


def long_plan() -> Document:
    actions = {"step": {"effects": {"x": {"add": 1}}}}
    return {"goal": {"x": {"at_least": 10_000_000}}, "actions": actions}


def with_code_costs(problem: Problem) -> Problem:
    """Costs that may read any fact, so that nothing is pruned or foreseen."""

    def cost(state: State) -> float:
        return 1 + float(state["x"]) % 3

    actions = [attrs.evolve(action, cost=cost) for action in problem.actions]
    return Problem(problem.state, problem.goals, actions)


FILES: dict[str, Callable[[], Document]] = {
    "endless": lambda: counters(6),
    "long": long_plan,
    "wide": lambda: wide(19_990),
    "branching": lambda: switches(300, 49_990),
    "wide-branching": lambda: switches(19_990, 49_990),
    "many-counters": lambda: counters(10_000),
    "chain": lambda: chain(19_990),
    "thresholds": lambda: thresholds(49_990),
}
IN_CODE = {"code-costs": lambda: counters(200)}
CASES = FILES | IN_CODE
SEARCHERS = (*PLANNERS, "command")


def peak_megabytes() -> float:
    if sys.platform == "win32":
        raise click.ClickException("Python reports no peak memory on Windows")
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def search(case: str, searcher: str, path: Path) -> str:
    """Run one search in this process, and say how it ended."""
    if searcher == "command":
        with redirect_stdout(StringIO()) as output, suppress(SystemExit):
            goap_command(["plan", str(path), "--json"])
        return str(json.loads(output.getvalue()).get("reason", "plan"))
    problem = load_problem(path)
    result = make_planner(searcher).plan(with_code_costs(problem) if case in IN_CODE else problem)
    return f"{getattr(result, 'reason', 'plan')} after {result.expanded:,} nodes"


def measure(case: str, searcher: str, path: Path, timeout: float) -> tuple[float, str]:
    """The peak in megabytes, which is infinite if the search did not end, and a remark."""
    command = [sys.executable, "-m", __spec__.name, case, "--with", searcher, "--file", str(path)]
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=timeout, check=True)
    except subprocess.TimeoutExpired:
        return float("inf"), f"still running after {timeout:g} s"
    except subprocess.CalledProcessError as error:
        return float("inf"), (error.stderr.splitlines() or ["killed"])[-1]
    peak, remark = json.loads(done.stdout)
    return peak, remark


@click.command(help=__doc__)
@click.argument("cases", nargs=-1, type=click.Choice(list(CASES)))
@click.option("--with", "searchers", multiple=True, type=click.Choice(SEARCHERS))
@click.option("--timeout", default=600.0, help="Seconds allowed for each search.")
@click.option("--file", type=Path, hidden=True, help="Be the process that searches this file.")
def main(
    cases: tuple[str, ...], searchers: tuple[str, ...], timeout: float, file: Path | None
) -> None:
    if file is not None:
        ending = search(cases[0], searchers[0], file)
        print(json.dumps([peak_megabytes(), f"{ending}, {time.process_time():.0f} s"]))
        return
    worst = 0.0
    with tempfile.TemporaryDirectory() as folder:
        for case in cases or CASES:
            path = Path(folder, f"{case}.json")
            path.write_text(json.dumps(CASES[case]()), encoding="utf-8")
            for searcher in searchers or SEARCHERS:
                if searcher != "command" or case in FILES:
                    peak, remark = measure(case, searcher, path, timeout)
                    print(f"{case:15} {searcher:11} {peak:5.0f} MB  {remark}", flush=True)
                    worst = max(worst, peak)
    if worst >= LIMIT_MB:
        raise click.ClickException(f"a search did not end within {LIMIT_MB:,} MB")


if __name__ == "__main__":
    main()
