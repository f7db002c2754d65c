"""The colony of `examples/colony.py`, at two sizes: `python -m benchmarks.colony`.

The two runs take turns, a simulated second at a time. Times are CPU time.
"""

from __future__ import annotations

import gc
from time import process_time

import click

from examples.colony import Colony
from goap import AStarPlanner, Problem
from goap.cli import Command, WholeNumber
from goap.cli.demo import GC_THRESHOLD
from goap.planners import Search

MOST_RATIO = 2
FRAMES = 60


class CountingPlanner(AStarPlanner):
    calls = 0

    def start(self, problem: Problem) -> Search:
        self.calls += 1
        return super().start(problem)


class Run:
    def __init__(self, seed: int, colonists: int, plots: tuple[int, int]) -> None:
        self.colony = Colony(seed, colonists, plots)
        self.colony.planner = self.planner = CountingPlanner()
        self.things = len(self.colony.entities) - colonists
        self.updates: list[float] = []

    def play_a_second(self) -> None:
        for _ in range(FRAMES):
            began = process_time()
            self.colony.update(1 / FRAMES)
            self.updates.append(process_time() - began)

    @property
    def share_of_a_core(self) -> float:
        return sum(self.updates) / self.colony.time

    @property
    def per_decision(self) -> float:
        """All the time, and not only the planner's, over the number of searches."""
        return sum(self.updates) / self.planner.calls

    def row(self) -> str:
        slow = sorted(self.updates)[len(self.updates) * 99 // 100]
        return (
            f"| {self.things:,} | {self.share_of_a_core:.0%} | {self.planner.calls:,}"
            f" | {1000 * self.per_decision:.1f} | {1000 * slow:.0f} |"
        )


@click.command(cls=Command, help=__doc__)
@click.option("--colonists", type=WholeNumber(1, 1000), default=50, show_default=True)
@click.option(
    "--rows",
    type=WholeNumber(1, 20),
    default=10,
    show_default=True,
    help="Rows of five plots in the smaller colony. A row has 200 things.",
)
@click.option("--seconds", type=WholeNumber(1, 3600), default=120, show_default=True)
@click.option("--seed", type=int, default=0, show_default=True)
def main(colonists: int, rows: int, seconds: int, seed: int) -> None:
    small, large = runs = [Run(seed, colonists, plots) for plots in ((5, rows), (25, 2 * rows))]
    for _ in range(seconds):
        for run in runs:
            run.play_a_second()
    click.echo("| Things | Share of a core | Decisions | Each, ms | 99th percentile update, ms |")
    click.echo("|--:|--:|--:|--:|--:|")
    click.echo(f"{small.row()}\n{large.row()}\n")
    ratio = large.per_decision / small.per_decision
    click.echo(f"Real time: {'met' if small.share_of_a_core <= 1 else 'missed'}")
    verdict = "met" if ratio <= MOST_RATIO else "missed"
    click.echo(f"A decision takes {ratio:.2f}× as long, against at most {MOST_RATIO}×: {verdict}")


if __name__ == "__main__":
    gc.set_threshold(GC_THRESHOLD)
    main()
