"""Random shops and survival worlds under both planners: `python -m benchmarks.soak`."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import click

from benchmarks.soak.cases import DEMOS, Case, Outcome, run_case
from goap.cli import Command, WholeNumber

PLANNERS = ("astar", "needs")


def _outcomes(cases: Sequence[Case], jobs: int) -> Iterator[Outcome]:
    if jobs == 1:
        yield from map(run_case, cases)
        return
    pool = ProcessPoolExecutor(jobs, mp_context=get_context("spawn"))
    try:
        yield from pool.map(run_case, cases)
    finally:
        pool.shutdown(cancel_futures=True)


def _save(case: Case, folder: Path) -> None:
    """The file alone runs without the meddling. The trace replays that too."""
    file, trace = folder / f"{case.name}.json", folder / f"{case.name}.jsonl"
    file.write_text(json.dumps(case.data(), indent=1), encoding="utf-8")
    with trace.open("w", encoding="utf-8") as stream:
        run_case(case, stream)
    click.echo(f"Saved {file} and {trace}")


@click.command(cls=Command)
@click.option("--count", type=WholeNumber(1, 10**6), default=200, help="Seeds for each demo.")
@click.option("--first-seed", type=WholeNumber(0, 10**9), default=0, help="The first of them.")
@click.option("--jobs", type=WholeNumber(1, 60), default=1, help="How many processes to use.")
@click.option("--demo", type=click.Choice(list(DEMOS)), help="Only this demo.")
@click.option("--planner", type=click.Choice(PLANNERS), help="Only this planner.")
@click.option(
    "--save",
    type=click.Path(exists=True, file_okay=False, writable=True, path_type=Path),
    help="A folder for the file and the trace of each case that fails, or of a lone seed.",
)
def main(
    count: int, first_seed: int, jobs: int, demo: str | None, planner: str | None, save: Path | None
) -> None:
    """Run random shops and worlds. Exit 1 on a crash, a broken invariant or a stuck agent."""
    demos = [demo] if demo else list(DEMOS)
    cases = [
        Case(name, seed, chosen)
        for seed in range(first_seed, first_seed + count)
        for name in demos
        for chosen in ([planner] if planner else PLANNERS)
    ]
    outcomes = []
    for outcome in _outcomes(cases, jobs):
        outcomes.append(outcome)
        case = outcome.case
        if outcome.fault:
            click.echo(f"{case.demo}, seed {case.seed}, {case.planner}, ", nl=False)
            click.echo(f"at {outcome.simulated:.0f} s: {outcome.fault}\n  {case.command}")
        if save and (outcome.fault or count == 1):
            _save(case, save)
        if len(outcomes) % 100 == 0:
            click.echo(f"{len(outcomes)} of {len(cases)}", err=True)
    for name in demos:
        click.echo(_summary(name, [each for each in outcomes if each.case.demo == name]))
    if any(outcome.fault for outcome in outcomes):
        raise SystemExit(1)


def _summary(demo: str, outcomes: Sequence[Outcome]) -> str:
    slowest = max(outcomes, key=lambda outcome: outcome.cpu)
    return (
        f"{demo}: {len(outcomes)} runs, {sum(bool(each.fault) for each in outcomes)} with a fault, "
        f"{sum(each.simulated for each in outcomes) / 3600:.1f} simulated hours, "
        f"{sum(each.cpu for each in outcomes):.0f} s of CPU "
        f"(the slowest, {slowest.case.name}, {slowest.cpu:.1f} s)"
    )


if __name__ == "__main__":
    main()
