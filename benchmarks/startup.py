"""How long imports take, beside arcade and attrs: `python -m benchmarks.startup`.

Each statement is timed in a new process, in turn with the others, and its quickest time is kept.
Bytecode is compiled beforehand, as pip does when it installs a package.
"""

from __future__ import annotations

import compileall
import subprocess
import sys
from pathlib import Path

import click

import goap

PEERS = ["import arcade", "import attrs"]
STATEMENTS = [
    "import goap",
    "from goap import Action, Goal",
    "from goap import Action, Goal, plan",
    "from goap import *",
    *PEERS,
]
TIMED = "import time; start = time.process_time(); {}; print(time.process_time() - start)"


def cpu_seconds(statement: str) -> float:
    return float(subprocess.check_output([sys.executable, "-c", TIMED.format(statement)]))


@click.command(help=__doc__)
@click.option("--rounds", type=click.IntRange(1), default=9, show_default=True)
def main(rounds: int) -> None:
    compileall.compile_dir(Path(goap.__file__).parent, quiet=1)
    times = [[cpu_seconds(statement) for statement in STATEMENTS] for _ in range(rounds)]
    best = dict(zip(STATEMENTS, map(min, zip(*times, strict=True)), strict=True))
    click.echo(f"{'':36}{'CPU ms':>8}" + "".join(f"{'/ ' + peer:>17}" for peer in PEERS))
    for statement, seconds in best.items():
        ratios = "".join(f"{seconds / best[peer]:17.3f}" for peer in PEERS)
        click.echo(f"{statement:36}{1000 * seconds:8.1f}{ratios}")


if __name__ == "__main__":
    main()
