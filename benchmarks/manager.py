"""What the shop's manager is worth, against the best shop without one.

python -m benchmarks.manager sweep      tune the unmanaged shop's thresholds and priorities
python -m benchmarks.manager compare    with and without the manager, on paired seeds
python -m benchmarks.manager stints     how often someone is sent to a till and serves nobody
"""

from __future__ import annotations

import argparse
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from statistics import fmean
from typing import Any

import attrs

from goap import World
from shop_sim.arrivals import arrival_times, draw_shopper
from shop_sim.experiment.summary import estimate
from shop_sim.settings import ShopSettings, load_shop
from shop_sim.shop import Shop

Report = dict[str, Any]

TUNING_SEED, FRESH_SEED = 0, 1000
RUSH: dict[str, Any] = {"employees": 4, "arrivals": 180, "minutes": 120}
RUSH_TUNING: dict[str, float] = {
    "min_cashiers": 3,
    "max_cashiers": 3,
    "queue_per_cashier": 2,
    "restock_below": 0.3,
    "nearly_bare": 0.2,
    "filthy_until": 0.95,
    "spills_per_round": 5,
    "idle_till": 5,
    "bare_shelf": 35,
    "filthy_floor": 50,
}
"""The baseline: the best unmanaged settings found for the default shop's four in a rush."""
SWEEP: dict[str, tuple[float, ...]] = {
    "queue_per_cashier": (1, 2, 4),
    "min_cashiers": (2, 3),
    "max_cashiers": (4,),
    "till_linger": (20, 180),
    "restock_below": (0.3, 0.4, 0.65),
    "nearly_bare": (0, 0.2),
    "bare_shelf": (35, 80),
    "goods_in_hand": (60,),
    "filthy_until": (0.85, 0.95),
    "filthy_below": (0.3, 0.65),
    "filthy_floor": (50, 70),
    "clean": (25, 50),
    "clean_below": (0.8, 0.97),
    "spills_per_round": (1, 5),
    "idle_till": (30,),
    "per_customer_queuing": (2,),
}
"""Tried in turn, from the best known. Each change that raises the mean profit is kept."""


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


@attrs.define
class Stint:
    """From setting out for a till to planning for anything else."""

    has_opened: bool = False
    served: int = 0


class StintLog:
    """Reads the stints from a trace's events."""

    def __init__(self) -> None:
        self.stints: list[Stint] = []
        self._current: dict[str, Stint] = {}

    def __call__(self, event: dict[str, Any]) -> None:
        kind, agent = event["event"], event["agent"]
        if kind == "plan" and event["goal"] != "serve":
            self._current.pop(agent, None)
        elif kind == "plan" and agent not in self._current:
            self._current[agent] = Stint()
            self.stints.append(self._current[agent])
        elif kind == "finish" and (stint := self._current.get(agent)):
            stint.has_opened |= event["action"] == "take_till"
            stint.served += event["action"] == "take_payment"


def play_for_stints(settings: ShopSettings, seed: int) -> Report:
    started, shop, log = time.process_time(), Shop(settings, seed=seed), StintLog()
    shop.world.trace.listen(log)
    report = shop.run()
    return report | {
        "stints": len(log.stints),
        "no_sale": sum(stint.has_opened and not stint.served for stint in log.stints),
        "turned_back": sum(not (stint.has_opened or stint.served) for stint in log.stints),
        "cpu": time.process_time() - started,
    }


def stints(settings: ShopSettings, seeds: range, jobs: int) -> None:
    """`no_sale` opened a till and served nobody. `turned_back` never got that far."""
    figures = ("stints", "no_sale", "turned_back", "profit", "lost", "mean_wait", "cpu")
    print(f"{'seed':6}" + "".join(f"{figure:>12}" for figure in figures))
    reports = []
    with ProcessPoolExecutor(jobs) as pool:
        for report in pool.map(play_for_stints, [settings] * len(seeds), seeds):
            reports.append(report)
            row = "".join(f"{round(report[figure], 2):12}" for figure in figures)
            print(f"{report['seed']:<6}{row}", flush=True)
    print(f"{'mean':6}" + "".join(f"{mean(reports, figure):12.2f}" for figure in figures))
    wasted = mean(reports, "no_sale") + mean(reports, "turned_back")
    print(f"{wasted / (mean(reports, 'stints') or 1):.1%} of stints served nobody")


def ceiling(settings: ShopSettings, seed: int) -> float:
    """The profit if everyone bought their whole list, and no wages were paid after closing."""
    world = World(seed)
    shoppers, products = world.stream("shoppers"), settings.products
    margin = sum(
        products[name].price - products[name].cost
        for _ in arrival_times(settings, world.stream("arrivals"))
        for name, _ in draw_shopper(settings, shoppers).items
    )
    return margin - settings.staff.employees * settings.staff.wage * settings.minutes / 60


def mean(reports: Sequence[Report], figure: str) -> float:
    return fmean(report[figure] for report in reports)


def sweep(best: ShopSettings, seeds: range, jobs: int) -> None:
    most = mean(play_all(best, seeds, jobs), "profit")
    print(f"{most:8.2f}  to begin with", flush=True)
    for changes in ({key: value} for key, values in SWEEP.items() for value in values):
        trial = changed(best, changes)
        if trial != best:
            profit = mean(play_all(trial, seeds, jobs), "profit")
            print(f"{profit:8.2f}  {changes}{'  kept' * (profit > most)}", flush=True)
            if profit > most:
                best, most = trial, profit
    print(best.thresholds, best.priorities, sep="\n")


def compare(baseline: ShopSettings, settings: ShopSettings, seeds: range, jobs: int) -> None:
    alone = play_all(baseline, seeds, jobs)
    managed = play_all(settings.overridden(manager=True), seeds, jobs)
    print(f"{'':26}{'unmanaged':>10}{'managed':>10}")
    for figure in ("profit", "served", "lost", "mean_wait", "mean_cleanliness"):
        print(f"{figure:26}{mean(alone, figure):10.2f}{mean(managed, figure):10.2f}")
    losses = [[report["lost_sales_by_cause"] for report in side] for side in (alone, managed)]
    for cause in sorted({cause for side in losses for day in side for cause in day}):
        means = (fmean(day.get(cause, 0) for day in side) for side in losses)
        print(f"{'sales lost: ' + cause:26}" + "".join(f"{money:10.2f}" for money in means))
    gains = [new["profit"] - old["profit"] for old, new in zip(alone, managed, strict=True)]
    gain, half = attrs.astuple(estimate(gains))
    base = mean(alone, "profit")
    share = f" ({gain / base:+.1%})" if base > 0 else ""
    print(f"gain {gain:+.2f}{share}, 95% interval {gain - half:+.2f} to {gain + half:+.2f}")
    print(f"ahead on {sum(each > 0 for each in gains)} of {len(gains)} seeds")
    print(f"with no sale lost, profit would be {fmean(ceiling(settings, s) for s in seeds):.2f}")


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description="Measure the shop's manager.")
    parser.add_argument("command", choices=("sweep", "compare", "stints"))
    parser.add_argument("--shop")
    parser.add_argument("--untuned", action="store_true", help="leave out RUSH_TUNING")
    for name, kind in (("employees", int), ("arrivals", float), ("minutes", float)):
        text = f"by default {RUSH[name]}, or the shop's own for stints"
        parser.add_argument(f"--{name}", type=kind, help=text)
    parser.add_argument("--seeds", type=int, help="how many: 5 for sweep, 30 for the others")
    parser.add_argument("--first-seed", type=int)
    parser.add_argument("--jobs", type=int, default=1, help="processes")
    options = parser.parse_args(arguments)
    given = {name: value for name in RUSH if (value := getattr(options, name)) is not None}
    usual = {} if options.command == "stints" else RUSH
    settings = load_shop(options.shop).overridden(**usual | given)
    first, count = (TUNING_SEED, 5) if options.command == "sweep" else (FRESH_SEED, 30)
    first = first if options.first_seed is None else options.first_seed
    count = count if options.seeds is None else options.seeds
    if count < 5:
        parser.error("--seeds must be at least 5")
    seeds = range(first, first + count)
    baseline = changed(settings, {} if options.untuned else RUSH_TUNING).overridden(manager=False)
    if options.command == "sweep":
        sweep(baseline, seeds, options.jobs)
    elif options.command == "stints":
        stints(settings.overridden(manager=True), seeds, options.jobs)
    else:
        compare(baseline, settings, seeds, options.jobs)


if __name__ == "__main__":
    main()
