"""The command: `python -m benchmarks.speed FOLDER`."""

from __future__ import annotations

import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path
from shutil import which

import click

from benchmarks.speed.measuring import PYPERPLAN, Bench, WorkerFailed
from benchmarks.speed.rows import ROWS, Run
from benchmarks.speed.tables import Row, details, summary


@click.command(context_settings={"show_default": True})
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--goap-ai", metavar="PYTHON", help="An interpreter that has goap-ai.")
@click.option("--goapauto", metavar="PYTHON", help="An interpreter that has goapauto.")
@click.option("--only", type=click.Choice(list(ROWS)), multiple=True, help="Run just these rows.")
@click.option("--jobs", type=click.IntRange(1), default=1, help="Tasks to run at a time.")
@click.option("--starts", type=click.IntRange(1), default=400, help="Starts for combat30.")
@click.option("--limit", type=click.FloatRange(0.01), default=15.0, help="CPU seconds for a run.")
def main(
    folder: Path,
    goap_ai: str | None,
    goapauto: str | None,
    only: tuple[str, ...],
    jobs: int,
    starts: int,
    limit: float,
) -> None:
    """Time AStarPlanner beside its peers on FOLDER's pitfalls, crafting and competition.

    Exits with 1 if one of our answers is wrong. A missed target is only reported.
    """
    interpreters, notes = {"ours": sys.executable}, []
    for peer, python in (("goap-ai", goap_ai), ("goapauto", goapauto)):
        if python and which(python):
            interpreters[peer] = python
        else:
            notes.append(f"Skipped {peer}: --{peer} names no interpreter.")
    if find_spec("pyperplan"):
        interpreters |= dict.fromkeys(PYPERPLAN, sys.executable)
    else:
        notes.append("Skipped pyperplan: it is not installed.")
    for note in notes:
        click.echo(note, err=True)

    rows: list[Row] = []
    pool = ThreadPoolExecutor(jobs)
    run = Run(folder, Bench(interpreters, limit), pool, starts)
    try:
        for name in only or ROWS:
            for row in ROWS[name](run):
                click.echo(f"{row.work}: {row.result}", err=True)
                rows.append(row)
    except (OSError, ValueError, WorkerFailed) as error:
        raise click.UsageError(str(error)) from error
    finally:
        pool.shutdown(cancel_futures=True)
        if rows:  # what was measured before a failure is still worth having
            tables = [summary(rows), *(details(row) for row in rows if row.itemised)]
            click.echo("\n\n".join(tables))
    click.echo(f"\nA run is stopped after {limit:g} s of CPU, and counts as that (≥).")
    if any(each.ours.faults for row in rows for each in row.comparisons):
        sys.exit(1)


if __name__ == "__main__":
    main()
