"""The share of survivors who die in small worlds that can be won, under each planner.

BASELINE is a folder with another version's source, as from `git archive`, to run beside this one.
"""

import json
import os
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

from benchmarks.worlds.generator import HAZARDS, main_hazard, winnable_world
from benchmarks.worlds.worker import PLANNERS
from goap.cli import Command

HERE = Path(__file__).parent
Reports = Mapping[int, dict[str, Any]]


def write_worlds(seeds: Sequence[int], folder: Path) -> dict[int, Path]:
    folder.mkdir(parents=True, exist_ok=True)
    files = {seed: folder / f"world-{seed}.json" for seed in seeds}
    for seed, file in files.items():
        file.write_text(json.dumps(winnable_world(seed)), encoding="utf-8")
    return files


def play(source: Path, planner: str, files: Mapping[int, Path]) -> Reports:
    run = subprocess.run(
        [sys.executable, HERE / "worker.py", planner, *files.values()],
        env={**os.environ, "PYTHONPATH": str(source.resolve())},
        stdout=subprocess.PIPE,
        check=True,
    )
    return dict(zip(files, map(json.loads, run.stdout.splitlines()), strict=True))


def share_dead(reports: Reports, hazards: Sequence[str]) -> str:
    chosen = [report for seed, report in reports.items() if main_hazard(seed) in hazards]
    dead = [not agent["alive"] for report in chosen for agent in report["agents"]]
    return f"{sum(dead)} of {len(dead)} ({sum(dead) / len(dead):.1%})" if dead else ""


def deaths_in(reports: Reports) -> Iterator[tuple[int, str]]:
    for seed, report in reports.items():
        for agent in report["agents"]:
            if not agent["alive"]:
                death = f"{agent['name']} died at {agent['died_at']:.0f} s"
                yield (
                    seed,
                    f"world {seed} ({report['scenario']}): {death}: {agent['cause_of_death']}",
                )


@click.command(cls=Command, help=__doc__)
@click.argument(
    "baseline", required=False, type=click.Path(exists=True, file_okay=False, path_type=Path)
)
@click.option("--count", type=click.IntRange(1, 10_000), default=200, help="How many worlds.")
@click.option("--first-seed", type=click.IntRange(0), default=0)
@click.option("--planner", "planners", type=click.Choice(list(PLANNERS)), multiple=True)
@click.option("--deaths", "lists_deaths", is_flag=True, help="List this version's deaths.")
@click.option(
    "--save",
    type=click.Path(file_okay=False, path_type=Path),
    help="A folder for the scenarios with such a death, which `survival-sim` repeats.",
)
def main(
    baseline: Path | None,
    count: int,
    first_seed: int,
    planners: tuple[str, ...],
    lists_deaths: bool,
    save: Path | None,
) -> None:
    if baseline is not None and not (baseline / "survival_sim").is_dir():
        raise click.UsageError(f"{baseline} has no survival_sim folder")
    sources = {"Now": HERE.parents[1], **({} if baseline is None else {"Baseline": baseline})}
    deaths: list[tuple[int, str]] = []
    click.echo(f"| Version | Planner | All | {' | '.join(map(str.capitalize, HAZARDS))} |")
    click.echo("|---|---|" + "--:|" * (1 + len(HAZARDS)))
    with TemporaryDirectory() as folder:
        files = write_worlds(range(first_seed, first_seed + count), Path(folder))
        for version, source in sources.items():
            for planner in planners or PLANNERS:
                reports = play(source, planner, files)
                groups = HAZARDS, *((hazard,) for hazard in HAZARDS)
                shares = " | ".join(share_dead(reports, group) for group in groups)
                click.echo(f"| {version} | {planner} | {shares} |")
                if version == "Now":
                    deaths += ((seed, f"{planner}, {text}") for seed, text in deaths_in(reports))
    if lists_deaths:
        click.echo("".join(f"\n{text}" for _, text in deaths))
    if save is not None:
        write_worlds([seed for seed, _ in deaths], save)


if __name__ == "__main__":
    main()
