"""What a rota saves against the smallest flat staff that keeps the same level, and its time.

python -m benchmarks.rota FOOTFALL.csv --days 7 --scale 0.3
python -m benchmarks.rota FOOTFALL.csv --day 2018-02-03 --scale 0.3

Both are judged on the same seeds, which the search never saw, in runs of the whole footfall.
A flat staff that misses the level on the busiest day alone is spared those runs.
"""

from __future__ import annotations

import argparse
import math
import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from statistics import fmean

from goap import GoapError
from shop_sim.config.footfall import Footfall
from shop_sim.config.units import DAY, HOUR
from shop_sim.csv_files.footfall import read_footfall
from shop_sim.experiment.executors import local_pool
from shop_sim.experiment.journal import Journal
from shop_sim.rota.report import write_rota
from shop_sim.rota.results import Results, strain
from shop_sim.rota.rules import DEFAULT_RUNS, ServiceLevel
from shop_sim.rota.search import find_rota
from shop_sim.rota.trials import Simulator, Trial
from shop_sim.settings import ShopSettings, load_shop

LEVEL = ServiceLevel()
FIRST_SEED = 1000
"""The search's own seeds are above a million."""


def cpu_seconds() -> float:
    """Of this process, and of its workers once they have ended."""
    return sum(os.times()[:4])


@contextmanager
def stage(title: str, runs: int) -> Iterator[Callable[[int], object]]:
    started = time.perf_counter()
    yield lambda finished: None
    print(f"  {title}: {runs} runs, {time.perf_counter() - started:.0f} s", flush=True)


def keeps_level(results: Results) -> bool:
    return all(strain(day, LEVEL).worst <= 1 for day in results.values())


def wages(results: Results) -> float:
    return sum(fmean(run.wages for run in day) for day in results.values())


def judge(title: str, settings: ShopSettings, simulator: Simulator, seeds: range) -> Results:
    [results] = simulator.run(title, [Trial(settings, seeds)], LEVEL.p95_wait)
    print(f"{'day':12}{'wages':>9}{'p95 wait':>10}{'worst':>7}{'lost':>7}{'worst':>7}  runs kept")
    for day, runs in results.items():
        waits, lost = [run.p95_wait for run in runs], [run.lost_share for run in runs]
        print(
            f"{settings.timetable.calendar.name(day):12}{fmean(run.wages for run in runs):9.2f}"
            f"{fmean(waits):10.0f}{max(waits):7.0f}{fmean(lost):7.1%}{max(lost):7.1%}"
            f"  {sum(run.keeps(LEVEL) for run in runs)} of {len(runs)}"
        )
    verdict = "keeps" if keeps_level(results) else "misses"
    print(f"{title} {verdict} the level, for wages of {wages(results):,.2f}\n", flush=True)
    return results


def smallest_flat(keeps: Callable[[int], bool], guess: int, most: int) -> int | None:
    """The fewest who keep the level. One fewer has been seen to miss it, unless that is nobody."""
    if not keeps(guess):
        return next(filter(keeps, range(guess + 1, most + 1)), None)
    while guess > 1 and keeps(guess - 1):
        guess -= 1
    return guess


def busiest_day(footfall: Footfall) -> Footfall:
    """The day that has the highest rate."""
    start, _, _ = max(footfall.intervals, key=lambda interval: interval[2])
    return footfall.between(start // DAY * DAY, (start // DAY + 1) * DAY)


def compare(staffed: ShopSettings, simulator: Simulator, seeds: range) -> None:
    assert staffed.footfall is not None
    whole, busiest = staffed.footfall, busiest_day(staffed.footfall)
    paid = wages(judge("The rota", staffed, simulator, seeds))

    @cache
    def flat(staff: int, footfall: Footfall) -> Results:
        title = f"A flat staff of {staff}" + ", on the busiest day," * (footfall != whole)
        settings = staffed.overridden(rota=(), employees=staff, footfall=footfall)
        return judge(title, settings, simulator, seeds)

    timetable = staffed.timetable
    worked = sum(duty.end - duty.start for duty in timetable.duties)
    opened = sum(end - start for start, end in timetable.openings)
    print(f"The rota has {worked / HOUR:g} hours of shifts in {opened / HOUR:.1f} opening hours")
    guess = math.ceil(worked / opened)
    most = 3 * guess + 2
    fewest = smallest_flat(lambda staff: keeps_level(flat(staff, busiest)), guess, most)
    for staff in range(fewest or most + 1, most + 1):
        if keeps_level(results := flat(staff, whole)):
            print(f"The rota saves {1 - paid / wages(results):.1%} on a flat staff of {staff}")
            return
    print(f"No flat staff of up to {most} keeps the level")


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description="Measure a rota against a flat staff.")
    parser.add_argument("footfall", metavar="FOOTFALL.csv")
    parser.add_argument("--shop")
    parser.add_argument("--day", help="one day of the footfall")
    parser.add_argument("--days", type=int, default=7, help="its first days")
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument("--seeds", type=int, default=4, help="how many to judge on")
    parser.add_argument("--runs", type=int, default=DEFAULT_RUNS, help="seeds for each check")
    parser.add_argument("--jobs", type=int, default=2, help="processes")
    parser.add_argument("--out", metavar="ROTA.csv", help="keep the rota")
    parser.add_argument("--journal", metavar="FILE", help="resume; its runs are then not timed")
    options = parser.parse_args(arguments)
    if min(options.days, options.seeds, options.runs, options.jobs) < 1:
        parser.error("--days, --seeds, --runs and --jobs must be at least 1")
    try:
        footfall = read_footfall(options.footfall, day=options.day, scale=options.scale)
        settings = load_shop(options.shop).overridden(footfall=footfall, days=options.days)
        journal = Journal(options.journal)
        started, used = time.perf_counter(), cpu_seconds()
        with local_pool(options.jobs) as pool:
            simulator = Simulator(pool, journal=journal, stage=stage)
            staffed = find_rota(settings, simulator, level=LEVEL, runs=options.runs).settings
        print(
            f"Found {len(staffed.rota)} shifts in {time.perf_counter() - started:.0f} s,"
            f" with {cpu_seconds() - used:.0f} s of CPU\n",
            flush=True,
        )
        if options.out:
            write_rota(staffed.rota, options.out)
        with local_pool(options.jobs) as pool:
            seeds = range(FIRST_SEED, FIRST_SEED + options.seeds)
            compare(staffed, Simulator(pool, journal=journal), seeds)
    except GoapError as error:
        parser.exit(1, f"{error}\n")


if __name__ == "__main__":
    main()
