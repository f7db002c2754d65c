"""Finding a rota: estimate the need, cover it, then check, repair and trim it on fresh seeds.

Whole runs, with stock carried over, come first and last. In between, only the days that change are
simulated, each alone, from the stock with which a whole run began that day.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import attrs

from goap import GoapError, InputError
from shop_sim.config.footfall import Footfall
from shop_sim.config.shifts import Shift, StaffMember
from shop_sim.config.units import DAY
from shop_sim.rota.capacity import Capacity
from shop_sim.rota.causes import Explainer
from shop_sim.rota.cover import cover
from shop_sim.rota.legality import breaches
from shop_sim.rota.need import NeedCurve, estimate_curve, need_for, slot_rates
from shop_sim.rota.repair import Repair, Repairer
from shop_sim.rota.results import DayResult, Results, Stock, strain
from shop_sim.rota.rules import DEFAULT_RUNS, ServiceLevel, ShiftRules
from shop_sim.rota.slots import PERIOD, Assignment, Headcount, Post, at_work, on_days
from shop_sim.rota.trials import Simulator, Trial
from shop_sim.rota.workforce import Workforce
from shop_sim.settings import ShopSettings

# Plain choices, which `benchmarks.rota` puts to the test.
MARGIN, LAST_MARGIN = 1.5, 0.5
"""The standard deviations by which a day's mean should clear the level: in the search, and in the
whole runs that end it. A rota that cannot have them is accepted if the mean itself does."""
MAX_REPAIRS, MAX_TRIMS, MAX_LAST_CHECKS = 8, 2, 3
HOPELESS = 1.5
"""A day is given up when its incurable failures are this many times what the level allows."""
WORTH_CURING = 0.25
"""For the sake of the margin alone, repairs go on while this share of failures can be cured."""
ROOM_TO_TRIM, WORTH_TRIMMING, SAVING_FOR_ROOM = 0.8, 0.02, 0.15
"""A day is trimmed if its strain is below the first. The share of its wages to be saved is the
second, plus the third for each unit of strain to spare."""
THRIFT_STEP, MAX_THRIFT_STEPS = 0.04, 10


@attrs.frozen(kw_only=True)
class Solution:
    settings: ShopSettings
    """The shop, with the rota in it."""
    level: ServiceLevel
    need: Headcount
    present: Headcount
    rates: Mapping[int, float]
    seeds: Sequence[int]
    results: Results
    """Of whole runs on `seeds`, which had no part in choosing the shifts."""


def find_rota(
    settings: ShopSettings,
    simulator: Simulator,
    *,
    staff: Sequence[StaffMember] | None = None,
    level: ServiceLevel | None = None,
    rules: ShiftRules | None = None,
    runs: int = DEFAULT_RUNS,
) -> Solution:
    """A cheap rota for the settings' footfall. It raises `NoRotaError` if it finds none."""
    if settings.footfall is None:
        raise InputError("a rota needs a footfall; give --footfall FILE.csv")
    workforce = Workforce(
        calendar=settings.footfall.calendar,
        wage=settings.staff.wage,
        members=None if staff is None else tuple(staff),
        rules=rules or ShiftRules(),
    )
    level = level or ServiceLevel()
    return _Search(settings, settings.footfall, workforce, level, simulator, runs).run()


class _Search:
    def __init__(
        self,
        settings: ShopSettings,
        footfall: Footfall,
        workforce: Workforce,
        level: ServiceLevel,
        simulator: Simulator,
        runs: int,
    ) -> None:
        self._settings, self._footfall, self._workforce = settings, footfall, workforce
        self._level, self._simulator, self._runs = level, simulator, runs
        self._rates, self._capacity = slot_rates(footfall), Capacity.of(settings)
        self._days = list(dict.fromkeys(slot // DAY for slot in self._rates))
        self._all_days = range(self._days[-1] + 1)
        self._repairer = Repairer(
            workforce=workforce,
            level=level,
            opened=self._rates,
            most_staff=self._capacity.most_staff,
        )
        self._explainer = Explainer(
            workforce=workforce, level=level, capacity=self._capacity, rates=self._rates
        )
        self._need: Headcount = Counter()
        self._rota: list[Assignment] = []
        self._stock: dict[int, Stock] = {}
        self._repairs: Counter[int] = Counter()

    def run(self) -> Solution:
        self._refuse_if_nobody_is_available()
        peak = max(self._rates.values())
        curve = estimate_curve(self._settings, peak, self._level, self._simulator)
        self._need = need_for(self._rates, curve, self._capacity)
        self._rota = self._cover(self._need, self._all_days)
        self._refuse_if_unattended()
        self._refuse_if_plainly_hopeless()
        results = self._check_whole("Checking the rota", self._simulator.fresh_seeds(self._runs))
        results |= self._repair_until_kept(results, MARGIN)
        self._trim(curve, results)
        return self._confirm()

    # Refusals that need little or no simulation

    def _refuse_if_nobody_is_available(self) -> None:
        if self._workforce.members is not None:
            for slot in self._rates:
                if not self._workforce.available_for(Post(slot, "serve")):
                    raise self._explainer.unattended(slot, [])

    def _refuse_if_unattended(self) -> None:
        present = at_work(self._rota)
        for slot in self._rates:
            if not present[Post(slot, "serve")]:
                raise self._explainer.unattended(slot, self._rota)

    def _refuse_if_plainly_hopeless(self) -> None:
        """One run of the day that looks worst may spare many of the whole footfall."""
        present, doubts = at_work(self._rota), Counter[int]()
        for slot, rate in self._rates.items():
            staff = present[Post(slot)]
            if staff < self._need[Post(slot)] or staff >= self._capacity.most_staff:
                doubts[slot // DAY] += round(rate)
        for day, _ in doubts.most_common(1):
            results = self._check_days("Trying the hardest day", {day: self._rota}, runs=1)[day]
            repair = self._repair_for(results, 0)
            if sum(repair.incurable.values()) > 3 * HOPELESS:
                raise self._explainer.missed(results, repair, self._rota)

    # Repairing

    def _repair_until_kept(self, results: Results, margin: float) -> Results:
        """The last results of the days that it changed."""
        latest: Results = {}
        while changed := self._repair(results, margin):
            rotas = dict.fromkeys(changed, self._rota)
            results, margin = self._check_days("Checking repairs", rotas, self._runs), MARGIN
            latest |= results
        return latest

    def _repair(self, results: Results, margin: float) -> list[int]:
        """Add people to the days that need them, and return all whose staff are now different."""
        before = at_work(self._rota)
        days = [day for day in self._days if day in results]
        while days := [day for day in days if self._raise_need(day, results[day], margin, before)]:
            self._cover_again(days)
            changed = self._changed_days(before, at_work(self._rota))
            days = [day for day in days if day not in changed]  # nobody could be added just there
        return self._changed_days(before, at_work(self._rota))

    def _raise_need(
        self, day: int, results: Sequence[DayResult], margin: float, present: Headcount
    ) -> bool:
        if strain(results, self._level, margin).worst <= 1:
            return False
        repair = self._repair_for(results, margin, present)
        incurable, total = sum(repair.incurable.values()), sum(repair.blame.values())
        can_go_on = bool(repair.raised) and self._repairs[day] < MAX_REPAIRS
        if strain(results, self._level).worst <= 1:
            if not can_go_on or total - incurable < WORTH_CURING * total:
                return False
        elif not can_go_on or incurable > HOPELESS:
            raise self._explainer.missed(results, self._repair_for(results, 0, present), self._rota)
        self._need |= repair.raised
        self._repairs[day] += 1
        return True

    def _repair_for(
        self, results: Sequence[DayResult], margin: float, present: Headcount | None = None
    ) -> Repair:
        missed = strain(results, self._level, margin)
        return self._repairer.repair(results, missed, self._need, present or at_work(self._rota))

    def _cover_again(self, days: Iterable[int]) -> None:
        """Other days keep their shifts, and so their checks, unless they hold hours needed here."""
        for day in days:
            self._rota = self._cover(self._need, range(day, day + 1))
        if len(self._days) > 1 and (short := self._shortfall(self._rota)):
            afresh = self._cover(self._need, self._all_days)
            if self._shortfall(afresh) < short:
                self._rota = afresh
        self._refuse_if_unattended()

    def _shortfall(self, rota: Sequence[Assignment]) -> int:
        return (self._need - at_work(rota)).total()

    def _changed_days(self, before: Headcount, after: Headcount) -> list[int]:
        different = (before - after) + (after - before)
        return sorted({post.day for post in different if post.slot in self._rates})

    # Trimming

    def _trim(self, curve: NeedCurve, results: Results) -> None:
        """Try fewer people on the days that keep the level with ease and needed no repair."""
        thrifts = {day: 0.0 for day in self._days if not self._repairs[day]}
        for _ in range(MAX_TRIMS):
            tries = {}
            for day, thrift in thrifts.items():
                room = ROOM_TO_TRIM - strain(results[day], self._level, MARGIN).worst
                if room > 0 and (leaner := self._leaner(day, curve, thrift, room)):
                    tries[day] = leaner
            rotas = {day: rota for day, (_, _, rota) in tries.items()}
            results, thrifts = self._check_days("Trying fewer staff", rotas, self._runs), {}
            for day, (thrift, need, rota) in tries.items():
                merged = [each for each in self._rota if each.pattern.day != day]
                merged += [each for each in rota if each.pattern.day == day]
                is_kept = strain(results[day], self._level, MARGIN).worst <= 1
                if is_kept and self._fits(merged, day):
                    self._need = self._with_day(need, day)
                    self._rota, thrifts[day] = merged, thrift

    def _leaner(
        self, day: int, curve: NeedCurve, thrift: float, room: float
    ) -> tuple[float, Headcount, list[Assignment]] | None:
        """The first step of thrift that saves enough to be worth checking, if one soon does."""
        rates = {slot: rate for slot, rate in self._rates.items() if slot // DAY == day}
        wages = self._workforce.wages
        share = WORTH_TRIMMING + SAVING_FOR_ROOM * room
        least_saving = share * wages(each for each in self._rota if each.pattern.day == day)
        need = on_days(self._need, range(day, day + 1))
        for step in (thrift + (n + 1) * THRIFT_STEP for n in range(MAX_THRIFT_STEPS)):
            before, need = need, need_for(rates, curve, self._capacity, step)
            if need == before:
                continue
            rota = self._cover(self._with_day(need, day), range(day, day + 1))
            if wages(self._rota) - wages(rota) > least_saving:
                return step, need, rota
        return None

    def _with_day(self, need: Headcount, day: int) -> Headcount:
        return self._need - on_days(self._need, range(day, day + 1)) + need

    def _fits(self, rota: Sequence[Assignment], day: int) -> bool:
        """Whether a day that was trimmed alone still goes with the others, which may have been."""
        lost = at_work(self._rota) - at_work(rota)
        present = at_work(rota)
        return (
            all(post.day == day or present[post] >= self._need[post] for post in lost)
            and all(present[Post(slot, "serve")] for slot in self._rates)
            and not self._breaches(rota)
        )

    # The last check

    def _confirm(self) -> Solution:
        for checks_left in reversed(range(MAX_LAST_CHECKS)):
            seeds = self._simulator.fresh_seeds(self._runs)
            results = self._check_whole("Measuring the rota", seeds)
            if not checks_left:
                self._repairs = Counter(dict.fromkeys(self._days, MAX_REPAIRS))
            if not self._repair_until_kept(results, LAST_MARGIN):
                break
        if faults := self._breaches(self._rota):
            raise GoapError(f"the rota that was found breaks a rule: {faults[0]}")
        return Solution(
            settings=self._staffed(self._rota),
            level=self._level,
            need=self._need,
            present=at_work(self._rota),
            rates=self._rates,
            seeds=seeds,
            results=results,
        )

    # Covering and simulating

    def _cover(self, need: Headcount, days: range) -> list[Assignment]:
        return cover(need, self._rates, self._workforce, days, self._rota)

    def _breaches(self, rota: Sequence[Assignment]) -> list[str]:
        try:
            timetable = self._staffed(rota).timetable
        except InputError as overlap:
            return [overlap.cause]
        return breaches(timetable, self._workforce.rules, self._workforce.members)

    def _check_whole(self, title: str, seeds: Sequence[int]) -> Results:
        trial = Trial(self._staffed(self._rota), seeds)
        [results] = self._simulator.run(title, [trial], self._level.p95_wait)
        self._stock = {day: each[0].opening_stock for day, each in results.items()}
        return results

    def _check_days(
        self, title: str, rotas: Mapping[int, Sequence[Assignment]], runs: int
    ) -> Results:
        seeds = self._simulator.fresh_seeds
        trials = [Trial(self._alone(day, rota), seeds(runs)) for day, rota in rotas.items()]
        results = self._simulator.run(title, trials, self._level.p95_wait) if trials else []
        return {day: by_day[day] for day, by_day in zip(rotas, results, strict=True)}

    def _staffed(self, rota: Iterable[Assignment]) -> ShopSettings:
        return attrs.evolve(self._settings, rota=self._shifts(rota))

    def _shifts(self, rota: Iterable[Assignment]) -> tuple[Shift, ...]:
        in_order = sorted(rota, key=lambda each: (each.pattern[:2], each.member.name))
        return tuple(each.as_shift(self._workforce.calendar) for each in in_order)

    def _alone(self, day: int, rota: Iterable[Assignment]) -> ShopSettings:
        """One day, and a little of the next for the sake of those who are inside at midnight."""
        start, end = day * DAY, (day + 1) * DAY + PERIOD
        products = dict(self._settings.products)
        for name, (on_shelf, in_store) in self._stock.get(day, {}).items():
            products[name] = attrs.evolve(products[name], on_shelf=on_shelf, in_store=in_store)
        shifts = self._shifts(e for e in rota if e.pattern.end > start and e.pattern.start < end)
        footfall = self._footfall.between(start, end)
        return attrs.evolve(self._settings, footfall=footfall, products=products, rota=shifts)
