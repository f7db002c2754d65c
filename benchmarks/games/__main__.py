"""Random small games under the runtime's laws: `python -m benchmarks.games`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import click

from benchmarks.games.playing import Outcome, play
from goap.cli import Command, WholeNumber


def _outcomes(seeds: range, jobs: int) -> Iterator[Outcome]:
    if jobs == 1:
        yield from map(play, seeds)
        return
    pool = ProcessPoolExecutor(jobs, mp_context=get_context("spawn"))
    try:
        yield from pool.map(play, seeds, chunksize=20)
    finally:
        pool.shutdown(cancel_futures=True)


@click.command(cls=Command)
@click.option("--count", type=WholeNumber(1, 10**6), default=10_000, help="How many games.")
@click.option("--first-seed", type=WholeNumber(0, 10**9), default=0, help="That of the first.")
@click.option("--jobs", type=WholeNumber(1, 60), default=2, help="How many processes to use.")
def main(count: int, first_seed: int, jobs: int) -> None:
    """Play random small games with outside events. Exit 1 on a crash or a broken law."""
    faults, simulated, cpu = 0, 0.0, 0.0
    counts: Counter[str] = Counter()
    for outcome in _outcomes(range(first_seed, first_seed + count), jobs):
        if outcome.fault:
            faults += 1
            click.echo(f"seed {outcome.seed}, at {outcome.simulated:.2f} s: {outcome.fault}")
        simulated, cpu = simulated + outcome.simulated, cpu + outcome.cpu
        counts += outcome.counts
    click.echo(
        f"{count} games, {faults} with a fault, {simulated / 3600:.1f} simulated hours, "
        f"{counts['outside']} outside events, {counts['finish']} steps finished, "
        f"{counts['abort']} aborted, {cpu:.0f} s of CPU"
    )
    if faults:
        raise SystemExit(1)


if __name__ == "__main__":
    main()
