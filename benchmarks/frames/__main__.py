"""The worst slice and the worst update, in CPU time, beside another version of the toolkit.

BASELINE is a folder with that version's source, as from `git archive`. Each case runs in a fresh
process for each version, one straight after the other. NAMES choose among the cases.
"""

import json
import os
import runpy
import subprocess
import sys
from pathlib import Path

import click

from benchmarks.frames.worker import DEMOS
from goap.cli import Command

HERE = Path(__file__).parent


def measure(source: Path, cases: Path, name: str, seconds: float) -> dict[str, float | str]:
    run = subprocess.run(
        [sys.executable, HERE / "worker.py", cases, name, str(seconds)],
        env={**os.environ, "PYTHONPATH": str(source.resolve())},
        stdout=subprocess.PIPE,
        check=True,
    )
    return json.loads(run.stdout)


@click.command(cls=Command, help=__doc__)
@click.argument("baseline", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("names", nargs=-1)
@click.option(
    "--cases",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    default=HERE / "cases.py",
    help="A Python file with other SEARCHES and WORLDS.",
)
@click.option("--seconds", default=3.0, help="After which a search is left unfinished.")
def main(baseline: Path, names: tuple[str, ...], cases: Path, seconds: float) -> None:
    found = runpy.run_path(str(cases))
    known = [*found["SEARCHES"], *found["WORLDS"], *DEMOS]
    if unknown := [name for name in names if name not in known]:
        raise click.UsageError(f"there is no case {unknown[0]!r}; choose from {', '.join(known)}")
    click.echo("| Case | Figure | Baseline | Now | Ratio |\n|---|---|--:|--:|--:|")
    for name in names or known:
        before, now = (measure(each, cases, name, seconds) for each in (baseline, HERE.parents[1]))
        for figure, was in before.items():
            value = now[figure]
            if isinstance(was, str) or isinstance(value, str):
                click.echo(f"| {name} | {figure} | {was} | {value} | |")
            else:
                click.echo(f"| {name} | {figure} | {was:.2f} | {value:.2f} | {value / was:.3f} |")


if __name__ == "__main__":
    main()
