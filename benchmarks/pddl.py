"""PDDL tasks, beside Fast Downward and ENHSP: `python -m benchmarks.pddl FOLDER`.

FOLDER has an `expected.csv` with the columns `domain`, `task` and `cheapest_cost`, and the files
`DOMAIN/domain.pddl` and `DOMAIN/TASK.pddl`. Times are CPU seconds, and the least of the rounds.
"""

from __future__ import annotations

import csv
import math
import re
import resource
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path
from statistics import geometric_mean
from time import process_time
from typing import NamedTuple

import click
import psutil

from goap import AStarPlanner, Plan
from goap.pddl.plans import competition_lines
from goap.pddl.reader import read
from goap.pddl.translation import translate_supported

TARGET = 3


class Run(NamedTuple):
    solving: float
    """Grounding and searching."""
    parsing: float
    """For a peer, with the start of its process."""
    cost: float


def ours(domain: Path, task: Path) -> tuple[Run, Plan]:
    began = process_time()
    source = read(domain, task)
    parsed = process_time()
    plan = AStarPlanner().plan(translate_supported(source).problem)
    if not isinstance(plan, Plan):
        raise click.ClickException(f"{task}: no plan ({plan.reason})")
    return Run(process_time() - parsed, parsed - began, plan.cost), plan


def fast_downward(domain: Path, task: Path, heuristic: str) -> Run:
    """By its own CPU timers: the translator's, less its parsing, and the search's."""
    driver = _folder_of("up_fast_downward") / "downward" / "fast-downward.py"
    began = _children_seconds()
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, driver, domain, task, "--search", f"astar({heuristic}())"]
        log = subprocess.check_output(command, cwd=folder, text=True)
    solving = (
        _figure(r"Done! \[", log) - _figure(r"Parsing: \[", log) + _figure("Total time: ", log)
    )
    return Run(solving, _children_seconds() - began - solving, _figure("Plan cost: ", log))


def enhsp(domain: Path, task: Path) -> Run:
    """Its own timers read the wall clock, so its process's CPU is read when parsing ends."""
    jar = _folder_of("up_enhsp") / "ENHSP" / "enhsp.jar"
    command = ["java", "-jar", str(jar), "-o", domain, "-f", task, "-planner", "opt-blind"]
    began, parsing, log = _children_seconds(), math.nan, ""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        for line in process.stdout or ():
            log += line
            if line.startswith("Problem parsed"):
                parsing = sum(psutil.Process(process.pid).cpu_times()[:2])
    return Run(_children_seconds() - began - parsing, parsing, _figure(r"Metric \(Search\):", log))


def is_valid(domain: Path, task: Path, plan: Plan) -> bool:
    """By unified-planning's validator, on its own reading of the files and of the printed plan."""
    from unified_planning.engines import SequentialPlanValidator
    from unified_planning.io import PDDLReader

    reader, validator = PDDLReader(), SequentialPlanValidator()
    validator.skip_checks = True  # or it declines any task where a function lacks a value
    problem = reader.parse_problem(str(domain), str(task))
    steps = reader.parse_plan_string(problem, "\n".join(competition_lines(plan)))
    return validator.validate(problem, steps).status.name == "VALID"


def peer(domain: Path, task: Path) -> tuple[str, Run]:
    """ENHSP for numbers. Otherwise Fast Downward, whose LM-cut takes no conditional effects."""
    text = re.sub(";.*", "", domain.read_text(encoding="utf-8").lower())
    changed = re.findall(r"\(\s*(?:increase|decrease|assign|scale-\w+)\s*\(\s*([\w-]+)", text)
    if set(changed) - {"total-cost"}:
        return "ENHSP blind", enhsp(domain, task)
    heuristic = "hmax" if re.search(r"\(\s*when\b", text) else "lmcut"
    return f"FD {heuristic}", fast_downward(domain, task, heuristic)


def _folder_of(package: str) -> Path:
    if (spec := find_spec(package)) is None or spec.origin is None:
        raise click.ClickException(f"this needs a peer; pip install {package.replace('_', '-')}")
    return Path(spec.origin).parent


def _figure(label: str, log: str) -> float:
    if (found := re.search(rf"{label}([\d.]+)", log)) is None:
        raise click.ClickException(f"a peer did not print {label!r}:\n{log[-500:]}")
    return float(found[1])


def _children_seconds() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--rounds", type=click.IntRange(1), default=3, show_default=True)
def main(folder: Path, rounds: int) -> None:
    with (folder / "expected.csv").open(encoding="utf-8", newline="") as stream:
        rows = list(csv.DictReader(stream))
    began = process_time()
    from unified_planning.io import PDDLReader

    PDDLReader()
    click.echo(f"Loading unified-planning: {process_time() - began:.2f} s, once for each process\n")
    click.echo("| Task | Cost | Valid | Peer | Ours | Theirs | Ratio | Our parsing | Theirs |")
    click.echo("|---" * 9 + "|")
    ratios: dict[str, list[float]] = {"All": []}
    wrong = []
    for row in rows:
        home = folder.resolve() / row["domain"]
        files = home / "domain.pddl", home / f"{row['task']}.pddl"
        mine, plan = min((ours(*files) for _ in range(rounds)), key=lambda each: each[0])
        name, theirs = min(peer(*files) for _ in range(rounds))
        valid, ratio = is_valid(*files, plan), mine.solving / theirs.solving
        if not (valid and mine.cost == theirs.cost == float(row["cheapest_cost"])):
            wrong.append(f"{row['domain']} {row['task']} ({mine.cost:g}, peer {theirs.cost:g})")
        for group in ("All", name.split()[0]):
            ratios.setdefault(group, []).append(ratio)
        click.echo(
            f"| {row['domain']} {row['task']} | {mine.cost:g} | {'yes' if valid else 'NO'} | {name}"
            f" | {mine.solving:.3f} | {theirs.solving:.3f} | {ratio:.2f}"
            f" | {mine.parsing:.2f} | {theirs.parsing:.2f} |"
        )
    means = ", ".join(f"{group} {geometric_mean(each):.2f}" for group, each in ratios.items())
    click.echo(f"\nOurs over theirs, in the geometric mean (the aim is {TARGET} or less): {means}")
    if wrong:
        raise click.ClickException(f"invalid, or not at the expected cost: {'; '.join(wrong)}")


if __name__ == "__main__":
    main()
