import csv
import re
import subprocess
import sys
from html.parser import HTMLParser

import pytest

from goap.errors import InputError
from shop_sim.reports import customer_rows, day_report, hour_rows
from shop_sim.reports.recording import MAX_POINTS, PERIOD, Activity, DayRecording, TimeSeries
from shop_sim.shop import Shop
from tests.shop_sim.building import PRODUCTS, small_settings


def busy_shop(**changes):
    return Shop(small_settings(minutes=8, customers={"arrivals": [120]}, **changes), seed=3)


def read_rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.texts, self.source = [], [], path.read_text(encoding="utf-8")
        self.feed(self.source)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)

    def handle_data(self, data):
        self.texts.append(data)


def test_recording_changes_nothing_and_the_same_seed_gives_the_same_bytes(tmp_path):
    expected = busy_shop(employees=2).run()
    for name in "ab":
        shop = busy_shop(employees=2)
        with day_report(shop, tmp_path / name), customer_rows(shop, tmp_path / f"{name}.csv"):
            assert shop.run() == expected
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    assert {f"{expected['revenue']:,.2f}", "employee 2"} <= set(Page(tmp_path / "a").texts)


def test_the_page_stands_alone_and_names_stay_text(tmp_path):
    names = ["<script>alert(1)</script>", '"Jo\'s" $\\frac$ {tea}', "牛乳 &amp;"]
    products = {
        name: {"symbol": given["symbol"], "price": 2, "cost": 1}
        for name, given in zip(names, PRODUCTS.values(), strict=True)
    }
    shop = busy_shop(products=products, employees=0)
    with day_report(shop, tmp_path / "day.html"):
        report = shop.run()
    page = Page(tmp_path / "day.html")
    assert report["lost_sales_by_cause"]
    assert {*names, *report["lost_sales_by_cause"], "Nobody was at work."} <= set(page.texts)
    assert page.tags.count("svg") == 3 + len(names)
    assert not {"script", "link", "img", "a"} & set(page.tags)
    assert not re.search(r'https?:|url\((?!#)|href="(?!#)', page.source)
    ids = re.findall(r' id="([^"]*)"', page.source)
    assert len(ids) == len(set(ids))


def test_a_run_stopped_at_once_still_has_a_page(tmp_path):
    with day_report(busy_shop(), tmp_path / "day.html"):
        pass
    assert "stopped before the end of the day" in Page(tmp_path / "day.html").source


def test_the_page_tells_of_a_manager_who_came_late(tmp_path):
    shop = busy_shop(manager={"on": False})
    with day_report(shop, tmp_path / "day.html"):
        shop.manager.switch(True)
        shop.update(10)
    assert "a manager for part of the day" in Page(tmp_path / "day.html").source


def test_closing_a_till_is_not_counted_as_rest():
    settings = small_settings(
        minutes=10,
        manager={"on": False},
        durations={"close_till": 200},
        thresholds={"min_cashiers": 0, "till_linger": 0},
    )
    shop = Shop(settings.overridden(arrivals=0))
    shop.admit()
    recording = DayRecording(shop)
    closed = shop.run()["actions"]["close_till"]
    assert recording.seconds_spent["employee 1"][Activity.AT_TILL] >= 200 * closed > 0


@pytest.mark.parametrize("managed", [False, True])
def test_an_employees_activities_add_up_to_the_day(managed):
    shop = busy_shop(manager={"on": managed})
    recording = DayRecording(shop)
    shop.run()
    seconds = recording.seconds_spent["employee 1"]
    assert seconds.total() == pytest.approx(shop.world.time, abs=PERIOD)
    assert seconds[Activity.SERVING] > seconds[Activity.WALKING] > 0
    assert seconds[Activity.CLEANING] == seconds[Activity.OTHER] == 0


@pytest.mark.parametrize("readings", [1, MAX_POINTS, MAX_POINTS + 1, 50_001])
def test_a_series_stays_small_and_true_however_long_the_day(readings):
    series = TimeSeries()
    for index in range(readings):
        series.add(index * PERIOD)
    points = series.points()
    assert min(readings, MAX_POINTS // 2) <= len(points) <= MAX_POINTS
    assert all(mean == time for time, mean in points)


def test_the_customers_rows_add_up_to_the_report(tmp_path):
    shop = busy_shop()
    with customer_rows(shop, tmp_path / "rows.csv"):
        report = shop.run()
    rows = read_rows(tmp_path / "rows.csv")
    assert len(rows) == report["arrived"] > 0
    assert sum(row["outcome"] == "served" for row in rows) == report["served"]
    assert sum(float(row["spent"]) for row in rows) == pytest.approx(report["revenue"])
    assert all(re.fullmatch(r"\d+\.\d\d", row["spent"]) for row in rows)


@pytest.mark.parametrize("cause", ["=1+1", "+1", '-1,"2"', "@A1", "\t=1"])
def test_no_cell_is_a_formula(tmp_path, cause):
    shop = busy_shop()
    with customer_rows(shop, tmp_path / "rows.csv"):
        customer = shop.admit()
        customer.give_up(cause)
        shop.world.remove(customer)
    assert read_rows(tmp_path / "rows.csv")[0]["outcome"] == f"'{cause}"


@pytest.mark.parametrize("output", [day_report, customer_rows, hour_rows])
def test_a_failed_run_leaves_the_old_file(tmp_path, output):
    path = tmp_path / "old"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), output(busy_shop(), path):
        raise KeyboardInterrupt
    assert [file.read_text("utf-8") for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("output", [day_report, customer_rows, hour_rows])
def test_a_bad_path_is_refused_before_the_run(tmp_path, output):
    shop = busy_shop()
    with pytest.raises(InputError, match="does not exist"), output(shop, tmp_path / "no" / "file"):
        shop.run()
    assert shop.world.time == 0


def test_importing_does_not_load_matplotlib():
    code = "import sys, shop_sim.reports; assert 'matplotlib' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True, timeout=60)
