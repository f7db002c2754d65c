"""Opening hours over several days, and the shifts that fall on them."""

from random import Random

import attrs
import pytest

from goap import InputError
from goap.files import structure
from shop_sim import Shop, load_shop
from shop_sim.arrivals import arrival_times
from shop_sim.config.footfall import Footfall
from shop_sim.config.shifts import Shift
from shop_sim.invariants import violations
from shop_sim.settings import ShopSettings

H = 3600
# A Saturday with a lunch hour, and a Monday.
WEEKEND = Footfall(
    first_date="2018-02-03",
    intervals=((9.5 * H, 10 * H, 40), (11 * H, 11.25 * H, 80), (57 * H, 57.25 * H, 40)),
)


def shop_with(*rota):
    return load_shop().overridden(footfall=WEEKEND, rota=rota)


def test_the_run_starts_on_the_hour_before_anyone_comes():
    assert shop_with().timetable.openings[0] == (0.5 * H, H)
    early = shop_with(Shift(name="Al", start=7.5 * H, end=12 * H)).timetable
    assert (early.clock_at(0), early.openings[0]) == ("07:00", (2.5 * H, 3 * H))


def test_customers_come_only_while_the_doors_are_open_and_as_many_as_counted():
    settings = shop_with()
    times = [time for seed in range(100) for time in arrival_times(settings, Random(seed))]
    assert all(map(settings.timetable.is_open, times))
    assert len(times) / 100 == pytest.approx(WEEKEND.customers, rel=0.05)


@pytest.mark.parametrize(
    ("day", "expected"), [("", [0, 2]), ("sun", [1]), ("3", [2]), ("2018-02-03", [0])]
)
def test_a_shift_falls_on_the_days_that_it_names(day, expected):
    duties = shop_with(Shift(name="Al", day=day, start=9 * H, end=12 * H)).timetable.duties
    assert [duty.day for duty in duties] == expected


def test_a_rota_must_fit_the_run():
    shift = Shift(name="Al", start=9 * H, end=12 * H)
    with pytest.raises(InputError, match="no shift is on a day of this run"):
        Shop(shop_with(attrs.evolve(shift, day="2019-01-01")))
    with pytest.raises(InputError, match="'Al' has two shifts at once on day 2018-02-05"):
        Shop(shop_with(shift, attrs.evolve(shift, day="mon", start=11 * H)))


def test_days_repeat_the_hours_and_cut_a_footfall_short():
    assert load_shop().overridden(days=2, minutes=60).timetable.openings == (
        (0, H),
        (24 * H, 25 * H),
    )
    assert len(shop_with().overridden(days=1).timetable.openings) == 2
    assert shop_with().overridden(minutes=10).closing_time == 40 * 60


def test_nobody_is_sent_home_if_the_doors_open_again_before_last_orders():
    footfall = Footfall(intervals=((0, 600, 10), (900, 1200, 10), (2 * H, 3 * H, 10)))
    timetable = load_shop().overridden(footfall=footfall).timetable
    assert [timetable.last_orders_at(time) for time in (0, H, 2 * H)] == [3000, 3000, 3.5 * H]


def test_the_settings_of_a_week_survive_a_trace():
    settings = shop_with(Shift(name="Al", start=9 * H, end=12 * H, wage=11, roles=("serve",)))
    assert structure(settings.as_data(), ShopSettings) == settings


def test_a_shop_trades_on_each_of_its_days():
    shop = Shop(shop_with(), seed=1)
    shop.update(24 * H)
    saturday = shop.ledger.served
    assert saturday > 20 and not shop.customers and not shop.is_over
    assert shop.run()["served"] > saturday
    assert violations(shop) == []
