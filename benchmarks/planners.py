"""A* and the need-driven planner side by side in both demos: `python -m benchmarks.planners`."""

from __future__ import annotations

import tracemalloc
from collections.abc import Callable
from functools import partial
from statistics import fmean, median, quantiles
from time import thread_time

import attrs
import click

from goap import AStarPlanner, NeedsPlanner, NoPlan, Plan, Planner, Problem
from shop_sim.settings import load_shop
from shop_sim.shop import Shop
from survival_sim.config.scenario import load_scenario
from survival_sim.simulation import MAX_NODES, Survival

WEIGH_EVERY = 20
"""Tracing memory slows a decision down, so one in this many is weighed and not timed."""

Run = Callable[[Planner, int], tuple[int, int]]
"""From a planner and a seed to how many came through, and out of how many."""


class Measured:
    """A planner that notes the CPU time or the peak memory of each decision of another."""

    def __init__(self, planner: Planner, seconds: list[float], peaks: list[int]) -> None:
        self._planner, self._seconds, self._peaks = planner, seconds, peaks

    def plan(self, problem: Problem) -> Plan | NoPlan:
        if (len(self._seconds) + len(self._peaks)) % WEIGH_EVERY == WEIGH_EVERY - 1:
            tracemalloc.start()
            found = self._planner.plan(problem)
            self._peaks.append(tracemalloc.get_traced_memory()[1])
            tracemalloc.stop()
            return found
        began = thread_time()
        found = self._planner.plan(problem)
        self._seconds.append(thread_time() - began)
        return found


def run_shop(minutes: float, planner: Planner, seed: int) -> tuple[int, int]:
    settings = load_shop().overridden(minutes=minutes, manager=False)
    report = Shop(settings, seed=seed, planner=planner).run()
    return report["served"], report["arrived"]


def run_island(seconds: float, planner: Planner, seed: int) -> tuple[int, int]:
    scenario = attrs.evolve(load_scenario("island"), seconds=seconds)
    agents = Survival(scenario, seed=seed, planner=planner).run()["agents"]
    return sum(agent["alive"] for agent in agents), len(agents)


def compare(title: str, outcome: str, run: Run, seeds: int, **budget: int) -> None:
    print(f"{title:8} decisions  mean µs  median µs   p99 µs  × A*  mean kB  peak kB  {outcome}")
    means = []
    for name, make in (("astar", AStarPlanner), ("needs", NeedsPlanner)):
        seconds: list[float] = []
        peaks: list[int] = []
        counts = [run(Measured(make(**budget), seconds, peaks), seed) for seed in range(seeds)]
        through, total = map(sum, zip(*counts, strict=True))
        means.append(fmean(seconds))
        print(
            f"  {name:6}{len(seconds) + len(peaks):10,}{means[-1] * 1e6:9.0f}"
            f"{median(seconds) * 1e6:11.0f}{quantiles(seconds, n=100)[-1] * 1e6:9.0f}"
            f"{means[-1] / means[0]:6.2f}{fmean(peaks or [0]) / 1e3:9.1f}"
            f"{max(peaks, default=0) / 1e3:9.1f}  {through:,} of {total:,}",
            flush=True,
        )


@click.command()
@click.option("--days", type=click.IntRange(1), default=2, help="Seeds of the shop.")
@click.option("--minutes", type=click.FloatRange(5), default=480, help="The shop's opening time.")
@click.option("--islands", type=click.IntRange(1), default=6, help="Seeds of the island.")
@click.option("--seconds", type=click.FloatRange(20), default=600, help="The island's length.")
def main(days: int, minutes: float, islands: int, seconds: float) -> None:
    compare("shop", "served", partial(run_shop, minutes), days)
    compare("island", "alive", partial(run_island, seconds), islands, max_nodes=MAX_NODES)


if __name__ == "__main__":
    main()
