"""Results by the hour and by the day."""

import codecs
import csv
import json
import math
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from goap import World
from shop_sim.cli import main
from shop_sim.config.shifts import Shift
from shop_sim.config.units import DAY, HOUR
from shop_sim.reports.page import page
from shop_sim.reports.recording import DayRecording
from shop_sim.reports.text import print_report
from shop_sim.store.levels import HourlyLevel
from tests.shop_sim.building import WatchedShop, small_settings

ROTA = (
    Shift(
        name="<Zoë>",
        start=8.5 * HOUR,
        end=10.5 * HOUR,
        break_start=9.5 * HOUR,
        break_end=9.75 * HOUR,
        wage=10,
    ),
    Shift(name="Al", day="2", start=9 * HOUR, end=9.5 * HOUR, wage=20),
)


@pytest.fixture(scope="module")
def two_days():
    """Some come just before the hour, and some during the only cashier's break."""
    minutes = (65, 66, 92, 93, 104, 119.9, 119.95, 125)
    arrivals = [day * DAY + minute * 60 for day in (0, 1) for minute in minutes]
    settings = small_settings(minutes=70, days=2).overridden(rota=ROTA)
    shop = WatchedShop(settings, seed=1, arrivals=arrivals)
    recording = DayRecording(shop)
    return shop, shop.run(), recording


def test_the_hours_are_those_of_trade_or_work_and_staff_leaves_out_breaks(two_days):
    _, report, _ = two_days
    assert [(hour["day"], hour["time"]) for hour in report["hours"]] == [
        (day, time) for day in "12" for time in ("08:00", "09:00", "10:00")
    ]
    staff = [hour["staff"] for hour in report["hours"]]
    assert staff == pytest.approx([0.5, 0.75, 0.5, 0.5, 1.25, 0.5], abs=0.011)


@pytest.mark.parametrize("key", ["hours", "days"])
def test_a_customer_counts_where_they_arrived(two_days, key):
    shop, report, _ = two_days
    assert report["served"] and report["lost"]
    assert any(visit.arrived_at // HOUR < visit.left_at // HOUR for visit in shop.visits)
    for row in report[key]:
        visits = [
            visit
            for visit in shop.visits
            if row["day"] == str(int(visit.arrived_at // DAY) + 1)
            and row.get("time") in (None, f"{8 + visit.arrived_at % DAY // HOUR:02.0f}:00")
        ]
        waits = [visit.waited for visit in visits if visit.outcome == "served"]
        assert (row["arrived"], row["served"]) == (len(visits), len(waits))
        assert row["lost"] == len(visits) - len(waits)
        assert row["mean_wait"] == pytest.approx(sum(waits) / max(1, len(waits)), abs=0.006)
        assert row["p95_wait"] == pytest.approx(max(waits, default=0), abs=0.06)


def test_the_days_add_up_to_the_run(two_days):
    _, report, _ = two_days
    assert [day["wages"] for day in report["days"]] == pytest.approx([17.5, 27.5], abs=0.1)
    for key in ("arrived", "served", "lost", "wages", "revenue", "profit"):
        assert sum(day[key] for day in report["days"]) == pytest.approx(report[key], abs=1e-6)


def test_the_page_names_the_days_and_leaves_out_the_night(two_days):
    _, _, recording = two_days
    assert recording.length == pytest.approx(4 * HOUR, abs=30)
    assert recording.position(3 * HOUR) == recording.position(DAY)
    assert recording.seconds_spent["<Zoë>"].total() == pytest.approx(3.5 * HOUR, abs=30)
    html = page(recording)
    assert "<h1>2 days in the shop" in html and "&lt;Zoë&gt;" in html
    assert ">Tue, day 2</text>" in html and ">10:00</text>" in html
    assert ">12:00</text>" not in html


def test_the_text_has_a_line_for_each_day(two_days, capsys):
    _, report, _ = two_days
    print_report(report, is_managed=False)
    lines = capsys.readouterr().out.splitlines()
    assert lines[0].startswith("2 days in the shop, with 2 employees")
    assert [line.split()[:4] for line in lines[-2:]] == [
        ["Mon,", "day", "1", "8"],
        ["Tue,", "day", "2", "8"],
    ]


@given(st.lists(st.tuples(st.integers(0, 9000), st.integers(0, 5)), min_size=1, max_size=6))
def test_a_level_knows_its_mean_in_each_hour(changes):
    world = World(0)
    level, each_second = HourlyLevel(world), []
    for seconds, value in changes:
        level.change_to(value)
        world.update(seconds)
        each_second += [value] * seconds
    for hour in range(math.ceil(len(each_second) / HOUR)):
        values = each_second[hour * HOUR : (hour + 1) * HOUR]
        seconds = len(values) if level.value else HOUR
        assert level.mean_in(hour) == pytest.approx(sum(values) / seconds)


def test_the_hours_file_is_the_jsons_hours_and_replaces_no_input(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    counts = "when,count\n2018-02-01 23:58,2\n2018-02-02 00:00,2\n"
    Path("counts.csv").write_text(counts)
    arguments = "--json --footfall counts.csv --employees 1 --hours"
    hours = json.loads(CliRunner().invoke(main, f"{arguments} hours.csv").stdout)["hours"]
    assert [(hour["day"], hour["time"]) for hour in hours] == [
        ("2018-02-01", "23:00"),
        ("2018-02-02", "00:00"),
    ]
    assert Path("hours.csv").read_bytes().startswith(codecs.BOM_UTF8)
    rows = list(csv.DictReader(Path("hours.csv").read_text("utf-8-sig").splitlines()))
    assert rows == [{key: str(value) for key, value in hour.items()} for hour in hours]
    refused = CliRunner().invoke(main, f"{arguments} counts.csv")
    assert (refused.exit_code, Path("counts.csv").read_text()) == (2, counts)
