"""Covering and searching, held to the rules. Arithmetic stands in for the shop, to be quick."""

import itertools
import math
from collections import Counter, defaultdict

import attrs
import pytest
from hypothesis import event, given, settings
from hypothesis import strategies as st

from shop_sim.config.days import WEEKDAYS, Calendar
from shop_sim.config.footfall import Footfall
from shop_sim.config.shifts import ROLES, Availability, Shift, StaffMember
from shop_sim.config.units import DAY, HOUR, MINUTE
from shop_sim.csv_files.staffing import read_rota
from shop_sim.rota.causes import NoRotaError
from shop_sim.rota.cover import cover
from shop_sim.rota.legality import breaches
from shop_sim.rota.mip import Program
from shop_sim.rota.need import slot_rates
from shop_sim.rota.report import write_rota
from shop_sim.rota.results import DayResult, Failure
from shop_sim.rota.rules import SLOT, ShiftRules
from shop_sim.rota.search import find_rota
from shop_sim.rota.slots import Post, at_work, period_of
from shop_sim.rota.workforce import Workforce
from shop_sim.settings import load_shop

SHOP = load_shop()
EACH_SERVES = 40
"""Customers an hour."""


class Arithmetic:
    """Those whom the staff cannot serve are late. Under a rota, `chores` takes people away."""

    def __init__(self, chores=()):
        self.chores, self.titles, self.seeds = Counter(chores), [], []
        self._next = itertools.count()

    def fresh_seeds(self, count):
        return list(itertools.islice(self._next, count))

    def run(self, title, trials, late_after):
        self.titles.append(title)
        self.seeds.append({seed for trial in trials for seed in trial.seeds})
        return [
            {day: [result] * len(seeds) for day, result in self.play(shop).items()}
            for shop, seeds in trials
        ]

    def play(self, shop):
        came, late = Counter(), defaultdict(Counter)
        for slot, rate in slot_rates(shop.footfall).items():
            staff = shop.staff.employees
            if shop.rota:
                staff = serving(shop.timetable, slot) - self.chores[slot // HOUR]
            came[slot // DAY] += math.ceil(rate / 4)
            if rate > EACH_SERVES * staff:
                late[slot // DAY][period_of(slot)] += math.ceil(rate / 4)
        return {
            day: DayResult(
                arrived=count,
                served=count,
                p95_wait=400 if late[day].total() > 0.05 * count else 100,
                failures=tuple(Failure(period, "late", n) for period, n in late[day].items()),
            )
            for day, count in came.items()
        }


def serving(timetable, slot):
    time = slot - timetable.origin
    return sum(
        duty.start <= time < duty.end and not (duty.pause and duty.pause[0] <= time < duty.pause[1])
        for duty in timetable.duties
        if "serve" in duty.shift.roles
    )


def shop_with(*hours):
    """From (first hour, last hour, rate), counted from the first midnight."""
    intervals = tuple((start * HOUR, end * HOUR, rate) for start, end, rate in hours)
    return SHOP.overridden(footfall=Footfall(intervals=intervals))


def assert_legal(shifts, rules, staff):
    """Written from the manual, with none of the product's checks."""
    members, own = {member.name: member for member in staff or ()}, defaultdict(list)
    for shift in shifts:
        day, length = int(shift.day) - 1, shift.end - shift.start
        own[shift.name].append((day, day * DAY + shift.start, day * DAY + shift.end))
        assert rules.shortest <= length <= rules.longest
        if length > rules.break_after:
            assert shift.break_end - shift.break_start == rules.break_length
            assert 0 < shift.break_start - shift.start <= rules.break_after
            assert 0 < shift.end - shift.break_end <= rules.break_after
        else:
            assert shift.break_start is None
        if staff is not None:
            member = members[shift.name]
            assert (shift.roles, shift.wage) == (member.roles, member.wage)
            for time in range(*map(int, own[shift.name][-1][1:]), SLOT):
                assert not member.available or any(
                    window.day == WEEKDAYS[time // DAY % 7]
                    and window.start <= time % DAY <= window.end - SLOT
                    for window in member.available
                )
    for name, spans in own.items():
        for (day, _, end), (next_day, start, _) in itertools.pairwise(sorted(spans)):
            assert day != next_day
            assert start - end >= rules.rest
        most = 40 if staff is None else members[name].max_hours
        for week in (0, 1):
            hours = sum(end - start for day, start, end in spans if day // 7 == week) / HOUR
            assert most is None or hours <= most


@st.composite
def shops(draw):
    hours = []
    for day in sorted(draw(st.sets(st.sampled_from([0, 1, 2, 7]), min_size=1, max_size=2))):
        start = 24 * day + draw(st.sampled_from([4, 8.25, 13, 19]))
        for length in draw(st.lists(st.sampled_from([1, 2.5, 4]), min_size=1, max_size=2)):
            hours.append((start, start + length, draw(st.sampled_from([10, 35, 70]))))
            start += length
    return shop_with(*hours)


@st.composite
def staffs(draw):
    windows = st.builds(
        Availability,
        day=st.sampled_from(WEEKDAYS[:3]),
        start=st.sampled_from([0, 8 * HOUR, 9 * HOUR + 10 * MINUTE]),
        end=st.sampled_from([14 * HOUR, 17 * HOUR + 40 * MINUTE, DAY]),
    )
    return [
        StaffMember(
            name=f"Zoë {number}",
            wage=draw(st.sampled_from([None, 12.5, 20])),
            roles=draw(st.sampled_from([ROLES, ROLES, ("serve",), ("restock", "clean")])),
            max_hours=draw(st.sampled_from([None, 4, 7.6, 12])),
            available=tuple(draw(st.lists(windows, max_size=3))) if draw(st.booleans()) else (),
        )
        for number in range(draw(st.integers(2, 6)))
    ]


RULES = st.sampled_from(
    [
        ShiftRules(),
        ShiftRules(shortest=2 * HOUR, longest=5 * HOUR, break_after=3 * HOUR, rest=16 * HOUR),
        ShiftRules(shortest=4 * HOUR, break_after=4 * HOUR, break_length=20 * MINUTE),
    ]
)


@settings(max_examples=40)
@given(shops(), st.none() | staffs(), RULES)
def test_every_cover_is_legal_even_when_it_falls_short(shop, staff, rules):
    rates = slot_rates(shop.footfall)
    need = Counter({Post(slot, "serve"): math.ceil(rate / 30) for slot, rate in rates.items()})
    workforce = Workforce(calendar=Calendar(None), wage=18, members=staff, rules=rules)
    rota = cover(need, rates, workforce, range(9))
    assert_legal([each.as_shift(workforce.calendar) for each in rota], rules, staff)
    assert staff is not None or not need - at_work(rota)


@settings(max_examples=30)
@given(shops(), st.none() | staffs(), RULES, st.booleans())
def test_every_rota_is_legal_and_keeps_the_level(tmp_path_factory, shop, staff, rules, has_chores):
    simulator = Arithmetic([shop.footfall.intervals[0][0] // HOUR] * has_chores)
    try:
        found = find_rota(shop, simulator, staff=staff, rules=rules).settings
    except NoRotaError as error:
        event(error.cause)
        assert staff is not None
        return
    event("found")
    assert_legal(found.rota, rules, staff)
    assert all(serving(found.timetable, slot) for slot in slot_rates(shop.footfall))
    assert all(day.p95_wait <= 180 for day in simulator.play(found).values())
    path = tmp_path_factory.getbasetemp() / "rota.csv"
    write_rota(found.rota, path)
    assert read_rota(path) == found.rota


def test_the_cheaper_person_works_and_no_hour_is_wasted():
    staff = [StaffMember(name="dear", wage=30), StaffMember(name="cheap", wage=10)]
    [shift] = find_rota(shop_with((9, 14, 20)), Arithmetic(), staff=staff).settings.rota
    assert (shift.name, shift.hours_text) == ("cheap", "09:00 to 14:00")


def test_variables_that_the_relaxation_leaves_out_come_back_if_they_are_cheaper():
    program = Program()
    row = program.add_row(at_least=1)
    large, small = program.add_variable(10, [(row, 10)]), program.add_variable(2, [(row, 1)])
    assert program.solve(gap=0.1, families=[[large], [small]]) == [0, 1]
    assert program.solve(gap=5, families=[[large], [small]]) == [1, 0]


def test_work_that_the_estimate_missed_is_repaired_and_measured_on_new_seeds():
    simulator = Arithmetic(chores=[33, 34, 35])
    solution = find_rota(shop_with((9, 15, 35), (33, 39, 35)), simulator)
    assert "Checking repairs" in simulator.titles
    staff = [serving(solution.settings.timetable, hour * HOUR) for hour in (10, 34, 38)]
    assert staff == [1, 2, 1]
    assert not any(set(solution.seeds) & seeds for seeds in simulator.seeds[:-1])


@pytest.mark.parametrize(
    ("member", "time", "cause"),
    [
        ({"available": (Availability(end=12 * HOUR),)}, "12:00", "nobody available"),
        ({"roles": ("clean",)}, "09:00", "no one with the role"),
        ({"max_hours": 2}, "09:00", "hours used up"),
    ],
)
def test_a_lack_of_people_is_named_with_its_hour(member, time, cause):
    with pytest.raises(NoRotaError) as caught:
        find_rota(shop_with((9, 14, 20)), Arithmetic(), staff=[StaffMember(name="Ann", **member)])
    assert (caught.value.day, caught.value.time, caught.value.cause) == ("1", time, cause)


def test_too_few_tills_are_named_with_the_hour_of_the_rush():
    with pytest.raises(NoRotaError, match="at 12:00: too few tills; 2,000 customers an hour"):
        find_rota(shop_with((9, 12, 20), (12, 13, 2000), (13, 15, 20)), Arithmetic())


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"end": 10 * HOUR}, "works a shift of 1 hours"),
        ({"end": 16 * HOUR}, "has no full break"),
        ({"end": 15 * HOUR}, "goes over 5 hours in the week"),
        ({"start": 8 * HOUR}, "is not available"),
        ({"roles": ROLES}, "is given a role that they lack"),
        ({"name": "Bob"}, "is not on the staff"),
    ],
)
def test_the_last_check_notices_a_broken_rule(change, fault):
    hours = (Availability(start=9 * HOUR),)
    staff = [StaffMember(name="Ann", roles=("serve",), max_hours=5, available=hours)]
    shift = Shift(name="Ann", start=9 * HOUR, end=13 * HOUR, roles=("serve",))

    def faults(each):
        return breaches(SHOP.overridden(rota=[each]).timetable, ShiftRules(), staff)

    assert faults(shift) == []
    assert fault in " ".join(faults(attrs.evolve(shift, **change)))
