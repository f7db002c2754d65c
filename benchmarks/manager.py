"""What the shop's manager is worth, against the best shop without one.

python -m benchmarks.manager sweep      tune the unmanaged shop's thresholds and priorities
python -m benchmarks.manager compare    with and without the manager, on paired seeds
"""

from __future__ import annotations

import argparse
import math
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from statistics import NormalDist, fmean, stdev
from typing import Any

import attrs

from shop_sim.settings import ShopSettings, load_shop
from shop_sim.shop import Shop

Report = dict[str, Any]

TUNING_SEED, FRESH_SEED = 0, 1000
SWEEP: list[dict[str, float]] = [
    {"queue_per_cashier": 1},
    {"queue_per_cashier": 2},
    {"queue_per_cashier": 3},
    {"queue_per_cashier": 4},
    {"bare_shelf": 80},
    {"filthy_below": 0.7, "filthy_until": 0.85},
    {"till_linger": 15},
    {"nearly_bare": 0.25},
    {"restock_below": 0.3},
    {"idle_till": 5},
    {"spills_per_round": 5},
    {"clean_below": 0.8},
    {"max_cashiers": 3},
]
"""Tried in turn. Each change that raises the mean profit is kept for the rest."""


def changed(settings: ShopSettings, changes: dict[str, float]) -> ShopSettings:
    tables: dict[str, Any] = {}
    for name in ("thresholds", "priorities"):
        table = getattr(settings, name)
        own = {key: value for key, value in changes.items() if hasattr(table, key)}
        tables[name] = attrs.evolve(table, **own)
    return attrs.evolve(settings, **tables)


def play(settings: ShopSettings, seed: int) -> Report:
    return Shop(settings, seed=seed).run()


def play_all(settings: ShopSettings, seeds: range, jobs: int) -> list[Report]:
    with ProcessPoolExecutor(jobs) as pool:
        return list(pool.map(play, [settings] * len(seeds), seeds))


def mean(reports: Sequence[Report], figure: str) -> float:
    return fmean(report[figure] for report in reports)


def half_interval(values: Sequence[float]) -> float:
    """Half of the mean's 95% interval. Student's t is by its series, good from five values up."""
    z, freedom = NormalDist().inv_cdf(0.975), len(values) - 1
    t = z + (z**3 + z) / (4 * freedom) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * freedom**2)
    return t * stdev(values) / math.sqrt(len(values))


def sweep(settings: ShopSettings, seeds: range, jobs: int) -> None:
    best = settings.overridden(manager=False)
    most = mean(play_all(best, seeds, jobs), "profit")
    print(f"{most:8.2f}  as given", flush=True)
    for changes in SWEEP:
        trial = changed(best, changes)
        if trial != best:
            profit = mean(play_all(trial, seeds, jobs), "profit")
            print(f"{profit:8.2f}  {changes}{'  kept' * (profit > most)}", flush=True)
            if profit > most:
                best, most = trial, profit
    print(best.thresholds, best.priorities, sep="\n")


def compare(settings: ShopSettings, seeds: range, jobs: int) -> None:
    # The sweep's best for a rush goes beyond the defaults, which must suit any staff and any day.
    cashiers = max(1, settings.staff.employees - 1)
    tuned = changed(settings, {"max_cashiers": cashiers, "idle_till": 5})
    alone = play_all(tuned.overridden(manager=False), seeds, jobs)
    managed = play_all(settings.overridden(manager=True), seeds, jobs)
    print(f"{'':26}{'unmanaged':>10}{'managed':>10}")
    for figure in ("profit", "served", "lost", "mean_wait", "mean_cleanliness"):
        print(f"{figure:26}{mean(alone, figure):10.2f}{mean(managed, figure):10.2f}")
    losses = [[report["lost_sales_by_cause"] for report in side] for side in (alone, managed)]
    for cause in sorted({cause for side in losses for day in side for cause in day}):
        means = (fmean(day.get(cause, 0) for day in side) for side in losses)
        print(f"{'sales lost: ' + cause:26}" + "".join(f"{money:10.2f}" for money in means))
    gains = [new["profit"] - old["profit"] for old, new in zip(alone, managed, strict=True)]
    gain, half, base = fmean(gains), half_interval(gains), mean(alone, "profit")
    share = f" ({gain / base:+.1%})" if base > 0 else ""
    print(f"gain {gain:+.2f}{share}, 95% interval {gain - half:+.2f} to {gain + half:+.2f}")
    print(f"ahead on {sum(each > 0 for each in gains)} of {len(gains)} seeds")


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description="Measure the shop's manager.")
    parser.add_argument("command", choices=("sweep", "compare"))
    parser.add_argument("--shop")
    parser.add_argument("--employees", type=int, default=4)
    parser.add_argument("--arrivals", type=float, default=180)
    parser.add_argument("--minutes", type=float, default=120)
    parser.add_argument("--seeds", type=int, help="how many: 5 for sweep, 30 for compare")
    parser.add_argument("--first-seed", type=int)
    parser.add_argument("--jobs", type=int, default=1, help="processes")
    options = parser.parse_args(arguments)
    settings = load_shop(options.shop).overridden(
        minutes=options.minutes, employees=options.employees, arrivals=options.arrivals
    )
    run, first, count = {"sweep": (sweep, TUNING_SEED, 5), "compare": (compare, FRESH_SEED, 30)}[
        options.command
    ]
    first = first if options.first_seed is None else options.first_seed
    count = count if options.seeds is None else options.seeds
    if count < 5:
        parser.error("--seeds must be at least 5")
    run(settings, range(first, first + count), options.jobs)


if __name__ == "__main__":
    main()
