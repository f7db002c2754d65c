"""The window over several days."""

from datetime import date

import attrs
import pytest

from goap.view.hud.frame import FrameComposer
from goap.view.session.viewer import Viewer
from shop_sim import Shop, load_shop
from shop_sim.config.days import Calendar
from shop_sim.config.shifts import Shift
from shop_sim.config.timetable import Timetable
from shop_sim.config.units import DAY, HOUR
from shop_sim.view import ShopScene, clock
from tests.view.marks import assert_legible, texts

ROTA = (Shift(name="Zoë", start=8.75 * HOUR, end=9.25 * HOUR),)


def two_days(rota):
    return attrs.evolve(load_shop().overridden(minutes=5, arrivals=30, days=2), rota=rota)


def test_the_clock_gives_the_date_and_when_the_doors_open():
    intervals = [(day * DAY + 8 * HOUR, day * DAY + 20 * HOUR, 10) for day in (0, 1, 4)]
    timetable = Timetable(Calendar(date(2018, 2, 1)), intervals, (), 600)
    shown = [
        (clock.time_text(timetable, hours * HOUR), clock.doors_text(timetable, hours * HOUR))
        for hours in (0, 16.5, 37, 109)
    ]
    assert shown == [
        ("Thu 08:00", "1 Feb · Open"),
        ("Fri 00:30", "2 Feb · Closed until 08:00"),
        ("Fri 21:00", "2 Feb · Closed until Mon 08:00"),
        ("Mon 21:00", "5 Feb · Closed"),
    ]


@pytest.mark.parametrize("rota", [(), ROTA])
def test_a_night_passes_in_moments_is_left_out_of_the_charts_and_changes_nothing(rota):
    shop = Shop(two_days(rota))
    viewer = Viewer(ShopScene(shop), (800, 450))
    viewer.speed, seen, frames = 120, set(), 0
    composer, opens = FrameComposer(viewer), shop.timetable.openings[1].start + 0.1
    while not shop.is_over:
        was_skipping, frames = viewer.is_skipping, frames + 1
        viewer.advance(0.1)
        assert not was_skipping or shop.world.time <= opens or not shop.is_open
        if frames % 10 == 0:
            assert_legible(marks := composer.surround(), viewer.layout.window)
            seen.update(texts(marks))
    assert frames < DAY / (0.1 * viewer.speed) / 4
    assert {"►► Skipping", "Mon", "Tue"} <= seen | {text[:3] for text in seen}
    tills = next(series for chart, series in viewer.history.series if chart.title == "Tills open")
    (night,) = tills.gaps
    assert 0.2 < night / len(tills.points) < 0.8
    assert shop.report() == Shop(two_days(rota)).run()


def test_people_on_a_rota_are_labelled_by_name():
    shop = Shop(two_days(ROTA))
    shop.update(shop.timetable.openings[0].start + 60)
    _, labels = FrameComposer(Viewer(ShopScene(shop), (1280, 720))).world()
    assert any(text.startswith("Zoë: ") for text in texts(labels))
