"""Simulating a shop on the experiments' workers, and noting when and why it lets people down."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from statistics import fmean
from typing import Any, NamedTuple

import attrs

from shop_sim.config.units import DAY, MILLION
from shop_sim.experiment.batch import Run, run_batch
from shop_sim.experiment.digests import toolkit_digests
from shop_sim.experiment.journal import Journal, Report, run_key
from shop_sim.experiment.variants import DEFAULT_PLANNER, PluginSource, Variant
from shop_sim.rota.results import Cause, DayResult, Failure, Results, Stock
from shop_sim.rota.slots import period_of
from shop_sim.settings import ShopSettings
from shop_sim.shop import Shop
from shop_sim.store.ledger import CustomerVisit
from shop_sim.store.shelves import Shelf

Stage = Callable[[str, int], AbstractContextManager[Callable[[int], object]]]
"""Given a title and a number of runs, it yields what to tell how many are finished."""

_FIGURES = ("arrived", "served", "lost", "mean_wait", "p95_wait", "wages")


class Trial(NamedTuple):
    settings: ShopSettings
    seeds: Sequence[int]


@contextmanager
def _silently(title: str, runs: int) -> Iterator[Callable[[int], object]]:
    yield lambda finished: None


class Simulator:
    """Results depend on `seed`, and never on the executor or on what the journal holds."""

    def __init__(
        self,
        executor: Executor,
        *,
        seed: int = 1,
        planner: str = DEFAULT_PLANNER,
        plugins: Sequence[PluginSource] = (),
        journal: Journal | None = None,
        stage: Stage = _silently,
    ) -> None:
        self._executor, self._stage = executor, stage
        self._planner, self._plugins = planner, tuple(plugins)
        self._journal, self._code = journal or Journal(None), toolkit_digests()
        self._seeds = itertools.count(seed * MILLION + MILLION // 2)  # far from any typed by hand
        self.runs = self.resumed = 0
        """How many it was asked for, and how many of those were in the journal."""

    def fresh_seeds(self, count: int) -> list[int]:
        return list(itertools.islice(self._seeds, count))

    def run(self, title: str, trials: Sequence[Trial], late_after: float) -> list[Results]:
        """For each trial, by day, a result for each seed."""
        runs = [run for trial in trials for run in self._runs_of(trial, late_after)]
        self.runs += len(runs)
        self.resumed += sum(run.key in self._journal.reports for run in runs)
        with self._stage(title, len(runs)) as on_progress:
            reports = iter(run_batch(runs, self._executor, self._journal, on_progress))
        return [_by_day(list(itertools.islice(reports, len(trial.seeds)))) for trial in trials]

    def _runs_of(self, trial: Trial, late_after: float) -> Iterator[Run]:
        variant = Variant(settings=trial.settings, planner=self._planner, plugins=self._plugins)
        for seed in trial.seeds:
            key = run_key(variant, seed, f"{self._code}, late after {float(late_after)}")
            code = self._code + variant.imports
            yield Run(key, variant.name, seed, partial(play, variant, seed, late_after), code)


def play(variant: Variant, seed: int, late_after: float) -> Report:
    """One run, on a worker. Its report has the fields of a `DayResult` under each day's number."""
    with variant.shop(seed) as shop:
        observer = _Observer(shop, late_after)
        rows = {row["day"]: row for row in shop.run()["days"]}
    timetable, report = shop.timetable, {}
    for day in range(timetable.day_at(0), timetable.day_at(shop.world.time) + 1):
        row = rows.get(timetable.calendar.name(day), {})
        report[str(day)] = {key: row.get(key, 0) for key in _FIGURES} | observer.notes_on(day)
    return report


def _by_day(reports: Sequence[Report]) -> Results:
    def result(fields: dict[str, Any]) -> DayResult:
        read = DayResult(**fields)
        failures = tuple(Failure(*each) for each in read.failures)
        return attrs.evolve(read, failures=failures, sold_out=tuple(read.sold_out))

    days = dict.fromkeys(day for report in reports for day in report)
    return {int(day): [result(report.get(day, {})) for report in reports] for day in days}


class _Observer:
    """It only reads, so the run is the one that `shop-sim --seed` gives."""

    def __init__(self, shop: Shop, late_after: float) -> None:
        self._shop, self._late_after, timetable = shop, late_after, shop.timetable
        self._failures: Counter[tuple[int, Cause]] = Counter()
        self._sold_out: defaultdict[int, set[str]] = defaultdict(set)
        self._stock: dict[int, Stock] = {}
        shop.ledger.on_visit.append(self._note_visit)
        for day in timetable.open_days:
            if (midnight := day * DAY - timetable.origin) > 0:
                shop.world.after(midnight, partial(self._take_stock, day))

    def notes_on(self, day: int) -> dict[str, object]:
        failures = sorted((*key, count) for key, count in self._failures.items())
        return {
            "failures": [each for each in failures if each[0] // DAY == day],
            "sold_out": sorted(self._sold_out[day]),
            "opening_stock": self._stock.get(day, {}),
        }

    def _note_visit(self, visit: CustomerVisit) -> None:
        period = period_of(self._shop.timetable.origin + visit.arrived_at)
        if visit.outcome == "served":
            if visit.waited > self._late_after:
                self._failures[period, "late"] += 1
        elif visit.outcome == "dirt":
            self._failures[period, "dirt"] += 1
        elif visit.outcome != "bare shelf":
            self._failures[period, "queue"] += 1
        else:
            bare = [shelf for shelf in self._shop.shelves if not shelf.stock]
            gone = [shelf.product for shelf in bare if not self._is_in_the_building(shelf)]
            self._sold_out[period // DAY].update(gone)
            self._failures[period, "sold out" if 2 * len(gone) > len(bare) else "bare shelf"] += 1

    def _is_in_the_building(self, shelf: Shelf) -> bool:
        """Less than a crate is only what customers have put back."""
        waiting = self._shop.supply.consignments.get(shelf)
        return shelf.pallet.stock + (waiting.stock if waiting else 0) >= shelf.crate

    def _take_stock(self, day: int) -> None:
        shelves: defaultdict[str, list[Shelf]] = defaultdict(list)
        for shelf in self._shop.shelves:
            shelves[shelf.product].append(shelf)
        self._stock[day] = {
            product: (
                round(fmean(shelf.stock for shelf in each)),
                round(fmean(shelf.pallet.stock for shelf in each)),
            )
            for product, each in shelves.items()
        }
