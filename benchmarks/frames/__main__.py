"""The worst slice and the worst update, in CPU time, beside another version of the toolkit.

BASELINE is a folder with that version's source, as from `git archive`. Each case runs in a fresh
process for each version. The two take short turns, so that a busy machine slows both alike.
NAMES choose among the cases.
"""

import json
import os
import runpy
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import click

from benchmarks.frames.worker import DEMOS
from goap.cli import Command

HERE = Path(__file__).parent
Figures = dict[str, float | str]


def measure(sources: list[Path], cases: Path, name: str, seconds: float) -> list[Figures]:
    with ExitStack() as stack:
        workers = [
            stack.enter_context(
                subprocess.Popen(
                    [sys.executable, HERE / "worker.py", cases, name, str(seconds)],
                    env={**os.environ, "PYTHONPATH": str(source.resolve())},
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    bufsize=0,
                )
            )
            for source in sources
        ]
        figures: dict[subprocess.Popen[bytes], Figures] = {}
        while unfinished := [worker for worker in workers if worker not in figures]:
            for worker in unfinished:
                assert worker.stdin and worker.stdout
                worker.stdin.write(b"\n")
                if not (line := worker.stdout.readline()):
                    raise click.ClickException(f"the case {name!r} failed")
                if line.strip():
                    figures[worker] = json.loads(line)
        return [figures[worker] for worker in workers]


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
        before, now = measure([baseline, HERE.parents[1]], cases, name, seconds)
        for figure, was in before.items():
            value = now[figure]
            if isinstance(was, str) or isinstance(value, str):
                click.echo(f"| {name} | {figure} | {was} | {value} | |")
            else:
                click.echo(f"| {name} | {figure} | {was:.2f} | {value:.2f} | {value / was:.3f} |")


if __name__ == "__main__":
    main()
